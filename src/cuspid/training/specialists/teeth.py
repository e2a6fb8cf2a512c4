"""Training and measuring the tooth specialist."""

import logging
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from cuspid.datasets.format import Item
from cuspid.dental.geometry import Box, area, bounds, centre, extent, iou, overlap
from cuspid.dental.teeth import PERMANENT, is_third_molar
from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array
from cuspid.specialists.gaps import find_gaps
from cuspid.specialists.runtime import Network, Specialists
from cuspid.specialists.teeth import Dentition, find_teeth
from cuspid.specialists.tooth_maps import CANVAS, STRIDE
from cuspid.stats.intervals import bootstrap, f1, ratio
from cuspid.training.specialists.calibrating import Answer, Assessment
from cuspid.training.specialists.export import export
from cuspid.training.specialists.job import Entry, Figure, Job, named, pose_of
from cuspid.training.specialists.matching import best_iou
from cuspid.training.specialists.networks import TeethNet
from cuspid.training.specialists.teeth_samples import Panoramic, draw_sample, teeth_loss

log = logging.getLogger(__name__)

LONGEST = 900
LABELLED_SHARE = 0.6
SURE_TOOTH = 0.8
SURE_IMAGE = 0.75


def _numbered(item: Item) -> dict[str, Box]:
    return {
        label.tooth: label.box
        for label in item.labels
        if label.tooth in PERMANENT and label.box and not label.condition
    }


def train(job: Job) -> None:
    groups = job.entries("train", "panoramic")
    # Datasets are outlined or not as a whole, so that a toothless jaw counts as labelled.
    outlined = [any(a.tooth and a.outline for e in g for a in e.item.labels) for g in groups]
    labelled = [_labelled(e) for g, has in zip(groups, outlined, strict=True) if has for e in g]
    if not labelled:
        raise CuspidError(
            "The tooth model needs panoramics with numbered outlines in the train split. "
            "Import them with '--view panoramic --notation fdi'."
        )
    shape = (1, CANVAS[1], CANVAS[0])
    network = job.start(TeethNet)

    def draw_labelled(rng: Generator, break_crowns: bool = False) -> tuple[Array, ...]:
        return draw_sample(labelled[rng.integers(len(labelled))], rng, break_crowns=break_crowns)

    job.fit("teacher", network, draw_labelled, teeth_loss)

    guessed: list[list[Panoramic]] = []
    if job.stage("student").steps:
        teacher = export(network, shape, job.checkpoint("teacher", ".onnx"))
        specialists = job.specialists()
        for entries in (g for g, has in zip(groups, outlined, strict=True) if not has):
            cases = [case for e in entries if (case := _guessed(e, teacher, specialists))]
            log.info("%s: the teacher outlined %d of them", named(entries), len(cases))
            # Images with a boxed root remnant teach the most, so they count three times.
            cases += [case for case in cases if case.has_remnant] * 2
            guessed += [cases] if cases else []

    def draw_any(rng: Generator) -> tuple[Array, ...]:
        if not guessed or rng.random() < LABELLED_SHARE:
            return draw_labelled(rng, break_crowns=True)
        weights = np.array([min(len(cases), 150) for cases in guessed])
        cases = guessed[rng.choice(len(guessed), p=weights / weights.sum())]
        return draw_sample(cases[rng.integers(len(cases))], rng, break_crowns=True)

    job.fit("student", network, draw_any, teeth_loss)
    export(network, shape, job.out / "teeth.onnx")


def _labelled(entry: Entry) -> Panoramic:
    grey, zoom = entry.grey(LONGEST)
    labels = [a for a in entry.item.labels if a.tooth in PERMANENT and a.outline]
    return Panoramic(grey, [np.array(a.outline) * zoom for a in labels], [a.tooth for a in labels])


def _guessed(entry: Entry, teacher: Network, specialists: Specialists) -> Panoramic | None:
    """The teacher's own reading as labels, without the parts that it doubts."""
    grey, zoom = entry.grey(LONGEST)
    pose = pose_of(entry, grey, specialists)
    upright = pose.undo(grey)
    found = find_teeth(upright, teacher)
    teeth = list(found.teeth.values())
    if not teeth or np.mean([tooth.confidence for tooth in teeth]) < SURE_IMAGE:
        return None
    outlines = [tooth.outline for tooth in teeth]
    numbers = [tooth.fdi if tooth.confidence >= SURE_TOOTH else None for tooth in teeth]
    doubts = [bounds(outline.tolist()) for outline in found.unnumbered] + _faint_patches(found)
    for label in (label for label in entry.item.labels if label.box):
        corners = pose.follow(np.reshape(label.box or (), (2, 2)) * zoom, grey.shape[::-1])
        box = bounds(corners.tolist())
        if best_iou(box, found) < 0.4:
            doubts.append(box)
        inside = (overlap(box, tooth.box) > 0.7 * area(tooth.box) for tooth in teeth)
        if label.condition == "residual_root" and not any(inside):
            outlines.append(_oval_in(box))
            numbers.append(None)
    return Panoramic(upright, outlines, numbers, doubts, has_remnant=len(outlines) > len(teeth))


