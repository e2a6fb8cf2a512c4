"""DINOv2-small, the encoder that every format-1 head was fitted on."""

from dataclasses import dataclass

import cv2
import numpy as np

from cuspid.specialists.frames import Array, shrink
from cuspid.specialists.network import Network

PATCH, WIDTH = 14, 384
DEPTH = 2 * WIDTH
"""A token holds the output of a middle block, then that of the last."""


@dataclass(frozen=True)
class Tokens:
    whole: Array
    """The class token."""
    grid: Array
    """Rows x columns x depth."""

    def pooled(self, rows: int = 1, columns: int = 1) -> Array:
        """The class token, then the mean of each part of the grid, in one vector."""
        parts = [
            part.mean((0, 1), dtype=np.float32)
            for band in np.array_split(self.grid, rows)
            for part in np.array_split(band, columns, axis=1)
        ]
        return np.concatenate([self.whole, *parts])


def encode(canvas: Array, backbone: Network) -> Tokens:
    """One grey or RGB canvas at a time: in a batch, each would change how the others round."""
    rgb = cv2.cvtColor(canvas, cv2.COLOR_GRAY2RGB) if canvas.ndim == 2 else canvas
    (tokens,) = backbone(rgb.transpose(2, 0, 1)[None])
    return Tokens(tokens[0], tokens[1:].reshape(len(canvas) // PATCH, -1, DEPTH))


def squeezed(pixels: Array, size_wh: tuple[int, int]) -> Array:
    """The whole image on a canvas, whatever its size and shape."""
    return shrink(np.ascontiguousarray(pixels), size_wh)


def run_head(head: Network, features: Array) -> tuple[Array, Array]:
    """Samples x scores, and each sample's distance from the most similar training sample."""
    outputs = head(features)
    return outputs[:, :-1], outputs[:, -1]
