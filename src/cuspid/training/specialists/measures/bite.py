"""Measuring the head for the Angle class."""

import numpy as np

from cuspid.specialists.photo.bite import CLASSES, TASKS, classify_bite
from cuspid.stats.intervals import proportion
from cuspid.training.specialists.assessment import Assessment, CardMetric
from cuspid.training.specialists.job import Job
from cuspid.training.specialists.photos import labelled_photos
from cuspid.training.specialists.tasks.bite import BiteLabels, class_of

SURE_CLASS = 0.75
"""The least probability at which a class is given."""


def measure(job: Job) -> list[CardMetric]:
    specialist, labels = job.trained(), BiteLabels(job)
    assessment = Assessment(job, specialist.manifest, "image")
    read = [
        (photo.entries[0], classify_bite(photo.encoded, specialist))
        for photo in labelled_photos(job, "val")
        if np.isfinite(labels.offsets(photo.entries[0])).any()
    ]
    for column, task in enumerate(TASKS):
        own = [(e, s[task]) for e, s in read if np.isfinite(labels.offsets(e)[column])]
        if not own:
            continue
        calibration, sources = specialist.calibration(task), sorted({e.source for e, _ in own})
        calibration.high = SURE_CLASS
        truth = class_of(np.array([labels.offsets(entry)[column] for entry, _ in own]))
        shares = np.array([calibration.shares(scores) for _, scores in own])
        said = np.where(shares.max(1) >= calibration.high, shares.argmax(1), -1)
        assessment.rate_classes(task, shares, said, truth, sources)
        rows = {
            "accuracy, an abstention being wrong": said == truth,
            "accuracy where a class is given": (said == truth)[said >= 0],
            "class II called III": (said == 2)[truth == 1],
        }
        rows |= {
            f"class {name} recognised": (said == n)[truth == n] for n, name in enumerate(CLASSES)
        }
        for name, hits in rows.items():
            if len(hits):
                data = f"{', '.join(sources)} val, {len(hits)} images"
                estimate = proportion(int(hits.sum()), len(hits))
                assessment.metrics.append(CardMetric(f"{task}: {name}", data, estimate))
    return assessment.save()
