"""Measuring the outlines and numbers of teeth, and the outlines of lesions, on photos."""

from collections import defaultdict

import cv2
import numpy as np

from cuspid.dental.geometry import bounds, iou
from cuspid.specialists.frames import Array
from cuspid.specialists.photo.teeth import SURE_NUMBER, PhotoTeeth, find_photo_teeth
from cuspid.training.specialists.assessment import CardMetric, Counts, counted_metrics
from cuspid.training.specialists.job import Job
from cuspid.training.specialists.photos import LabelledPhoto, labelled_photos
from cuspid.training.specialists.tasks.photo_outlines import lesion_outlines, tooth_outlines

_SIDE = 384


def measure(job: Job) -> list[CardMetric]:
    specialist, counts = job.trained(), defaultdict(list)
    for photo in filter(tooth_outlines, labelled_photos(job, "val")):
        found, source = find_photo_teeth(photo.encoded, specialist), photo.entries[0].source
        lesions = [name for name in found.lesions if name in job.looked_for[source]]
        for name, own in (*_teeth(photo, found), *_lesions(photo, found, lesions)):
            counts[source, name].append(own)
    return counted_metrics(counts)


def _teeth(photo: LabelledPhoto, found: PhotoTeeth) -> Counts:
    true = [(bounds(photo.follow(a.outline).tolist()), a.tooth) for a in tooth_outlines(photo)]
    boxes = [(bounds(tooth.outline.tolist()), tooth) for tooth in found.teeth]
    pairs = [(fdi, tooth) for box, fdi in true for own, tooth in boxes if iou(box, own) > 0.5]
    yield "Outlines: F1 at box IoU ≥ 0.5", (len(pairs), len(boxes), len(true))
    if any(fdi for _, fdi in true):
        given = [(fdi, tooth.fdi) for fdi, tooth in pairs if tooth.confidence >= SURE_NUMBER]
        right = sum(fdi == ours for fdi, ours in given)
        yield "Labelled teeth that are outlined and given the right number", (right, len(true))
        yield "Numbers given to labelled teeth that are right", (right, len(given))


def _lesions(photo: LabelledPhoto, found: PhotoTeeth, names: list[str]) -> Counts:
    def mask_of(outline: Array) -> Array:
        corners = (outline / photo.pixels.shape[1::-1] * _SIDE).astype(np.int32)
        return np.asarray(cv2.fillPoly(np.zeros((_SIDE, _SIDE), np.uint8), [corners], (1,)) > 0)

    def mostly_on(masks: list[Array], others: list[Array]) -> tuple[int, int]:
        covered = np.any(others or [np.zeros((_SIDE, _SIDE))], 0)
        return sum(bool(covered[mask].mean() >= 0.25) for mask in masks if mask.any()), len(masks)

    for name in names:
        true = [mask_of(photo.follow(label.outline)) for label in lesion_outlines(photo, name)]
        ours = [mask_of(lesion.outline) for lesion in found.lesions[name]]
        yield (
            f"{name}: outlines that lie at least a quarter on a labelled one",
            mostly_on(ours, true),
        )
        yield (
            f"{name}: labelled outlines that are at least a quarter covered",
            mostly_on(true, ours),
        )
