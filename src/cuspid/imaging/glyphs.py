"""Reading single capitals and digits that are burnt into an image, by comparing their shapes."""

from functools import cache
from pathlib import Path
from string import ascii_uppercase, digits

import cv2
import numpy as np

from cuspid.imaging.picture import Pixels

CHARACTERS = digits + ascii_uppercase
SHAPES = Path(__file__).with_name("glyphs.png")
"""A column for each character and a row for each font, drawn by scripts/build_glyphs.py."""
SIDE = 20

MIN_LIKENESS = 0.8
MIN_LEAD = 0.04
"""How much better than any other character the best one must fit."""
_NARROWEST = 0.45
"""Width over height. A narrower glyph is padded, or a plain stroke would fill the square."""


def shape_of(ink: Pixels) -> Pixels:
    """A glyph's mask, cut to its ink, as a slightly blurred square with values from 0 to 1."""
    height, width = ink.shape
    margin = max(round((_NARROWEST * height - width) / 2), 0)
    padded = np.pad(ink.astype(np.float32), ((0, 0), (margin, margin)))
    square = cv2.resize(padded, (SIDE - 4, SIDE - 4), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(np.pad(square, 2), (0, 0), 1))


def likeness(ink: Pixels) -> dict[str, float]:
    """A mask's correlation with each character, in the font that fits it best."""
    best = (_known_shapes() @ _normalised(shape_of(ink).ravel())).max(0)
    return dict(zip(CHARACTERS, best.tolist(), strict=True))


def read_glyph(ink: Pixels, among: str = CHARACTERS) -> str | None:
    """The character that a mask, cut to its ink, clearly shows. None if it fits none or two."""
    fits = likeness(ink)
    ranked = sorted((fits[own], own) for own in among)
    (second, _), (best, character) = ranked[-2:]
    return character if best >= MIN_LIKENESS and best - second >= MIN_LEAD else None


@cache
def _known_shapes() -> Pixels:
    """Fonts x characters x pixels."""
    sheet = np.asarray(cv2.imdecode(np.fromfile(SHAPES, np.uint8), cv2.IMREAD_GRAYSCALE))
    squares = sheet.reshape(-1, SIDE, len(CHARACTERS), SIDE).swapaxes(1, 2)
    return _normalised(squares.reshape(-1, len(CHARACTERS), SIDE * SIDE).astype(np.float32))


def _normalised(vectors: Pixels) -> Pixels:
    centred = vectors - vectors.mean(-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6))
