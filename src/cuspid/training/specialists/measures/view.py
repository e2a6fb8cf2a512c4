"""Measuring the view specialist."""

import numpy as np

from cuspid.dental.views import VIEWS, View
from cuspid.imaging.borders import without_borders
from cuspid.specialists.frames import Array
from cuspid.specialists.network import Network
from cuspid.specialists.view import Pose, guess_view
from cuspid.stats.intervals import proportion
from cuspid.training.specialists.assessment import CardMetric
from cuspid.training.specialists.job import Job, named
from cuspid.training.specialists.tasks.negatives import drawn_negative, library_samples
from cuspid.training.specialists.tasks.view import FILMS, HELD_OUT, class_of, film_sources
from cuspid.training.specialists.tasks.view_samples import (
    intraoral_film,
)


def measure(job: Job) -> list[CardMetric]:
    network, rng = job.trained().model, np.random.default_rng(job.recipe.seed + 1)
    metrics, radiographs = [], []
    for view in VIEWS:
        for entries in job.entries("val", view):
            images = [without_borders(entry.picture())[0].pixels for entry in entries]
            metrics.append(_share(images, class_of(view), named(entries), network))
            if view in ("panoramic", "lateral") and entries[0].dataset.header.upright:
                radiographs += images
    for entries in job.entries("val", "panoramic")[:1]:
        sources = film_sources(entries, job)
        for view in FILMS:
            films = [intraoral_film(s.pixels, s.teeth or {}, view, rng) for s in sources]
            metrics.append(_share(films, view, f"{len(films)} crops of val panoramics", network))
    samples = library_samples()[::HELD_OUT]
    metrics.append(_share(samples, "unknown", f"{len(samples)} unseen library samples", network))
    drawn = [drawn_negative(rng) for _ in range(100)]
    metrics.append(_share(drawn, "unknown", "100 new drawn pages, patterns and noise", network))
    if radiographs:
        poses = [Pose(int(rng.integers(4)), bool(rng.integers(2))) for _ in radiographs]
        trials = {
            "Upright image left as it is": [Pose()] * len(poses),
            "Turn and polarity recognised": poses,
        }
        for name, truth in trials.items():
            hits = sum(
                guess_view(Pose(-pose.turns, pose.negative).undo(pixels), network).pose == pose
                for pixels, pose in zip(radiographs, truth, strict=True)
            )
            data = f"{len(poses)} val radiographs"
            metrics.append(CardMetric(name, data, proportion(hits, len(poses))))
    return metrics


def _share(images: list[Array], view: View, data: str, network: Network) -> CardMetric:
    hits = sum(guess_view(pixels, network).best == view for pixels in images)
    estimate = proportion(hits, len(images)) if images else None
    return CardMetric(f"Called {view}", data, estimate)
