"""Random changes that imitate other devices, exposures and photographs of films."""

import io

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from cuspid.specialists.frames import Array


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def other_device(grey: Array, rng: Generator, strength: float = 1.0) -> Array:
    """Change tone curve, local contrast, sharpness, shading and noise of an 8-bit image."""
    height, width = grey.shape

    def chance(p: float) -> bool:
        return rng.random() < p * strength

    if chance(0.3):
        tiles = (int(rng.integers(2, 9)), int(rng.integers(2, 7)))
        grey = cv2.createCLAHE(rng.uniform(1, 4), tiles).apply(grey)
    image: Array = grey.astype(np.float32)
    if chance(0.4):  # the edge enhancement of digital sensors
        image += rng.uniform(0.3, 2) * (image - _smooth(image, log_uniform(rng, 1, 14)))
    if chance(0.25):
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 1.6))
    if chance(0.5):
        field = rng.normal(0, 22, (rng.integers(2, 6), rng.integers(2, 8))).astype(np.float32)
        image += cv2.resize(field, (width, height), interpolation=cv2.INTER_CUBIC)
    if chance(0.4):
        image += rng.standard_normal(image.shape, np.float32) * rng.uniform(1, 8)
    grey = np.clip(image, 0, 255).astype(np.uint8)
    return cv2.LUT(grey, _tone_curve(rng)) if chance(0.85) else grey


def other_exposure(crop: Array, rng: Generator) -> Array:
    """What levelling leaves of the differences between devices: tone, detail and compression."""
    image: Array = crop.astype(np.float32)
    if rng.random() < 0.45:  # strong edge enhancement darkens necks and pulps, as decay does
        image += log_uniform(rng, 0.3, 2.5) * (image - _smooth(image, log_uniform(rng, 1.5, 18)))
    if rng.random() < 0.35:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.4))
    if rng.random() < 0.4:
        image += rng.standard_normal(image.shape, np.float32) * rng.uniform(1, 6)
    levels = np.linspace(0, 1, 256) ** log_uniform(rng, 0.75, 1.33)
    curve = (255 * levels - 128) * log_uniform(rng, 0.75, 1.35) + 128 + rng.normal(0, 12)
    toned = cv2.LUT(image.clip(0, 255).astype(np.uint8), curve.clip(0, 255).astype(np.uint8))
    return recompressed(toned, int(rng.integers(35, 90))) if rng.random() < 0.3 else toned


def recompressed(pixels: Array, quality: int) -> Array:
    """Saved as a JPEG and opened again."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=quality)
    return np.array(Image.open(buffer))


def _smooth(image: Array, sigma: float) -> Array:
    side = 2 * round(sigma) + 1
    return cv2.blur(cv2.blur(image, (side, side)), (side, side))


def _tone_curve(rng: Generator) -> Array:
    knots = np.concatenate([[0], np.cumsum(rng.uniform(0.35, 1.65, 5))])
    levels = np.linspace(0, 1, 256) ** log_uniform(rng, 0.55, 1.9)
    curve = np.interp(levels, np.linspace(0, 1, 6), knots / knots[-1])
    low, high = rng.uniform(-25, 45), rng.uniform(200, 285)
    return np.asarray(np.clip(low + curve * (high - low), 0, 255), np.uint8)


def add_clutter(grey: Array, rng: Generator) -> Array:
    """Draw lettering, rings and bars, like the markers, jewellery and rulers on radiographs."""
    height, width = grey.shape[:2]
    layer = grey.copy()
    for _ in range(rng.integers(1, 4)):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        shade = (int(rng.choice([0, 220, 255])),) * 3
        kind = rng.integers(3)
        if kind == 0:
            text = "".join(rng.choice(list("RLOPG0123456789 "), rng.integers(1, 7)))
            cv2.putText(layer, text, (x, y), 0, rng.uniform(0.3, 0.7), shade, 1, cv2.LINE_AA)
        elif kind == 1:
            cv2.circle(layer, (x, y), int(rng.integers(3, 14)), shade, 2, cv2.LINE_AA)
        else:
            end = (x + int(rng.integers(-60, 60)), y + int(rng.integers(-60, 60)))
            cv2.line(layer, (x, y), end, shade, int(rng.integers(1, 4)), cv2.LINE_AA)
    weight = rng.uniform(0.4, 1)
    return cv2.addWeighted(layer, weight, grey, 1 - weight, 0)


def bend(canvas: Array, sag: float, stretch: float) -> Array:
    """Warp a canvas as `bend_points` moves its points."""
    height, width = canvas.shape[:2]
    xs = np.arange(-width, 2 * width) + 0.5
    moved = bend_points(np.column_stack([xs, np.zeros_like(xs)]), width, sag, stretch)
    wanted = np.arange(width) + 0.5
    source_x = np.interp(wanted, moved[:, 0], xs) - 0.5
    source_y = np.arange(height)[:, None] - np.interp(wanted, moved[:, 0], moved[:, 1])
    map_x = np.tile(source_x.astype(np.float32), (height, 1))
    return cv2.remap(
        canvas, map_x, source_y.astype(np.float32), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )


def bend_points(points: Array, width: int, sag: float, stretch: float) -> Array:
    """Imitate head position in a panoramic unit.

    Chin tilt makes the occlusal line sag by `sag` pixels; standing forward or back widens the
    front teeth by the fraction `stretch`.
    """
    u = np.clip(points[:, 0] / width * 2 - 1, -1, 1)
    shift_x = stretch * width / 2 * np.sin(np.pi * u) / np.pi
    return np.asarray(points + np.column_stack([shift_x, sag * (0.33 - u**2)]))
