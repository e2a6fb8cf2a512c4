"""Geometry of the drawings laid over an image, in the image's own pixels."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cuspid.dental.cephalometry import FURTHER_LANDMARKS, LANDMARKS
from cuspid.dental.geometry import Box, Point, bounds, centre
from cuspid.dental.report import ImageReport
from cuspid.dental.teeth import is_right, is_upper
from cuspid.dental.views import PHOTO_VIEWS, RADIOGRAPHS
from cuspid.reading.claims import ABSENCES
from cuspid.reports.chart import ChartCell, tooth_chart
from cuspid.reports.finding_marks import corners

_SHORT_NAMES = LANDMARKS | FURTHER_LANDMARKS
_CUSPS = ("UMT", "UPM", "LMT", "LPM")
"""They lie too close together for a printed label each."""
_LINES = {
    "plane": (("S", "N"), ("Po", "Or"), ("PNS", "ANS"), ("Go", "Me"), ("Ar", "Go"), ("S", "Ar")),
    "jaw": (("N", "A"), ("N", "B")),
    "dental": (("UIA", "UIT"), ("LIA", "LIT"), ("UMT", "UPM"), ("LMT", "LPM")),
    "soft": (("Sn", "Pog'"),),
}
# Where each label stands from its point, for a head that faces right, in label heights.
_LABEL_AT = {
    **dict.fromkeys(("N", "Ls", "Li", "Sn", "Pog'"), (1.2, -0.2)),
    **dict.fromkeys(("S", "Po", "Ar", "Go", "PNS"), (-1.3, -0.6)),
    **dict.fromkeys(("A", "B", "Pog"), (-1.2, 0.0)),
    "Or": (0.0, -1.0),
    "ANS": (-0.5, -1.0),
    "UIT": (0.6, 0.9),
    "LIT": (-1.4, -0.2),
    "Gn": (0.9, 0.9),
    "Me": (-0.4, 1.1),
    **dict.fromkeys(("UIA", "LIA"), (-1.3, 0.5)),
    **dict.fromkeys(("UMT", "UPM"), (-0.3, -1.0)),
    **dict.fromkeys(("LMT", "LPM"), (-0.3, 1.0)),
}


@dataclass(frozen=True)
class OverlayMark:
    text: str
    at: Point
    label_at: Point


def tooth_labels(
    image: ImageReport, cells: list[ChartCell], size: float
) -> list[tuple[ChartCell, Point]]:
    """Each number stands just beyond its tooth's apex, pushed further out where two collide.

    A photo shows no apex, so there the number stands on the tooth.
    """
    boxes = {
        cell.fdi: box for cell in cells if (box := cell.tooth.box if cell.tooth else cell.site)
    }
    if image.view in PHOTO_VIEWS:
        return [(cell, centre(boxes[cell.fdi])) for cell in cells if cell.fdi in boxes]
    rows = [[centre(b)[1] for n, b in boxes.items() if is_upper(n) is up] for up in (True, False)]
    inverted = bool(rows[0] and rows[1] and np.mean(rows[0]) > np.mean(rows[1]))
    placed: list[tuple[ChartCell, Point]] = []
    for cell in (cell for cell in cells if cell.fdi in boxes):
        box, above = boxes[cell.fdi], is_upper(cell.fdi) != inverted
        x, y = centre(box)[0], box[1] - 0.7 * size if above else box[3] + 0.7 * size
        while any(abs(x - a) < 1.25 * size and abs(y - b) < 0.9 * size for _, (a, b) in placed):
            y += 0.5 * size * (-1 if above else 1)
        placed.append((cell, (x, y)))
    return placed


def side_marks(image: ImageReport, size: float) -> dict[str, Point]:
    """R and L at the edges of the image where the patient's right and left teeth are."""
    sides = [[centre(t.box) for t in image.teeth if is_right(t.fdi) is r] for r in (True, False)]
    if not all(sides) and image.view != "panoramic":
        return {}
    across = np.mean(sides[1], 0) - np.mean(sides[0], 0) if all(sides) else np.array([1.0, 0])
    axis = int(np.abs(across).argmax())
    middle = np.array([image.width, image.height]) / 2
    reach = np.eye(2)[axis] * np.sign(across[axis]) * (middle[axis] - 1.5 * size)
    return {"R": tuple(middle - reach), "L": tuple(middle + reach)}


