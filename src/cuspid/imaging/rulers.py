"""Finding the evenly spaced marks of a ruler in a radiograph.

The numerals are not read. Rulers have a mark every 1, 2, 5, 10 or 20 mm, and the caller knows the
size of a pixel to within a factor of two, so only one of these can fit.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from cuspid.dental.cephalometry import Scale
from cuspid.imaging.picture import Pixels

MIN_MARKS = {1: 20, 2: 13, 5: 7, 10: 5, 20: 5}
"""By the millimetres from one mark to the next."""
MIN_PLAIN_MARKS = 30
"""Fewer fine marks may be lettering or a comb of unknown pitch, unless every fifth is longer."""
MIN_CONTRAST = 10
"""Grey levels between a mark and what lies between the marks."""
MIN_PITCH = 2.5
"""In pixels. Finer marks blur into false patterns."""
STRIP_MM = 0.6
"""The image is searched in upright strips of this width."""
TILTS = (0, 5, -5)
"""Degrees. Each finds rulers within about three degrees of it."""
_FINEST_PIXEL_MM = 0.15


class NotMetricError(Exception):
    """A ruler has a longer mark at every fourth or eighth, as one in inches has."""


@dataclass(frozen=True)
class _Run:
    """Evenly spaced marks down one strip."""

    strip: int
    rows: Pixels
    pitch: float


def find_rulers(grey: Pixels, pixel_mm_range: tuple[float, float], hidden: Pixels) -> list[Scale]:
    """A scale for each run of marks that gives a pixel size within the range.

    Args:
        grey: The image, with rulers roughly upright or level.
        pixel_mm_range: The least and greatest size that a pixel can have.
        hidden: A polygon to pass over, since braces and screws are evenly spaced too.

    Raises:
        NotMetricError: The image has a ruler in inches.
    """
    shrink = max(_FINEST_PIXEL_MM / math.prod(pixel_mm_range) ** 0.5, 1)
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    least, greatest = (shrink * limit for limit in pixel_mm_range)
    for tilt in TILTS:
        turn = cv2.getRotationMatrix2D((small.shape[1] / 2, small.shape[0] / 2), tilt, 1)
        turned = cv2.warpAffine(small, turn, small.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        back, scales = cv2.invertAffineTransform(turn), []
        for is_level in (False, True):
            for mark_mm, points in _rulers(turned.T if is_level else turned, least, greatest):
                xy = points[:, ::-1] if is_level else points
                marks = (xy @ back[:, :2].T + back[:, 2] + 0.5) * shrink
                middle = tuple(marks.mean(0))
                if cv2.pointPolygonTest(hidden.astype(np.float32), middle, False) < 0:
                    scales.append(scale_from(marks, mark_mm))
        if scales:
            return scales
    return []


def scale_from(marks: Pixels, mark_mm: float) -> Scale:
    pixel_mm = mark_mm * (len(marks) - 1) / float(np.linalg.norm(marks[-1] - marks[0]))
    points = tuple((x, y) for x, y in marks.round(1).tolist())
    return Scale(pixel_mm=float(f"{pixel_mm:.5g}"), basis="ruler", marks=points, mark_mm=mark_mm)


def _rulers(grey: Pixels, least: float, greatest: float) -> list[tuple[int, Pixels]]:
    """The upright rulers, each as its spacing in millimetres and its marks as x, y."""
    pixel_mm = math.sqrt(least * greatest)
    height, width = grey.shape
    count = max(min(round(width * pixel_mm / STRIP_MM), width), 1)
    strips = cv2.resize(np.ascontiguousarray(grey), (count, height), interpolation=cv2.INTER_AREA)
    found, rhythms = [], set()
    for mark_mm, min_marks in MIN_MARKS.items():
        pitches = (max(mark_mm / greatest, MIN_PITCH), mark_mm / least)
        if pitches[0] >= pitches[1]:
            continue
        thickest = min(mark_mm, 3) / pixel_mm
        kernel = np.ones((max(int(thickest / 2) * 2 + 1, 5), 1), np.uint8)
        for polarity in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT):
            contrast = cv2.morphologyEx(strips, polarity, kernel)
            for run in _runs(contrast, pitches, min_marks, blur=max(thickest / 7, 0.5)):
                if not (_stands_out(contrast, run) and _has_mark_shape(contrast, run, mark_mm)):
                    continue
                rhythm = _long_mark_every(contrast, run) if mark_mm < 5 else None
                rhythms.add(rhythm)
                if mark_mm >= 5 or rhythm == 5 or len(run.rows) >= MIN_PLAIN_MARKS:
                    x = (run.strip + 0.5) * width / count - 0.5
                    found.append((mark_mm, np.column_stack([np.full(len(run.rows), x), run.rows])))
    # Marks 3.25 pixels apart also look alike at every fourth, so a rhythm of five overrules it.
    if 4 in rhythms and 5 not in rhythms:
        raise NotMetricError
    return found


def _runs(
    contrast: Pixels, pitches: tuple[float, float], min_marks: int, blur: float
) -> Iterator[_Run]:
    smooth = cv2.GaussianBlur(contrast.astype(np.float32), (1, 0), 0, sigmaY=blur)
    reach = np.ones((2 * max(int(0.6 * pitches[0]), 1) + 1, 1), np.uint8)
    is_peak = (smooth >= cv2.dilate(smooth, reach)) & (contrast >= MIN_CONTRAST)
    strips, rows = np.nonzero((is_peak[1:-1] & (smooth[1:-1] > smooth[:-2])).T)
    above, at, below = (smooth[rows + step, strips] for step in range(3))
    exact = rows + 1 + (above - below) / (2 * (above - 2 * at + below) - 1e-6)

    gaps = np.diff(exact)
    fits = (np.diff(strips) == 0) & (gaps > pitches[0] - 1) & (gaps < pitches[1] + 1)
    fits &= np.maximum(at[1:], at[:-1]) < 3 * np.minimum(at[1:], at[:-1])
    # Software draws marks on whole pixels, so neighbouring gaps may differ by one.
    even = fits[1:] & fits[:-1] & (np.abs(np.diff(gaps)) <= 1.2 + 0.04 * gaps[1:])
    starts, ends = np.flatnonzero(np.diff(even, prepend=False, append=False)).reshape(-1, 2).T
    long_enough = ends - starts + 2 >= min_marks
    for start, end in zip(starts[long_enough], ends[long_enough], strict=True):
        run = _evenly_spaced(int(strips[start]), exact[start : end + 2], min_marks)
        if run and pitches[0] <= run.pitch <= pitches[1]:
            yield run


def _evenly_spaced(strip: int, rows: Pixels, min_marks: int) -> _Run | None:
    """Fit equal steps. The first or last peak may be the ruler's end, and is then left out."""
    for first, dropped in ((0, 0), (1, 0), (0, 1), (1, 1)):
        kept = rows[first : len(rows) - dropped]
        if len(kept) < min_marks:
            break
        steps = np.arange(len(kept)) - (len(kept) - 1) / 2
        pitch = float(steps @ kept / (steps @ steps))
        fitted = kept.mean() + pitch * steps
        misses = np.abs(kept - fitted)
        if misses.mean() <= 0.3 + 0.004 * pitch and misses.max() <= 0.75 + 0.012 * pitch:
            return _Run(strip, fitted, pitch)
    return None


