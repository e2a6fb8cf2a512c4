"""Training and measuring the view specialist."""

from functools import partial

import numpy as np

from cuspid.dental.geometry import Box, bounds
from cuspid.dental.views import PHOTO_VIEWS, VIEWS, View
from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.runtime import Network
from cuspid.specialists.teeth import find_teeth
from cuspid.specialists.view import CLASSES, OUTPUTS, SIDE, Pose, guess_view
from cuspid.stats.intervals import proportion
from cuspid.training.specialists.export import export
from cuspid.training.specialists.job import Entry, Figure, Job, named
from cuspid.training.specialists.negatives import drawn_negative, library_samples
from cuspid.training.specialists.networks import Classifier
from cuspid.training.specialists.view_samples import (
    Example,
    Pool,
    draw_sample,
    intraoral_film,
    view_loss,
)

_FILMS: tuple[View, ...] = ("periapical", "bitewing")
_HELD_OUT = 5
"""Every fifth library sample is kept for the figures."""
_FILM_SOURCES = 70


def _class_of(view: View | None) -> View:
    return "photo" if view in PHOTO_VIEWS else view if view in CLASSES else "unknown"


def train(job: Job) -> None:
    pool: Pool = {view: [] for view in CLASSES}
    for view in VIEWS:
        for entries in job.entries("train", view):
            upright = entries[0].dataset.header.upright
            examples = [Example(fit_within(e.picture().pixels, 400), upright) for e in entries]
            pool[_class_of(view)].append(examples)
    if lacking := [view for view in ("panoramic", "lateral", "photo") if not pool[view]]:
        raise CuspidError(
            f"The view model needs training images of these views too: {', '.join(lacking)}. "
            "Give a dataset its view with 'cuspid data import --view'."
        )
    for entries in job.entries("train", "panoramic"):
        if entries[0].dataset.header.upright and (films := _film_sources(entries, job)):
            for view in _FILMS:
                pool[view].append(films)
    samples = [pixels for n, pixels in enumerate(library_samples()) if n % _HELD_OUT]
    pool["unknown"].append([Example(pixels) for pixels in samples])

    network = job.start(lambda: Classifier(OUTPUTS, colour=True))
    job.fit("main", network, partial(draw_sample, pool), view_loss)
    export(network, (3, SIDE, SIDE), job.out / "view.onnx")


def _film_sources(entries: list[Entry], job: Job) -> list[Example]:
    """Panoramics with the places of their teeth, from their labels or from the tooth model."""
    network, sources = job.specialists()["teeth"], []
    for entry in entries[:: len(entries) // _FILM_SOURCES + 1]:
        grey, zoom = entry.grey(1500)
        teeth: dict[str, Box] = {
            label.tooth: bounds((np.reshape(label.box, (2, 2)) * zoom).tolist())
            for label in entry.item.labels
            if label.tooth and label.box
        } or {fdi: tooth.box for fdi, tooth in find_teeth(grey, network).teeth.items()}
        if len(teeth) >= 20:
            sources.append(Example(grey, teeth=teeth))
    return sources


def evaluate(job: Job) -> list[Figure]:
    network, rng = job.specialists()["view"], np.random.default_rng(job.recipe.seed + 1)
    figures, radiographs = [], []
    for view in VIEWS:
        for entries in job.entries("val", view):
            images = [fit_within(entry.picture().pixels, 1000) for entry in entries]
            figures.append(_share(images, _class_of(view), named(entries), network))
            if view in ("panoramic", "lateral") and entries[0].dataset.header.upright:
                radiographs += images
    for entries in job.entries("val", "panoramic")[:1]:
        sources = _film_sources(entries, job)
        for view in _FILMS:
            films = [intraoral_film(s.pixels, s.teeth or {}, view, rng) for s in sources]
            figures.append(_share(films, view, f"{len(films)} crops of val panoramics", network))
    samples = library_samples()[::_HELD_OUT]
    figures.append(_share(samples, "unknown", f"{len(samples)} unseen library samples", network))
    drawn = [drawn_negative(rng) for _ in range(100)]
    figures.append(_share(drawn, "unknown", "100 new drawn pages, patterns and noise", network))
    if radiographs:
        poses = [Pose(int(rng.integers(4)), bool(rng.integers(2))) for _ in radiographs]
        trials = {
            "Upright image left as it is": [Pose()] * len(poses),
            "Turn and polarity recognised": poses,
        }
        for measure, truth in trials.items():
            hits = sum(
                guess_view(Pose(-pose.turns, pose.negative).undo(pixels), network).pose == pose
                for pixels, pose in zip(radiographs, truth, strict=True)
            )
            data = f"{len(poses)} val radiographs"
            figures.append(
                Figure(measure=measure, data=data, estimate=proportion(hits, len(poses)))
            )
    return figures


def _share(images: list[Array], view: View, data: str, network: Network) -> Figure:
    hits = sum(guess_view(pixels, network).best == view for pixels in images)
    estimate = proportion(hits, len(images)) if images else None
    return Figure(measure=f"Called {view}", data=data, estimate=estimate)
