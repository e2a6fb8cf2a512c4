"""What a text states that code can compare: conditions, teeth, shapes, a count, a stage."""

import re
from dataclasses import dataclass
from functools import cached_property

from cuspid.dental.geometry import Box, Point, area
from cuspid.vlm.parsing.answers import (
    no_answer,
    opening_word,
    parse_class,
    parse_count,
    parse_stage,
)
from cuspid.vlm.parsing.clauses import Polarity, clauses_of
from cuspid.vlm.parsing.mentions import mentions_in, prepared
from cuspid.vlm.parsing.places import teeth_in
from cuspid.vlm.parsing.shapes import Shape, landmark_named, shapes_in, without_shapes

MAX_BOXES = 200
MAX_REFUSAL = 500
"""A longer text that apologises usually goes on to answer."""
_ALL_CLEAR = re.compile(
    r"\b(?:no|not|nothing|without)\b[\w ]{0,30}"
    r"(?:abnormal|patholog|disease|lesion|anomal|findings|wrong)"
    r"|\bnormality\b|(?:未见|无)(?:明显)?异常"
)
_FILLER = frozenset(
    """the and are was were has have had with that this there these those its for from which can
    may not any all also been being but into than then they their image picture photo radiograph
    shows show shown showing visible seen appears appear patient patients based present presence
    observed noted indicates indicate indicating suggests likely consistent tooth teeth""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Facts:
    """Each fact is worked out when it is first needed."""

    text: str

    @cached_property
    def _prose(self) -> str:
        return without_shapes(self.text)

    @cached_property
    def stances(self) -> dict[str, Polarity]:
        """One site with a condition outweighs others without it."""
        said = {(mention.task, mention.polarity) for mention in mentions_in(self._prose)}
        order: tuple[Polarity, ...] = ("unstated", "absent", "hedged", "present")
        return {task: p for p in order for task, own in sorted(said) if own == p}

    @cached_property
    def findings(self) -> dict[str, float]:
        """The conditions that it reports: 1 if asserted, 0.5 if only suspected."""
        weights = {"present": 1.0, "hedged": 0.5}
        return {
            task: weights[p]
            for task, p in self.stances.items()
            if p in weights and task != "normality"
        }

    @cached_property
    def denied(self) -> set[str]:
        return {task for task, polarity in self.stances.items() if polarity == "absent"}

    @cached_property
    def all_clear(self) -> bool:
        """Whether it calls what it sees healthy, and reports no condition."""
        text = prepared(self._prose)
        healthy = _ALL_CLEAR.search(text) or any(clause.healthy for clause in clauses_of(text))
        return bool(healthy) and 1 not in self.findings.values()

    @cached_property
    def yes_or_no(self) -> str | None:
        parsed = opening_word(prepared(self.text[:400]).strip())
        return str(parsed.value) if parsed and parsed.value else None

    def teeth(self, task: str | None = None) -> set[str]:
        return set(teeth_in(self.text, task))

    @cached_property
    def _shapes(self) -> list[Shape]:
        return shapes_in(self.text)

    @cached_property
    def boxes(self) -> list[Box]:
        boxes = ((*s.numbers[:2], *s.numbers[2:]) for s in self._shapes if len(s.numbers) == 4)
        found = [(x1, y1, x2, y2) for x1, y1, x2, y2 in dict.fromkeys(boxes)]
        return [box for box in found if area(box)][:MAX_BOXES]

    @cached_property
    def landmarks(self) -> dict[str, Point]:
        return {
            name: (shape.numbers[0], shape.numbers[1])
            for shape in self._shapes
            if len(shape.numbers) == 2 and (name := landmark_named(shape.label))
        }

    @cached_property
    def count(self) -> int | None:
        value = parse_count(self._prose).value
        return int(str(value)) if value else None

    @cached_property
    def stage(self) -> int | None:
        value = parse_stage(self._prose).value
        return int(value[1]) if value else None

    @cached_property
    def dental_class(self) -> str | None:
        value = parse_class(self._prose).value
        return str(value) if value else None

    @cached_property
    def words(self) -> set[tuple[str, bool]]:
        """The stems of its content words, each with whether it is denied."""
        return {
            (word[0][:6].removesuffix("s"), clause.polarity(word.start()) == "absent")
            for clause in clauses_of(prepared(self._prose))
            for word in re.finditer(r"[a-z]{3,}|\d+|[一-鿿]", clause.text)
            if word[0] not in _FILLER
        }

    @cached_property
    def declined(self) -> bool:
        """Whether it refuses or abstains, and states nothing besides."""
        if len(self.text) > MAX_REFUSAL or no_answer(prepared(self.text)).status == "unreadable":
            return False
        stated = self.findings or self.denied or self._shapes or self.all_clear or self.yes_or_no
        return not (stated or self.count or self.stage or self.dental_class or self.teeth())


@dataclass(frozen=True)
class Reference(Facts):
    """A true answer. Its numbers are a tooth count or a CVM stage only if that was asked."""

    question: str = ""

    @cached_property
    def count(self) -> int | None:
        asked = re.search(r"how many|number of|\bcount|多少|几颗", self.question, re.IGNORECASE)
        return Facts(self.text).count if asked else None

    @cached_property
    def stage(self) -> int | None:
        asked = re.search(r"cvm|cervical vert|颈椎", self.question + self.text, re.IGNORECASE)
        return Facts(self.text).stage if asked else None
