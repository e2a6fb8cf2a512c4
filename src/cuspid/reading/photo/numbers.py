"""Checking the tooth numbers on a photo against what its view can show."""

import cv2
import numpy as np

from cuspid.dental.teeth import PERMANENT, is_right, is_upper, mirrored
from cuspid.dental.views import View
from cuspid.specialists.photo.teeth import SURE_NUMBER, PhotoTooth

Numbers = list[str | None]

ARCHES: tuple[View, ...] = ("upper", "lower")
_OWN_JAW = 0.7
"""The least share of an occlusal photo's numbers that belong to its jaw."""


def apparent_numbers(teeth: list[PhotoTooth], view: View) -> Numbers:
    """For each tooth, as if there were no mirror. None where the number is in doubt."""
    numbers = [tooth.fdi if tooth.confidence >= SURE_NUMBER else None for tooth in teeth]
    if view in ARCHES:
        return _in_arch(teeth, numbers, upper=view == "upper")
    if view in ("left", "right"):
        return _on_side(numbers, right=view == "right")
    return numbers


def _in_arch(teeth: list[PhotoTooth], numbers: Numbers, *, upper: bool) -> Numbers:
    """An arch that lies upside down, as in an unflipped mirror shot, is taken for the other jaw."""
    own = [fdi if fdi and is_upper(fdi) == upper else None for fdi in numbers]
    if sum(map(bool, own)) < _OWN_JAW * sum(map(bool, numbers)):
        return [None] * len(numbers)
    return [fdi and mirrored(fdi) for fdi in own] if _runs_backwards(teeth, own, upper) else own


def _runs_backwards(teeth: list[PhotoTooth], numbers: Numbers, upper: bool) -> bool:
    """Whether an arch is numbered against its curve, as happens when it lies on its side.

    Seen directly, the upper arch runs clockwise from the patient's right to left, and the lower
    one anticlockwise, whichever way up the photo is.
    """
    places = {fdi: tooth.outline.mean(0) for tooth, fdi in zip(teeth, numbers, strict=True)}
    path = np.array([places[fdi] for fdi in PERMANENT if fdi in places], np.float32)
    if len(path) < 6:
        return False
    turning = cv2.contourArea(path, oriented=True) / np.ptp(path, axis=0).max() ** 2
    return bool(turning < -0.15 if upper else turning > 0.15)


def _on_side(numbers: Numbers, *, right: bool) -> Numbers:
    """A buccal photo shows the back teeth of one side only."""
    sides = [is_right(fdi) == right for fdi in numbers if fdi and fdi[1] >= "3"]
    if 2 * sum(sides) < len(sides):
        numbers = [fdi and mirrored(fdi) for fdi in numbers]
    return [fdi if fdi and (fdi[1] <= "3" or is_right(fdi) == right) else None for fdi in numbers]
