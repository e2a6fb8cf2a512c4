"""A claim is one source's answer about one condition, at one site of one image."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cuspid.dental.conditions import conditions
from cuspid.dental.report import BUILTIN, DENTIST, Answer, Finding, ImageReport, Site
from cuspid.dental.teeth import Region, is_right, is_upper, region_of
from cuspid.dental.views import RADIOGRAPHS

Side = Literal["left", "right"] | None

ABSENCES = ("missing_tooth", "absent_third_molar")
REPLACEMENTS = ("implant", "prosthetic_bridge", "removable_denture")
"""What can stand where a tooth is missing."""

_BUCCAL: dict[str, Side] = {"left": "left", "right": "right"}


@dataclass(frozen=True)
class SiteClaim:
    image: ImageReport
    finding: Finding
    answer: Answer
    """A site in doubt is `uncertain`, whatever the finding's answer."""
    site: Site
    """Empty if the claim is about the image as a whole."""

    @property
    def side(self) -> Side:
        """The patient's, for a task that is answered per side."""
        return side_shown(self.image) if is_per_side(self.finding.task) else None

    @property
    def probability(self) -> float | None:
        """A tooth never inherits the probability that some tooth is affected."""
        if self.site.tooth or self.site.probability is not None:
            return self.site.probability
        return self.finding.probability if self.answer == self.finding.answer else None

    @property
    def regions(self) -> list[Region]:
        return [region_of(self.site.tooth)] if self.site.tooth else self.finding.regions


def claims_of(image: ImageReport, findings: Sequence[Finding] | None = None) -> Iterator[SiteClaim]:
    """Of all the image's findings, unless some are given."""
    for finding in image.findings if findings is None else findings:
        for site in finding.sites or [Site()]:
            yield SiteClaim(image, finding, finding.answer, site)
        for site in finding.uncertain_sites:
            yield SiteClaim(image, finding, "uncertain", site)


def standing(images: Sequence[ImageReport]) -> list[tuple[ImageReport, Finding]]:
    """The findings that speak for the patient.

    A dentist's answer takes the place of the models' on that image, and on no other. A tooth that
    a radiograph outlines, erupted or not, is never surely missing on the built-in reader's word.
    """
    on_film = {tooth.fdi for own in images if own.view in RADIOGRAPHS for tooth in own.teeth}
    kept = []
    for image in images:
        judged = {finding.task for finding in image.findings if finding.source == DENTIST}
        for finding in image.findings:
            if finding.task in judged and finding.source != DENTIST:
                continue
            if finding.task in ABSENCES and finding.source == BUILTIN:
                outlined = on_film | {tooth.fdi for tooth in image.teeth}
                kept.append((image, _doubting(finding, outlined)))
            else:
                kept.append((image, finding))
    return kept


def _doubting(finding: Finding, teeth: set[str]) -> Finding:
    doubted = [site for site in finding.sites if site.tooth in teeth]
    if not doubted:
        return finding
    sure = [site for site in finding.sites if site.tooth not in teeth]
    return finding.with_sites(sure, doubted + finding.uncertain_sites)


def is_per_side(task: str) -> bool:
    return task in conditions() and conditions()[task].per_side


def apparent_side(image: ImageReport) -> Side:
    """The side that a buccal photo seems to show, even if it may be a mirror shot."""
    return image.side or _BUCCAL.get(image.view)


def side_shown(image: ImageReport) -> Side:
    """None for a buccal photo that only its pixels name: it may be a mirror shot of the other."""
    return image.side if image.view_source == "pixels" else apparent_side(image)


def shows(image: ImageReport, fdi: str) -> bool:
    """Whether a tooth's place is surely in view, so that a "no" on this image speaks for it."""
    if image.view == "panoramic" or any(tooth.fdi == fdi for tooth in image.teeth):
        return True
    if image.teeth:
        return False
    position = int(fdi[1])
    if image.view == "front":
        return position <= 3
    if image.view in ("upper", "lower"):
        return is_upper(fdi) == (image.view == "upper") and position <= 6
    return side_shown(image) == ("right" if is_right(fdi) else "left") and 3 <= position <= 6
