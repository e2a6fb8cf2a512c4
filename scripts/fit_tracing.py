"""Fit the incisor apices and cusps, and measure what a tracing's figures can be trusted for.

Usage: python scripts/fit_tracing.py ISBI2015_FOLDER

The weights are fitted on the `train` rows of labels/cephalogram-teeth.csv. Everything is measured
on `val`, from the landmarks that the shipped network places. Run it again when that changes.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from cuspid.dental.cephalometry import LANDMARKS, measure
from cuspid.dental.geometry import Point
from cuspid.dental.norms import default_norms
from cuspid.dental.report import Performance
from cuspid.imaging.load import load_image
from cuspid.reading.cephalogram import trace
from cuspid.reading.incisors import INCISOR_TASKS, incisor_findings
from cuspid.reading.tooth_landmarks import (
    FIT_FILE,
    TracingFit,
    inputs_and_anchors,
    named_points,
    tooth_landmarks,
)
from cuspid.specialists.registry import Specialists

LABELS = Path(__file__).parents[1] / "labels" / "cephalogram-teeth.csv"
PIXEL_MM = 0.2
RIDGE = 1000
"""In square pixels. It gave the least error when each training image was left out in turn."""

Tracings = dict[str, dict[str, Point]]


def rows_of(path: Path) -> list[list[str]]:
    with path.open(newline="") as file:
        return list(csv.reader(file))[1:]


def rated_tracings(path: Path) -> Tracings:
    return {
        name: dict(zip(LANDMARKS, np.array(values, float).reshape(-1, 2).tolist(), strict=True))
        for name, *values in rows_of(path)
    }


def fitted(tracings: Tracings, labels: dict[str, np.ndarray]) -> TracingFit:
    names = [name for name in labels if name in tracings]
    inputs, anchors = map(
        np.array, zip(*(inputs_and_anchors(tracings[n]) for n in names), strict=True)
    )
    targets = np.array([labels[name] for name in names]) - anchors
    square = inputs.conj().T @ inputs + RIDGE * np.eye(inputs.shape[1])
    weights = np.linalg.solve(square, inputs.conj().T @ targets)
    return TracingFit(weights=weights.round(5).tolist())


def errors_of(placed: Tracings, true: Tracings) -> dict[str, float]:
    misses, distances = defaultdict(list), defaultdict(list)
    for name, points in true.items():
        ours = measure(placed[name], PIXEL_MM)
        for own, value in measure(points, PIXEL_MM).items():
            misses[own].append(abs(ours[own] - value))
        for own in points.keys() - LANDMARKS.keys():
            distances[own].append(PIXEL_MM * np.hypot(*np.subtract(points[own], placed[name][own])))
    for own, values in [*sorted(distances.items()), *misses.items()]:
        print(f"{own:24} mean {np.mean(values):.2f}, worst {max(values):.1f}, n {len(values)}")
    return {own: round(float(np.mean(values)), 2) for own, values in misses.items()}


def performance_of(placed: Tracings, true: Tracings, errors: dict[str, float]) -> dict:
    """Against what the rater's landmarks give under the default norms."""
    norms, cases = default_norms(), defaultdict(list)
    for name, points in true.items():
        values = measure(points, PIXEL_MM)
        for finding in incisor_findings(placed[name], PIXEL_MM, norms, errors):
            rule = INCISOR_TASKS[finding.task]
            is_present = rule.excess(values[rule.measure], rule.cut_off(norms)) > 0
            cases[finding.task].append((is_present, finding.answer, finding.probability))
    performance = {}
    for task, rows in cases.items():
        present, answers, probabilities = map(np.array, zip(*rows, strict=True))
        said = answers == "yes"
        performance[task] = Performance(
            sensitivity=round(said[present].mean(), 3),
            specificity=round(1 - said[~present].mean(), 3),
            precision=round(present[said].mean(), 3) if said.any() else None,
            auroc=round(roc_auc_score(present, probabilities), 3),
            positives=int(present.sum()),
            data="isbi2015",
        )
        uncertain, missed = np.sum(answers == "uncertain"), np.sum(present & (answers == "no"))
        print(task, performance[task], f"uncertain={uncertain} missed={missed}")
    return performance


def main(folder: Path) -> None:
    labels = {name: np.array(xy, float).view(complex) for name, _, *xy in rows_of(LABELS)}
    fit = fitted(rated_tracings(folder / "train.csv"), labels)
    true, placed, specialists = rated_tracings(folder / "val.csv"), {}, Specialists()
    for name in true:
        points = trace(load_image(folder / "images" / name).grey(), specialists).points
        placed[name] = points | tooth_landmarks(points, fit)
        if name in labels:
            true[name] |= named_points(labels[name])
    fit.errors = errors_of(placed, true)
    fit.performance = performance_of(placed, true, fit.errors)
    FIT_FILE.write_text(fit.model_dump_json(indent=1, exclude_defaults=True) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
