"""Whether a number that no tooth received is a missing tooth or an overlooked one."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from cuspid.dental.geometry import Box, Point, bounds, centre
from cuspid.dental.teeth import LOWER, PERMANENT, UPPER, either_side, is_third_molar
from cuspid.specialists.logits import softmax
from cuspid.specialists.panoramic.arch import Sizes, crown_of, sizes_of, usual_place, usual_width
from cuspid.specialists.panoramic.teeth import Dentition
from cuspid.specialists.panoramic.tooth_maps import NUMBERS, STRIDE

SURE = 0.7

Doubt = Literal["numbering", "trace", "occupied", "outside", "poor_image"]


@dataclass(frozen=True)
class Gap:
    fdi: str
    box: Box
    """Where the tooth would stand."""
    doubts: dict[Doubt, float]
    """Reasons to think that the tooth is there after all, each from 0 to 1."""

    @property
    def probability(self) -> float:
        """That the tooth is absent."""
        return float(0.99 * np.prod([1 - doubt for doubt in self.doubts.values()]))

    @property
    def is_sure(self) -> bool:
        return self.probability >= SURE

    @property
    def main_doubt(self) -> Doubt:
        return max(self.doubts, key=self.doubts.__getitem__)


def find_gaps(dentition: Dentition) -> list[Gap]:
    absent = [fdi for fdi in PERMANENT if fdi not in dentition.teeth]
    if not absent:
        return []
    sizes, evidence = sizes_of(dentition), _Evidence(dentition)
    confidences = [tooth.confidence for tooth in dentition.teeth.values()]
    # With no tooth to be sure of, a toothless jaw and an unreadable image look alike.
    poor = float(np.interp(np.median(confidences or [0]), [0.5, 0.8], [0.45, 0]))
    gaps = []
    for fdi in absent:
        box, crown = _site(fdi, dentition, sizes)
        width, height = dentition.size_wh
        inside = bounds(np.reshape(box, (2, 2)).clip(0, (width, height)).tolist())
        doubts: dict[Doubt, float] = {
            "numbering": max(dentition.taken[fdi], _neighbours_in_doubt(fdi, dentition)),
            "trace": evidence.trace(fdi, box),
            # Behind the second molars the bone itself is as bright as a crown.
            "occupied": 0.0 if is_third_molar(fdi) else evidence.occupied(crown),
            "outside": 0.5 if inside[2] - inside[0] < 0.6 * (box[2] - box[0]) else 0.0,
            "poor_image": poor,
        }
        gaps.append(Gap(fdi, inside, doubts))
    return gaps


def _neighbours_in_doubt(fdi: str, dentition: Dentition) -> float:
    """Most teeth that seem missing were found, and given their neighbour's number."""
    nearest = (next((n for n in side if n in dentition.teeth), None) for side in either_side(fdi))
    least = min((dentition.teeth[n].confidence for n in nearest if n), default=1)
    # Third molars are often absent, and a doubt about them would fill every report.
    return 0.0 if is_third_molar(fdi) else float(np.interp(least, [0.82, 0.95], [0.45, 0]))


def gap_numbers(points: list[Point], dentition: Dentition) -> list[str | None]:
    """The free number at whose place each point lies, if there is one. None is given twice."""
    absent, sizes = [fdi for fdi in PERMANENT if fdi not in dentition.teeth], sizes_of(dentition)
    numbers: list[str | None] = [None] * len(points)
    if points and absent:
        from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

        sites = np.array([centre(_site(fdi, dentition, sizes)[0]) for fdi in absent])
        reach = (1.3 * sizes.molar_width, 0.75 * sizes.tooth_length)
        distances = (((np.array(points)[:, None] - sites) / reach) ** 2).sum(2)
        for row, column in zip(*linear_sum_assignment(distances.clip(max=1)), strict=True):
            if distances[row, column] < 1:
                numbers[row] = absent[column]
    return numbers


