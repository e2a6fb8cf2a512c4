"""Training a classifier on windows of radiographs, with labels that may be unknown."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array, Frame, standardise
from cuspid.training.specialists.augment import log_uniform, other_device
from cuspid.training.specialists.export import export
from cuspid.training.specialists.job import Job
from cuspid.training.specialists.networks import Classifier


@dataclass(frozen=True)
class Window:
    grey: Array
    centre: Array
    extent_wh: Array
    states: tuple[bool | None, ...]
    """For each of the recipe's conditions: present, absent or unknown."""
    group: Hashable = None
    """Groups are drawn about equally often for each combination of states."""


def train_on_windows(
    job: Job, windows: list[Window], size_wh: tuple[int, int], *, mirror: bool
) -> None:
    conditions = job.recipe.conditions
    for n, condition in enumerate(conditions):
        if not {True, False} <= {window.states[n] for window in windows}:
            raise CuspidError(
                f"The train split needs panoramics with and without {condition}. If your labels "
                f"cover every case of it, import them with '--exhaustive {condition}'."
            )
    strata: dict[Hashable, list[Window]] = defaultdict(list)
    for window in windows:
        if any(state is not None for state in window.states):
            strata[window.group, window.states].append(window)
    groups = list(strata.values())
    weights = np.array([min(len(group), 300) for group in groups]) ** 0.5

    def draw(rng: Generator) -> tuple[Array, ...]:
        group = groups[rng.choice(len(groups), p=weights / weights.sum())]
        window = group[rng.integers(len(group))]
        span = window.extent_wh * log_uniform(rng, 0.84, 1.2) * np.exp(rng.normal(0, 0.07, 2))
        frame = Frame.around(
            window.centre + rng.normal(0, 0.03, 2) * span,
            span,
            size_wh,
            degrees=rng.normal(0, 3.5),
            mirror=mirror and bool(rng.integers(2)),
        )
        states = [-1 if state is None else state for state in window.states]
        canvas = other_device(frame.cut(window.grey), rng)
        return standardise(canvas)[None], np.array(states, np.float32)

    network = job.start(lambda: Classifier(len(conditions), colour=False))
    job.fit("main", network, draw, _loss)
    path = job.out / f"{job.recipe.trains}.onnx"
    export(network, (1, size_wh[1], size_wh[0]), path, conditions=conditions)


def _loss(logits: Tensor, states: Tensor) -> Tensor:
    softened = 0.01 + 0.98 * states.clamp(min=0)
    return F.binary_cross_entropy_with_logits(logits, softened, (states >= 0).float())
