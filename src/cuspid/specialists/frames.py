"""The window through which a network sees an image."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Frame:
    """An affine map from image pixels to a canvas of fixed size."""

    matrix: Array
    """2 x 3, image to canvas."""
    size_wh: tuple[int, int]

    @classmethod
    def around(
        cls,
        centre: Sequence[float] | Array,
        extent_wh: Sequence[float] | Array,
        size_wh: tuple[int, int],
        *,
        degrees: float = 0.0,
        mirror: bool = False,
    ) -> Self:
        """Show `extent_wh` image pixels around `centre`, turned clockwise, then mirrored."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        zoom = np.divide(size_wh, extent_wh) * (-1 if mirror else 1, 1)
        linear = np.diag(zoom) @ np.array([[cos, -sin], [sin, cos]])
        shift = np.divide(size_wh, 2) - linear @ np.asarray(centre)
        return cls(np.column_stack([linear, shift]), size_wh)

    def to_canvas(self, points: ArrayLike) -> Array:
        return np.asarray(np.asarray(points) @ self.matrix[:, :2].T + self.matrix[:, 2])

    def to_image(self, points: ArrayLike) -> Array:
        inverse = np.linalg.inv(self.matrix[:, :2])
        return np.asarray((np.asarray(points) - self.matrix[:, 2]) @ inverse.T)

    def cut(self, image: Array, fill: int = 0) -> Array:
        """The canvas. What lies outside the image takes the value `fill`."""
        linear, shift = self.matrix[:, :2], self.matrix[:, 2]
        height, width = image.shape[:2]
        zoom = np.linalg.norm(linear, axis=0)
        if zoom.min() < 0.6:  # warping alone would alias
            smaller = np.maximum(np.minimum(zoom * 1.2, 1) * (width, height), 1).astype(int)
            image = shrink(image, (int(smaller[0]), int(smaller[1])))
            linear = linear * (width, height) / smaller
        # OpenCV puts whole coordinates at pixel centres; ours are at pixel corners.
        matrix = np.column_stack([linear, shift + linear @ (0.5, 0.5) - 0.5])
        return cv2.warpAffine(image, matrix, self.size_wh, borderValue=(fill,) * 3)


def shrink(image: Array, size_wh: tuple[int, int]) -> Array:
    """Resize without aliasing. Halving first is several times faster than one area resize."""
    while image.shape[1] >= 2 * size_wh[0] and image.shape[0] >= 2 * size_wh[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    steep = image.shape[1] > 2 * size_wh[0] or image.shape[0] > 2 * size_wh[1]
    return cv2.resize(image, size_wh, interpolation=cv2.INTER_AREA if steep else cv2.INTER_LINEAR)


def fit_within(image: Array, longest: int) -> Array:
    """The image, shrunk if its longer side exceeds `longest`."""
    height, width = image.shape[:2]
    zoom = longest / max(height, width)
    if zoom >= 1:
        return image
    return shrink(image, (max(round(width * zoom), 1), max(round(height * zoom), 1)))


def standardise(canvas: Array) -> Array:
    """Zero mean and about unit spread, as every radiograph network expects."""
    mean, spread = cv2.meanStdDev(canvas)
    return (canvas.astype(np.float32) - float(mean[0, 0])) / (float(spread[0, 0]) + 4)
