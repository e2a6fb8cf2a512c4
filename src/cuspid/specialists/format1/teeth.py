"""The two format-1 classifiers of single teeth: a network of its own, and a head."""

import math

import numpy as np

from cuspid.dental.geometry import centre
from cuspid.dental.teeth import is_right, is_third_molar, is_upper
from cuspid.specialists.format1.backbone import WIDTH, encode, run_head
from cuspid.specialists.format1.stored import settings_of
from cuspid.specialists.frames import Array, Frame, fit_within, standardise
from cuspid.specialists.network import Network
from cuspid.specialists.panoramic.arch import Sizes, long_axis, sizes_of, usual_width
from cuspid.specialists.panoramic.gaps import find_gaps
from cuspid.specialists.panoramic.teeth import Dentition
from cuspid.specialists.panoramic.tooth_classifier import ToothLogits
from cuspid.specialists.panoramic.tooth_crops import Place, levelled

NETWORK_CANVAS, CANVAS = (96, 96), (70, 112)
_MOST_TURN = 35.0


def score_with_network(network: Network, grey: Array, dentition: Dentition) -> ToothLogits:
    """Each tooth with its neighbours, flipped so that it is seen as a lower right one."""
    sizes, places = sizes_of(dentition), _teeth(dentition)
    span = np.array([3.8 * sizes.molar_width, 1.9 * sizes.tooth_length])
    small = fit_within(grey, round(max(grey.shape) * NETWORK_CANVAS[0] / span.min() * 1.3))
    zoom, crops = np.divide(small.shape[::-1], grey.shape[::-1]), []
    for place in places:
        flips = (1 if is_right(place.fdi) else -1, -1 if is_upper(place.fdi) else 1)
        frame = Frame.around(zoom * centre(place.box), span * flips * zoom, NETWORK_CANVAS)
        crops.append(standardise(frame.cut(small)))
    logits = network(np.stack(crops)[:, None])
    return ToothLogits(places, dict(zip(settings_of(network)["conditions"], logits.T, strict=True)))


def score_with_head(
    backbone: Network, head: Network, grey: Array, dentition: Dentition
) -> ToothLogits:
    """Gaps are read too, as an implant or a root may stand there."""
    places, sizes, even = _teeth(dentition), sizes_of(dentition), levelled(grey, dentition)
    for gap in find_gaps(dentition):
        if not is_third_molar(gap.fdi):
            corners = np.array(gap.box)[[[0, 1], [2, 1], [2, 3], [0, 3]]]
            places.append(Place(gap.fdi, gap.box, corners))
    canvases = (_frame(place.fdi, place.outline, sizes).cut(even) for place in places)
    features = np.stack([encode(own, backbone).grid[..., :WIDTH].ravel() for own in canvases])
    scores, distances = run_head(head, features)
    named = dict(zip(settings_of(head)["conditions"], scores.T, strict=True))
    return ToothLogits(places, named, float(np.median(distances)))


def _teeth(dentition: Dentition) -> list[Place]:
    return [Place(fdi, tooth.box, tooth.outline) for fdi, tooth in dentition.teeth.items()]


def _frame(fdi: str, outline: Array, sizes: Sizes) -> Frame:
    """A window with room for the contact points, and for the bone beyond the apex."""
    axis, upper = long_axis(outline), is_upper(fdi)
    degrees = 0.0 if axis is None else (180 - axis) % 180 - 90
    degrees = degrees if abs(degrees) <= _MOST_TURN else 0.0
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn = np.array([[cos, -sin], [sin, cos]])
    upright = outline @ turn.T
    own = np.ptp(upright, axis=0)
    usual = np.array([usual_width(fdi) * sizes.molar_width, sizes.tooth_length])
    span = np.maximum(own, 0.85 * usual) * (1.1, 1.35) + (0.3 * sizes.molar_width, 0)
    middle = upright.min(0) + own / 2 + (0, 0.04 * span[1] * (-1 if upper else 1))
    flips = (1 if is_right(fdi) else -1, -1 if upper else 1)
    return Frame.around(middle @ turn, span * flips, CANVAS, degrees=degrees)
