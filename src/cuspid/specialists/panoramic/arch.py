"""The shape of a jaw's row of teeth, and how each tooth stands in it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from cuspid.dental.geometry import centre
from cuspid.dental.teeth import UPPER, arch_of, is_right, is_third_molar, is_upper
from cuspid.specialists.frames import Array
from cuspid.specialists.panoramic.teeth import Dentition

# Usual crown widths on a panoramic, from central incisor to third molar, in first-molar widths.
_WIDTHS = {
    True: (0.62, 0.48, 0.58, 0.56, 0.60, 0.95, 0.88, 0.75),
    False: (0.38, 0.42, 0.52, 0.60, 0.70, 1.15, 1.15, 1.10),
}


def usual_width(fdi: str) -> float:
    return _WIDTHS[is_upper(fdi)][int(fdi[1]) - 1]


def usual_place(fdi: str) -> float:
    """A crown's distance from the midline in first-molar widths; negative on the right."""
    distance = sum(_WIDTHS[is_upper(fdi)][: int(fdi[1]) - 1]) + usual_width(fdi) / 2
    return -distance if is_right(fdi) else distance


def crown_of(outline: Array, upper: bool) -> Array:
    """The middle of the biting edge."""
    ys = outline[:, 1] if upper else -outline[:, 1]
    edge = outline[ys >= ys.max() - 0.3 * np.ptp(ys)]
    return np.array([(edge[:, 0].min() + edge[:, 0].max()) / 2, ys.max() * (1 if upper else -1)])


@dataclass(frozen=True)
class Sizes:
    """The scale of this dentition in image pixels; x and y apart, as images may be squeezed."""

    molar_width: float
    tooth_length: float


def sizes_of(dentition: Dentition) -> Sizes:
    (left, top), (right, bottom) = dentition.maps.frame.to_image(
        [(0, 0), dentition.maps.frame.size_wh]
    )
    width, length = (right - left) / 13.5, (bottom - top) / 3.2
    teeth = [tooth for tooth in dentition.teeth.values() if not is_third_molar(tooth.fdi)]
    if len(teeth) >= 4:
        length = float(np.median([np.ptp(tooth.outline[:, 1]) for tooth in teeth]))
        places = [usual_place(tooth.fdi) for tooth in teeth]
        if np.ptp(places) > 5:
            xs = [centre(tooth.box)[0] for tooth in teeth]
            width = max(float(np.polyfit(places, xs, 1)[0]), width / 2)
    return Sizes(width, length)


@dataclass(frozen=True)
class Stance:
    """How a tooth stands against the nearest tooth in front of it."""

    neighbour: str
    depth: float
    """How far its crown stops short of the line of the bite, in usual tooth lengths."""
    tilt: float | None
    """Degrees between the two long axes; None if either outline is too round to have one."""
    length: float
    """Its longest extent, as a share of the usual tooth length."""
    beside_gap: bool = False
    """Whether the tooth just in front of it is absent."""

    @property
    def is_buried(self) -> bool:
        return self.depth > 0.33

    @property
    def is_erupted(self) -> bool:
        """Upright at the line of the bite, or merely tipped into a gap."""
        upright = self.depth < 0.08 and (self.tilt or 0) < 20
        return upright or (self.beside_gap and not self.is_buried)

    @property
    def is_germ(self) -> bool:
        return self.length < 0.5


def stances_of(dentition: Dentition) -> dict[str, Stance]:
    sizes = sizes_of(dentition)
    return {fdi: stance for fdi in dentition.teeth if (stance := _stance(fdi, dentition, sizes))}


def _stance(fdi: str, dentition: Dentition, sizes: Sizes) -> Stance | None:
    """None if the jaw has too few other teeth to compare with."""
    arch, upper = arch_of(fdi), is_upper(fdi)
    others = [n for n in arch if n in dentition.teeth and n != fdi and not is_third_molar(n)]
    if len(others) < 4:
        return None
    # On a tie, the tooth nearer the midline.
    neighbour = min(others, key=lambda n: (abs(arch.index(n) - arch.index(fdi)), n[1]))
    outline = dentition.teeth[fdi].outline
    crowns = np.array([crown_of(dentition.teeth[n].outline, upper) for n in others])
    x, y = crown_of(outline, upper)
    near = crowns[np.argsort(np.abs(crowns[:, 0] - x))[:4]]
    slope = np.polyfit(near[:, 0], near[:, 1], 1)[0] if np.ptp(near[:, 0]) > 1 else 0.0
    bite = np.median(near[:, 1] + np.clip(slope, -0.5, 0.5) * (x - near[:, 0]))
    own, other = long_axis(outline), long_axis(dentition.teeth[neighbour].outline)
    return Stance(
        neighbour=neighbour,
        depth=float((bite - y if arch is UPPER else y - bite) / sizes.tooth_length),
        tilt=None if own is None or other is None else abs((own - other + 90) % 180 - 90),
        length=max(cv2.minAreaRect(outline.astype(np.float32))[1]) / sizes.tooth_length,
        beside_gap=fdi[1] != "1" and f"{fdi[0]}{int(fdi[1]) - 1}" not in dentition.teeth,
    )


def long_axis(outline: Array) -> float | None:
    moments = cv2.moments(outline.astype(np.float32))
    spread, skew = moments["mu20"] - moments["mu02"], 2 * moments["mu11"]
    if math.hypot(spread, skew) <= 0.2 * (moments["mu20"] + moments["mu02"]):
        return None
    return math.degrees(math.atan2(skew, spread)) / 2
