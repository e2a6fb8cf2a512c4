"""Cohen's kappa between annotators, over pairs of an image and a class."""

from collections import defaultdict
from collections.abc import Iterable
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
    condition_kappa: Estimate | None = None
    """The same over conditions, where an open bite and a deep bite are not one class."""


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


def verdicts_in(claims: list[Claim], *, by_class: bool = True) -> Verdicts:
    verdicts: Verdicts = {}
    for claim in claims:
        if not claim.condition.startswith(UNREAD):
            name = claim.group if by_class else claim.meaning
            verdicts[name] = verdicts.get(name) if claim.uncertain else True
    return verdicts


def _tables(
    images: list[tuple[Verdicts, Verdicts]], usual: Iterable[str]
) -> tuple[list[str], NDArray[Any]]:
    """The usual names and any further one, and for each image and name a two-by-two table.

    Its cells are both, only the first, only the second and neither. Doubts are left out.
    """
    further = sorted({name for pair in images for own in pair for name in own})
    names = list(dict.fromkeys([*usual, *further]))
    cells = np.zeros((len(images), len(names), 4))
    for row, (first, second) in enumerate(images):
        for column, name in enumerate(names):
            a, b = first.get(name, False), second.get(name, False)
            if a is not None and b is not None:
                cells[row, column] = a and b, a and not b, b and not a, not (a or b)
    return names, cells


def pair_agreement(
    names: tuple[str, str], images: list[tuple[Verdicts, Verdicts]]
) -> PairAgreement:
    """Over the 18 classes and any further condition that either named."""
    classes, cells = _tables(images, photo_classes())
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


def _agreement_of(
    names: tuple[str, str], images: list[tuple[list[Claim], list[Claim]]]
) -> PairAgreement:
    agreement = pair_agreement(names, [(verdicts_in(a), verdicts_in(b)) for a, b in images])
    classed = (task for known in photo_classes().values() for task in known.conditions)
    _, cells = _tables(
        [(verdicts_in(a, by_class=False), verdicts_in(b, by_class=False)) for a, b in images],
        (Claim(task, None, False).meaning for task in classed),
    )
    agreement.condition_kappa = Clusters(cells.sum(1)).estimate(kappa)
    return agreement


def agreement_in(workspace: Workspace, set_id: int) -> AnnotatorAgreement:
    shared, disputes = defaultdict(list), []
    for image, labels in labelled_images(workspace, set_id):
        disputes.append(image.dispute)
        done = {a.annotator: claims_of(a) for a in finished(labels) if a.state == "done"}
        for first, second in combinations(done, 2):
            shared[first, second].append((done[first], done[second]))
    return AnnotatorAgreement(
        pairs=[_agreement_of(names, images) for names, images in sorted(shared.items())],
        disputed=disputes.count("open"),
        settled=disputes.count("settled"),
    )
