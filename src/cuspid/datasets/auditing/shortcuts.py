"""Shortcuts: classes that image size, compression or border alone predicts."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from cuspid.imaging.picture import Picture, Pixels
from cuspid.specialists.frames import shrink

MIN_EACH = 10
MIN_AUROC = 0.75
MAX_IMAGES = 2000
CUES = {"image size": slice(0, 3), "file compression": slice(3, 4), "border": slice(4, 7)}


class Shortcut(BaseModel):
    dataset: str
    name: str
    cue: str
    auroc: float
    """Cross-validated, of telling the class from the other images by the cue alone."""


def cues_of(picture: Picture, file_bytes: int) -> list[float]:
    """The border cue is what masks and padding leave: pure black and white, and no colour."""
    (width, height), small = picture.size_wh, np.atleast_3d(shrink(picture.pixels, (32, 32)))
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    border = (rim.max(1) < 6).mean(), (rim.min(1) > 249).mean(), np.ptp(small, 2).max() < 3
    return [width, height, width / height, file_bytes / (width * height), *map(float, border)]


def find_shortcuts(
    dataset: str, cues: Pixels, classes: Sequence[set[str]], clusters: Pixels
) -> Iterator[Shortcut]:
    """Copies share a cluster, so that cross-validation keeps them in one fold."""
    for name in sorted(set().union(*classes)):
        has, rng = np.array([name in own for own in classes]), np.random.default_rng(0)
        sides = [rng.permutation(np.flatnonzero(has == s))[: MAX_IMAGES // 2] for s in (0, 1)]
        if min(len(set(clusters[side])) for side in sides) < MIN_EACH:
            continue
        rows = np.concatenate(sides)
        for cue, columns in CUES.items():
            if np.ptp(cues[rows, columns], 0).any():
                auroc = _cross_validated_auroc(cues[rows, columns], has[rows], clusters[rows])
                # With few images, a high value can be chance: ask for three standard errors.
                chance = 0.5 + 3 * (len(rows) / (12 * len(sides[0]) * len(sides[1]))) ** 0.5
                if auroc >= max(MIN_AUROC, chance):
                    yield Shortcut(dataset=dataset, name=name, cue=cue, auroc=round(auroc, 3))


def _cross_validated_auroc(values: Pixels, has: Pixels, clusters: Pixels) -> float:
    forest = ExtraTreesClassifier(12, min_samples_leaf=3, random_state=0)
    folds = StratifiedGroupKFold(3)
    chances = cross_val_predict(
        forest, values, has, groups=clusters, cv=folds, method="predict_proba"
    )
    return float(roc_auc_score(has, chances[:, 1]))