def _oval_in(box: Box) -> Array:
    """A rough outline for a boxed root that the teacher overlooked. Boxes are drawn loosely."""
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(centre(box) + 0.36 * circle * extent(box))


def _faint_patches(found: Dentition) -> list[Box]:
    """Where the teacher half saw a tooth. Thin rims round real teeth are removed first."""
    tooth = found.maps.tooth
    faint: Array = ((tooth > 0.15) & (tooth < 0.6)).astype(np.uint8)
    faint = cv2.morphologyEx(faint, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    stats = cv2.connectedComponentsWithStats(faint)[2][1:]
    return [
        bounds(found.maps.frame.to_image(np.array([[x, y], [x + w, y + h]]) * STRIDE).tolist())
        for x, y, w, h, size in stats
        if size >= 8
    ]


def evaluate(job: Job) -> list[Figure]:
    network, figures, answers = job.specialists()["teeth"], [], []
    for entries in job.entries("val", "panoramic"):
        if any(_numbered(entry.item) for entry in entries):
            read = [(entry, find_teeth(entry.picture().grey(), network)) for entry in entries]
            figures += _numbering_figures(read)
            answers += [answer for entry, found in read for answer in _absences(entry, found)]
        elif _boxes_whole_teeth(entries):
            counts = []
            for entry in entries:
                found = find_teeth(entry.picture().grey(), network)
                boxes = [label.box for label in entry.item.labels if label.box]
                counts.append((sum(best_iou(box, found) >= 0.4 for box in boxes), len(boxes)))
            measure = "Boxed teeth found at IoU ≥ 0.4"
            figures.append(
                Figure(measure=measure, data=named(entries), estimate=bootstrap(counts, ratio))
            )
    assessment = Assessment(job, network, "tooth", figures)
    assessment.rate_each(answers)
    return assessment.save()


def _absences(entry: Entry, found: Dentition) -> Iterator[Answer]:
    truth, gaps = _numbered(entry.item), {gap.fdi: gap for gap in find_gaps(found)}
    for fdi in PERMANENT:
        task = "absent_third_molar" if is_third_molar(fdi) else "missing_tooth"
        case = entry.case(task, fdi not in truth)
        if gap := gaps.get(fdi):
            yield Answer(case, gap.probability, "yes" if gap.is_sure else "uncertain")
        else:
            yield Answer(case, (1 - found.teeth[fdi].confidence) / 2, "no")


def _boxes_whole_teeth(entries: list[Entry]) -> bool:
    """A set that also boxes healthy teeth draws round teeth, not round lesions."""
    return any(a.box and a.name.lower() == "healthy" for e in entries for a in e.item.labels)


def _numbering_figures(read: list[tuple[Entry, Dentition]]) -> list[Figure]:
    numbering, precise, called, flagged, unseen = [], [], [], [], []
    entries = [entry for entry, _ in read]
    for entry, found in read:
        truth = _numbered(entry.item)
        hits = sum(iou(truth[n], t.box) >= 0.5 for n, t in found.teeth.items() if n in truth)
        numbering.append((hits, len(found.teeth), len(truth)))
        gaps = [gap for gap in find_gaps(found) if not is_third_molar(gap.fdi)]
        sure = {gap.fdi for gap in gaps if gap.is_sure}
        absent = {n for n in PERMANENT if n not in truth and not is_third_molar(n)}
        precise.append((len(sure & absent), len(sure)))
        called.append((len(sure & absent), len(absent)))
        flagged.append((sum(gap.fdi in absent for gap in gaps), len(absent)))
        overlooked = [gap for gap in gaps if gap.fdi in truth]
        unseen.append((sum(not gap.is_sure for gap in overlooked), len(overlooked)))
    estimates = {
        "F1: right number and box IoU ≥ 0.5": bootstrap(numbering, f1),
        "Teeth called missing that are absent (third molars apart)": bootstrap(precise, ratio),
        "Absent teeth called missing": bootstrap(called, ratio),
        "Absent teeth called missing or uncertain": bootstrap(flagged, ratio),
        "Overlooked teeth called uncertain, not missing": bootstrap(unseen, ratio),
    }
    return [Figure(measure=m, data=named(entries), estimate=e) for m, e in estimates.items()]
