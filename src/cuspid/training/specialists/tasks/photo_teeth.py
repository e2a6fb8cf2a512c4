"""Training the network that outlines and numbers teeth, and outlines lesions, on a photo."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from cuspid.datasets.format import Label
from cuspid.dental.teeth import PERMANENT, mirrored
from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array
from cuspid.specialists.manifest import MODEL
from cuspid.specialists.photo.encoder import GRID, SIDE
from cuspid.specialists.photo.teeth import (
    EDGE,
    LESION_MAPS,
    LESIONS,
    NUMBERS,
    STRIDE,
    TOOTH,
)
from cuspid.training.specialists.augment import log_uniform
from cuspid.training.specialists.job import Job
from cuspid.training.specialists.networks import PhotoTeethNet
from cuspid.training.specialists.photos import LabelledPhoto, labelled_photos
from cuspid.training.specialists.stages import new_network, run_stage
from cuspid.training.specialists.tasks.photo_outlines import lesion_outlines, tooth_outlines

IGNORE = -1
NUMBERED_SHARE = 0.5
_CELLS = SIDE // STRIDE
_MIRRORED = np.array([*(PERMANENT.index(mirrored(fdi)) for fdi in PERMANENT), IGNORE])


@dataclass(frozen=True)
class OutlinedPhoto:
    tokens: Array
    canvas: Array
    shapes: Array
    """Rows x columns x the network's first channels: the share of each cell that is covered."""
    numbers: Array
    lesions_known: Array


def train(job: Job) -> None:
    photos = [
        _outlined(p, job.looked_for) for p in labelled_photos(job, "train") if tooth_outlines(p)
    ]
    numbered = [photo for photo in photos if photo.numbers.max() > IGNORE]
    if not numbered:
        raise CuspidError(
            "The train split needs photos with numbered outlines of teeth. Import them with "
            "'--view photo --notation fdi'."
        )
    others = [photo for photo in photos if photo.numbers.max() == IGNORE] or numbered
    network = new_network(job, PhotoTeethNet)
    model = run_stage(job, "main", network, partial(_draw, numbered, others), _loss, inputs=2)
    learnt = [name for n, name in enumerate(LESIONS) if any(p.lesions_known[n] for p in photos)]
    job.save({MODEL: model}, [], outputs=learnt)


def _outlined(photo: LabelledPhoto, looked_for: dict[str, set[str]]) -> OutlinedPhoto:
    def corners(label: Label) -> Array:
        fractions = photo.follow(label.outline) / photo.pixels.shape[1::-1]
        return np.asarray((fractions * SIDE - 0.5).round(), np.int32)

    shapes = np.zeros((NUMBERS.start, SIDE, SIDE), np.uint8)
    numbers = np.full((SIDE, SIDE), IGNORE, np.int16)
    for tooth in tooth_outlines(photo):
        outline = corners(tooth)
        cv2.fillPoly(shapes[TOOTH], [outline], (255,))
        width = int(np.clip(np.ptp(outline, axis=0).min() / 7, 3, 7))
        cv2.polylines(shapes[EDGE], [outline], True, (255,), width)
        if tooth.tooth in PERMANENT:
            cv2.fillPoly(numbers, [outline], (PERMANENT.index(tooth.tooth),))
    for name, layer in zip(LESIONS, shapes[LESION_MAPS], strict=True):
        for lesion in lesion_outlines(photo, name):
            cv2.fillPoly(layer, [corners(lesion)], (255,))
    encoding = photo.encoding()
    known = [any(name in looked_for[entry.source] for entry in photo.entries) for name in LESIONS]
    return OutlinedPhoto(
        encoding.tokens.astype(np.float16),
        encoding.canvas,
        cv2.resize(shapes.transpose(1, 2, 0), (_CELLS, _CELLS), interpolation=cv2.INTER_AREA),
        numbers[2::STRIDE, 2::STRIDE].copy(),
        np.array(known, np.float32),
    )


def _draw(
    numbered: list[OutlinedPhoto], others: list[OutlinedPhoto], rng: Generator
) -> tuple[Array, ...]:
    """The encoder is too slow to see altered copies, so its grid of tokens is altered instead."""
    pool = numbered if rng.random() < NUMBERED_SHARE else others
    photo, mirror = pool[rng.integers(len(pool))], bool(rng.integers(2))
    shift = rng.integers(-3, 4, 2)

    def moved(grid: Array, outside: int) -> Array:
        rows, columns = shift * (len(grid) // GRID)
        result, side = np.full_like(grid, outside), len(grid)
        kept = grid[max(-rows, 0) : side - max(rows, 0), max(-columns, 0) : side - max(columns, 0)]
        result[max(rows, 0) :, max(columns, 0) :][: len(kept), : kept.shape[1]] = kept
        return result[:, ::-1] if mirror else result

    tokens = torch.from_numpy(np.ascontiguousarray(moved(photo.tokens, 0))).float().numpy()
    gains = np.exp(rng.normal(0, 0.06, 3)) * log_uniform(rng, 0.75, 1.3)
    canvas = (moved(photo.canvas, 0) * gains.astype(np.float32)).clip(0, 255)
    numbers = moved(photo.numbers, IGNORE).astype(np.int64)
    return (
        tokens.transpose(2, 0, 1),
        canvas.transpose(2, 0, 1),
        moved(photo.shapes, 0).transpose(2, 0, 1) / np.float32(255),
        _MIRRORED[numbers] if mirror else numbers,
        photo.lesions_known,
    )


def _loss(maps: Tensor, shapes: Tensor, numbers: Tensor, lesions_known: Tensor) -> Tensor:
    logits, number_logits = maps.split([NUMBERS.start, len(PERMANENT)], 1)
    cells = F.binary_cross_entropy_with_logits(logits, shapes, reduction="none").mean((2, 3))
    known = lesions_known[..., None, None]
    found, true = logits[:, LESION_MAPS].sigmoid() * known, shapes[:, LESION_MAPS]
    # By Dice's measure on each photo, a small lesion counts as much as a large one.
    dice = 1 - (2 * (found * true).sum((2, 3)) + 3) / ((found + true).sum((2, 3)) + 3)
    lesions = (8 * cells[:, LESION_MAPS] + 0.6 * dice) * lesions_known
    wanted = numbers[:, ::2, ::2]
    named = F.cross_entropy(
        F.avg_pool2d(number_logits, 2),
        wanted,
        ignore_index=IGNORE,
        reduction="none",
        label_smoothing=0.03,
    )
    per_photo = named.sum((1, 2)) / (wanted != IGNORE).sum((1, 2)).clamp(min=1)
    return torch.mean(2 * cells[:, TOOTH] + 5 * cells[:, EDGE] + lesions.sum(1) + per_photo)
