"""Checks in code on what is built. Each names the kind of error that it finds."""

import re
from collections.abc import Sequence

from cuspid.datasets.building.truth import Truth
from cuspid.datasets.format import IMAGE_MARK, Sample
from cuspid.datasets.question_checks import CITES_UNSEEN_TEXT
from cuspid.dental.conditions import conditions
from cuspid.dental.related import akin
from cuspid.vlm.parsing.answers import parse_answer
from cuspid.vlm.parsing.clauses import REFUSAL
from cuspid.vlm.parsing.mentions import mentions_in
from cuspid.vlm.parsing.places import regions_in, teeth_in
from cuspid.vlm.parsing.sections import split_sections
from cuspid.vlm.parsing.shapes import shapes_in

ERRORS = (
    *("annotation", "translation", "wrong_answer", "several_answers", "wrong_tooth"),
    *("wrong_place", "hallucination", "omission", "uncertain_source", "outside_region"),
    *("knowledge", "cites_source", "malformed", "other"),
)
MAX_PROSE = 4000
_CITES_LABELS = re.compile(r"\b(?:the|these|given|provided|confirmed) (?:facts|labels?)\b", re.I)
_MARKUP = re.compile(r"<(?:/?(?:caption|think|answer|box|points?|image|video)\b|\|)", re.I)


class RejectedError(Exception):
    """A sample fails validation. The argument is one of `ERRORS`."""


def require(condition: object, error: str) -> None:
    if not condition:
        raise RejectedError(error)


def check_plain(text: str) -> None:
    """A model's prose holds no coordinates and no markup, and does not speak of its prompt."""
    require(0 < len(text.strip()) <= MAX_PROSE and not REFUSAL.search(text.lower()), "malformed")
    require(not shapes_in(text), "wrong_place")
    require(not _MARKUP.search(text), "malformed")
    require(not (CITES_UNSEEN_TEXT.search(text) or _CITES_LABELS.search(text)), "cites_source")


def check_claims(text: str, truths: Sequence[Truth], *, must_name: Sequence[str] = ()) -> None:
    """Prose about these images asserts what is labelled, and nothing else."""
    present = {task for truth in truths for task in truth.present}
    allowed = {other for task in present for other in akin(task)} | {"normality"}
    unsure = {task for truth in truths for task in truth.unsure} - present
    said = {(mention.task, mention.polarity) for mention in mentions_in(text)}
    asserted = {task for task, polarity in said if polarity == "present"}
    require(not unsure & {task for task, _ in said}, "uncertain_source")
    require(
        not {t for t in asserted - allowed if conditions()[t].kind == "yes_no"}, "hallucination"
    )
    require(not {t for t, p in said if p == "absent"} & present - asserted, "wrong_answer")
    require(all(akin(task) & asserted for task in must_name), "omission")
    known = {a.tooth for truth in truths for a in truth.item.labels if not a.uncertain}
    known.update(*(teeth_in(truth.facts()) for truth in truths))
    require(known.issuperset(teeth_in(text)), "wrong_tooth")


def check_sample(sample: Sample, size_wh: tuple[int, int] | None) -> None:
    """Every sample is read back with the parsers that score models."""
    require(sample.text or all(turn.text.strip() for turn in sample.turns), "malformed")
    marks = sum(turn.text.count(IMAGE_MARK) for turn in sample.turns)
    require(marks == len(sample.images), "malformed")
    if sample.options:
        distinct = {option.strip().casefold() for option in sample.options} - {""}
        require(len(distinct) == len(sample.options) in (2, 4), "several_answers")
        require(sample.answer in sample.options, "wrong_answer")
    elif sample.turns:
        reply = sample.turns[-1].text
        if sample.task and isinstance(sample.answer, str):
            require(parse_answer(reply, sample.task).value == sample.answer, "wrong_answer")
        if sample.regions and sample.stage == "rationales":
            require(regions_in(reply, sample.task) == sample.regions, "wrong_place")
        if reply.startswith("<Caption>"):
            parts = split_sections(reply)
            require(parts.caption and parts.think and parts.answer, "malformed")
        for shape in shapes_in(reply) if size_wh and "<" in reply else []:
            limits = zip(shape.numbers, (size_wh or ()) * 2, strict=False)
            require(all(0 <= number <= most for number, most in limits), "wrong_place")
