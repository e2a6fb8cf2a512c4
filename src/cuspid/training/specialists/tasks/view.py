"""Training the view specialist."""

from functools import partial

import numpy as np

from cuspid.dental.geometry import Box, bounds
from cuspid.dental.views import PHOTO_VIEWS, VIEWS, View
from cuspid.errors import CuspidError
from cuspid.specialists.frames import fit_within
from cuspid.specialists.manifest import MODEL
from cuspid.specialists.panoramic.teeth import find_teeth, working_copy
from cuspid.specialists.view import CLASSES, OUTPUTS
from cuspid.training.specialists.job import Entry, Job
from cuspid.training.specialists.networks import Classifier
from cuspid.training.specialists.stages import new_network, run_stage
from cuspid.training.specialists.tasks.negatives import library_samples
from cuspid.training.specialists.tasks.view_samples import (
    Example,
    Pool,
    draw_sample,
    view_loss,
)

FILMS: tuple[View, ...] = ("periapical", "bitewing")
HELD_OUT = 5
"""Every fifth library sample is kept for the figures."""
_FILM_SOURCES = 70


def class_of(view: View | None) -> View:
    return "photo" if view in PHOTO_VIEWS else view if view in CLASSES else "unknown"


def train(job: Job) -> None:
    pool: Pool = {view: [] for view in CLASSES}
    for view in VIEWS:
        for entries in job.entries("train", view):
            upright = entries[0].dataset.header.upright
            examples = [Example(fit_within(e.picture().pixels, 400), upright) for e in entries]
            pool[class_of(view)].append(examples)
    if lacking := [view for view in ("panoramic", "lateral", "photo") if not pool[view]]:
        raise CuspidError(
            f"The view model needs training images of these views too: {', '.join(lacking)}. "
            "Give a dataset its view with 'cuspid data import --view'."
        )
    for entries in job.entries("train", "panoramic"):
        if entries[0].dataset.header.upright and (films := film_sources(entries, job)):
            for view in FILMS:
                pool[view].append(films)
    samples = [pixels for n, pixels in enumerate(library_samples()) if n % HELD_OUT]
    pool["unknown"].append([Example(pixels) for pixels in samples])

    network = new_network(job, lambda: Classifier(OUTPUTS, colour=True))
    model = run_stage(job, "main", network, partial(draw_sample, pool), view_loss)
    job.save({MODEL: model}, [])


def film_sources(entries: list[Entry], job: Job) -> list[Example]:
    """Panoramics with the places of their teeth, from their labels or from the tooth model."""
    network, sources = job.specialists()["teeth"].model, []
    for entry in entries[:: len(entries) // _FILM_SOURCES + 1]:
        grey = working_copy(entry.picture().grey())
        zoom = grey.shape[1] / entry.item.width
        teeth: dict[str, Box] = {
            label.tooth: bounds((np.reshape(label.box, (2, 2)) * zoom).tolist())
            for label in entry.item.labels
            if label.tooth and label.box
        } or {fdi: tooth.box for fdi, tooth in find_teeth(grey, network).teeth.items()}
        if len(teeth) >= 20:
            sources.append(Example(grey, teeth=teeth))
    return sources
