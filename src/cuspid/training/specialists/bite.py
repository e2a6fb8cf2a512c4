"""Training and measuring the locator of first molars and canines, and the Angle classifier."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize_scalar

from cuspid.datasets.format import Label, Split
from cuspid.dental.geometry import Box, bounds, centre, extent, iou
from cuspid.dental.views import PHOTO_VIEWS
from cuspid.errors import CuspidError
from cuspid.specialists.backbone import DEPTH, Tokens, encode, squeezed
from cuspid.specialists.bite import (
    CLASSES,
    SEARCH_ZOOM,
    TASKS,
    Pair,
    bite_features,
    cell_centres,
    close_up,
    read_bite,
)
from cuspid.specialists.frames import Array
from cuspid.specialists.measured import Calibration
from cuspid.specialists.photo_view import guess_photo_view
from cuspid.specialists.photos import CANVAS, Look
from cuspid.stats.calibration import calibration_error, resampled
from cuspid.stats.intervals import proportion
from cuspid.training.specialists.augment import log_uniform
from cuspid.training.specialists.calibrating import FOLDS, Assessment, folds_by_image
from cuspid.training.specialists.heads import Samples
from cuspid.training.specialists.job import Entry, Figure, Job, named
from cuspid.training.specialists.photo_samples import (
    Copy,
    copy_of,
    from_afar,
    other_camera,
    resaved,
    seeded,
)

_NEAR_CELLS, _FAR_CELLS = 7, 8
_SURE = 0.45
"""The least probability at which a class is given."""


def _labels(entry: Entry) -> list[Label | None]:
    """For each of `TASKS`."""
    graded = [label for label in entry.item.labels if label.answer in CLASSES]
    return [next((own for own in graded if own.condition == task), None) for task in TASKS]


def _groups(job: Job, split: Split) -> list[list[Entry]]:
    groups = ([e for e in group if any(_labels(e))] for group in job.entries(split, *PHOTO_VIEWS))
    return [group for group in groups if group]


def _boxes(entry: Entry) -> list[Box | None]:
    """As fractions of the image."""
    size = np.tile((entry.item.width, entry.item.height), 2)
    boxes = (label and label.box for label in _labels(entry))
    return [tuple((box / size).tolist()) if box else None for box in boxes]


def appears_left(entry: Entry) -> bool | None:
    """Whether the canines are to the left of the molars. None unless both are boxed."""
    molars, canines = _boxes(entry)
    return centre(canines)[0] < centre(molars)[0] if molars and canines else None


def _targets(label: Label | None) -> list[float | None]:
    """A quarter step counts as its class, but lies nearer to class I than a full one does."""
    if label is None:
        return [None] * len(CLASSES)
    rest = 0.2 * bool(re.search(r"\b1/4", label.name))
    return [1 - rest if own == label.answer else rest * (own == "I") for own in CLASSES]


def train(job: Job) -> None:
    backbone = job.remembering("backbone")
    cells, close_ups, searches = Samples(), Samples(), Samples()
    for entry in (entry for group in job.progress(_groups(job, "train")) for entry in group):
        if not any(_boxes(entry)):
            continue
        pixels = entry.pixels()
        rng = seeded(pixels, 0)
        copies = [copy_of(pixels, 0)]
        if job.kernel("sites").copies > 1 and rng.random() < 0.4:
            copies.append(from_afar(copy_of(pixels, 1), rng))
        if job.kernel("sites").copies > 1 and rng.random() < 0.2 and all(_boxes(entry)):
            copies.append(_without_molars(entry, pixels))
        seen = [encode(squeezed(copy.pixels, CANVAS), backbone) for copy in copies]
        pairs = zip(copies, seen, strict=True)
        cells.add(seen[0].whole, [row for c, t in pairs for row in _cells(entry, c, t, rng)])
        if (is_left := appears_left(entry)) is not None:
            targets = [target for label in _labels(entry) for target in _targets(label)]
            canvases = (
                _close_up(pixels, box, is_left, number)
                for box in filter(None, _boxes(entry))
                for number in range(job.kernel("main").copies)
            )
            close_ups.add(seen[0].whole, [(bite_features(c, backbone), targets) for c in canvases])
            misplaced = (
                _misplaced(pixels, box, is_left, number)
                for box in filter(None, _boxes(entry))
                for number in range(job.kernel("boxes").copies)
            )
            searches.add(seen[0].whole, [(bite_features(c, backbone), box) for c, box in misplaced])
    if not close_ups:
        raise CuspidError(
            "The train split needs buccal photos with a box and a class on the first molars and "
            "on the canines, named like 'molar class II' and 'canine class I'."
        )
    cells.fit(job, "sites", "bite-sites")
    searches.fit(job, "boxes", "bite-boxes")
    close_ups.fit(job, "main", "bite")


def _without_molars(entry: Entry, pixels: Array) -> Copy:
    """Cut off at the molars, so that the locator does not take the last tooth for one."""
    x1, _, x2, _ = np.clip(_boxes(entry)[0] or (), 0.2, 0.8)
    left, right = (0, x1) if appears_left(entry) else (x2, 1)
    width = pixels.shape[1]
    return Copy(pixels[:, int(left * width) : int(right * width)], (left, 0, right, 1))


def _misplaced(pixels: Array, fractions: Box, is_left: bool, number: int) -> tuple[Array, Box]:
    """A close-up that is as far off as the locator's, and the true box as fractions of it."""
    rng = seeded(pixels, 100 + number)
    true = np.reshape(fractions, (2, 2)) * pixels.shape[1::-1]
    error = rng.normal(0, (0.17, 0.06)) + rng.normal(0, 0.07, (2, 2))
    moved = true + np.ptp(true, axis=0) * error * (0.5 + 0.7 * (number % 2))
    frame = close_up(bounds(moved.tolist()), is_left=is_left, zoom=SEARCH_ZOOM)
    return frame.cut(pixels), bounds((frame.to_canvas(true) / frame.size_wh).tolist())


