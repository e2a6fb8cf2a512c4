"""Training samples and loss for the tooth network."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from cuspid.dental.geometry import Box, Point, bounds, centre
from cuspid.dental.teeth import PERMANENT, is_third_molar, is_upper, mirrored
from cuspid.specialists.frames import Array, Frame, standardise
from cuspid.specialists.panoramic.objects import OBJECTS
from cuspid.specialists.panoramic.tooth_maps import (
    CANVAS,
    NUMBERS,
    OFFSET_UNIT,
    STRIDE,
    dentition_window,
)
from cuspid.training.specialists.augment import (
    add_clutter,
    bend,
    bend_points,
    log_uniform,
    other_device,
)

IGNORE = -1


_OBJECT_SPREAD = {
    "implant": (1.3, 2.6),
    "prosthetic_bridge": (1.3, 1.4),
    "residual_root": (1.3, 1.8),
}
"""Of the peak that is taught at each object, in cells."""


@dataclass(frozen=True)
class ObjectLabels:
    """Where one kind of object is on a film."""

    sure: list[Point] = field(default_factory=list)
    uncertain: list[Point] = field(default_factory=list)
    complete: bool = False
    """Whether there is none anywhere else."""


@dataclass
class Panoramic:
    grey: Array
    outlines: list[Array]
    numbers: list[str | None]
    """None where the outline is weight_maped but its number is not."""
    doubts: list[Box] = field(default_factory=list)
    """Places that may hold a tooth that has no outline. They are not taught as background."""
    objects: dict[str, ObjectLabels] = field(default_factory=dict)


def draw_sample(case: Panoramic, rng: Generator, *, break_crowns: bool) -> tuple[Array, ...]:
    """The image, then the targets of `teeth_loss`."""
    frame, mirror = _random_frame(case, rng)
    sag, stretch = rng.normal(0, 12), rng.uniform(-0.2, 0.2)
    canvas = bend(frame.cut(case.grey, int(rng.choice([0, 0, 128, 255]))), sag, stretch)

    def place(points: Array) -> Array:
        return bend_points(frame.to_canvas(points), CANVAS[0], sag, stretch)

    outlines = [place(outline) for outline in case.outlines]
    peaks, peak_weights = _object_maps(case, place)
    if break_crowns and outlines and rng.random() < 0.2:
        peak_weights[OBJECTS.index("residual_root")] = 0
        for n in rng.permutation(len(outlines))[: rng.integers(1, 4)]:
            if (fdi := case.numbers[n]) and not is_third_molar(fdi):
                outlines[n] = _break_off_crown(canvas, outlines[n], is_upper(fdi), rng)
    canvas = other_device(canvas, rng)
    if rng.random() < 0.25:
        canvas = add_clutter(canvas, rng)

    owner = np.zeros(CANVAS[::-1], np.uint8)  # 0 is background
    for n in rng.permutation(len(outlines)):  # where teeth overlap, either may win
        corners = np.round((outlines[n] - 0.5) * 16).astype(np.int32)
        cv2.fillPoly(owner, [corners], (int(n) + 1,), shift=4)
    grid = (CANVAS[0] // STRIDE, CANVAS[1] // STRIDE)
    coverage = cv2.resize((owner > 0).astype(np.float32), grid, interpolation=cv2.INTER_AREA)
    first, second = rng.integers(1, 3, 2)  # one of the four middle pixels speaks for the cell
    cells = owner[first::STRIDE, second::STRIDE]

    numbers = [
        IGNORE if fdi is None else PERMANENT.index(mirrored(fdi) if mirror else fdi)
        for fdi in case.numbers
    ]
    centres = np.array([(0, 0), *(centre(bounds(outline.tolist())) for outline in outlines)])
    here = (np.stack(np.meshgrid(range(grid[0]), range(grid[1])), -1) + 0.5) * STRIDE
    offsets = ((centres[cells] - here) / OFFSET_UNIT).transpose(2, 0, 1).astype(np.float32)
    # Small teeth count nearly as much as large ones.
    share = np.maximum(np.bincount(cells.ravel(), minlength=len(centres)), 12) ** -0.5
    share[0] = 0

    weight_map = np.ones_like(coverage)
    for box in case.doubts:
        x1, y1, x2, y2 = bounds((place(np.reshape(box, (2, 2))) / STRIDE).clip(0).tolist())
        weight_map[int(y1) : int(y2) + 1, int(x1) : int(x2) + 1] = 0
    return (
        standardise(canvas)[None],
        coverage,
        np.maximum(weight_map, coverage),
        np.array([IGNORE, *numbers])[cells],
        offsets,
        share[cells].astype(np.float32),
        peaks,
        peak_weights,
    )


def _object_maps(case: Panoramic, place: Callable[[Array], Array]) -> tuple[Array, Array]:
    """For each kind of object, a peak at each one, and how much each cell counts."""
    cells = np.stack(np.meshgrid(range(CANVAS[0] // STRIDE), range(CANVAS[1] // STRIDE)), -1) + 0.5

    def peaks_at(points: list[Point], name: str) -> Array:
        if not points:
            return np.zeros(cells.shape[:2], np.float32)
        apart = (cells - place(np.array(points))[:, None, None] / STRIDE) / _OBJECT_SPREAD[name]
        return np.asarray(np.exp(-(apart**2).sum(-1) / 2).max(0), np.float32)

    peaks, weights = [], []
    for name in OBJECTS:
        labels = case.objects.get(name, ObjectLabels())
        peaks.append(peaks_at(labels.sure, name))
        clear = peaks_at(labels.uncertain, name) < 0.02
        weights.append((peaks[-1] > 0.02) | (clear & labels.complete))
    return np.stack(peaks), np.stack(weights).astype(np.float32)


def _break_off_crown(canvas: Array, outline: Array, upper: bool, rng: Generator) -> Array:
    """Paint a tooth's crown out of the canvas, and return the outline of the root that is left.

    Root remnants are rare among the labels, and one that is overlooked reads as a missing tooth.
    """
    x1, y1, x2, y2 = np.round(bounds(outline.tolist())).astype(int) + np.array([-5, -5, 5, 5])
    if min(x1, y1) < 0 or x2 > CANVAS[0] or y2 > CANVAS[1] or y2 - y1 < 36:
        return outline
    part = canvas[y1:y2, x1:x2]
    tooth = np.zeros(part.shape, np.uint8)
    cv2.fillPoly(tooth, [np.round(outline - (x1, y1)).astype(np.int32)], (1,))
    kept = rng.uniform(0.5, 0.7)
    line = len(part) * (kept if upper else 1 - kept)
    ragged = np.interp(np.linspace(0, 4, part.shape[1]), range(5), rng.normal(line, 2, 5))
    crown = (np.arange(len(part))[:, None] > ragged) == upper
    erased = (cv2.dilate(tooth, np.ones((3, 3), np.uint8)) * crown).astype(np.float32)
    cover = cv2.GaussianBlur(erased, (0, 0), 1.0)
    air = np.percentile(part[crown], 6) + rng.normal(0, 1.5, part.shape)
    part[:] = np.clip(part * (1 - cover) + air * cover, 0, 255)
    ys = np.minimum(outline[:, 1], y1 + line) if upper else np.maximum(outline[:, 1], y1 + line)
    columns = np.flatnonzero((tooth * ~crown).any(0))
    if not len(columns):
        return outline
    return np.column_stack([outline[:, 0].clip(x1 + columns[0], x1 + columns[-1] + 1), ys])


def _random_frame(case: Panoramic, rng: Generator) -> tuple[Frame, bool]:
    """Mostly near the window that the second pass uses; otherwise like a whole image."""
    height, width = case.grey.shape
    if case.outlines and rng.random() < 0.75:
        teeth = bounds(np.concatenate(case.outlines).tolist())
        middle, span = dentition_window(teeth, (width, height))
        span = span * log_uniform(rng, 0.88, 1.2)
    else:
        middle = np.array([width, height]) / 2
        span = np.array([width, height]) * log_uniform(rng, 0.8, 1.45)
    span = span * (log_uniform(rng, 0.9, 1.1), log_uniform(rng, 0.88, 1.14))
    middle = middle + rng.normal(0, (0.03, 0.045)) * span
    mirror = bool(rng.integers(2))
    degrees = rng.normal(0, 2.5)
    return Frame.around(middle, span, CANVAS, degrees=degrees, mirror=mirror), mirror


def teeth_loss(
    maps: Tensor,
    coverage: Tensor,
    weight_map: Tensor,
    numbers: Tensor,
    offsets: Tensor,
    share: Tensor,
    peaks: Tensor,
    peak_weights: Tensor,
) -> Tensor:
    tooth = F.binary_cross_entropy_with_logits(maps[:, 0], coverage, weight_map)
    inside = share > 0
    cells = maps.permute(0, 2, 3, 1)[inside]  # tooth cells, channels
    weight = share[inside] / share.sum().clamp(min=1e-6)
    miss = (cells[:, 1:3] - offsets.permute(0, 2, 3, 1)[inside]).abs()
    number = F.cross_entropy(
        cells[:, NUMBERS],
        numbers[inside],
        ignore_index=IGNORE,
        reduction="none",
        label_smoothing=0.01,
    )
    objects = maps[:, NUMBERS.stop :]
    # A focal loss, as nearly every cell is plainly no object.
    focus = (objects.sigmoid() - peaks).abs() ** 1.5 * peak_weights
    found = F.binary_cross_entropy_with_logits(objects, peaks, reduction="none") * focus
    # Neighbours differ in x, so that offset has to be the more exact.
    placed = ((number + 2 * miss[:, 0] + 0.7 * miss[:, 1]) * weight).sum()
    return 4 * tooth + placed + 0.15 * found.sum() / len(maps)
