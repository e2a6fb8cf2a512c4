"""A cephalogram's scale: reading it from the image, and checking it against the head."""

import math
from collections.abc import Mapping

import cv2
import numpy as np

from cuspid.dental.cephalometry import Scale
from cuspid.dental.evidence import Coded, coded
from cuspid.dental.geometry import Point
from cuspid.dental.report import ImageReport
from cuspid.imaging.picture import Pixels
from cuspid.imaging.rulers import NotMetricError, find_rulers
from cuspid.imaging.scale_bars import find_scale_bars

RULER_SN_MM = (50, 82)
"""The lengths of S-N that a ruler may give. They span less than a factor of two."""
PLAUSIBLE_SN_MM = (45, 95)
"""The lengths that a stated scale may give, which can include the magnification."""
SAME_SCALE = 1.03
MAX_MAGNIFICATION = 1.16


def sella_nasion(landmarks: Mapping[str, Point]) -> float | None:
    """The length of S-N in pixels."""
    if "Sella" not in landmarks or "Nasion" not in landmarks:
        return None
    return math.dist(landmarks["Sella"], landmarks["Nasion"]) or None


def read_scale(grey: Pixels, landmarks: Mapping[str, Point]) -> Scale | None:
    """From a ruler, or else a labelled bar. None if there is neither, or if two disagree."""
    if (length := sella_nasion(landmarks)) is None:
        return None
    pixel_mm_range = (RULER_SN_MM[0] / length, RULER_SN_MM[1] / length)
    face = cv2.convexHull(np.array(list(landmarks.values()), np.float32))
    try:
        scales = find_rulers(grey, pixel_mm_range, face) or find_scale_bars(grey, pixel_mm_range)
    except NotMetricError:
        return None
    if not scales:
        return None
    # The cephalostat's ruler, in front of the forehead, is magnified as the head is. A scale
    # that software draws may be at the detector, and then gives a somewhat larger pixel.
    brow = _brow(landmarks)
    nearest = min(scales, key=lambda own: math.dist(own.marks[len(own.marks) // 2], brow))
    ratios = [own.pixel_mm / nearest.pixel_mm for own in scales]
    if min(ratios) < 1 / SAME_SCALE or max(ratios) > MAX_MAGNIFICATION:
        return None
    same = [own for own, ratio in zip(scales, ratios, strict=True) if ratio <= SAME_SCALE]
    return max(same, key=lambda own: math.dist(own.marks[0], own.marks[-1]))


def _brow(landmarks: Mapping[str, Point]) -> Point:
    """A point on the line S-N, about 25 mm in front of Nasion."""
    (back_x, back_y), (x, y) = landmarks["Sella"], landmarks["Nasion"]
    return x + 0.4 * (x - back_x), y + 0.4 * (y - back_y)


def checked_scale(scale: Scale | None, landmarks: Mapping[str, Point]) -> Scale | None:
    """The scale, marked as implausible if the head would be too small or too large."""
    if scale is None or (length := sella_nasion(landmarks)) is None:
        return scale
    plausible = PLAUSIBLE_SN_MM[0] <= length * scale.pixel_mm <= PLAUSIBLE_SN_MM[1]
    return scale.model_copy(update={"plausible": plausible})


def scale_warnings(image: ImageReport) -> list[Coded]:
    scale, length = image.scale, image.measurements.get("S-N")
    if scale is None:
        return [coded("no_scale")]
    warnings = []
    if scale.basis == "estimated":
        warnings.append(coded("scale_estimated"))
    elif scale.basis == "at detector":
        warnings.append(coded("scale_at_detector"))
    elif scale.basis == "ruler" and scale.mark_mm and length:
        span = scale.mark_mm * (len(scale.marks) - 1)
        values = {"count": len(scale.marks), "span": span, "length": length.value}
        warnings.append(coded("scale_from_ruler", **values))
    if length and not PLAUSIBLE_SN_MM[0] <= length.value <= PLAUSIBLE_SN_MM[1]:
        warnings.append(coded("scale_implausible", length=length.value))
    return warnings
