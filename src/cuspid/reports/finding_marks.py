"""Findings as lettered marks on their image, for the page and for pictures alike."""

from dataclasses import dataclass
from string import ascii_lowercase

import cv2
import numpy as np

from cuspid.dental.geometry import Box, Point
from cuspid.dental.report import Finding, ImageReport, Site
from cuspid.dental.views import PHOTO_VIEWS
from cuspid.reading.claims import ABSENCES

COLOURS = ("#5dff8f", "#3fe0ff", "#ffe94a", "#b9a6ff", "#ffffff", "#b6ff3c", "#7fb0ff", "#ffb02e")
"""None is red or pink, so each shows on gums. All are drawn over a black halo."""
HEAT_SIDE, HEAT_SHARE = 512, 0.7
"""A heat map is smoothed to this size, and outlined at this share of its peak."""
MAX_WITH_HEAT = 4
"""Heat maps are outlined only until an image has this many marked findings."""

Outline = list[Point]


@dataclass(frozen=True)
class FindingMark:
    key: str
    """A letter, since a number would be taken for a tooth's."""
    colour: str
    finding: Finding
    outlines: list[Outline]
    points: list[Point]
    from_heat: bool
    """Its outline shows where the evidence lies, and is no lesion's border."""

    @property
    def label(self) -> str:
        return f"{self.key}~" if self.from_heat else self.key


def finding_marks(image: ImageReport) -> list[FindingMark]:
    """Of the built-in findings, neither the experimental nor the uncertain ones are marked."""
    shown = [
        finding
        for finding in image.findings
        if finding.is_flagged
        and not finding.experimental
        and (finding.answer != "uncertain" or finding.is_vlm)
    ]
    drawn = [[own for s in f.sites if (own := _outline(s, f, image))] for f in shown]
    spare = MAX_WITH_HEAT - sum(map(bool, drawn))
    marks: list[FindingMark] = []
    for finding, outlines in zip(shown, drawn, strict=True):
        points = [site.point for site in finding.sites if site.point and not site.box]
        from_heat = not (finding.sites or spare <= 0) and any(map(any, finding.heat_map or ()))
        if from_heat:
            outlines, spare = [_hottest_area(finding, image)], spare - 1
        if outlines or points:
            round_, place = divmod(len(marks), len(ascii_lowercase))
            key, colour = ascii_lowercase[place] * (round_ + 1), COLOURS[len(marks) % len(COLOURS)]
            marks.append(FindingMark(key, colour, finding, outlines, points, from_heat))
    return marks


def key_labels(
    marks: list[FindingMark], image: ImageReport, size: float
) -> list[tuple[Point, FindingMark]]:
    """Where each letter stands: at the top of its shape, moved aside where two would collide."""
    anchors = [
        (anchor, mark)
        for mark in marks
        for anchor in (
            *(min(own, key=lambda p: (p[1], p[0])) for own in mark.outlines),
            *mark.points,
        )
    ]
    placed: list[tuple[Point, FindingMark]] = []
    for (x, y), mark in anchors:
        x, y = (
            min(max(x, size), image.width - size),
            min(max(y - 0.6 * size, size), image.height - size),
        )
        step = 0.8 * size if x < image.width / 2 else -0.8 * size
        while any(abs(x - a) < 0.75 * size and abs(y - b) < size for (a, b), _ in placed):
            x += step
        placed.append(((x, y), mark))
    return placed


def site_outline(site: Site) -> Outline:
    """Its border, else its box; empty if it has neither."""
    return site.outline or (corners(site.box) if site.box else [])


def corners(box: Box) -> Outline:
    x1, y1, x2, y2 = box
    return [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]


def _outline(site: Site, finding: Finding, image: ImageReport) -> Outline:
    """On a radiograph, the colour of a tooth or a gap already shows what holds for all of it."""
    tooth = next((tooth for tooth in image.teeth if tooth.fdi == site.tooth), None)
    if site.outline or finding.is_vlm or not site.tooth:
        return site_outline(site)
    if finding.task in ABSENCES or (tooth and image.view not in PHOTO_VIEWS):
        return []
    if tooth and site.box in (None, tooth.box):
        return tooth.outline or corners(tooth.box)
    return site_outline(site)


def _hottest_area(finding: Finding, image: ImageReport) -> Outline:
    cells = np.array(finding.heat_map, np.float32)
    fine = cv2.resize(cells, (HEAT_SIDE, HEAT_SIDE), interpolation=cv2.INTER_CUBIC)
    hot = (fine >= HEAT_SHARE * fine.max()).astype(np.uint8)
    contours, _ = cv2.findContours(hot, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    zoom_xy = np.array([image.width, image.height]) / HEAT_SIDE
    return [(x, y) for x, y in (max(contours, key=cv2.contourArea)[:, 0] + 0.5) * zoom_xy]