def _stands_out(contrast: Pixels, run: _Run) -> bool:
    """Whether the marks are strong, keep to a narrow band, and have nothing between them."""
    at_marks = _at_rows(contrast, run.rows)
    strength = max(float(np.median(at_marks[:, run.strip])), 1)
    halfway = _at_rows(contrast, run.rows[:-1] + run.pitch / 2)
    elsewhere = np.percentile(np.median(at_marks, 0) - np.median(halfway, 0), 80) / strength
    reach = 0.2 if run.pitch > 12 else 0.1
    between = contrast[_rows_at(run, np.linspace(0.5 - reach, 0.5 + reach, 17)), run.strip]
    clutter = np.median(between.max(1)) / strength
    if len(run.rows) >= 12:
        return bool(strength >= 1.5 * MIN_CONTRAST and elsewhere <= 0.06 and clutter <= 0.5)
    # So few may line up by chance.
    is_even = at_marks[:, run.strip].min() >= 0.6 * strength
    return bool(strength >= 4 * MIN_CONTRAST and is_even and elsewhere <= 0.15 and clutter <= 0.25)


def _has_mark_shape(contrast: Pixels, run: _Run, mark_mm: int) -> bool:
    """Whether the marks are ticks, with numerals on one side at most, or free-standing beads."""
    # Numerals stand at every second mark or fewer, so this percentile leaves them out.
    across = np.percentile(_at_rows(contrast, run.rows), 35, axis=0)
    strength = across[run.strip]
    sides = [_tail(own, strength) for own in (across[run.strip :], across[run.strip :: -1])]
    length_mm = STRIP_MM * sum(length for length, _ in sides)
    clear_sides = sum(is_clear for _, is_clear in sides)
    if mark_mm < 5:
        return length_mm <= 10 and clear_sides >= 1
    phases = np.linspace(0, 1, 41)
    rows = _rows_at(run, phases)
    thickness_mm = mark_mm * np.mean(np.median(contrast[rows, run.strip], 0) > 0.4 * strength)
    if thickness_mm > 1.3:
        return mark_mm >= 10 and length_mm <= 4.5 and clear_sides == 2
    # A letter has other strokes close to each level one, and lines of text are about 5 mm apart.
    apart = np.minimum(phases, 1 - phases) * mark_mm > 1
    beside = contrast[rows[:, apart], max(run.strip - 4, 0) : run.strip + 5]
    is_alone = np.median(beside.max((1, 2))) <= 0.35 * strength
    return bool(is_alone and 2 <= length_mm <= 10 and clear_sides >= (2 if mark_mm == 5 else 1))