def _close_up(pixels: Array, fractions: Box, is_left: bool, number: int) -> Array:
    """Copies are misplaced about as much as a refined box is."""
    box = np.multiply(fractions, np.tile(pixels.shape[1::-1], 2))
    if not number:
        return close_up(tuple(box), is_left=is_left).cut(pixels)
    rng = seeded(pixels, number)
    moved = box + np.tile(extent(tuple(box)), 2) * rng.normal(0, 0.08, 4)
    zoom, degrees = log_uniform(rng, 0.9, 1.1), rng.normal(0, 3)
    frame = close_up(tuple(moved), is_left=is_left, degrees=degrees, zoom=zoom)
    return other_camera(frame.cut(pixels), rng)


def _cells(
    entry: Entry, copy: Copy, tokens: Tokens, rng: Generator
) -> Iterator[tuple[Array, Array]]:
    """Some of the tokens, each with a response and, near a box, the box's size."""
    cells = cell_centres(*tokens.grid.shape[:2])
    targets = np.tile([0, np.nan, np.nan], (len(cells), len(TASKS)))
    chosen = [rng.permutation(len(cells))[:_FAR_CELLS]]
    for n, box in enumerate(_boxes(entry)):
        if box and 0 < centre(own := copy.follow(box))[0] < 1:
            distances = (((cells - centre(own)) / extent(own)) ** 2).sum(1)
            targets[:, 3 * n] = np.exp(-distances / 0.25)
            targets[distances < 0.3, 3 * n + 1 : 3 * n + 3] = np.log(extent(own))
            chosen.append(np.argsort(distances * rng.exponential(size=len(cells)))[:_NEAR_CELLS])
        elif box:
            beyond = np.abs(cells - np.clip(centre(own), 0, 1)).sum(1)
            chosen.append(np.argsort(beyond * rng.exponential(size=len(cells)))[: 2 * _NEAR_CELLS])
    for cell in np.unique(np.concatenate(chosen)):
        yield tokens.grid.reshape(-1, DEPTH)[cell].copy(), targets[cell]


@dataclass(frozen=True)
class _Read:
    entry: Entry
    pairs: list[Pair]
    """With boxes as fractions of the image."""
    scores: dict[str, Array]


def _read(job: Job, entries: list[Entry], change: Callable[[Array], Array]) -> list[_Read]:
    """As the reader does, once it has taken a photo for a buccal one."""
    specialists, backbone, reads = job.specialists(), job.remembering("backbone"), []
    for entry in entries:
        pixels = change(entry.pixels())
        guess = guess_photo_view(pixels, backbone, specialists["photo-view"])
        pixels = np.ascontiguousarray(np.rot90(pixels, -guess.turns))
        pairs, scores = read_bite(pixels, Look.at(pixels, backbone).grid, specialists)
        size = np.tile(pixels.shape[1::-1], 2)
        reads.append(_Read(entry, [Pair(tuple(p.box / size), p.response) for p in pairs], scores))
    return reads


