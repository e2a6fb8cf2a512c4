"""Two visits' tracings laid over each other on the line S-N, registered at Sella."""

import cmath
import math
from typing import Literal

from pydantic import BaseModel

from cuspid.dental.cephalometry import SHORT_LABELS, faces_left
from cuspid.dental.geometry import Point
from cuspid.dental.report import ImageReport

SN_TILT = 7
"""Degrees by which S-N rises towards Nasion, the customary stand-in for the horizontal."""
ERRORS = {"mm": 2, "%": 3}
"""Two automatic tracings of an unchanged head can differ by about this much."""

_OUTLINES = (
    ("N", "S", "Ar", "Go", "Me", "Gn", "Pog", "B"),
    ("PNS", "ANS", "A"),
    ("Po", "Or"),
    ("UIA", "UIT"),
    ("LIA", "LIT"),
    ("Sn", "Ls", "Li", "Pog'"),
)
_TABULATED = ("N", "ANS", "A", "UIT", "LIT", "B", "Pog", "Me", "Go", "Ls", "Li", "Pog'")


class AlignedTracing(BaseModel):
    """Sella is the origin, x runs forward and y down."""

    points: dict[str, Point]
    """By short label."""
    outlines: list[list[Point]]


class LandmarkShift(BaseModel):
    name: str
    forward: float
    down: float
    within_error: bool


class Superimposition(BaseModel):
    before: AlignedTracing
    after: AlignedTracing
    unit: Literal["mm", "%"]
    """Unless both images have a plausible scale, each is measured in per cent of its own S-N."""
    scales_differ: bool
    """The two scales were found in different ways, so magnification may pass for growth."""
    shifts: list[LandmarkShift]


def superimpose(before: list[ImageReport], after: list[ImageReport]) -> Superimposition | None:
    """Of each visit's first cephalogram that shows Sella and Nasion. None if a visit has none."""
    first, second = (next(filter(_has_base, images), None) for images in (before, after))
    if first is None or second is None:
        return None
    scales = [image.scale for image in (first, second) if image.scale and image.scale.plausible]
    unit: Literal["mm", "%"] = "mm" if len(scales) == 2 else "%"
    old = _aligned(first, scales[0].pixel_mm if unit == "mm" else None)
    new = _aligned(second, scales[1].pixel_mm if unit == "mm" else None)
    names = {label: name for name, label in SHORT_LABELS.items()}
    shifts = []
    for label in _TABULATED:
        if label in old.points and label in new.points:
            shift = complex(*new.points[label]) - complex(*old.points[label])
            forward, down = _rounded(shift)
            is_small = abs(shift) < ERRORS[unit]
            shifts.append(
                LandmarkShift(name=names[label], forward=forward, down=down, within_error=is_small)
            )
    differ = unit == "mm" and scales[0].basis != scales[1].basis
    return Superimposition(before=old, after=new, unit=unit, scales_differ=differ, shifts=shifts)


def _has_base(image: ImageReport) -> bool:
    points = image.landmarks
    return "Sella" in points and "Nasion" in points and points["Sella"] != points["Nasion"]


def _aligned(image: ImageReport, pixel_mm: float | None) -> AlignedTracing:
    facing = -1 if faces_left(image.landmarks) else 1
    at = {
        SHORT_LABELS[name]: complex(facing * x, y)
        for name, (x, y) in image.landmarks.items()
        if name in SHORT_LABELS
    }
    length, direction = cmath.polar(at["N"] - at["S"])
    turn = cmath.rect(pixel_mm or 100 / length, -direction - math.radians(SN_TILT))
    points = {label: _rounded((point - at["S"]) * turn) for label, point in at.items()}
    outlines = [[points[label] for label in line if label in points] for line in _OUTLINES]
    return AlignedTracing(points=points, outlines=[line for line in outlines if len(line) > 1])


def _rounded(point: complex) -> Point:
    return round(point.real, 2), round(point.imag, 2)
