"""Rulers, scale bars and things that are neither, drawn on a cephalogram of known scale."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from viewer_frames import recompressed

RULERS = ("millimetres", "metal", "two_mm", "five_mm", "centimetres", "beads", "bar_mm", "bar_cm")
DECOYS = ("nothing", "inches", "unlabelled_bar", "bar_in_pixels", "text", "grid")
_FINE = 3


def with_ruler(grey, pixel_mm, style, seed):
    """The image, resized and perhaps compressed, and by how much it was enlarged."""
    random = np.random.default_rng(seed)
    mm = _FINE / pixel_mm
    strip = Image.new("L", (round(30 * mm), round(125 * mm)))
    _draw(ImageDraw.Draw(strip), style, mm, random)
    if not style.count("bar") and style != "text":
        strip = strip.rotate(random.uniform(-4, 4) * random.integers(2), Image.Resampling.BILINEAR)
    ink = np.array(strip.reduce(_FINE))
    is_level = random.random() < 0.3
    if is_level:
        ink = np.rot90(ink)
    margin = min(ink.shape)
    pixels = np.pad(grey, ((0, margin), (0, margin)), constant_values=25)
    place = (
        np.s_[-margin:, 40 : 40 + ink.shape[1]] if is_level else np.s_[60 : 60 + len(ink), -margin:]
    )
    pixels[place] = np.maximum(pixels[place], ink)
    if style == "grid":
        pixels = pixels * (0.88 + 0.12 * np.sin(np.arange(len(pixels)) * 1.1))[:, None]
    pixels = (pixels + random.normal(0, 2, pixels.shape)).clip(0, 255).astype(np.uint8)
    zoom = random.choice([0.65, 0.8, 1, 1.5])
    pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return recompressed(pixels, int(random.choice([50, 75, 95]))), zoom


def _draw(draw, style, mm, random):
    def box(left, top, right, bottom, ink=230):
        draw.rectangle([(side + 6) * mm for side in (left, top, right, bottom)], ink)

    def write(text, x, y, size=3.6):
        draw.text(((x + 6) * mm, (y + 6) * mm), text, 230, ImageFont.load_default(size * mm))

    def ticks(step, count, long_every, ink=230, thickness=0.3):
        for n in range(count):
            box(0, n * step, 4.5 if n % long_every == 0 else 2.5, n * step + thickness, ink)

    length = int(random.choice([40, 50, 70, 100]))
    if style == "millimetres":
        ticks(1, length + 1, 5)
        for at in range(0, length + 1, 10):
            write(str(at), 6, at - 2)
    elif style == "metal":
        box(0, -2, 8, 47, 200)
        ticks(1, 46, 5, ink=70, thickness=0.4)
    elif style == "two_mm":
        ticks(2, 21, 5, thickness=0.9)
    elif style in ("five_mm", "centimetres"):
        step = 5 if style == "five_mm" else 10
        box(0, 0, 0.3, length)
        ticks(step, length // step + 1, 2)
    elif style == "beads":
        for at in range(0, 61, 10):
            draw.circle((10 * mm, (6 + at) * mm), mm, 240)
    elif "bar" in style:
        box(6, 0, 6 + random.choice([0.3, 1.2]), length)
        labels = {
            "bar_mm": f"{length} mm",
            "bar_cm": f"{length // 10} cm",
            "bar_in_pixels": "500 px",
        }
        write(labels.get(style, ""), 0, length + 2)
    elif style == "inches":
        ticks(25.4 / 16, 49, 4)
    elif style == "text":
        for line in range(12):
            write(["2024-03-11", "H. MILLER", "1000011110"][int(length % 3)], -4, 5.6 * line)