def _fit(scores: Array, truth: Array) -> Calibration:
    def loss(slope: float) -> float:
        shares = Calibration(slope=slope).shares(scores)
        return float(-np.log(shares[np.arange(len(truth)), truth] + 1e-9).sum())

    slope = minimize_scalar(loss, bounds=(0.1, 12), method="bounded").x
    return Calibration(slope=round(slope, 4), low=0, high=_SURE)


def evaluate(job: Job) -> list[Figure]:
    assessment = Assessment(job, job.specialists()["bite"], "image")
    if not (val := [entry for group in _groups(job, "val") for entry in group]):
        return []
    reads = _read(job, val, np.asarray)
    shrunk = _read(job, val, partial(resaved, size_wh=(400, 300)))
    tests = [(named(group), _read(job, group, np.asarray)) for group in _groups(job, "test")]
    for n, task in enumerate(TASKS):
        _calibrate(assessment, n, reads, named(val))
        for data, own in [(f"{named(val)}, resaved", shrunk), *tests]:
            scores, truth = _table(own, n)
            shares = assessment.measured[task].shares(scores)
            assessment.figures += _class_figures(task, shares, truth, data)[:2]
        assessment.figures += _locator_figures(reads, n, named(val))
    return assessment.save()


def _table(reads: list[_Read], n: int) -> tuple[Array, Array]:
    """Scores and true classes. Teeth that the reader did not see get equal scores."""
    known = [(read, label) for read in reads if (label := _labels(read.entry)[n])]
    scores = [read.scores.get(TASKS[n], np.zeros(len(CLASSES))) for read, _ in known]
    truth = [CLASSES.index(str(label.answer)) for _, label in known]
    return np.reshape(scores, (-1, len(CLASSES))), np.array(truth, int)


def _calibrate(assessment: Assessment, n: int, reads: list[_Read], data: str) -> None:
    task, (scores, truth) = TASKS[n], _table(reads, n)
    assessment.measured.tasks[task] = _fit(scores, truth)
    folds, shares = folds_by_image(list(map(str, range(len(truth))))), np.zeros_like(scores)
    for own in (folds == fold for fold in range(FOLDS)):
        shares[own] = _fit(scores[~own], truth[~own]).shares(scores[own])
    assessment.figures += _class_figures(task, shares, truth, data)
    said = np.where(shares.max(1) >= _SURE, shares.argmax(1), -1)
    sources = list(dict.fromkeys(read.entry.dataset.header.name for read in reads))
    assessment.record_classes(task, shares, said, truth, sources)


def _class_figures(task: str, shares: Array, truth: Array, data: str) -> list[Figure]:
    if not len(truth):
        return []
    given, right = shares.max(1) >= _SURE, shares.argmax(1) == truth
    counts = {
        "accuracy, an abstention being wrong": (given & right, np.ones_like(given)),
        "accuracy where a class is given": (given & right, given),
        **{f"class {c} recognised": (given & right, truth == k) for k, c in enumerate(CLASSES)},
    }
    estimates = {
        f"{name} ({(hits & among).sum()} of {among.sum()})": proportion(
            int((hits & among).sum()), int(among.sum())
        )
        for name, (hits, among) in counts.items()
        if among.any()
    }
    error = resampled(calibration_error, shares.max(1)[given], right[given], np.flatnonzero(given))
    return [
        Figure(measure=f"{task}: {name}", data=data, estimate=estimate)
        for name, estimate in (estimates | {"calibration error, cross-validated": error}).items()
    ]


def _locator_figures(reads: list[_Read], n: int, data: str) -> Iterator[Figure]:
    pairs = [(read.pairs[n], _boxes(read.entry)[n]) for read in reads]
    hits = {
        "found at IoU ≥ 0.5": [p.in_sight and iou(p.box, box) >= 0.5 for p, box in pairs if box],
        "abstains where they have no box": [not p.in_sight for p, box in pairs if not box],
    }
    for name, own in hits.items():
        if own:
            measure = f"{TASKS[n]}: {name} ({sum(own)} of {len(own)})"
            yield Figure(measure=measure, data=data, estimate=proportion(sum(own), len(own)))
