"""Training and measuring the head that tells the standard photo views apart."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from cuspid.datasets.format import Split
from cuspid.dental.views import PHOTO_VIEWS, View
from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array
from cuspid.specialists.photo_view import (
    HAS_AN_UP,
    OTHER_SIDE,
    OUTPUTS,
    guess_photo_view,
    view_features,
)
from cuspid.stats.intervals import proportion
from cuspid.training.specialists.bite import appears_left
from cuspid.training.specialists.heads import Samples
from cuspid.training.specialists.job import Entry, Figure, Job, named
from cuspid.training.specialists.photo_samples import copy_of, from_afar, resaved, seeded

_ENOUGH = 110
"""Images of one view. Rarer views get more copies, and commoner ones are thinned."""


def _labelled(job: Job, split: Split) -> list[list[tuple[Entry, View]]]:
    """`photo` means no standard view only in a dataset that also names standard ones."""
    groups = []
    for entries in job.entries(split, *PHOTO_VIEWS):
        if any(entry.item.view != "photo" for entry in entries):
            groups.append([(entry, entry.item.view or "photo") for entry in entries])
        elif sided := [(e, left) for e in entries if (left := appears_left(e)) is not None]:
            groups.append([(entry, "left" if left else "right") for entry, left in sided])
    return groups


def _variants(pixels: Array, view: View, count: int) -> Iterator[tuple[Array, str]]:
    """Near and from afar, mirrored or not, upright or turned."""
    for number in range(count):
        rng = seeded(pixels, 1000 + number)
        copy = copy_of(pixels, number + 2 * (number > 1))
        if number and rng.random() < 0.55:
            copy = from_afar(copy, rng)
        shown = OTHER_SIDE.get(view, view) if number % 2 else view
        if view in HAS_AN_UP:
            turns = int(rng.choice([1, 2, 3], p=[0.35, 0.3, 0.35])) if number % 4 == 3 else 0
        else:
            turns = int(rng.choice(4, p=[0.4, 0.1, 0.4, 0.1])) if number else 0
        yield np.rot90(copy.pixels, turns), "turned" if turns and view in HAS_AN_UP else shown


def train(job: Job) -> None:
    labelled = [pair for group in _labelled(job, "train") for pair in group]
    counts, taken = Counter(view for _, view in labelled), Counter[View]()
    if len(counts) < 2:
        raise CuspidError(
            "The train split needs photos of several views. Import a table with a 'view' column "
            f"of {', '.join(PHOTO_VIEWS)}."
        )
    backbone, samples = job.remembering("backbone"), Samples()
    for entry, view in labelled:
        taken[view] += 1
        if taken[view] <= 1.3 * _ENOUGH:
            count = round(job.kernel("main").copies * np.clip(_ENOUGH / counts[view], 1, 5))
            rows = [
                (view_features(pixels, backbone), np.equal(OUTPUTS, shown))
                for pixels, shown in _variants(entry.pixels(), view, count)
            ]
            samples.add(rows[0][0][:768], rows)
    samples.fit(job, "main", "photo-view")


def evaluate(job: Job) -> list[Figure]:
    backbone, head = job.remembering("backbone"), job.specialists()["photo-view"]
    changes: dict[str, Callable[[Array], Array]] = {
        "": np.asarray,
        ", turned sideways": np.rot90,
        ", resaved": partial(resaved, size_wh=(200, 150)),
    }
    figures = []
    for group in _labelled(job, "val") + _labelled(job, "test"):
        images, views = [entry.pixels() for entry, _ in group], [view for _, view in group]
        for name, change in changes.items():
            said = [guess_photo_view(change(own), backbone, head).view for own in images]
            pairs = list(zip(said, views, strict=True))
            rows = {f"Right view{name}": [ours == true for ours, true in pairs]}
            for view in () if name else PHOTO_VIEWS:
                rows[f"{view} recognised"] = [ours == view for ours, true in pairs if true == view]
            figures += [
                Figure(
                    measure=f"{measure} ({sum(hits)} of {len(hits)})",
                    data=named([entry for entry, _ in group]),
                    estimate=proportion(sum(hits), len(hits)),
                )
                for measure, hits in rows.items()
                if hits
            ]
    return figures
