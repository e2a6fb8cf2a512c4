"""The teeth of a photo as far as they can be named, and the places of its findings."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from cuspid.dental.conditions import conditions
from cuspid.dental.evidence import Located
from cuspid.dental.geometry import Box, area, bounds, enclosing, overlap
from cuspid.dental.report import Finding, ImageReport, Site, Tooth
from cuspid.dental.teeth import PERMANENT, is_right, mirrored, region_of
from cuspid.dental.teeth import regions_of as regions_of_teeth
from cuspid.dental.views import View
from cuspid.reading.photo.numbers import ARCHES, apparent_numbers
from cuspid.reading.whole_image import by_boxes
from cuspid.specialists.frames import Array
from cuspid.specialists.photo.teeth import Lesion, PhotoTeeth
from cuspid.specialists.photo.view import PhotoView

_MOST_LESIONS = 12
_NEAR_TEETH = 15
"""Cells of the tooth map: wide enough to take in the gums and a gap."""


@dataclass(frozen=True)
class PhotoSites:
    found: PhotoTeeth
    numbers: list[str | None]
    """For each tooth. None where its number is in doubt, as every one is in a child."""
    sides_known: bool
    is_childs: bool
    size_wh: tuple[int, int]

    @classmethod
    def of(
        cls,
        found: PhotoTeeth,
        seen: PhotoView,
        view: View,
        swapped: bool | None,
        size_wh: tuple[int, int],
    ) -> Self:
        """`view` is the photo's own, which may have been stated."""
        numbers = apparent_numbers(found.teeth, view if view in ARCHES else seen.view)
        if seen.is_childs:
            numbers = [None] * len(numbers)
        elif swapped:
            numbers = [fdi and mirrored(fdi) for fdi in numbers]
        return cls(found, numbers, swapped is not None, seen.is_childs, size_wh)

    def add_teeth(self, image: ImageReport) -> None:
        if self.is_childs:
            image.warn("child_photo")
        elif self.found.teeth and not any(self.numbers):
            image.warn("teeth_not_numbered")
        elif not self.sides_known and any(self.numbers):
            image.warn("numbers_withheld")
        elif self.sides_known:
            for tooth, fdi in zip(self.found.teeth, self.numbers, strict=True):
                if fdi:
                    outline, confidence = tooth.outline.tolist(), round(tooth.confidence, 3)
                    box = bounds(outline)
                    image.teeth.append(
                        Tooth(fdi=fdi, box=box, outline=outline, confidence=confidence)
                    )
            image.teeth.sort(key=lambda tooth: PERMANENT.index(tooth.fdi))

    def locate(self, finding: Finding, cells: Array) -> None:
        """By the lesions that were outlined; else by the teeth that a bite is judged on, or by
        the head's own map. A map is too coarse to name a tooth, and gives a region at most."""
        condition = conditions()[finding.task]
        if lesions := self.found.lesions.get(finding.task):
            finding.sites = [self._lesion_site(lesion) for lesion in lesions[:_MOST_LESIONS]]
            finding.evidence.append(Located(by="outlines", count=len(finding.sites)))
            teeth = [site.tooth or site.tooth_kind for site in finding.sites]
        elif condition.needs == "occlusion" and (incisors := self.box_round("12")):
            finding.sites, teeth = [Site(box=incisors)], ["11", "41"]
            finding.evidence.append(Located(by="incisors"))
        else:
            by_boxes(
                finding, self._near_teeth(cells) if condition.on_teeth else cells, self.size_wh
            )
            boxes = [site.box for site in finding.sites if site.box and condition.on_teeth]
            teeth = [self._tooth_in(box) for box in boxes]
        named = (fdi for fdi in teeth if fdi)
        finding.regions = regions_of_teeth(
            fdi for fdi in named if self.sides_known or region_of(fdi).endswith("anterior")
        )

    def box_round(self, positions: str) -> Box | None:
        """Round the teeth at these positions from the midline, in both jaws."""
        teeth = (t for t in self.found.teeth if t.fdi and t.fdi[1] in positions)
        boxes = [bounds(tooth.outline.tolist()) for tooth in teeth]
        return enclosing(boxes) if boxes else None

    def _lesion_site(self, lesion: Lesion) -> Site:
        outline, fdi = lesion.outline.tolist(), None
        if lesion.tooth is not None:
            fdi = self.numbers[lesion.tooth]
        site = Site(box=bounds(outline), outline=outline, probability=round(lesion.probability, 3))
        if self.sides_known:
            site.tooth = fdi
        elif fdi:
            site.tooth_kind = fdi if is_right(fdi) else mirrored(fdi)
        return site

    def _near_teeth(self, cells: Array) -> Array:
        near = cv2.dilate(self.found.mask, np.ones((_NEAR_TEETH, _NEAR_TEETH), np.uint8))
        weight = cv2.resize(near, cells.shape[::-1], interpolation=cv2.INTER_AREA)
        return np.asarray(cells * (0.1 + weight))

    def _tooth_in(self, box: Box) -> str | None:
        shares = {}
        for tooth, fdi in zip(self.found.teeth, self.numbers, strict=True):
            own = bounds(tooth.outline.tolist())
            if fdi and area(own) and (share := overlap(box, own) / area(own)):
                shares[fdi] = share
        return max(shares, key=shares.__getitem__, default=None)
