"""Fitting the head for the Angle class."""

import re

import numpy as np
from sklearn.linear_model import LogisticRegression

from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array
from cuspid.specialists.linear import LinearHead
from cuspid.specialists.manifest import HEAD
from cuspid.specialists.photo.bite import CANINES, CLASSES, MOLARS, OUTPUTS, TASKS
from cuspid.specialists.photo.encoder import WIDTH
from cuspid.specialists.photo.findings import image_features
from cuspid.training.specialists.job import Entry, Job
from cuspid.training.specialists.photos import labelled_photos
from cuspid.training.specialists.regression import Basis, folds_of, ridge

CLASS_I_REACH = 0.3
"""In cusps: a quarter step is still class I."""
_LEAST_PAIRS = 20


class BiteLabels:
    """Each label as an offset in cusps: positive towards class II, and negative towards III.

    An oblique photo makes the molars look nearer to class III than they are. So each dataset's
    molar labels are moved until, over class I canines, they are class I on average.
    """

    def __init__(self, job: Job) -> None:
        self.lean: dict[str, float] = {}
        for entries in job.entries("train", *job.recipe.views):
            molars = [_stated(e, MOLARS) for e in entries if _stated(e, CANINES) == 0]
            if np.isfinite(molars).sum() >= _LEAST_PAIRS:
                self.lean[entries[0].source] = round(4 * float(np.nanmean(molars))) / 4

    def offsets(self, entry: Entry) -> list[float]:
        """For each of `TASKS`. NaN is unknown."""
        return [_stated(entry, MOLARS) - self.lean.get(entry.source, 0), _stated(entry, CANINES)]


def _stated(entry: Entry, task: str) -> float:
    """A class without a step, such as `II` beside `II 1/2`, counts as a full cusp."""
    label = next((label for label in entry.labels(task) if label.answer in CLASSES), None)
    if label is None:
        return np.nan
    step = re.search(r"\b([13])/([24])\b", label.name)
    return (0, 1, -1)[CLASSES.index(str(label.answer))] * (
        int(step[1]) / int(step[2]) if step else 1
    )


def class_of(offsets: Array) -> Array:
    """Indices into `CLASSES`."""
    return np.select([offsets > CLASS_I_REACH, offsets < -CLASS_I_REACH], [1, 2], 0)


def train(job: Job) -> None:
    labels, rows = BiteLabels(job), []
    for photo in labelled_photos(job, "train"):
        if np.isfinite(own := labels.offsets(photo.entries[0])).any():
            rows.append((image_features(photo.encoding()), own))
    if not rows or np.isnan([own for _, own in rows]).all(0).any():
        raise CuspidError(
            "The train split needs buccal photos with a class for the first molars and for the "
            "canines, named like 'molar class II' and 'canine class I'."
        )
    features, offsets = (np.array(column) for column in zip(*rows, strict=True))
    # Molars and canines mostly shift together, so each label says something of the other.
    shared = np.nanmean(offsets, 1, keepdims=True)
    targets, known = (
        np.where(np.isnan(offsets), shared, (offsets + shared) / 2),
        np.isfinite(offsets),
    )
    basis, penalty = Basis.of(features), job.head("main").ridge
    x, sample_weight = basis.components(features), np.ones_like(targets)
    folds, held_out = folds_of(features[:, :WIDTH], job.recipe.seed), np.zeros_like(targets)
    for inside in (folds == fold for fold in np.unique(folds)):
        others = ~inside if not inside.all() else inside
        held_out[inside] = ridge(x[others], targets[others], sample_weight[others], penalty)(
            x[inside]
        )
    head = basis.folded(ridge(x, targets, sample_weight, penalty))
    weights, biases = [], []
    for n, rows_known in enumerate(known.T):
        slopes, intercepts = _class_lines(held_out[rows_known, n], class_of(offsets[rows_known, n]))
        weights.append(np.outer(head.weights[:, n], slopes))
        biases.append(head.bias[n] * slopes + intercepts)
    saved = LinearHead(np.hstack(weights), np.hstack(biases)).save(job.checkpoint("main", ".npz"))
    job.save({HEAD: saved}, list(TASKS), outputs=OUTPUTS)


def _class_lines(predicted: Array, classes: Array) -> tuple[Array, Array]:
    """Each class's logit as a line in the predicted offset. One ideal case of each is added."""
    x, y = np.append(predicted, (0, 1, -1))[:, None], np.append(classes, (0, 1, 2))
    model = LogisticRegression(C=10).fit(x, y)
    return model.coef_[:, 0], model.intercept_
