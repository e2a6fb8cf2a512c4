"""Training and measuring the classifier of single teeth."""

import numpy as np

from cuspid.dental.geometry import Box, bounds
from cuspid.dental.teeth import is_third_molar
from cuspid.specialists.arch import Stance, sizes_of, stances_of
from cuspid.specialists.frames import Array
from cuspid.specialists.panoramic_findings import (
    TOOTH_CANVAS,
    is_childs,
    mouth_findings,
    tooth_answer,
    tooth_findings,
    tooth_window,
)
from cuspid.specialists.runtime import Specialists
from cuspid.specialists.teeth import Dentition, find_teeth
from cuspid.training.specialists.calibrating import Answer, Assessment, cross_validated, fit
from cuspid.training.specialists.job import Case, Entry, Figure, Job, pose_of
from cuspid.training.specialists.matching import tooth_under
from cuspid.training.specialists.windows import Window, train_on_windows


def _read(entry: Entry, specialists: Specialists) -> tuple[Array, Dentition, dict[str, list[Box]]]:
    """The upright image, its teeth, and its labelled boxes by condition."""
    stored, zoom = entry.grey(800)
    pose = pose_of(entry, stored, specialists)
    boxes: dict[str, list[Box]] = {}
    for label in entry.item.labels:
        if label.condition and label.box:
            corners = pose.follow(np.reshape(label.box, (2, 2)) * zoom, stored.shape[::-1])
            boxes.setdefault(label.condition, []).append(bounds(corners.tolist()))
    grey = pose.undo(stored)
    return grey, find_teeth(grey, specialists["teeth"]), boxes


def _is_complete(entry: Entry, condition: str) -> bool:
    """Whether a tooth without a box is known not to have the condition."""
    boxed = all(label.box for label in entry.item.labels if label.condition == condition)
    return boxed and condition in entry.dataset.header.exhaustive + entry.item.absent


def train(job: Job) -> None:
    specialists, conditions, windows = job.specialists(), job.recipe.conditions, []
    for entries in job.entries("train", "panoramic"):
        for entry in entries:
            if all(entry.dataset.state(entry.item, c) is None for c in conditions):
                continue
            grey, found, boxes = _read(entry, specialists)
            sizes = sizes_of(found)
            marked = {c: {tooth_under(box, found) for box in boxes.get(c, [])} for c in conditions}
            for fdi, tooth in found.teeth.items():
                states = tuple(
                    True if fdi in marked[c] else False if _is_complete(entry, c) else None
                    for c in conditions
                )
                # Third molars are few among the teeth, and are the hard cases.
                group = (entry.dataset.header.name, is_third_molar(fdi))
                windows.append(Window(grey, *tooth_window(tooth, sizes), states, group))
    train_on_windows(job, windows, TOOTH_CANVAS, mirror=False)


def evaluate(job: Job) -> list[Figure]:
    """As the reader answers: a tooth that is not found, uncertain or not assessed is a miss."""
    specialists = job.specialists()
    network = specialists["tooth-findings"]
    teeth: list[tuple[Case, str, Stance | None]] = []
    for entry in (entry for entries in job.entries("val", "panoramic") for entry in entries):
        if complete := [c for c in job.recipe.conditions if _is_complete(entry, c)]:
            grey, found, boxes = _read(entry, specialists)
            stances = stances_of(found)
            child = is_childs(mouth_findings(grey, found, specialists["dentition"]), stances)
            logits = {} if child else tooth_findings(grey, found, network)
            for task in complete:
                own = logits.get(task, {})
                true = [tooth_under(box, found) for box in boxes.get(task, [])]
                teeth += [(entry.case(task, n in true, own[n]), n, stances.get(n)) for n in own]
                teeth += [(entry.case(task, True), "", None) for n in true if n not in own]
    assessment, places = Assessment(job, network, "tooth"), {id(c): (n, s) for c, n, s in teeth}
    for task in job.recipe.conditions:
        cases = [case for case, _, _ in teeth if case.task == task]
        assessment.measured.tasks[task] = calibration = fit(cases)
        answers = []
        for case, chance, _ in cross_validated(cases):
            fdi, stance = places[id(case)]
            answers.append(
                Answer(case, chance, tooth_answer(task, fdi, chance, stance, calibration))
            )
        assessment.rate(task, answers)
    return assessment.save()
