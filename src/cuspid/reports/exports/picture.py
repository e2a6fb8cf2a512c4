"""An image with its results drawn in, for formats that cannot hold a layer."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cuspid.dental.geometry import Point
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import ImageReport
from cuspid.imaging.picture import Pixels
from cuspid.reports import overlays
from cuspid.reports.finding_marks import FindingMark, finding_marks, key_labels

MIN_SIDE = 1000
"""A smaller image is enlarged, so that its labels can be read."""
TONES = {
    "found": "#7fe3f0",
    "plain": "#ffffff",
    "flagged": "#ff6b6b",
    "uncertain": "#ffc94d",
    "missing": "#9db8ff",
    "treated": "#7be38c",
    "plane": "#19c3dc",
    "jaw": "#ffb01f",
    "dental": "#7be38c",
    "soft": "#e58bf0",
    "ruler": "#ffe94a",
}
_QUIET = ("found", "plain")


@dataclass(frozen=True)
class _Pen:
    """Draws in the report's coordinates."""

    draw: ImageDraw.ImageDraw
    zoom: float
    size: float
    """Of a label, in the report's pixels."""

    def line(self, points: Sequence[Point], colour: str, weight: float = 1) -> None:
        width = max(round(self.size * self.zoom * weight / 10), 1)
        self.draw.line([(x * self.zoom, y * self.zoom) for x, y in points], colour, width, "curve")

    def outline(self, points: Sequence[Point], colour: str, weight: float, *, halo: bool) -> None:
        if points:
            if halo:
                self.line([*points, points[0]], "black", weight + 1.2)
            self.line([*points, points[0]], colour, weight)

    def dot(self, point: Point, colour: str, scale: float = 1) -> None:
        centre = point[0] * self.zoom, point[1] * self.zoom
        self.draw.circle(centre, self.size * self.zoom * scale / 5, colour, "black")

    def text(self, at: Point, text: str, colour: str = "white", scale: float = 1) -> None:
        height = self.size * self.zoom * scale
        place, font = (at[0] * self.zoom, at[1] * self.zoom), ImageFont.load_default(height)
        for edge, width in (("black", height / 9), (colour, height / 40)):  # the font has no bold
            self.draw.text(
                place, text, colour, font, anchor="mm", stroke_width=width, stroke_fill=edge
            )


def marked(image: ImageReport, pixels: Pixels, say: Phrases, longest: int) -> Image.Image:
    side = max(image.width, image.height, 1)
    zoom = min(max(side, MIN_SIDE), longest) / side
    size_wh = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
    canvas = Image.fromarray(pixels).resize(size_wh, Image.Resampling.BICUBIC).convert("RGB")
    pen = _Pen(ImageDraw.Draw(canvas), zoom, overlays.label_size(image))
    teeth, marks = overlays.drawn_teeth(image), finding_marks(image)
    for _, tone, outline in sorted(teeth, key=lambda own: own[1] not in _QUIET):
        is_gap = tone == "missing"
        pen.outline(outline, TONES[tone], 0.4 if tone in _QUIET else 1.2, halo=is_gap)
    _tracing(pen, image)
    for mark in marks:
        for outline in mark.outlines:
            pen.outline(outline, mark.colour, 1.8, halo=True)
        for point in mark.points:
            pen.dot(point, mark.colour)
    tones = {cell.fdi: tone for cell, tone, _ in teeth}
    for cell, at in overlays.tooth_labels(image, [cell for cell, _, _ in teeth], pen.size):
        pen.text(at, say.tooth(cell.fdi), TONES[tones[cell.fdi]])
    for letter, at in overlays.side_marks(image, pen.size).items() if teeth else ():
        pen.text(at, letter, scale=2)
    for at, mark in key_labels(marks, image, 1.4 * pen.size):
        pen.text(at, mark.label, mark.colour, 1.4)
    return canvas


def _tracing(pen: _Pen, image: ImageReport) -> None:
    for kind, start, end in overlays.tracing_lines(image):
        pen.line([start, end], TONES[kind], 1.4)
    for point in overlays.ruler_marks(image):
        pen.dot(point, TONES["ruler"], 0.7)
    for mark in overlays.landmark_marks(image, pen.size):
        pen.dot(mark.at, TONES["flagged"])
        pen.text(mark.label_at, mark.text)


def notes(image: ImageReport, marks: list[FindingMark], say: Phrases) -> list[str]:
    """What the colours and outlines on a marked image mean."""
    lines = []
    if any(tone not in _QUIET for _, tone, _ in overlays.drawn_teeth(image)):
        lines.append(say("tooth_colours"))
    if any(mark.from_heat for mark in marks):
        lines.append(say("heat_outlines"))
    return lines


def with_caption(canvas: Image.Image, lines: Sequence[str]) -> Pixels:
    """The lines go below the image, where they hide nothing and move no coordinate."""
    size = max(canvas.size) / 64
    columns = max(int(canvas.width / (0.55 * size)) - 2, 10)
    rows = [row for line in lines for row in textwrap.wrap(line, columns)]
    page = Image.new("RGB", (canvas.width, canvas.height + round(size * (1.3 * len(rows) + 1))))
    page.paste(canvas)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(size)
    for number, row in enumerate(rows):
        draw.text((size / 2, canvas.height + size * (0.5 + 1.3 * number)), row, "white", font)
    return np.asarray(page)
