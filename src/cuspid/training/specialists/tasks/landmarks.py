"""Training the landmark specialist."""

import numpy as np

from cuspid.datasets.format import Split
from cuspid.dental.cephalometry import LANDMARKS
from cuspid.errors import CuspidError
from cuspid.reading.cephalogram import JAW_TASKS
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.landmarks import (
    FINE,
    WORKING_SIZE,
    as_complex,
    place,
)
from cuspid.specialists.manifest import MODEL
from cuspid.training.specialists.job import Entry, Job
from cuspid.training.specialists.networks import MapNet
from cuspid.training.specialists.stages import new_network, run_stage
from cuspid.training.specialists.tasks.landmark_samples import (
    Cephalogram,
    draw_blend,
    draw_face,
    landmark_loss,
)

EVEN = np.ones(len(LANDMARKS))
_NAMES = list(LANDMARKS)


def traced_groups(job: Job, split: Split) -> list[list[Entry]]:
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
    entries = [entry for group in traced_groups(job, "train") for entry in group]
    if not entries or not traced_groups(job, "val"):
        raise CuspidError(
            f"The landmark model needs cephalograms with all {len(LANDMARKS)} landmarks, in the "
            "train split to learn from and in the val split to measure its error."
        )
    heads = [_resized(*facing_right(entry), WORKING_SIZE) for entry in entries]
    shape = np.mean([(points - points.mean(0)) / _size(points) for _, points in heads], 0)
    shape /= _size(shape)
    close = [Cephalogram(grey, points, place(points, shape, EVEN)) for grey, points in heads]
    halved = (_resized(*head, WORKING_SIZE / 2) for head in heads)
    far = [Cephalogram(grey, points, place(points, shape, EVEN)) for grey, points in halved]

    coarse = new_network(job, lambda: MapNet(len(LANDMARKS), context=True, frozen=1))
    model = run_stage(
        job, "coarse", coarse, lambda r: draw_face(far[r.integers(len(far))], r), landmark_loss
    )
    fine = new_network(job, lambda: MapNet(len(LANDMARKS), context=False, frozen=0))
    refiner = run_stage(job, "fine", fine, lambda r: draw_blend(close, r), landmark_loss)
    constants = {"mean_shape": shape.round(5).tolist()}
    job.save(
        {MODEL: model, FINE: refiner}, ["skeletal_classification", *JAW_TASKS], constants=constants
    )
