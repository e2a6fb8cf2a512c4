"""Each tooth of a panoramic on a canvas of its own: crown up, mesial side to the right."""

from dataclasses import dataclass

import cv2
import numpy as np

from cuspid.dental.geometry import Box, bounds, centre, extent
from cuspid.dental.teeth import PERMANENT, is_right, is_upper
from cuspid.specialists.frames import Array, Frame
from cuspid.specialists.manifest import PREPROCESSING
from cuspid.specialists.panoramic.arch import Sizes, sizes_of, usual_width
from cuspid.specialists.panoramic.gaps import gap_numbers
from cuspid.specialists.panoramic.objects import STUMP, find_peaks, holds
from cuspid.specialists.panoramic.teeth import Dentition

CANVAS = PREPROCESSING["tooth_classifier"].canvas


@dataclass(frozen=True)
class Place:
    """A tooth, or what may be a root stump at the place of one that was not found."""

    fdi: str
    box: Box
    outline: Array


def places_of(dentition: Dentition) -> list[Place]:
    """In chart order."""
    teeth, sizes = dentition.teeth.values(), sizes_of(dentition)
    places = [Place(tooth.fdi, tooth.box, tooth.outline) for tooth in teeth]
    peaks = (peak.point for peak in find_peaks(dentition.maps, STUMP))
    stumps = [point for point in peaks if not any(holds(t.outline, point) for t in teeth)]
    for point, fdi in zip(stumps, gap_numbers(stumps, dentition), strict=True):
        if fdi:
            size = (0.7 * usual_width(fdi) * sizes.molar_width, 0.5 * sizes.tooth_length)
            outline = oval(point, size)
            places.append(Place(fdi, bounds(outline.tolist()), outline))
    return sorted(places, key=lambda place: PERMANENT.index(place.fdi))


def oval(middle: tuple[float, float], size_wh: tuple[float, float] | Array) -> Array:
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    return np.asarray(middle + np.column_stack([np.cos(angles), np.sin(angles)]) * size_wh / 2)


def levelled(grey: Array, dentition: Dentition) -> Array:
    """The image with the teeth at one tone and metal white, whatever the exposure."""
    mask = np.zeros(grey.shape, np.uint8)
    cv2.fillPoly(mask, [tooth.outline.astype(np.int32) for tooth in dentition.teeth.values()], 1)
    if not mask.any():
        return grey
    x, y, width, height = cv2.boundingRect(mask)
    dark = np.percentile(grey[y : y + height, x : x + width], 3)
    middle, bright = np.percentile(grey[mask > 0], [50, 99.8])
    reach = max(middle - dark, 20)
    knots = [middle - 1.2 * reach, middle, min(max(bright, middle + 0.9 * reach), 255) + 1]
    return cv2.LUT(grey, np.interp(np.arange(256), knots, [0, 140, 255]).astype(np.uint8))


def window_of(place: Place, sizes: Sizes) -> tuple[Array, Array]:
    """Centre and extent, with room for the neighbours' contacts and the bone beyond the apex.

    A negative extent flips that axis, so that every tooth is seen as a lower right one.
    """
    usual = np.array([usual_width(place.fdi) * sizes.molar_width, sizes.tooth_length])
    span = np.maximum(extent(place.box), 0.9 * usual) * (1, 1.3) + (0.5 * sizes.molar_width, 0)
    span *= (1 if is_right(place.fdi) else -1, -1 if is_upper(place.fdi) else 1)
    return np.add(centre(place.box), (0, 0.03 * span[1])), span


def to_input(canvas: Array, outline: Array, frame: Frame) -> Array:
    """The crop, and the tooth's mask."""
    mask = np.zeros(canvas.shape, np.uint8)
    cv2.fillPoly(mask, [frame.to_canvas(outline).astype(np.int32)], (1,))
    return np.stack([(canvas.astype(np.float32) - 128) / 64, mask], dtype=np.float32)
