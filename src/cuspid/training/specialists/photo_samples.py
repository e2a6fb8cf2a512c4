"""Altered copies of photos and slides, so that size, compression and framing decide nothing."""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from cuspid.dental.geometry import Box, bounds
from cuspid.specialists.frames import Array, fit_within
from cuspid.training.specialists.augment import log_uniform


@dataclass(frozen=True)
class Copy:
    pixels: Array
    window: Box = (0, 0, 1, 1)
    """What it shows, as fractions of the original. A mirrored copy's runs from right to left."""

    def follow(self, box: Box) -> Box:
        """Fractions of the original, as fractions of this copy."""
        start, end = np.reshape(self.window, (2, 2))
        return bounds(((np.reshape(box, (2, 2)) - start) / (end - start)).tolist())


def seeded(pixels: Array, number: int) -> Generator:
    """The same draws for the same image wherever it is stored, so that features can be kept."""
    return np.random.default_rng([zlib.crc32(pixels.tobytes()), number])


def copy_of(pixels: Array, number: int) -> Copy:
    """Copy 0 is the image itself. Odd ones are mirrored, and 2 has a steep contrast."""
    height, width = pixels.shape[:2]
    if not number:
        return Copy(pixels)
    rng = seeded(pixels, number)
    kept = rng.uniform(0.78, 1, 2)
    start = rng.random(2) * (1 - kept)
    left, top, right, bottom = np.ceil([*start, *(start + kept)] * np.tile((width, height), 2))
    part = pixels[int(top) : int(bottom), int(left) : int(right)]
    if number % 2:
        part, left, right = part[:, ::-1], right, left
    shot = other_camera(np.ascontiguousarray(part), rng)
    window = (left / width, top / height, right / width, bottom / height)
    return Copy(harsh(shot) if number == 2 else shot, window)


def from_afar(copy: Copy, rng: Generator) -> Copy:
    """As if the photo also took in the cheeks, a retractor or a scope's funnel round the mouth."""
    height, width = copy.pixels.shape[:2]
    margins = rng.uniform(0.3, 1.2) * rng.uniform(0.2, 0.6, 4) * (1.2, 0.7, 1.2, 0.7)
    left, top, right, bottom = (margins * np.tile((width, height), 2)).astype(int)
    wide = cv2.copyMakeBorder(copy.pixels, top, bottom, left, right, cv2.BORDER_REPLICATE)
    skin = np.array([(215, 165, 135), (150, 95, 70), (200, 205, 215), (40, 30, 30)])
    tones = skin[rng.integers(len(skin))] * rng.normal(1, 0.13, (4, 5, 1)) + rng.normal(0, 9, 3)
    around = cv2.resize(tones.astype(np.float32), wide.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    ys, xs = np.ogrid[-top : height + bottom, -left : width + right]
    reach = np.abs(2 * xs / width - 1) ** 3 + np.abs(2 * ys / height - 1) ** 3
    outside = np.clip((reach - 1) * 4, 0, 1)[..., None]
    pixels = (np.atleast_3d(wide) * (1 - outside) + around * outside).clip(0, 255).astype(np.uint8)
    start, end = np.reshape(copy.window, (2, 2))
    step = (end - start) / (width, height)
    x1, y1, x2, y2 = np.append(start - step * (left, top), end + step * (right, bottom))
    return Copy(pixels, (x1, y1, x2, y2))


def other_camera(pixels: Array, rng: Generator) -> Array:
    """Change white balance, exposure, resolution and compression."""
    gains = np.exp(rng.normal(0, 0.04, pixels.shape[2:]) + rng.normal(0, 0.08))
    toned = 255 * (pixels / np.float32(255)) ** log_uniform(rng, 0.8, 1.25) * gains
    small = fit_within(toned.clip(0, 255).astype(np.uint8), round(log_uniform(rng, 150, 420)))
    return recompressed(small, int(rng.integers(40, 96)))


def recompressed(pixels: Array, quality: int) -> Array:
    _, jpeg = cv2.imencode(".jpg", np.flip(pixels, 2) if pixels.ndim == 3 else pixels, [1, quality])
    decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED))
    return np.ascontiguousarray(np.flip(decoded, 2)) if pixels.ndim == 3 else decoded


def resaved(pixels: Array, size_wh: tuple[int, int]) -> Array:
    """The test for shortcuts: every image at one size and shape, and as a coarse JPEG."""
    return recompressed(cv2.resize(pixels, size_wh, interpolation=cv2.INTER_AREA), 60)


def harsh(pixels: Array) -> Array:
    """Contrast so steep that teeth burn out, which the public sets show in some classes only."""
    rng = seeded(pixels, 0)
    steep = (pixels - rng.uniform(60, 140)) * rng.uniform(1.8, 3.5) + 128
    return np.asarray(steep.clip(0, 255), np.uint8)


def restained(pixels: Array) -> Array:
    """Every slide in one palette, as stain and lamp differ between the classes of a public set."""
    own = np.broadcast_to(np.atleast_3d(pixels), (*pixels.shape[:2], 3)).astype(np.float32)
    standard = (own - own.mean((0, 1))) / (own.std((0, 1)) + 1)
    return np.asarray((standard * (40, 45, 35) + (150, 120, 165)).clip(0, 255), np.uint8)
