"""Pairing labelled boxes with the teeth that were found."""

from cuspid.dental.geometry import Box, area, iou, overlap
from cuspid.specialists.teeth import Dentition


def best_iou(box: Box, dentition: Dentition) -> float:
    return max((iou(box, tooth.box) for tooth in dentition.teeth.values()), default=0.0)


def tooth_under(box: Box, dentition: Dentition) -> str | None:
    return place_under(box, {fdi: tooth.box for fdi, tooth in dentition.teeth.items()})


def place_under(box: Box, places: dict[str, Box]) -> str | None:
    """The tooth that a box means, whether it is drawn loosely round it or on a part of it."""
    scores = {
        fdi: iou(box, own)
        for fdi, own in places.items()
        if overlap(box, own) > 0.45 * min(area(box), area(own))
    }
    return max(scores, key=scores.__getitem__, default=None)
