"""Findings that can hardly both be true, as warnings for the dentist to check."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from pydantic import BaseModel

from cuspid.dental.conditions import packaged
from cuspid.dental.evidence import Coded, coded
from cuspid.dental.report import Finding, ImageReport
from cuspid.reading.claims import ABSENCES, REPLACEMENTS, apparent_side, is_per_side, standing

CONFLICT_CODES = ("conflict_answers", "conflict_measured", "conflict_outlined")

_Findings = list[tuple[ImageReport, Finding]]


class _Incompatible(BaseModel):
    pairs: list[tuple[tuple[str, str], tuple[str, str]]]
    measured: list[str]


@cache
def _rules() -> _Incompatible:
    return _Incompatible.model_validate(packaged("incompatible.yaml"))


def conflicts_in(images: list[ImageReport]) -> list[Coded]:
    counted = [(image, f) for image, f in standing(images) if f.validated and not f.experimental]
    return [*_pairs(counted), *_against_tracing(counted), *_missing_but_outlined(images)]


def _saying(counted: _Findings, task: str, answer: str) -> list[ImageReport]:
    return [image for image, own in counted if (own.task, own.answer) == (task, answer)]


def _pairs(counted: _Findings) -> Iterator[Coded]:
    for (task, answer), (other_task, other_answer) in _rules().pairs:
        met = product(_saying(counted, task, answer), _saying(counted, other_task, other_answer))
        sided = is_per_side(task) and is_per_side(other_task)
        for image, other in met:
            if not sided or apparent_side(image) == apparent_side(other):
                yield coded(
                    "conflict_answers",
                    task=task,
                    answer=answer,
                    view=image.view,
                    other_task=other_task,
                    other_answer=other_answer,
                    other_view=other.view,
                )
                break


def _against_tracing(counted: _Findings) -> Iterator[Coded]:
    for task in _rules().measured:
        denied = any(image.landmarks for image in _saying(counted, task, "no"))
        photos = [image for image in _saying(counted, task, "yes") if not image.landmarks]
        if denied and photos:
            yield coded("conflict_measured", task=task, view=photos[0].view)


def _missing_but_outlined(images: list[ImageReport]) -> Iterator[Coded]:
    """A photo takes a pontic or an implant's crown for a tooth, and that is no conflict."""
    present = [
        (image, finding)
        for image in images
        for finding in image.findings
        if finding.answer == "yes" and finding.validated and not finding.experimental
    ]
    settled = {site.tooth for _, f in present if f.task in REPLACEMENTS for site in f.sites}
    for (image, finding), other in product(present, images):
        if finding.task in ABSENCES:
            missing = {site.tooth for site in finding.sites} - settled
            if teeth := sorted(tooth.fdi for tooth in other.teeth if tooth.fdi in missing):
                settled.update(teeth)
                yield coded(
                    "conflict_outlined", teeth=teeth, view=image.view, other_view=other.view
                )
