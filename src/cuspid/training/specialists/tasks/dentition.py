"""Training the classifier of the whole dentition."""

from collections import defaultdict

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array, Frame, standardise
from cuspid.specialists.manifest import MODEL
from cuspid.specialists.panoramic.dentition import MOUTH_CANVAS, mouth_window
from cuspid.specialists.panoramic.teeth import find_teeth
from cuspid.training.specialists.augment import log_uniform, other_device
from cuspid.training.specialists.films import labelled_films
from cuspid.training.specialists.job import Job
from cuspid.training.specialists.networks import Classifier
from cuspid.training.specialists.stages import new_network, run_stage


def train(job: Job) -> None:
    """Each combination of labels is drawn about equally often."""
    conditions, teeth = job.recipe.conditions, job.cached(job.specialists()["teeth"].model)
    strata = defaultdict(list)
    for film in labelled_films(job, "train"):
        for states in (tuple(map(entry.state, conditions)) for entry in film.entries):
            if any(state is not None for state in states):
                strata[states].append((film.grey, *mouth_window(find_teeth(film.grey, teeth))))
    for n, condition in enumerate(conditions):
        if not {True, False} <= {states[n] for states in strata}:
            raise CuspidError(
                f"The train split needs panoramics with and without {condition}. If your labels "
                f"cover every case of it, import them with '--exhaustive {condition}'."
            )
    groups = list(strata.items())
    weights = np.array([min(len(films), 300) for _, films in groups]) ** 0.5

    def draw(rng: Generator) -> tuple[Array, ...]:
        states, films = groups[rng.choice(len(groups), p=weights / weights.sum())]
        grey, middle, span = films[rng.integers(len(films))]
        span = span * log_uniform(rng, 0.84, 1.2) * np.exp(rng.normal(0, 0.07, 2))
        frame = Frame.around(
            middle + rng.normal(0, 0.03, 2) * span,
            span,
            MOUTH_CANVAS,
            degrees=rng.normal(0, 3.5),
            mirror=bool(rng.integers(2)),
        )
        targets = np.array([-1 if state is None else state for state in states], np.float32)
        return standardise(other_device(frame.cut(grey), rng))[None], targets

    network = new_network(job, lambda: Classifier(len(conditions), colour=False))
    model = run_stage(job, "main", network, draw, _loss)
    # A long bridge gives a warning, not a finding.
    job.save({MODEL: model}, [c for c in conditions if c != "long_bridge"], outputs=conditions)


def _loss(logits: Tensor, states: Tensor) -> Tensor:
    softened = 0.01 + 0.98 * states.clamp(min=0)
    return F.binary_cross_entropy_with_logits(logits, softened, (states >= 0).float())
