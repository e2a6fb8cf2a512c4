"""What every judge is shown, and what it gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from cuspid.datasets.questions import Question
from cuspid.evaluation.records import Verdict

Kind = Literal["answer", "caption"]


@dataclass(frozen=True, slots=True)
class JudgeInput:
    kind: Kind
    question: Question
    reply: str


class Judge(Protocol):
    @property
    def name(self) -> str:
        """Stored with every score. It changes with anything that makes scores incomparable."""
        ...

    def verdicts(
        self, cases: Sequence[JudgeInput], repeat: int = 0
    ) -> Iterator[tuple[int, Verdict]]:
        """Yield each case's index and verdict. Each `repeat` is judged afresh."""
        ...


def counted(right: int, added: int, missed: int, reason: str = "") -> Verdict:
    """A caption's F1. It is 1 if neither text has a finding."""
    total = 2 * right + added + missed
    score = 2 * right / total if total else 1.0
    return Verdict(score=score, counts=(right, added, missed), reason=reason)
