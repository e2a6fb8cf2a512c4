"""Finding a plain scale bar, and reading the length that is written beside it."""

import math
from collections.abc import Iterator
from string import digits

import cv2
import numpy as np

from cuspid.dental.cephalometry import Scale
from cuspid.imaging.glyphs import read_glyph
from cuspid.imaging.picture import Pixels
from cuspid.imaging.rulers import scale_from

MIN_CONTRAST = 50
MIN_LENGTH = 45
"""In pixels. One pixel more or less would make a shorter bar too inexact."""
MAX_BARS = 8
_THICKEST_MM, _LABEL_REACH_MM = 3, 22
_INK_SHARES = (0.3, 0.4, 0.48, 0.56, 0.65)
_TEXT_HEIGHT = 30
"""Labels are enlarged so that letters 2.5 mm high have this many pixels."""


def find_scale_bars(grey: Pixels, pixel_mm_range: tuple[float, float]) -> list[Scale]:
    """A scale for each upright or level bar whose label gives a pixel size within the range.

    The label is a whole number and a unit in small letters. The range tells `cm` from `mm`.
    """
    pixel_mm, scales = math.prod(pixel_mm_range) ** 0.5, []
    side = 2 * round(_THICKEST_MM / pixel_mm / 2) + 3
    for polarity in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT):
        ink = cv2.morphologyEx(grey, polarity, np.ones((side, side), np.uint8))
        for ends in _bars(grey, ink, side):
            length = float(np.linalg.norm(ends[1] - ends[0]))
            numbers = _numbers_beside(ink, ends, pixel_mm)
            if len(numbers) != 1:
                continue
            for mm in (min(numbers), 10 * min(numbers)):
                if pixel_mm_range[0] <= mm / length <= pixel_mm_range[1]:
                    scales.append(scale_from(ends, mm))
    return scales


def _bars(grey: Pixels, ink: Pixels, thickest: int) -> Iterator[Pixels]:
    """The two ends of each straight, evenly bright line, as x, y."""
    strong = (ink >= MIN_CONTRAST).astype(np.uint8)
    for is_upright in (False, True):
        along = (MIN_LENGTH, 1) if is_upright else (1, MIN_LENGTH)
        lines = cv2.morphologyEx(strong, cv2.MORPH_OPEN, np.ones(along, np.uint8))
        outlines, _ = cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = sorted(map(cv2.boundingRect, outlines), key=lambda box: -max(box[2:]))
        for x, y, width, height in boxes[:MAX_BARS]:
            if is_upright:
                x, y, width, height = y, x, height, width
            level, tones = (ink.T, grey.T) if is_upright else (ink, grey)
            if height > thickest or x < 2 or x + width > level.shape[1] - 2:
                continue  # a bar that the image's edge cuts has no known length
            strip = level[y : y + height, x - 2 : x + width + 2]
            row = int(strip.mean(1).argmax())
            profile, usual = strip[row], np.median(strip[row])
            darkest, lightest = np.percentile(tones[y + row, x + 2 : x + width - 2], [10, 90])
            if lightest - darkest > 0.15 * usual or np.percentile(profile[4:-4], 5) < 0.6 * usual:
                continue
            first, last = x - 2 + np.flatnonzero(profile > usual / 2)[[0, -1]] + 0.5
            ends = np.array([[first, y + height / 2], [last, y + height / 2]])
            yield ends[:, ::-1] if is_upright else ends


def _numbers_beside(ink: Pixels, ends: Pixels, pixel_mm: float) -> set[int]:
    """The lengths written near a bar's middle or ends, level or sideways."""
    reach, numbers = _LABEL_REACH_MM / pixel_mm, set[int]()
    zoom = _TEXT_HEIGHT * pixel_mm / 2.5
    for point in (ends[0], ends.mean(0), ends[1]):
        x1, y1 = np.maximum(point - reach, 0).astype(int)
        x2, y2 = (point + reach).astype(int)
        patch = cv2.resize(ink[y1:y2, x1:x2], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        for turns in (0, 1, 3):
            turned = np.ascontiguousarray(np.rot90(patch, turns))
            # Small print falls apart at one threshold and runs together at another.
            read = [n for share in _INK_SHARES for n in _lengths(turned > share * patch.max())]
            numbers |= {number for number in read if read.count(number) > 1}
    return numbers


def _lengths(mask: Pixels) -> Iterator[int]:
    """Each whole number that stands first in its line and is followed by small letters."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    left, top, wide, high, _ = stats.T
    is_text = (high > 0.4 * _TEXT_HEIGHT) & (high < 3 * _TEXT_HEIGHT) & (left > 0)
    for first in np.flatnonzero(is_text):
        size, base = high[first], top[first] + high[first]
        in_line = np.flatnonzero((top > top[first] - 0.2 * size) & (top + high < base + 0.2 * size))
        before, after = in_line[left[in_line] < left[first]], in_line[left[in_line] >= left[first]]
        if np.any(left[first] - left[before] - wide[before] < size):
            continue
        number, unit_width, edge = "", 0, left[first]
        for label in after[np.argsort(left[after])]:
            x, y, width, height, _ = stats[label]
            if x - edge > size:
                break
            edge = x + width
            if 0.6 * size < height < 0.88 * size:
                unit_width += width
            elif height >= 0.88 * size and width < size and not unit_width:
                number += _digit(labels[y : y + height, x:edge] == label)
            else:  # a sign, a capital, or digits that have run together
                number += "?"
        if number.isdecimal() and size < unit_width < 3.2 * size:
            yield int(number)


def _digit(ink: Pixels) -> str:
    height, width = ink.shape
    return "1" if width < 0.42 * height else read_glyph(ink, digits) or "?"
