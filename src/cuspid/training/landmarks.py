"""Training and measuring the landmark specialist."""

from collections import defaultdict

import numpy as np

from cuspid.datasets.format import Split
from cuspid.dental.cephalometry import LANDMARKS, MEASURES, measure
from cuspid.dental.norms import default_norms
from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.landmarks import (
    CANVAS,
    PATCH,
    WORKING_SIZE,
    as_complex,
    find_landmarks,
    place,
)
from cuspid.stats.intervals import bootstrap, proportion, ratio
from cuspid.training.export import export, with_settings
from cuspid.training.job import Entry, Figure, Job, named
from cuspid.training.landmark_samples import Cephalogram, draw_face, draw_patch, landmark_loss
from cuspid.training.networks import MapNet

_EVEN = np.ones(len(LANDMARKS))
_NAMES = list(LANDMARKS)


def _complete(job: Job, split: Split) -> list[list[Entry]]:
    groups = job.entries(split, "lateral")
    traced = ([e for e in group if LANDMARKS.keys() <= e.item.landmarks.keys()] for group in groups)
    return [group for group in traced if group]


def _points(entry: Entry) -> Array:
    return np.array([entry.item.landmarks[name] for name in LANDMARKS])


def facing_right(entry: Entry) -> tuple[Array, Array]:
    grey, points = entry.picture().grey(), _points(entry)
    if points[_NAMES.index("Nasion"), 0] > points[_NAMES.index("Sella"), 0]:
        return grey, points
    return grey[:, ::-1].copy(), points * (-1, 1) + (grey.shape[1], 0)


def _size(points: Array) -> float:
    return float(as_complex(points).std())


def _resized(grey: Array, points: Array, face_size: float) -> tuple[Array, Array]:
    small = fit_within(grey, round(max(grey.shape) * face_size / _size(points)))
    return small, points * np.divide(small.shape[::-1], grey.shape[::-1])


def train(job: Job) -> None:
    entries = [entry for group in _complete(job, "train") for entry in group]
    if not entries or not _complete(job, "val"):
        raise CuspidError(
            f"The landmark model needs cephalograms with all {len(LANDMARKS)} landmarks, in the "
            "train split to learn from and in the val split to measure its error."
        )
    heads = [_resized(*facing_right(entry), WORKING_SIZE) for entry in entries]
    shape = np.mean([(points - points.mean(0)) / _size(points) for _, points in heads], 0)
    shape /= _size(shape)
    close = [Cephalogram(grey, points, place(points, shape, _EVEN)) for grey, points in heads]
    halved = (_resized(*head, WORKING_SIZE / 2) for head in heads)
    far = [Cephalogram(grey, points, place(points, shape, _EVEN)) for grey, points in halved]

    coarse = job.start(lambda: MapNet(len(LANDMARKS), context=True, frozen=1))
    job.fit("coarse", coarse, lambda r: draw_face(far[r.integers(len(far))], r), landmark_loss)
    export(coarse, (1, *CANVAS), job.out / "landmarks.onnx", mean_shape=shape.round(5).tolist())
    fine = job.start(lambda: MapNet(len(LANDMARKS), context=False, frozen=0))
    job.fit("fine", fine, lambda r: draw_patch(close[r.integers(len(close))], r), landmark_loss)
    export(fine, (1, *PATCH), job.out / "landmarks-fine.onnx")


def evaluate(job: Job) -> list[Figure]:
    """Also stores each measure's error in the model, which decides what is borderline."""
    specialists, figures = job.specialists(), []
    errors: dict[str, list[float]] = defaultdict(list)
    for entries in _complete(job, "val"):
        distances, pairs = [], []
        for entry in entries:
            grey, truth, mm = entry.picture().grey(), entry.item.landmarks, entry.item.pixel_mm
            found = find_landmarks(grey, specialists["landmarks"], specialists["landmarks-fine"])
            pairs.append((measure(found.points, mm), measure(truth, mm)))
            for name, value in pairs[-1][0].items():
                errors[name].append(value - pairs[-1][1][name])
            if mm:
                placed = np.array([found.points.get(name, (np.nan, np.nan)) for name in LANDMARKS])
                distances.append(np.linalg.norm(placed - _points(entry), axis=1) * mm)
        figures += _figures(np.array(distances), pairs, named(entries))
    spread = {name: round(float(np.sqrt(np.mean(np.square(e)))), 2) for name, e in errors.items()}
    with_settings(specialists["landmarks"], errors=spread)
    return figures


def _figures(
    distances: Array, pairs: list[tuple[dict[str, float], dict[str, float]]], data: str
) -> list[Figure]:
    """A landmark that was not placed counts as not within any distance."""
    estimates = {
        "Mean landmark error, mm": bootstrap(
            [(np.nansum(row), np.isfinite(row).sum()) for row in distances], ratio
        )
    }
    for mm in (2, 4):
        within = [((row <= mm).sum(), len(row)) for row in distances]
        estimates[f"Landmarks within {mm} mm"] = bootstrap(within, ratio)
    anb = default_norms().norms["ANB"]
    agreed = sum("ANB" in ours and anb.side(ours["ANB"]) == anb.side(t["ANB"]) for ours, t in pairs)
    estimates["Skeletal class as from the true landmarks"] = proportion(agreed, len(pairs))
    for name, definition in MEASURES.items():
        misses = [(abs(ours[name] - true[name]), 1) for ours, true in pairs if name in ours]
        estimates[f"{name}: mean absolute error, {definition.unit}"] = bootstrap(misses, ratio)
    for name, column in zip(LANDMARKS, distances.T, strict=False):
        placed = [(distance, 1) for distance in column if np.isfinite(distance)]
        estimates[f"{name}: mean error, mm"] = bootstrap(placed, ratio)
    return [Figure(measure=m, data=data, estimate=e) for m, e in estimates.items() if e]
