"""An image with its results drawn in, for formats that cannot hold a layer."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cuspid.dental.geometry import Box, Point
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport
from cuspid.imaging.picture import Pixels
from cuspid.reports import chart, overlays

MIN_SIDE = 1000
"""A smaller image is enlarged, so that its labels can be read."""
HEAT_SIDE, HEAT_SHARE = 1024, 0.7
"""A heat map is smoothed to this size, and outlined at this share of its peak."""
TONES = {
    "found": "#7fe3f0",
    "flagged": "#ff6b6b",
    "uncertain": "#ffc94d",
    "missing": "#9db8ff",
    "treated": "#7be38c",
    "plane": "#19c3dc",
    "jaw": "#ffb01f",
    "soft": "#e58bf0",
    "site": "#5dff8f",
    "halo": "#000000",
}


def cells_of(image: ImageReport) -> list[chart.ChartCell]:
    """The tooth chart, without experimental findings."""
    counted = [finding for finding in image.findings if not finding.experimental]
    return chart.tooth_chart(image.model_copy(update={"findings": counted}))


def keyed(image: ImageReport) -> list[Finding]:
    """The findings that get numbered boxes, points or outlines, in the order of their numbers."""
    return [
        finding
        for finding in image.findings
        if not finding.experimental
        and finding.answer not in ("no", "failed")
        and (outlined(finding) or _uncharted(finding, image))
    ]


def outlined(finding: Finding) -> bool:
    """Whether only its heat map says where it is."""
    located = any(site.box or site.point for site in finding.sites)
    return not located and any(map(any, finding.heat_map or ()))


def _uncharted(finding: Finding, image: ImageReport) -> bool:
    charted = image.teeth and not finding.is_vlm
    return any((site.box or site.point) and not (site.tooth and charted) for site in finding.sites)


def _hot_areas(finding: Finding, image: ImageReport) -> list[list[Point]]:
    """Outlines of the hottest parts of a heat map, the largest first."""
    cells = np.array(finding.heat_map, np.float32)
    fine = cv2.resize(cells, (HEAT_SIDE, HEAT_SIDE), interpolation=cv2.INTER_CUBIC)
    hot = (fine >= HEAT_SHARE * fine.max()).astype(np.uint8)
    contours, _ = cv2.findContours(hot, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    zoom_xy = np.array([image.width, image.height]) / HEAT_SIDE
    return [
        [(x, y) for x, y in (contour[:, 0] + 0.5) * zoom_xy]
        for contour in sorted(contours, key=cv2.contourArea, reverse=True)
    ]


@dataclass(frozen=True)
class _Pen:
    """Draws in the report's coordinates."""

    draw: ImageDraw.ImageDraw
    zoom: float
    size: float
    """Of a label, in the report's pixels."""

    def line(self, points: Sequence[Point], tone: str, weight: float = 1) -> None:
        width = max(round(self.size * self.zoom * weight / 10), 1)
        placed = [(x * self.zoom, y * self.zoom) for x, y in points]
        self.draw.line(placed, TONES.get(tone, TONES["flagged"]), width, "curve")

    def box(self, box: Box, tone: str) -> None:
        x1, y1, x2, y2 = box
        self.line([(x1, y1), (x2, y1), (x2, y2), (x1, y2), (x1, y1)], tone)

    def dot(self, point: Point, tone: str) -> None:
        centre = point[0] * self.zoom, point[1] * self.zoom
        self.draw.circle(centre, self.size * self.zoom / 5, TONES[tone], "white")

    def text(self, at: Point, text: str, tone: str = "", scale: float = 1) -> None:
        height = self.size * self.zoom * scale
        self.draw.text(
            (at[0] * self.zoom, at[1] * self.zoom),
            text,
            TONES.get(tone, "white"),
            ImageFont.load_default(height),
            anchor="mm",
            stroke_width=max(round(height / 12), 1),
            stroke_fill="black",
        )


def marked(image: ImageReport, pixels: Pixels, say: Phrases, longest: int) -> Image.Image:
    side = max(image.width, image.height, 1)
    zoom = min(max(side, MIN_SIDE), longest) / side
    size_wh = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
    canvas = Image.fromarray(pixels).resize(size_wh, Image.Resampling.BICUBIC).convert("RGB")
    pen = _Pen(ImageDraw.Draw(canvas), zoom, side / 64)
    if image.teeth:
        _teeth(pen, image, say)
    for kind, start, end in overlays.tracing_lines(image):
        pen.line([start, end], kind)
    for mark in overlays.landmark_marks(image, pen.size):
        pen.dot(mark.at, "flagged")
        pen.text(mark.label_at, mark.text)
    numbers = defaultdict(list)
    for number, finding in enumerate(keyed(image), 1):
        for area in _hot_areas(finding, image) if outlined(finding) else ():
            pen.line([*area, area[0]], "halo", 3)  # a photo may have any colour
            pen.line([*area, area[0]], "site", 1.5)
            numbers[area[0]].append(str(number))
        for site in finding.sites:
            if site.box:
                pen.box(site.box, "site")
            elif site.point:
                pen.dot(site.point, "site")
            if place := site.box or site.point:
                numbers[place[0], place[1]].append(str(number))
    for (x, y), own in numbers.items():
        reach = pen.size * len(own)
        at = min(x + reach, image.width - reach), min(y + pen.size, image.height - pen.size)
        pen.text(at, ",".join(own), "site", 1.4)
    return canvas


def _teeth(pen: _Pen, image: ImageReport, say: Phrases) -> None:
    cells = [cell for cell in cells_of(image) if cell.state != "absent"]
    for cell in sorted(cells, key=lambda cell: cell.state != "found"):
        if cell.tooth and (outline := cell.tooth.outline):
            pen.line([*outline, outline[0]], cell.state, 0.5 if cell.state == "found" else 1.2)
        elif box := cell.tooth.box if cell.tooth else cell.site:
            pen.box(box, cell.state)
    for cell, at in overlays.tooth_labels(cells, pen.size):
        pen.text(at, say.tooth(cell.fdi), cell.state)
    for side, at in overlays.side_marks(image, pen.size).items():
        pen.text(at, side, scale=2)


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