def _rows_at(run: _Run, phases: Pixels) -> Pixels:
    """The rows at these shares of the way from each mark to the next, as marks x phases."""
    return np.asarray(np.rint(run.rows[:-1, None] + run.pitch * phases).astype(int))


def _tail(outwards: Pixels, strength: float) -> tuple[int, bool]:
    """For how many strips a mark goes on, and whether the 5 mm beyond it are empty."""
    length = int(np.argmax(np.append(outwards, 0) < 0.3 * strength))
    beyond = outwards[length : length + round(5 / STRIP_MM)]
    return length, bool(np.all(beyond < 0.35 * strength))


def _at_rows(contrast: Pixels, rows: Pixels) -> Pixels:
    """The greater of the two rows beside each, as rows x strips."""
    upper = np.clip(rows.astype(int), 0, len(contrast) - 2)
    return np.asarray(np.maximum(contrast[upper], contrast[upper + 1]), np.float32)


def _long_mark_every(contrast: Pixels, run: _Run) -> int | None:
    """5 for a metric ruler, 4 for one in inches, and None if the marks have no rhythm."""
    reach = round(5 / STRIP_MM)
    near = _at_rows(contrast, run.rows)[:, max(run.strip - reach, 0) : run.strip + reach + 1]
    lengths = near.sum(1)
    changes = lengths - lengths.mean()
    if changes.std() <= 0.08 * lengths.mean():
        return None
    fourth, fifth, eighth, tenth = (
        np.mean(changes[lag:] * changes[:-lag]) / changes.var() for lag in (4, 5, 8, 10)
    )
    if eighth > max(tenth + 0.4, 0.6) and fourth > fifth:
        return 4
    return 5 if fifth > 0.5 else None
