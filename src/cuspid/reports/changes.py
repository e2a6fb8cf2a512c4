"""What differs between two visits. A site differs only if both visits assessed it."""

from dataclasses import dataclass

from pydantic import BaseModel

from cuspid.dental.cephalometry import Unit
from cuspid.dental.conditions import conditions
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Measurement, SummaryItem
from cuspid.dental.views import PHOTO_VIEWS
from cuspid.reading.claims import (
    SiteClaim,
    apparent_side,
    claims_of,
    is_per_side,
    shows,
    standing,
)
from cuspid.reading.summary import is_summarised, summarise
from cuspid.reports import wording


class FindingChange(BaseModel):
    title: str
    before: str
    after: str
    changed: bool
    """False too where one of the visits did not assess it, or was uncertain."""


class MeasureChange(BaseModel):
    name: str
    unit: Unit
    before: float
    after: float
    within_error: bool
    """The difference is no more than the two readings' typical errors could make."""


@dataclass(frozen=True)
class _Visit:
    """What one visit says of one task, on one side if the task has sides."""

    placed: list[tuple[ImageReport, Finding]]
    item: SummaryItem | None

    @classmethod
    def of(cls, images: list[ImageReport], task: str, side: str | None) -> "_Visit":
        own = [image for image in images if side is None or apparent_side(image) == side]
        placed = [
            (image, finding)
            for image, finding in standing(own)
            if finding.task == task and finding.answer != "failed"
        ]
        narrowed = [image.model_copy(update={"findings": [f]}) for image, f in placed]
        return cls(placed, next(iter(summarise(narrowed)), None))

    def flagged(self) -> list[SiteClaim]:
        return [c for image, f in self.placed if f.is_flagged for c in claims_of(image, [f])]

    def counted(self) -> list[SiteClaim]:
        return [claim for claim in self.flagged() if not claim.finding.experimental]

    def allows(self, claim: SiteClaim) -> bool:
        """Whether anything here flags that site, or flags the task without naming a tooth."""
        tooth = claim.site.tooth
        return any(not tooth or own.site.tooth in (None, tooth) for own in self.flagged())

    def denies(self, claim: SiteClaim) -> bool:
        """Whether it looked at that site on the same kind of image, and found nothing."""
        looked = (image for image, finding in self.placed if not finding.experimental)
        return not self.allows(claim) and any(_repeats(image, claim) for image in looked)


def _repeats(image: ImageReport, claim: SiteClaim) -> bool:
    earlier = claim.image
    if claim.site.tooth:
        same_kind = (image.view in PHOTO_VIEWS) == (earlier.view in PHOTO_VIEWS)
        return same_kind and shows(image, claim.site.tooth)
    # Two close-ups or slides need not show the same place.
    return image.view == earlier.view and image.view not in ("photo", "histology")


def finding_changes(
    before: list[ImageReport], after: list[ImageReport], say: Phrases
) -> list[FindingChange]:
    subjects = dict.fromkeys(
        (finding.task, apparent_side(image) if is_per_side(finding.task) else None)
        for image, finding in standing(before) + standing(after)
        if finding.is_flagged and not finding.experimental and is_summarised(finding.task)
    )
    changes = []
    for task, side in subjects:
        was, now = _Visit.of(before, task, side), _Visit.of(after, task, side)
        items = [visit.item for visit in (was, now) if visit.item]
        shared = items[-1].model_copy(update={"diagnosed": all(own.diagnosed for own in items)})
        changes.append(
            FindingChange(
                title=wording.title(shared, say),
                before=_stated(task, was, now, say),
                after=_stated(task, now, was, say),
                changed=_differs(task, was, now),
            )
        )
    return sorted(changes, key=lambda change: not change.changed)


def _is_graded(task: str) -> bool:
    return task in conditions() and conditions()[task].kind in ("class", "stage")


def _differs(task: str, was: _Visit, now: _Visit) -> bool:
    if _is_graded(task):
        answers = [visit.item.answer if visit.item else "uncertain" for visit in (was, now)]
        return "uncertain" not in answers and answers[0] != answers[1]
    return any(
        claim.answer != "uncertain" and other.denies(claim)
        for visit, other in ((was, now), (now, was))
        for claim in visit.counted()
    )


def _stated(task: str, visit: _Visit, other: _Visit, say: Phrases) -> str:
    """With those of the other visit's teeth that this one did not assess."""
    theirs = other.counted()
    named = {claim.site.tooth for claim in visit.counted()}
    unseen = [own for own in theirs if not visit.denies(own) and own.site.tooth not in named]
    if item := visit.item:
        where = wording.sites(item, say)
        if is_per_side(task) and not item.side:
            where = wording.views(item.seen_on, say)
        text = " · ".join(filter(None, [wording.verdict(item, say), where]))
        unseen = [own for own in unseen if not visit.allows(own)]
    elif denied := [own for own in theirs if visit.denies(own)]:
        text = say.verdict(task, next((f.answer for _, f in visit.placed if f.is_negative), "no"))
        if unseen:
            seen = say.sites(own.site for own in denied)
            text += " · " + (seen or wording.views([denied[0].image.view], say))
    else:
        return say("not_assessed")
    if teeth := say.teeth(sorted({own.site.tooth for own in unseen if own.site.tooth})):
        return wording.parts([text, say("line", head=say("not_assessed").lower(), text=teeth)], say)
    return text


def measure_changes(before: list[ImageReport], after: list[ImageReport]) -> list[MeasureChange]:
    later = _measurements(after)
    return [
        MeasureChange(
            name=name,
            unit=old.unit,
            before=old.value,
            after=new.value,
            within_error=abs(new.value - old.value) <= (old.error or 0) + (new.error or 0),
        )
        for name, old in _measurements(before).items()
        if (new := later.get(name))
    ]


def _measurements(images: list[ImageReport]) -> dict[str, Measurement]:
    return next((image.measurements for image in images if image.measurements), {})