def face_window(image: ImageReport) -> Box:
    """The part of a cephalogram that holds the tracing, and the ruler beside it."""
    x1, y1, x2, y2 = bounds(image.landmarks.values())
    margin = 0.2 * max(x2 - x1, y2 - y1)
    corners = [(x1 - margin, y1 - 1.3 * margin), (x2 + margin, y2 + 0.8 * margin)]
    beside = [mark for mark in ruler_marks(image) if y1 - margin <= mark[1] <= y2 + margin / 2]
    for x, y in beside or ruler_marks(image):
        corners += [(x - margin / 4, y - margin / 4), (x + margin / 4, y + margin / 4)]
    x1, y1, x2, y2 = bounds(corners)
    return max(x1, 0), max(y1, 0), min(x2, image.width), min(y2, image.height)


def ruler_marks(image: ImageReport) -> tuple[Point, ...]:
    """Those that gave the image its scale."""
    return image.scale.marks if image.scale else ()


def heat_pixels(heat_map: list[list[int]]) -> NDArray[np.uint8]:
    """RGBA that dims the image except where the evidence lies."""
    cells = np.array(heat_map, np.float32) / 100
    heat = cv2.resize(cells, (96, 96), interpolation=cv2.INTER_CUBIC).clip(0, 1)
    stops = [0.2, 0.5, 1]
    ramps = ([10, 30, 255], [15, 190, 240], [40, 255, 0], [150, 70, 110])
    return np.dstack([np.interp(heat, stops, ramp) for ramp in ramps]).astype(np.uint8)


def tracing_lines(image: ImageReport) -> list[tuple[str, Point, Point]]:
    points = {_SHORT_NAMES.get(name): point for name, point in image.landmarks.items()}
    return [
        (kind, points[start], points[end])
        for kind, pairs in _LINES.items()
        for start, end in pairs
        if start in points and end in points
    ]


def landmark_marks(image: ImageReport, size: float) -> list[OverlayMark]:
    points = {_SHORT_NAMES.get(name, name): point for name, point in image.landmarks.items()}
    facing = -1 if points.get("N", (1, 0))[0] < points.get("S", (0, 0))[0] else 1
    marks = []
    for text, (x, y) in points.items():
        dx, dy = _LABEL_AT.get(text, (1.2, 0))
        reach = dx * (0.55 + 0.18 * len(text))
        marks.append(
            OverlayMark(
                "" if text in _CUSPS else text, (x, y), (x + facing * reach * size, y + dy * size)
            )
        )
    return marks


def drawn_teeth(image: ImageReport) -> list[tuple[ChartCell, str, list[Point]]]:
    """Each tooth or gap with its tone and its outline. On a photo, teeth are all one tone."""
    drawn: list[tuple[ChartCell, str, list[Point]]] = []
    for cell in tooth_chart(image):
        if cell.tooth:
            tone = "plain" if image.view in PHOTO_VIEWS else cell.state
            drawn.append((cell, tone, cell.tooth.outline or corners(cell.tooth.box)))
        elif cell.site and cell.state != "absent":
            is_gap = cell.task in ABSENCES or cell.state == "uncertain"
            drawn.append((cell, cell.state, corners(cell.site) if is_gap else []))
    return drawn


def label_size(image: ImageReport) -> float:
    """The height of a label. Photos are printed smaller than radiographs."""
    if image.landmarks:
        _, top, _, bottom = face_window(image)
        return max(bottom - top, 1) / 42
    return max(image.width, image.height, 1) / (64 if image.view in RADIOGRAPHS else 36)