def _site(fdi: str, dentition: Dentition, sizes: Sizes) -> tuple[Box, Box]:
    """The boxes of an absent tooth and of its crown, placed from the teeth around it."""
    upper = fdi in UPPER
    own, opposite = (UPPER, LOWER) if upper else (LOWER, UPPER)
    guides = [n for n in own if n in dentition.teeth]
    if len(guides) < 2:
        guides = [n for n in opposite if n in dentition.teeth] or guides
    frame = dentition.maps.frame
    places = np.array([usual_place(n) for n in guides] or [0.0])
    crowns = np.array(
        [crown_of(dentition.teeth[n].outline, n in UPPER) for n in guides]
        or [frame.to_image(np.divide(frame.size_wh, 2))]
    )
    place = usual_place(fdi)
    beyond = place - np.clip(place, places[0], places[-1])
    x = float(np.interp(place, places, crowns[:, 0]) + beyond * sizes.molar_width)
    y = float(np.interp(place, places, crowns[:, 1]))
    half, length = (
        usual_width(fdi) * sizes.molar_width / 2,
        sizes.tooth_length * (-1 if upper else 1),
    )
    return (
        bounds([(x - half, y), (x + half, y + 0.9 * length)]),
        bounds([(x - half / 2, y + 0.06 * length), (x + half / 2, y + 0.28 * length)]),
    )


class _Evidence:
    """What the close-up shows outside the teeth that were numbered."""

    def __init__(self, dentition: Dentition) -> None:
        maps = dentition.maps
        self.frame, self.canvas = maps.frame, maps.canvas
        covered = np.zeros(maps.canvas.shape, np.uint8)
        for tooth in dentition.teeth.values():
            cv2.fillPoly(covered, [maps.frame.to_canvas(tooth.outline).astype(np.int32)], (1,))
        self.covered = cv2.dilate(covered, np.ones((3, 3), np.uint8)) > 0
        near = cv2.dilate(covered, np.ones((9, 7), np.uint8))[2::STRIDE, 2::STRIDE]
        self.stray = maps.tooth * (near == 0)
        self.rows, self.columns = np.nonzero(self.stray > 0.03)
        self.numbers = softmax(maps.logits[self.rows, self.columns, NUMBERS])

    def _slices(self, box: Box, step: int, margin: int = 0) -> tuple[slice, slice]:
        corners = self.frame.to_canvas(np.reshape(box, (2, 2))) / step
        x1, y1, x2, y2 = (
            np.add(corners.ravel(), (-margin, 0, margin, 0)).clip(0).round().astype(int)
        )
        return slice(y1, y2 + 1), slice(x1, x2 + 1)

    def trace(self, fdi: str, box: Box) -> float:
        """Tooth-like response that was too weak or too misplaced to be numbered."""
        here = self.stray[self._slices(box, STRIDE)]
        alike = self.stray[self.rows, self.columns] @ self.numbers[:, PERMANENT.index(fdi)]
        cells = max(here.sum(), alike) / usual_width(fdi)
        return float(np.interp(cells, [3, 25], [0, 0.6]))

    def occupied(self, crown: Box) -> float:
        """Whether the site is as radiopaque as the teeth near it. This does not use the network."""
        site = self._slices(crown, 1)
        free = self.canvas[site][~self.covered[site]]
        if free.size < 0.5 * self.canvas[site].size or not free.size:
            return 0.0  # the neighbours have closed the space
        rows, columns = self._slices(crown, 1, margin=50)
        band = slice(max(rows.start - 14, 0), rows.stop + 14), columns
        teeth = self.canvas[rows, columns][self.covered[rows, columns]]
        if teeth.size < 20:
            teeth = self.canvas[self.covered] if self.covered.any() else self.canvas
        dark, bright = np.percentile(self.canvas[band], 5), np.percentile(teeth, 40)
        level = (np.median(free) - dark) / max(bright - dark, 8)
        return float(np.interp(level, [0.6, 0.95], [0, 0.5]))
