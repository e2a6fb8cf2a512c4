"""Images that are not dental: libraries' sample images, drawn pages, patterns and noise."""

import string
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from cuspid.imaging.load import IMAGE_SUFFIXES, load_image
from cuspid.imaging.picture import UnreadableImageError
from cuspid.specialists.frames import Array, fit_within
from cuspid.training.specialists.augment import log_uniform

_SAMPLE_FOLDERS = {"skimage": "data", "pydicom": "data/test_files"}
_SIDE = 256


def library_samples() -> list[Array]:
    """The distinct sample images that install with scikit-image and pydicom."""
    distinct: list[Array] = []
    thumbnails: list[Array] = []
    for pixels in _installed_images():
        grey = pixels if pixels.ndim == 2 else pixels.mean(2)
        thumbnail = cv2.resize(grey.astype(np.float32), (16, 16), interpolation=cv2.INTER_AREA)
        thumbnail = (thumbnail - thumbnail.mean()) / (thumbnail.std() + 1e-6)
        if all((thumbnail * other).mean() < 0.9 for other in thumbnails):
            distinct.append(fit_within(pixels, 512))
            thumbnails.append(thumbnail)
    return distinct


def _installed_images() -> Iterator[Array]:
    for package, folder in _SAMPLE_FOLDERS.items():
        for path in sorted(Path(str(files(package) / folder)).iterdir()):
            if path.suffix in IMAGE_SUFFIXES and path.stat().st_size > 5000:
                with suppress(UnreadableImageError), warnings.catch_warnings(action="ignore"):
                    pixels = load_image(path).pixels
                    if min(pixels.shape[:2]) >= 64:
                        yield pixels


def drawn_negative(rng: Generator) -> Array:
    painters = (_page, _page, _noise, _clouds, _shapes, _shapes, _slice, _long_bones)
    return painters[rng.integers(len(painters))](rng)


def _colour(rng: Generator) -> tuple[int, ...]:
    return tuple(rng.integers(0, 256, 3).tolist())


def _point(rng: Generator, low: int = 0, high: int = _SIDE) -> tuple[int, int]:
    return int(rng.integers(low, high)), int(rng.integers(low, high))


def _page(rng: Generator) -> Array:
    paper, ink = (int(rng.integers(200, 256)), 20) if rng.random() < 0.8 else (20, 230)
    page = np.full((2 * _SIDE, 2 * _SIDE, 3), paper, np.uint8)
    size, margin = log_uniform(rng, 0.25, 1.2), int(rng.integers(10, 70))
    letters = list(string.ascii_letters + string.digits + " " * 12)
    for y in range(margin, int(rng.integers(150, 2 * _SIDE)), int(34 * size) + 2):
        text = "".join(rng.choice(letters, int(rng.integers(0, 25) / size)))
        cv2.putText(page, text, (margin, y), 0, size, (ink,) * 3, 1, cv2.LINE_AA)
    for _ in range(rng.integers(5)):
        corners = _point(rng, 0, 2 * _SIDE), _point(rng, 0, 2 * _SIDE)
        cv2.rectangle(page, *corners, _colour(rng), int(rng.choice([-1, 1, 1, 2])))
    return page


def _noise(rng: Generator) -> Array:
    side = int(rng.choice([1, 2, 8, 40, 160, 256]))
    spread = log_uniform(rng, 1, 120)
    values = rng.normal(rng.uniform(0, 255), spread, (side, side, int(rng.choice([1, 3]))))
    return cv2.resize(values.clip(0, 255).astype(np.uint8), (_SIDE, _SIDE))


def _clouds(rng: Generator) -> Array:
    channels, roughness = int(rng.choice([1, 3])), rng.uniform(0.2, 1.2)
    field: Array = np.zeros((_SIDE, _SIDE, channels), np.float32).squeeze()
    for n in (2, 5, 12, 30, 80):
        layer = rng.standard_normal((n, int(n * rng.uniform(1, 2)), channels), np.float32)
        field += cv2.resize(layer, (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC) / n**roughness
    return np.asarray(255 * (field - field.min()) / np.ptp(field), np.uint8)


def _shapes(rng: Generator) -> Array:
    image = np.full((_SIDE, _SIDE, 3), _colour(rng), np.uint8)
    for _ in range(int(log_uniform(rng, 2, 120))):
        if rng.random() < 0.5:
            axes = int(log_uniform(rng, 3, 90)), int(log_uniform(rng, 3, 90))
            cv2.ellipse(image, _point(rng), axes, rng.uniform(0, 180), 0, 360, _colour(rng), -1)
        else:
            cv2.line(image, _point(rng), _point(rng), _colour(rng), int(rng.integers(1, 12)))
    return _textured(image, rng)


def _slice(rng: Generator) -> Array:
    """A cross-section: a grey body on black, with a bright shell or an arch of bright spots."""
    image = np.zeros((_SIDE, _SIDE, 3), np.uint8)
    middle, axes = _point(rng, 110, 146), _point(rng, 70, 135)
    cv2.ellipse(image, middle, axes, 0, 0, 360, (int(rng.integers(40, 120)),) * 3, -1)
    inner = (int(axes[0] * rng.uniform(0.5, 0.95)), int(axes[1] * rng.uniform(0.5, 0.95)))
    start, bone = int(rng.choice([0, 170])), (int(rng.integers(140, 256)),) * 3
    cv2.ellipse(image, middle, inner, 0, start, 370, bone, int(rng.integers(3, 24)))
    for angle in np.linspace(np.pi, 2 * np.pi, int(rng.choice([0, 14]))):
        x, y = np.add(middle, np.multiply(inner, (np.cos(angle), np.sin(angle)))).astype(int)
        cv2.circle(image, (x, y), int(rng.integers(4, 10)), (250,) * 3, int(rng.choice([-1, 3])))
    for _ in range(rng.integers(7)):
        shade = (int(rng.integers(256)),) * 3
        cv2.ellipse(image, _point(rng, 80, 176), _point(rng, 4, 36), 0, 0, 360, shade, -1)
    return cv2.cvtColor(_textured(image, rng), cv2.COLOR_RGB2GRAY)


def _long_bones(rng: Generator) -> Array:
    """Overlapping translucent bands, as on radiographs of chests and limbs."""
    total = cv2.cvtColor(_shapes(rng), cv2.COLOR_RGB2GRAY).astype(np.float32)
    total = cv2.GaussianBlur(total, (0, 0), 12) * 0.5
    axes, angle, step = _point(rng, 20, 200), rng.uniform(0, 360), _point(rng, -30, 30)
    for n in range(rng.integers(2, 12)):
        band = np.zeros_like(total)
        middle = (128 + (n - 4) * step[0], 128 + (n - 4) * step[1])
        cv2.ellipse(band, middle, axes, angle, 0, 150, (50.0,), int(rng.integers(5, 26)))
        total += cv2.GaussianBlur(band, (0, 0), 1.5)
    return np.asarray(total.clip(0, 255), np.uint8)


def _textured(image: Array, rng: Generator) -> Array:
    grain = _clouds(rng)
    grain = np.dstack([grain if grain.ndim == 2 else grain[..., 0]] * 3)
    weight = rng.uniform(0, 0.35)
    smooth = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 2))
    return cv2.addWeighted(smooth, 1 - weight, grain, weight, 0)
