"""Training and measuring the landmark specialist."""

import numpy as np

from cuspid.datasets.format import Split
from cuspid.dental.cephalometry import LANDMARKS, MEASURES, measure
from cuspid.dental.norms import default_norms
from cuspid.errors import CuspidError
from cuspid.reading.cephalogram import JAW_TASKS, against_norms, findings_from, side_chances
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.landmarks import (
    CANVAS,
    PATCH,
    WORKING_SIZE,
    as_complex,
    find_landmarks,
    place,
)
from cuspid.stats.intervals import bootstrap, proportion, ratio
from cuspid.training.specialists.calibrating import Answer, Assessment
from cuspid.training.specialists.export import export, with_settings
from cuspid.training.specialists.job import Entry, Figure, Job, named
from cuspid.training.specialists.landmark_samples import (
    Cephalogram,
    draw_blend,
    draw_face,
    landmark_loss,
)
from cuspid.training.specialists.networks import MapNet

MIN_CALIBRATION_IMAGES = 30
_EVEN = np.ones(len(LANDMARKS))
_NAMES = list(LANDMARKS)


def _complete(job: Job, split: Split) -> list[list[Entry]]:
    groups = job.entries(split, "lateral")
    traced = ([e for e in group if LANDMARKS.keys() <= e.item.landmarks.keys()] for group in groups)
    return [group for group in traced if group]


def _points(entry: Entry) -> Array:
    return np.array([entry.item.landmarks[name] for name in LANDMARKS])


def facing_right(entry: Entry) -> tuple[Array, Array]:
    grey, points = entry.picture().grey(), _points(entry)
    if points[_NAMES.index("Nasion"), 0] > points[_NAMES.index("Sella"), 0]:
        return grey, points
    return grey[:, ::-1].copy(), points * (-1, 1) + (grey.shape[1], 0)


def _size(points: Array) -> float:
    return float(as_complex(points).std())


def _resized(grey: Array, points: Array, face_size: float) -> tuple[Array, Array]:
    small = fit_within(grey, round(max(grey.shape) * face_size / _size(points)))
    return small, points * np.divide(small.shape[::-1], grey.shape[::-1])


def train(job: Job) -> None:
    entries = [entry for group in _complete(job, "train") for entry in group]
    if not entries or not _complete(job, "val"):
        raise CuspidError(
            f"The landmark model needs cephalograms with all {len(LANDMARKS)} landmarks, in the "
            "train split to learn from and in the val split to measure its error."
        )
    heads = [_resized(*facing_right(entry), WORKING_SIZE) for entry in entries]
    shape = np.mean([(points - points.mean(0)) / _size(points) for _, points in heads], 0)
    shape /= _size(shape)
    close = [Cephalogram(grey, points, place(points, shape, _EVEN)) for grey, points in heads]
    halved = (_resized(*head, WORKING_SIZE / 2) for head in heads)
    far = [Cephalogram(grey, points, place(points, shape, _EVEN)) for grey, points in halved]

    coarse = job.start(lambda: MapNet(len(LANDMARKS), context=True, frozen=1))
    job.fit("coarse", coarse, lambda r: draw_face(far[r.integers(len(far))], r), landmark_loss)
    export(coarse, (1, *CANVAS), job.out / "landmarks.onnx", mean_shape=shape.round(5).tolist())
    fine = job.start(lambda: MapNet(len(LANDMARKS), context=False, frozen=0))
    job.fit("fine", fine, lambda r: draw_blend(close, r), landmark_loss)
    export(fine, (1, *PATCH), job.out / "landmarks-fine.onnx")


def evaluate(job: Job) -> list[Figure]:
    """A freshly trained model is also calibrated here, on the same val images.

    It stores the median offset of each landmark, and each measure's error, which decides what is
    borderline. Every image is then measured with offsets fitted on the other images only.
    """
    specialists, groups = job.specialists(), _complete(job, "val")
    coarse, fine = specialists["landmarks"], specialists["landmarks-fine"]
    shape, fresh = np.array(coarse.settings["mean_shape"]), "offsets" not in coarse.settings
    entries = [entry for group in groups for entry in group]
    if not entries:
        return []
    truths, found, turns = [], [], []
    for entry in entries:
        grey, truth = facing_right(entry)
        points = find_landmarks(grey, coarse, fine).points
        truths.append(as_complex(truth))
        found.append([complex(*points.get(name, (np.nan, np.nan))) for name in LANDMARKS])
        turns.append([place(truth, shape, _EVEN).turn])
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
        with_settings(
            coarse,
            offsets=np.column_stack([offsets.real, offsets.imag]).round(5).tolist(),
            errors={n: round(float(np.mean(np.abs(e))), 2) for n, e in errors.items() if e},
        )
    mm = np.array([[entry.item.pixel_mm or np.nan] for entry in entries])
    figures = []
    for group in groups:
        own = [n for n, entry in enumerate(entries) if entry.dataset is group[0].dataset]
        scaled = [n for n in own if entries[n].item.pixel_mm]
        rows = _figures((abs(placed - true) * mm)[scaled], [pairs[n] for n in own], named(group))
        if fresh and scaled:
            before = _figures((abs(raw - true) * mm)[scaled], [], named(group))[:2]
            for figure in before:
                figure.measure += ", before the offsets"
            rows[3:3] = before
        figures += rows
    coarse = job.specialists()["landmarks"]
    assessment = Assessment(job, coarse, "image", figures)
    _rate_findings(assessment, entries, pairs)
    return assessment.save()


def _rate_findings(
    assessment: Assessment,
    entries: list[Entry],
    pairs: list[tuple[dict[str, float], dict[str, float]]],
) -> None:
    """Against what the true landmarks give under the default norms."""
    norms, errors = default_norms(), assessment.network.settings.get("errors", {})
    answers, classes = [], []
    for entry, (ours, true) in zip(entries, pairs, strict=True):
        angles = against_norms(ours, norms, errors)
        for finding in findings_from(angles):
            name, side = JAW_TASKS.get(finding.task, ("ANB", None))
            true_side = norms.norms[name].side(true[name])
            if side:
                case = entry.case(finding.task, true_side == side)
                answers.append(Answer(case, finding.probability or 0, str(finding.answer)))
            else:
                chances = side_chances(angles[name])
                order = list(chances)
                row = order.index(str(angles[name].status)), order.index(true_side)
                classes.append([*chances.values(), *row])
    if classes:
        table = np.array(classes)
        sources = list(dict.fromkeys(entry.dataset.header.name for entry in entries))
        said, truth = table.T[3:]
        assessment.record_classes("skeletal_classification", table[:, :3], said, truth, sources)
    assessment.rate_each(answers)


def _offsets(misses: Array) -> Array:
    """Too few images would only add noise."""
    if len(misses) < MIN_CALIBRATION_IMAGES:
        return np.zeros(len(LANDMARKS), complex)
    known = np.nan_to_num(misses)
    return np.asarray(np.median(known.real, 0) + 1j * np.median(known.imag, 0))


def _measured(points: Array, entry: Entry) -> dict[str, float]:
    known = {n: (z.real, z.imag) for n, z in zip(LANDMARKS, points, strict=True) if np.isfinite(z)}
    return measure(known, entry.item.pixel_mm)


def _figures(
    distances: Array, pairs: list[tuple[dict[str, float], dict[str, float]]], data: str
) -> list[Figure]:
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
    return [Figure(measure=m, data=data, estimate=e) for m, e in estimates.items() if e]
