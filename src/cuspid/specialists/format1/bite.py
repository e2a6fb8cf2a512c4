"""The Angle class on a buccal photo: find the first molars and the canines, then look closely."""

from dataclasses import dataclass

import numpy as np

from cuspid.dental.geometry import Box, bounds, centre, extent
from cuspid.specialists.format1.backbone import DEPTH, WIDTH, encode, run_head
from cuspid.specialists.format1.photos import Look
from cuspid.specialists.frames import Array, Frame
from cuspid.specialists.network import Network
from cuspid.specialists.photo.bite import CLASSES, TASKS
from cuspid.specialists.photo.encoder import EncodedImage

CANVAS = (112, 112)
IN_SIGHT = 0.6
"""The least response of the locator at which the teeth count as visible."""
SEARCH_ZOOM, _REFINEMENTS = 0.85, 3
_OWN_WEIGHT = 0.75
"""Molars and canines mostly shift together, so each close-up says a little of the other."""


@dataclass(frozen=True)
class Pair:
    """An upper tooth and the lower one that it bites on."""

    box: Box
    response: float = 1.0

    @property
    def in_sight(self) -> bool:
        return self.response >= IN_SIGHT


def cell_centres(rows: int, columns: int) -> Array:
    """Of a grid of tokens, row by row, as fractions of the image."""
    return np.asarray((np.mgrid[:rows, :columns][::-1].reshape(2, -1).T + 0.5) / (columns, rows))


def locate(grid: Array, size_wh: tuple[int, int], locator: Network) -> list[Pair]:
    """For each of `TASKS`. Every cell gives a response, and the logarithms of the box's sides."""
    cells, pairs = cell_centres(*grid.shape[:2]), []
    outputs, _ = run_head(locator, grid.reshape(-1, DEPTH))
    for n in range(len(TASKS)):
        response, sides = outputs[:, 3 * n], outputs[:, 3 * n + 1 : 3 * n + 3]
        near = np.abs(cells - cells[response.argmax()]).max(1) < 0.2
        weights = near * (response - 0.3 * response.max()).clip(0) + 1e-9
        middle, half = np.average(cells, 0, weights), np.exp(np.average(sides, 0, weights)) / 2
        x1, y1, x2, y2 = (np.array([middle - half, middle + half]) * size_wh).ravel().tolist()
        pairs.append(Pair((x1, y1, x2, y2), float(response.max())))
    return pairs


def close_up(box: Box, *, is_left: bool, zoom: float = 1.0) -> Frame:
    """Seen as on the right side, with the incisors to the right."""
    span = np.multiply(extent(box), 1.25 / zoom)
    return Frame.around(centre(box), span, CANVAS, mirror=is_left)


def bite_features(canvas: Array, backbone: Network) -> Array:
    """Every cell of the middle block, as the class lies in where one cusp stands to another."""
    return encode(canvas, backbone).grid[..., :WIDTH].ravel()


def refined(pixels: Array, pair: Pair, backbone: Network, boxes: Network, *, is_left: bool) -> Pair:
    """The locator is often half a tooth off, which is as much as a class. Close-ups correct it."""
    box = pair.box
    for _ in range(_REFINEMENTS):
        frame = close_up(box, is_left=is_left, zoom=SEARCH_ZOOM)
        features = bite_features(frame.cut(pixels), backbone)
        corners = run_head(boxes, features[None])[0].reshape(2, 2)
        box = bounds(frame.to_image(corners * CANVAS).tolist())
    return Pair(box, pair.response)


def classify_bite(
    backbone: Network, head: Network, sites: Network, boxes: Network, image: EncodedImage
) -> dict[str, Array]:
    """For each of `TASKS` whose teeth are in sight, a score for each of `CLASSES`."""
    pixels = image.pixels
    pairs = locate(Look.at(pixels, backbone).grid, (pixels.shape[1], pixels.shape[0]), sites)
    seen, is_left = {}, centre(pairs[1].box)[0] < centre(pairs[0].box)[0]
    for n, pair in enumerate(pairs):
        if pair.in_sight:
            pairs[n] = refined(pixels, pair, backbone, boxes, is_left=is_left)
            frames = (close_up(pairs[n].box, is_left=is_left, zoom=z) for z in (0.92, 1, 1.08))
            features = np.stack([bite_features(frame.cut(pixels), backbone) for frame in frames])
            seen[n] = run_head(head, features)[0].mean(0).reshape(len(TASKS), len(CLASSES))
    return {
        TASKS[n]: _OWN_WEIGHT * own[n] + (1 - _OWN_WEIGHT) * seen.get(1 - n, own)[n]
        for n, own in seen.items()
    }
