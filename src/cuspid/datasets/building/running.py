"""Running units, with their requests to the model sent together, and keeping each outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from cuspid.datasets.building.checks import RejectedError
from cuspid.datasets.building.unit import Asking, Unit
from cuspid.datasets.format import Item, Sample
from cuspid.imaging.picture import UnreadableImageError
from cuspid.jobs.journal import Journal
from cuspid.jobs.progress import Progress
from cuspid.vlm.protocol import Model, Reply, Request

WAVE = 64

Builder = Callable[[Unit], Asking | None]
Job = tuple[Unit, Builder]


class UnitResult(BaseModel):
    unit: str
    samples: list[Sample] = []
    rejected: list[str] = []
    item: Item | None = None
    """For work that changes an item."""


@dataclass
class Runner:
    journal: Journal[UnitResult]
    model: Model | None
    progress: Progress
    problems: list[str] = field(default_factory=list)
    """Failures of a file or the network. Their units are tried again when the build is rerun."""
    tokens: int = 0

    def run(self, jobs: Sequence[Job], doing: str) -> dict[str, UnitResult]:
        """The outcomes, in the order of the jobs."""
        done = {outcome.unit: outcome for outcome in self.journal}
        waiting = [job for job in jobs if job[0].id not in done]
        for start in range(0, len(waiting), WAVE):
            self._wave(waiting[start : start + WAVE], done)
            count = len(jobs) - max(len(waiting) - start - WAVE, 0)
            self.progress(doing, count, len(jobs), self.tokens)
        return {unit.id: done[unit.id] for unit, _ in jobs if unit.id in done}

    def _wave(self, jobs: Sequence[Job], done: dict[str, UnitResult]) -> None:
        pending: list[tuple[Unit, Asking, Request]] = []

        def advance(unit: Unit, work: Asking, reply: Any) -> None:
            item = None
            try:
                pending.append((unit, work, work.send(reply)))
                return
            except StopIteration as stop:
                item = stop.value
            except RejectedError as error:
                unit.rejected.append(str(error))
            except UnreadableImageError as error:
                self.problems.append(f"{unit.key}: {error}")
                return
            outcome = UnitResult(
                unit=unit.id, samples=unit.samples, rejected=unit.rejected, item=item
            )
            self.journal.add(done.setdefault(unit.id, outcome))

        for unit, builder in jobs:
            advance(unit, _started(unit, builder), None)
        while pending and self.model:
            asked, pending = pending, []
            reply: Reply
            for n, reply in self.model.run([request for _, _, request in asked]):
                unit, work, _ = asked[n]
                if not reply.cached:
                    self.tokens += reply.prompt_tokens + reply.reply_tokens
                if reply.reached_model:
                    advance(unit, work, reply)
                else:
                    self.problems.append(f"{unit.key} ({unit.kind}): {reply.error}")


def _started(unit: Unit, builder: Builder) -> Asking:
    return (yield from work) if (work := builder(unit)) else None
