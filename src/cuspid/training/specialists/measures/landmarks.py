"""Calibrating and measuring the landmark specialist."""

import numpy as np

from cuspid.dental.cephalometry import LANDMARKS, MEASURES
from cuspid.dental.cephalometry import measure as measure_tracing
from cuspid.dental.norms import default_norms
from cuspid.reading.cephalogram import JAW_TASKS, against_norms, findings_from, side_chances
from cuspid.specialists.frames import Array
from cuspid.specialists.landmarks import (
    as_complex,
    find_landmarks,
    place,
)
from cuspid.stats.intervals import bootstrap, proportion, ratio
from cuspid.training.specialists.assessment import Answered, Assessment, CardMetric, observe
from cuspid.training.specialists.job import Entry, Job, named
from cuspid.training.specialists.tasks.landmarks import EVEN, facing_right, traced_groups

MIN_CALIBRATION_IMAGES = 30


def measure(job: Job) -> list[CardMetric]:
    """A freshly trained model is also calibrated here, on the same val images.

    It stores the median offset of each landmark, and each measure's error, which decides what is
    borderline. Every image is then measured with offsets fitted on the other images only.
    """
    specialist, groups = job.trained(), traced_groups(job, "val")
    constants = specialist.manifest.constants
    shape, fresh = np.array(constants["mean_shape"]), "offsets" not in constants
    entries = [entry for group in groups for entry in group]
    if not entries:
        return []
    truths, found, turns = [], [], []
    for entry in entries:
        grey, truth = facing_right(entry)
        points = find_landmarks(grey, specialist).points
        truths.append(as_complex(truth))
        found.append([complex(*points.get(name, (np.nan, np.nan))) for name in LANDMARKS])
        turns.append([place(truth, shape, EVEN).turn])
    true, raw, turn = np.array(truths), np.array(found), np.array(turns)
    misses = (true - raw) / turn
    placed = raw.copy()
    for n in range(len(entries) if fresh else 0):
        placed[n] += turn[n] * _offsets(np.delete(misses, n, 0))

    pairs = [
        (_measured(ours, entry), _measured(theirs, entry))
        for ours, theirs, entry in zip(placed, true, entries, strict=True)
    ]
    if fresh:
        offsets = _offsets(misses)
        errors = {n: [ours[n] - t[n] for ours, t in pairs if n in ours] for n in MEASURES}
        constants.update(
            offsets=np.column_stack([offsets.real, offsets.imag]).round(5).tolist(),
            errors={n: round(float(np.mean(np.abs(e))), 2) for n, e in errors.items() if e},
        )
    mm = np.array([[entry.item.pixel_mm or np.nan] for entry in entries])
    metrics = []
    for group in groups:
        own = [n for n, entry in enumerate(entries) if entry.dataset is group[0].dataset]
        scaled = [n for n in own if entries[n].item.pixel_mm]
        rows = _metrics((abs(placed - true) * mm)[scaled], [pairs[n] for n in own], named(group))
        if fresh and scaled:
            before = _metrics((abs(raw - true) * mm)[scaled], [], named(group))[:2]
            rows[3:3] = [
                own._replace(measure=f"{own.measure}, before the offsets") for own in before
            ]
        metrics += rows
    assessment = Assessment(job, specialist.manifest, "image", metrics)
    _rate_findings(assessment, entries, pairs)
    return assessment.save()


def _rate_findings(
    assessment: Assessment,
    entries: list[Entry],
    pairs: list[tuple[dict[str, float], dict[str, float]]],
) -> None:
    """Against what the true landmarks give under the default norms."""
    norms, errors = default_norms(), assessment.manifest.constants.get("errors", {})
    answers, classes = [], []
    for entry, (ours, true) in zip(entries, pairs, strict=True):
        angles = against_norms(ours, norms, errors)
        for finding in findings_from(angles):
            name, side = JAW_TASKS.get(finding.task, ("ANB", None))
            true_side = norms.norms[name].side(true[name])
            if side:
                case = observe(entry, finding.task, true_side == side)
                answers.append(Answered(case, finding.probability or 0, str(finding.answer)))
            else:
                chances = side_chances(angles[name])
                order = list(chances)
                row = order.index(str(angles[name].status)), order.index(true_side)
                classes.append([*chances.values(), *row])
    if classes:
        table = np.array(classes)
        sources = list(dict.fromkeys(entry.dataset.header.name for entry in entries))
        said, truth = table.T[3:]
        assessment.rate_classes("skeletal_classification", table[:, :3], said, truth, sources)
    assessment.rate_each(answers)


def _offsets(misses: Array) -> Array:
    """Too few images would only add noise."""
    if len(misses) < MIN_CALIBRATION_IMAGES:
        return np.zeros(len(LANDMARKS), complex)
    known = np.nan_to_num(misses)
    return np.asarray(np.median(known.real, 0) + 1j * np.median(known.imag, 0))


def _measured(points: Array, entry: Entry) -> dict[str, float]:
    known = {n: (z.real, z.imag) for n, z in zip(LANDMARKS, points, strict=True) if np.isfinite(z)}
    return measure_tracing(known, entry.item.pixel_mm)


def _metrics(
    distances: Array, pairs: list[tuple[dict[str, float], dict[str, float]]], data: str
) -> list[CardMetric]:
    """A landmark that was not placed counts as not within any distance."""
    estimates = {
        "Mean landmark error, mm": bootstrap(
            [(np.nansum(row), np.isfinite(row).sum()) for row in distances], ratio
        )
    }
    for mm in (2, 4):
        within = [((row <= mm).sum(), len(row)) for row in distances]
        estimates[f"Landmarks within {mm} mm"] = bootstrap(within, ratio)
    anb = default_norms().norms["ANB"]
    agreed = sum("ANB" in ours and anb.side(ours["ANB"]) == anb.side(t["ANB"]) for ours, t in pairs)
    estimates["Skeletal class as from the true landmarks"] = (
        proportion(agreed, len(pairs)) if pairs else None
    )
    for name, definition in MEASURES.items():
        misses = [(abs(ours[name] - true[name]), 1) for ours, true in pairs if name in ours]
        estimates[f"{name}: mean absolute error, {definition.unit}"] = bootstrap(misses, ratio)
    for name, column in zip(LANDMARKS, distances.T, strict=False):
        placed = [(distance, 1) for distance in column if np.isfinite(distance)]
        estimates[f"{name}: mean error, mm"] = bootstrap(placed, ratio)
    return [CardMetric(name, data, own) for name, own in estimates.items() if own]
