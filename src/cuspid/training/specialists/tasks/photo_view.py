"""Fitting the head that says what a photo shows, and which way up."""

from collections import Counter

import numpy as np

from cuspid.dental.geometry import centre
from cuspid.dental.views import PHOTO_VIEWS
from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array
from cuspid.specialists.linear import LinearHead
from cuspid.specialists.manifest import HEAD
from cuspid.specialists.photo.bite import CANINES, MOLARS
from cuspid.specialists.photo.encoder import WIDTH
from cuspid.specialists.photo.view import FRAMINGS, OUTPUTS, SCENES, TURNS, view_features
from cuspid.training.specialists.job import Entry, Job
from cuspid.training.specialists.photos import labelled_photos
from cuspid.training.specialists.regression import Basis, ridge
from cuspid.training.specialists.text_priors import text_vectors_in

FACTS = ("in_occlusion", "child")
"""Read from labels of these names."""
_TURNED_COPIES = {"front": 75, "buccal": 75, "upper": 24, "lower": 24}
_TEXT_SCALE = 110
"""SigLIP's own, from a cosine to a logit."""


class ViewLabels:
    """`photo` means no standard view only in a dataset that also names standard ones."""

    def __init__(self, job: Job) -> None:
        self._naming = {
            d.header.name for d in job.datasets if {i.view for i in d.items} - {"photo"}
        }
        self._names = {
            d.header.name: {label.name for item in d.items for label in item.labels}
            for d in job.datasets
        }

    def framing(self, entries: list[Entry]) -> str | None:
        names = {label.name for entry in entries for label in entry.item.labels}
        if "buccal" in names or self.appears_left(entries) is not None:
            return "buccal"
        stated = (entry.item.view for entry in entries if entry.source in self._naming)
        return "smile" if "smile" in names else next(stated, None)

    def appears_left(self, entries: list[Entry]) -> bool | None:
        """As stated, or else by whether the canines are boxed to the left of the molars."""
        for entry in entries:
            if entry.item.view in ("left", "right"):
                return entry.item.view == "left"
            boxes = [a.box for task in (CANINES, MOLARS) for a in entry.labels(task)[:1] if a.box]
            if len(boxes) == 2:
                return centre(boxes[0])[0] < centre(boxes[1])[0]
        return None

    def fact(self, entries: list[Entry], name: str) -> bool | None:
        saying = [entry for entry in entries if name in self._names[entry.source]]
        return any(a.name == name for e in saying for a in e.item.labels) if saying else None

    def targets(self, entries: list[Entry], turns: int) -> list[float]:
        """For the outputs that are learnt. NaN is unknown."""
        framing = self.framing(entries)
        has_an_up = framing in ("front", "buccal")
        own: list[bool | None] = [None if framing is None else framing == n for n in FRAMINGS]
        own += [turns == n + 1 if has_an_up else None for n in range(len(TURNS))]
        own.append(None if turns else self.appears_left(entries))
        own += [self.fact(entries, name) for name in FACTS]
        return [np.nan if value is None else float(value) for value in own]


def train(job: Job) -> None:
    labels, images = ViewLabels(job), job.images("train", *job.recipe.views)
    framings = [labels.framing(entries) for entries in images]
    if len(counts := Counter(filter(None, framings))) < 2:
        raise CuspidError(
            "The train split needs photos of several views. Import a table with a 'view' column "
            f"of {', '.join(PHOTO_VIEWS)}."
        )
    rows, seen = [], Counter[str]()
    for photo, framing in zip(labelled_photos(job, "train"), framings, strict=True):
        if not framing:
            continue
        seen[framing] += 1
        weight = (counts.total() / len(counts) / counts[framing]) ** 0.7  # rare views count more
        rows.append((view_features(photo.encoding()), labels.targets(photo.entries, 0), weight))
        if copies := _TURNED_COPIES.get(framing):
            number, rest = divmod(seen[framing], counts[framing] // copies + 1)
            if not rest:
                turns = number % 3 + 1
                features = view_features(photo.encoding(turns))
                rows.append((features, labels.targets(photo.entries, turns), 3 * weight))
    features, targets, weights = (np.array(column) for column in zip(*rows, strict=True))
    basis, sample_weight = Basis.of(features), np.isfinite(targets) * weights[:, None]
    fitted = ridge(basis.components(features), targets, sample_weight, job.head("main").ridge)
    head = basis.folded(fitted)
    # Without such labels, every photo counts as in occlusion.
    head.bias[OUTPUTS.index("in_occlusion")] += not sample_weight[:, -len(FACTS)].any()
    saved = _with_scenes(job, head).save(job.checkpoint("main", ".npz"))
    job.save({HEAD: saved}, [], outputs=list(OUTPUTS))


def _with_scenes(job: Job, head: LinearHead) -> LinearHead:
    """No dataset labels portraits, drawings and casts, so the text prompts alone tell them."""
    vectors = text_vectors_in(job.specialists()["encoder"].folder)
    scenes: Array = np.zeros((len(head.weights), len(SCENES)))
    scenes[:WIDTH] = np.column_stack([vectors.get(scene, np.zeros(WIDTH)) for scene in SCENES])
    weights = np.hstack([head.weights, _TEXT_SCALE * scenes])
    return LinearHead(weights, np.append(head.bias, np.zeros(len(SCENES))))
