"""Boxes and points in a reply, and the coordinate conventions of the model families."""

import re
from dataclasses import dataclass
from typing import Literal

from cuspid.dental.geometry import Box, Point, area

Convention = Literal["seen", "original", "thousandths"]
"""Pixels of the resized image that the model saw, pixels of the original, or 0-1000 per axis."""

_NUMBER = r"(-?\d{1,6}(?:\.\d{1,20})?)"
_GAP = r"\s{0,40}"
_PAIR = rf"{_NUMBER}{_GAP},{_GAP}{_NUMBER}"
_BOX = re.compile(
    rf"\({_GAP}{_PAIR}{_GAP}\){_GAP},{_GAP}\({_GAP}{_PAIR}{_GAP}\)"
    rf"|(?:[\[(]|<box>){_GAP}{_PAIR}{_GAP},{_GAP}{_PAIR}{_GAP}(?:[\])]|</box>)"
)
_QUOTED = rf"""{_GAP}={_GAP}['"]?{_NUMBER}['"]?"""
_POINT = re.compile(
    rf"""\bx\d?{_QUOTED}[\s,]{{0,8}}y\d?{_QUOTED}(?:[\s,]{{0,8}}alt{_GAP}={_GAP}['"]([^'"<>]{{0,80}})['"])?"""
    rf"""|(?:<points?>|point(?:_2d)?['"]{_GAP}:){_GAP}[\[(]?{_GAP}{_PAIR}{_GAP}[\])<]"""
)
_JSON_LABEL = re.compile(r"""["'](?:label|name)["']\s{0,8}:\s{0,8}["']([^"'{}]{0,80})["']""")
_REFERENCE = re.compile(
    r"(?:<\|object_ref_start\|>|<ref>)([^<]{0,80})<[^>]{0,20}>(?:<[^>]{0,20}>)?$"
)
_COUNTED_TEETH = re.compile(r"(?:teeth|tooth|牙)\W{0,4}$", re.IGNORECASE)


@dataclass(frozen=True)
class Canvas:
    """How a model's coordinates relate to an image."""

    convention: Convention
    original_wh: tuple[int, int]
    seen_wh: tuple[int, int]

    @property
    def extent_wh(self) -> tuple[int, int]:
        """The image's size in the model's units."""
        if self.convention == "thousandths":
            return 1000, 1000
        return self.seen_wh if self.convention == "seen" else self.original_wh

    def to_image(self, x: float, y: float) -> Point:
        (width, height), (across, down) = self.original_wh, self.extent_wh
        return (
            round(min(max(x / across, 0), 1) * width, 1),
            round(min(max(y / down, 0), 1) * height, 1),
        )

    def to_model(self, x: float, y: float) -> tuple[int, int]:
        (width, height), (across, down) = self.original_wh, self.extent_wh
        return round(x / width * across), round(y / height * down)


@dataclass(frozen=True)
class Shape:
    """A box or a point in the model's own units."""

    numbers: tuple[float, ...]
    label: str | None
    span: tuple[int, int]
    """Where it stands in the reply."""

    def box(self, canvas: Canvas) -> Box | None:
        """None for a point, or for a box that is inside out or misses the image."""
        if len(self.numbers) != 4:
            return None
        box = (*canvas.to_image(*self.numbers[:2]), *canvas.to_image(*self.numbers[2:]))
        # All-fractional numbers follow none of the conventions, and would give a speck.
        return box if area(box) and max(self.numbers) > 1 else None

    def point(self, canvas: Canvas) -> Point | None:
        """None for a box, or for a point outside the image."""
        if len(self.numbers) != 2:
            return None
        inside = all(0 <= n <= most for n, most in zip(self.numbers, canvas.extent_wh, strict=True))
        return canvas.to_image(*self.numbers) if inside and max(self.numbers) > 1 else None


def shapes_in(reply: str) -> list[Shape]:
    """Every distinct box and point, in the order of the reply."""
    shapes: dict[tuple[tuple[float, ...], str | None], Shape] = {}
    for match in [*_BOX.finditer(reply), *_POINT.finditer(reply)]:
        before = reply[max(match.start() - 160, 0) : match.start()]
        if match.re is _BOX and _COUNTED_TEETH.search(before) and _all_teeth(match):
            continue  # "teeth (11, 12, 21, 22)"
        groups = list(match.groups())
        label = groups.pop(2) if match.re is _POINT else None
        numbers = tuple(float(group) for group in groups if group is not None)
        label = label or _label(before, reply[match.end() : match.end() + 160])
        shapes.setdefault((numbers, label), Shape(numbers, label, match.span()))
    return sorted(shapes.values(), key=lambda shape: shape.span)


def _all_teeth(match: re.Match[str]) -> bool:
    return all(re.fullmatch(r"[1-8][1-8]", group) for group in match.groups() if group)


def _label(before: str, after: str) -> str | None:
    """From the JSON object that the shape is in, or from Qwen's reference tokens before it."""
    own = before.rpartition("{")[2] if "{" in before.rpartition("}")[2] else None
    if own is not None and (label := _JSON_LABEL.search(own + after.partition("}")[0])):
        return label[1]
    reference = _REFERENCE.search(before)
    return reference[1] if reference else None


def without_shapes(reply: str) -> str:
    """The reply with its coordinates blanked, so that they are not taken for tooth numbers."""

    def blank(match: re.Match[str]) -> str:
        before = match.string[max(match.start() - 12, 0) : match.start()]
        return match[0] if _COUNTED_TEETH.search(before) and _all_teeth(match) else " "

    return _POINT.sub(" ", _BOX.sub(blank, reply))
