"""Training samples and loss for the view network."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from cuspid.dental.geometry import Box, centre, enclosing, extent
from cuspid.dental.teeth import LOWER, UPPER
from cuspid.dental.views import View
from cuspid.specialists.frames import Array, Frame
from cuspid.specialists.view import CLASSES, SIDE, to_input
from cuspid.training.specialists.augment import add_clutter, log_uniform, other_device
from cuspid.training.specialists.tasks.negatives import drawn_negative

IGNORE = -1
_SHARES: dict[View, float] = {
    "panoramic": 0.2,
    "lateral": 0.15,
    "periapical": 0.08,
    "bitewing": 0.05,
    "photo": 0.18,
    "histology": 0.07,
    "unknown": 0.27,
}
_RADIOGRAPHS = CLASSES[:4]


@dataclass(frozen=True)
class Example:
    pixels: Array
    upright: bool = True
    teeth: dict[str, Box] | None = None
    """If given, this is a panoramic from which to cut an imitation of an intraoral film."""


Pool = dict[View, list[list[Example]]]
"""For each class, its sources. Sources are drawn equally often, whatever their size."""


def draw_sample(pool: Pool, rng: Generator) -> tuple[Array, ...]:
    views = [view for view in CLASSES if pool.get(view)]
    shares = np.array([_SHARES[view] for view in views])
    view = views[rng.choice(len(views), p=shares / shares.sum())]
    source = pool[view][rng.integers(len(pool[view]))]
    example = source[rng.integers(len(source))]
    if view == "unknown" and rng.random() < 0.4:
        example = Example(drawn_negative(rng))

    if example.teeth:
        square = intraoral_film(example.pixels, example.teeth, view, rng)
    else:
        square = _crop(example.pixels, view, rng)
    negative = bool(rng.random() < 0.12) and view not in ("photo", "histology")
    square = _recolour(255 - square if negative else square, view, rng)
    if rng.random() < 0.25:
        square = _framed(square, rng)
    if rng.random() < 0.25:
        square = add_clutter(square, rng)
    whole_head = view in ("panoramic", "lateral")
    turns = int(rng.integers(4)) if rng.random() < (0.55 if whole_head else 0.7) else 0
    return (
        to_input(np.ascontiguousarray(np.rot90(square, turns))),
        np.array(CLASSES.index(view)),
        np.array(turns if whole_head and example.upright else IGNORE),
        np.array(float(negative) if whole_head else IGNORE, np.float32),
    )


def _crop(pixels: Array, view: View, rng: Generator) -> Array:
    size = np.array(pixels.shape[1::-1])
    low, high = {"panoramic": (0.7, 1.1), "lateral": (0.62, 1.15), "unknown": (0.25, 1.1)}.get(
        view, (0.55, 1.05)
    )
    zoom = log_uniform(rng, low, high) if rng.random() < 0.75 else 1.0
    span = size * zoom * (log_uniform(rng, 0.88, 1.12), log_uniform(rng, 0.88, 1.12))
    middle = size / 2 + rng.uniform(-0.5, 0.5, 2) * np.abs(size - span)
    if view == "lateral":  # devices crop the skull's top and back, never the face
        middle = np.maximum(middle, size * (0.85, 0.92) - span / 2)
    degrees = rng.normal(0, 3) if rng.random() < 0.5 else 0
    frame = Frame.around(middle, span, (SIDE, SIDE), degrees=degrees, mirror=bool(rng.integers(2)))
    return frame.cut(pixels, int(rng.choice([0, 0, 255])))


def intraoral_film(grey: Array, teeth: dict[str, Box], view: View, rng: Generator) -> Array:
    """Cut from a panoramic what a periapical or bitewing film would show."""
    if view == "bitewing":
        first = int(rng.choice([0, 1, 2, 10, 11, 12]))
        wanted = UPPER[first : first + 4] + LOWER[first : first + 4]
        zoom = (rng.uniform(0.85, 1.25), rng.uniform(0.45, 0.75))
    else:
        first = int(rng.integers(14))
        wanted = (UPPER, LOWER)[rng.integers(2)][first : first + int(rng.integers(2, 5))]
        zoom = (rng.uniform(0.8, 1.3), rng.uniform(0.9, 1.35))
    box = enclosing([teeth[fdi] for fdi in wanted if fdi in teeth] or list(teeth.values())[:2])
    span = np.multiply(extent(box), zoom)
    middle = centre(box) + rng.normal(0, 0.05, 2) * span
    frame = Frame.around(
        middle, span, (SIDE, SIDE), degrees=rng.normal(0, 7), mirror=bool(rng.integers(2))
    )
    film = frame.cut(grey).astype(np.float32)
    film += rng.uniform(0, 2) * (film - cv2.GaussianBlur(film, (0, 0), 2))  # films are sharper
    low, high = np.percentile(film[::4, ::4], [rng.uniform(0, 14), 99.5])
    return np.asarray(np.clip((film - low) / (high - low + 1) * 255, 0, 255), np.uint8)


def _recolour(square: Array, view: View, rng: Generator) -> Array:
    """Colour must not decide: films are photographed with a tint, and photos printed in grey."""
    to_grey = view in _RADIOGRAPHS or rng.random() < (0.4 if view == "unknown" else 0.06)
    if square.ndim == 2 or to_grey:
        grey = square if square.ndim == 2 else cv2.cvtColor(square, cv2.COLOR_RGB2GRAY)
        square = cv2.cvtColor(other_device(grey, rng, 0.8), cv2.COLOR_GRAY2RGB)
        tint = 0.14 if rng.random() < 0.25 else 0.0
    else:
        tint = 0.08
        if view == "unknown" and rng.random() < 0.5:
            square = np.ascontiguousarray(square[..., rng.permutation(3)])
        if rng.random() < 0.3:
            square = cv2.GaussianBlur(square, (0, 0), rng.uniform(0.4, 1.3))
    gammas = log_uniform(rng, 0.75, 1.35) * np.exp(rng.normal(0, tint, 3))
    table = 255 * np.linspace(0, 1, 256)[None, :, None] ** gammas
    return cv2.LUT(square, table.astype(np.uint8))


def _framed(square: Array, rng: Generator) -> Array:
    """Add the margins of a screenshot or a scan."""
    top, bottom, left, right = (
        int(m) for m in rng.integers(0, 34, 4) * rng.integers(0, 2, 2).repeat(2)
    )
    shade = (int(rng.choice([0, 0, 255, int(rng.integers(256))])),) * 3
    larger = cv2.copyMakeBorder(square, top, bottom, left, right, cv2.BORDER_CONSTANT, value=shade)
    return cv2.resize(larger, (SIDE, SIDE))


def view_loss(logits: Tensor, view: Tensor, turns: Tensor, negative: Tensor) -> Tensor:
    count = len(CLASSES)
    kind = F.cross_entropy(logits[:, :count], view, label_smoothing=0.02)
    pose = F.cross_entropy(logits[:, count:-1], turns, ignore_index=IGNORE, reduction="sum")
    polarity = F.binary_cross_entropy_with_logits(
        logits[:, -1], negative.clamp(min=0), (negative >= 0).float()
    )
    return kind + 1.5 * (pose / len(view) + polarity)
