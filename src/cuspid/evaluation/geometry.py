"""Boxes, landmarks, counts and stages in a reply against those in the truth."""

import math
from collections.abc import Sequence
from statistics import fmean

from cuspid.dental.geometry import Box, Point, iou
from cuspid.evaluation.facts import Facts


def matched_ious(true: Sequence[Box], said: Sequence[Box]) -> list[float]:
    """Each true box's IoU. Best pairs go first, and a box is used once."""
    pairs = sorted(((iou(a, b), t, s) for t, a in enumerate(true) for s, b in enumerate(said)))
    found, used = [0.0] * len(true), set()
    for overlap, t, s in reversed(pairs):
        if not found[t] and s not in used:
            found[t] = overlap
            used.add(s)
    return found


def distances(true: dict[str, Point], said: dict[str, Point]) -> list[float]:
    return [math.dist(point, said[name]) for name, point in true.items() if name in said]


def geometry_values(truth: Facts, said: Facts) -> dict[str, float]:
    """Errors exist only for what was answered; the shares beside them count a miss as 0."""
    values: dict[str, float] = {}
    if truth.boxes:
        found = matched_ious(truth.boxes, said.boxes)
        values["box_iou"] = fmean(found)
        values["box_f1"] = 2 * sum(o >= 0.5 for o in found) / (len(found) + len(said.boxes))
    if truth.landmarks:
        misses = distances(truth.landmarks, said.landmarks)
        values["landmarks_placed"] = len(misses) / len(truth.landmarks)
        values |= {"landmark_error_px": fmean(misses)} if misses else {}
    if truth.count is not None:
        values["tooth_count_exact"] = said.count == truth.count
        values |= {} if said.count is None else {"tooth_count_error": abs(said.count - truth.count)}
    if truth.stage is not None:
        values["cvm_exact"] = said.stage == truth.stage
        values["cvm_within_one"] = said.stage is not None and abs(said.stage - truth.stage) <= 1
    return values
