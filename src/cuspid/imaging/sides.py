"""Which side of a panoramic is the patient's right: from its R and L markers and its DICOM tags."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from cuspid.imaging.glyphs import likeness, read_glyph
from cuspid.imaging.picture import Pixels

WORKING_WIDTH = 1280
MARGIN = 0.2
"""Markers are looked for in this share of the width, at each side."""
MIN_CONTRAST = 40
"""Grey levels between a letter and what surrounds it."""
_LEVELS = range(30, 250, 24)
_WITH_ONE_HOLE = "ADOPQR0469"


@dataclass(frozen=True)
class Sides:
    reversed: bool
    """Whether the patient's right is on the right of the upright image, against convention."""
    warning: str | None = None
    """A phrase key."""


def patient_sides(upright: Pixels, reversed_by_tags: bool | None) -> Sides:
    """Markers go before tags, because they stay with the pixels when an image is flipped."""
    marked = reversed_by_markers(upright)
    if marked is None:
        return Sides(True, "sides_reversed_tags") if reversed_by_tags else Sides(False)
    if reversed_by_tags not in (None, marked):
        return Sides(marked, "sides_disputed")
    return Sides(True, "sides_reversed_markers") if marked else Sides(False)


def reversed_by_markers(upright: Pixels) -> bool | None:
    """Whether a grey film has R on its right or L on its left. None if none, or if they clash.

    Only a letter's place counts, since a lead marker may have been laid either way round.
    """
    if (zoom := WORKING_WIDTH / upright.shape[1]) < 1:
        height = max(round(upright.shape[0] * zoom), 1)
        upright = cv2.resize(upright, (WORKING_WIDTH, height), interpolation=cv2.INTER_AREA)
    margin = max(round(MARGIN * upright.shape[1]), 1)
    votes = {letter == "L" for letter in _letters(upright[:, :margin])}
    votes |= {letter == "R" for letter in _letters(upright[:, -margin:])}
    return votes.pop() if len(votes) == 1 else None


def _letters(strip: Pixels) -> set[str]:
    """Print has sharp edges, so it reads the same at two grey levels, as anatomy does not."""
    letters = set()
    for tones in (np.ascontiguousarray(strip), 255 - strip):
        seen = [found for level in _LEVELS for found in _letters_above(tones, level)]
        for letter, centre in seen:
            if sum(other == letter and abs(at - centre) < 3 for other, at in seen) > 1:
                letters.add(letter)
    return letters


def _letters_above(tones: Pixels, level: int) -> Iterator[tuple[str, complex]]:
    """Each R and L among the pixels brighter than a level, with its centre."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((tones > level).astype(np.uint8))
    left, top, wide, high, area = stats.T
    rows, columns = tones.shape
    inside = (left > 0) & (top > 0) & (left + wide < columns) & (top + high < rows)
    sized = (high >= max(9, 0.015 * rows)) & (high < 0.2 * rows) & (area < 0.85 * wide * high)
    for label in np.flatnonzero(inside & sized & (wide > 0.4 * high) & (wide < 1.25 * high)):
        x, y, width, height, _ = stats[label].tolist()
        window = np.s_[y : y + height, x : x + width]
        ink = labels[window] == label
        if np.median(tones[window][ink]) - np.median(tones[window][~ink]) < MIN_CONTRAST:
            continue
        letter = _letter(ink) or _letter(ink[:, ::-1])
        if letter and _stands_alone(stats, int(label)):
            yield letter, complex(x + width / 2, y + height / 2)


def _letter(ink: Pixels) -> str | None:
    height, width = ink.shape
    regions, _ = cv2.connectedComponents(
        np.pad(~ink, 1, constant_values=True).astype(np.uint8), connectivity=4
    )
    holes = regions - 2  # the ink and the outside are counted too
    if holes == 1 and width >= 0.5 * height and read_glyph(ink, _WITH_ONE_HOLE) == "R":
        return "R"
    if 0.42 <= width / height <= 0.92 and read_glyph(ink) == "L":
        # A square L would be the corner of a frame, and one with a round heel a mirrored J.
        return "L" if likeness(ink)["L"] > likeness(ink[:, ::-1])["J"] else None
    return None


def _stands_alone(stats: Pixels, label: int) -> bool:
    """False for a letter in a word, such as a maker's name."""
    x, y, width, height, _ = stats[label]
    left, top, wide, high, _ = np.delete(stats, [0, label], axis=0).T
    in_line = (np.abs(top + high - y - height) < 0.35 * height) & (high > 0.5 * height)
    gap = np.maximum(left - x - width, x - left - wide)
    return not np.any(in_line & (high < 1.5 * height) & (gap < 1.5 * height))
