"""Training samples and loss for the two landmark networks."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from cuspid.specialists.frames import Array, Frame, standardise
from cuspid.specialists.landmarks import (
    CANVAS,
    FACE_EXTENT,
    PATCH,
    PATCH_EXTENT,
    STRIDE,
    Placement,
)
from cuspid.training.specialists.augment import (
    add_clutter,
    bend,
    bend_points,
    log_uniform,
    other_device,
)


@dataclass(frozen=True)
class Cephalogram:
    """A head that faces right."""

    grey: Array
    points: Array
    placement: Placement


def draw_face(case: Cephalogram, rng: Generator) -> tuple[Array, ...]:
    """Mostly the framed face; otherwise a head as small or as off centre as devices put it."""
    whole = rng.random() < 0.35
    size, origin = case.placement.size, case.placement.origin
    span = size * (
        log_uniform(rng, 3.0, 7.0) if whole else FACE_EXTENT * log_uniform(rng, 0.9, 1.12)
    )
    slack = max(span - 2.6 * size, 0) / 2 if whole else 0.16 * size
    frame = Frame.around(
        rng.uniform(-slack, slack, 2) + np.array([origin.real, origin.imag]),
        span * np.exp(rng.normal(0, 0.04, 2)),
        CANVAS,
        degrees=case.placement.degrees + rng.normal(0, 10 if whole else 4),
    )
    canvas = other_device(frame.cut(case.grey), rng)
    if rng.random() < 0.3:
        canvas = add_clutter(canvas, rng)
    points = frame.to_canvas(case.points)
    if rng.random() < 0.5:  # a smaller field of view, which may cut landmarks off
        margins = rng.uniform(-0.12, 0.9, (2, 2)) * size / span * CANVAS[0]
        x1, y1 = (points.min(0) - margins[0]).clip(0).astype(int)
        x2, y2 = (points.max(0) + margins[1]).clip(0).astype(int)
        canvas[:y1], canvas[y2:], canvas[:, :x1], canvas[:, x2:] = 0, 0, 0, 0
    return _sample(canvas, points, margin=2)


def draw_blend(cases: list[Cephalogram], rng: Generator) -> tuple[Array, ...]:
    """Two patients' patches laid over each other at one landmark, and bent.

    With few images the network learns each patient's texture by heart, rater's slips included.
    A blend has no texture to remember, only the anatomy that both share.
    """
    landmark, span = rng.integers(len(cases[0].points)), PATCH_EXTENT * log_uniform(rng, 0.8, 1.3)
    extent, shift = span * np.exp(rng.normal(0, 0.07, 2)), rng.normal(0, 0.07, 2) * PATCH[0]
    degrees, canvases, points = rng.normal(0, 7), [], []
    for case in (cases[n] for n in rng.integers(len(cases), size=2)):
        turn, size = case.placement.degrees + degrees, case.placement.size
        centred = Frame.around(case.points[landmark], extent * size, PATCH, degrees=turn)
        frame = Frame(centred.matrix + np.column_stack([np.zeros((2, 2)), shift]), PATCH)
        canvases.append(standardise(frame.cut(case.grey)))
        points.append(frame.to_canvas(case.points))
    share = rng.uniform(0.5, 0.9) if rng.random() < 0.75 else 1.0
    blend = share * canvases[0] + (1 - share) * canvases[1]
    grey = cv2.normalize(blend, np.empty(0), 10, 245, cv2.NORM_MINMAX).astype(np.uint8)
    sag, stretch = rng.normal(0, 5), rng.uniform(-0.2, 0.2)
    canvas = other_device(bend(grey, sag, stretch), rng, strength=0.6)
    mean = bend_points(share * points[0] + (1 - share) * points[1], PATCH[0], sag, stretch)
    image, cells, taught = _sample(canvas, mean, margin=16)
    return image, cells, taught & ((np.abs(points[0] - points[1]).max(1) < 6) | (share == 1))


def _sample(canvas: Array, points: Array, margin: int) -> tuple[Array, ...]:
    taught = np.asarray(((points > margin) & (points < len(canvas) - margin)).all(1))
    return standardise(canvas)[None], (points / STRIDE - 0.5).astype(np.float32), taught


def landmark_loss(maps: Tensor, cells: Tensor, taught: Tensor) -> Tensor:
    """Cross-entropy with a small Gaussian, plus the distance of the centre of mass."""
    chosen, truth = maps[taught], cells[taught]  # landmarks x rows x columns; landmarks x 2
    steps = torch.arange(maps.shape[-1], dtype=maps.dtype, device=maps.device)
    grid = torch.cartesian_prod(steps, steps).flip(1)  # cells x (x, y)
    wanted = (-(torch.cdist(truth, grid) ** 2) / (2 * 0.8**2)).softmax(1)
    log_mass = chosen.flatten(1).log_softmax(1)
    distance = (log_mass.exp() @ grid - truth).norm(dim=1)
    loss: Tensor = (distance - (wanted * log_mass).sum(1)).sum() / max(len(truth), 1)
    return loss
