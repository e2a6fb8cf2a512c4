"""Cohen's kappa between annotators, over pairs of an image and a class."""

from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from cuspid.dental.photo_classes import photo_classes
from cuspid.stats.intervals import Clusters, Estimate
from cuspid.workspace.labels import claims_of, finished, labelled_images
from cuspid.workspace.meta_labels import UNREAD, Claim
from cuspid.workspace.store import Workspace

Verdicts = dict[str, bool | None]
"""For each class that a label names: True, or None if the annotator was unsure."""


class ClassAgreement(BaseModel):
    name: str
    """A MetaDent class such as C1, or a condition outside them."""
    both: int
    only_first: int
    only_second: int
    kappa: float | None


class PairAgreement(BaseModel):
    annotators: tuple[str, str]
    images: int
    kappa: Estimate | None
    """With a 95% interval from resampling images. None if neither named any class."""
    classes: list[ClassAgreement]


class AnnotatorAgreement(BaseModel):
    pairs: list[PairAgreement]
    disputed: int
    settled: int


def kappa(
    both: NDArray[Any], first: NDArray[Any], second: NDArray[Any], neither: NDArray[Any]
) -> NDArray[Any]:
    """From the four cells of a two-by-two table."""
    chance = (both + first) * (first + neither) + (both + second) * (second + neither)
    return np.asarray(2 * (both * neither - first * second) / chance)


def verdicts_in(claims: list[Claim]) -> Verdicts:
    named = [claim for claim in claims if not claim.condition.startswith(UNREAD)]
    doubted: Verdicts = {claim.group: None for claim in named}
    return doubted | {claim.group: True for claim in named if not claim.uncertain}


def pair_agreement(
    names: tuple[str, str], images: list[tuple[Verdicts, Verdicts]]
) -> PairAgreement:
    """Over the 18 classes and any further condition that either named. Doubts are left out."""
    further = sorted({name for pair in images for own in pair for name in own} - {*photo_classes()})
    classes = [*photo_classes(), *further]
    cells = np.zeros((len(images), len(classes), 4))  # both, only first, only second, neither
    for row, (first, second) in enumerate(images):
        for column, name in enumerate(classes):
            a, b = first.get(name, False), second.get(name, False)
            if a is not None and b is not None:
                cells[row, column, 2 * (not a) + (not b)] = 1
    by_class = [
        ClassAgreement(
            name=name,
            both=table[0],
            only_first=table[1],
            only_second=table[2],
            kappa=Clusters(table[None]).value(kappa),
        )
        for name, table in zip(classes, cells.sum(0), strict=True)
        if table[:3].any()
    ]
    overall = Clusters(cells.sum(1)).estimate(kappa)
    return PairAgreement(annotators=names, images=len(images), kappa=overall, classes=by_class)


def agreement_in(workspace: Workspace, set_id: int) -> AnnotatorAgreement:
    shared, disputes = defaultdict(list), []
    for image, labels in labelled_images(workspace, set_id):
        disputes.append(image.dispute)
        done = {
            a.annotator: verdicts_in(claims_of(a)) for a in finished(labels) if a.state == "done"
        }
        for first, second in combinations(done, 2):
            shared[first, second].append((done[first], done[second]))
    return AnnotatorAgreement(
        pairs=[pair_agreement(names, images) for names, images in sorted(shared.items())],
        disputed=disputes.count("open"),
        settled=disputes.count("settled"),
    )
