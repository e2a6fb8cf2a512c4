"""Finding the picture inside plain borders or a viewer's window.

Radiographs and photos have continuous tone. Borders and the parts of a window are flat, apart from
thin text and lines, and meet the picture at a straight edge.
"""

from dataclasses import replace

import cv2
import numpy as np

from cuspid.imaging.picture import Picture, Pixels

PixelBox = tuple[int, int, int, int]
"""x1, y1, x2, y2, ready for slicing."""

WORKING_SIDE = 640
CELL = 6
"""The side of the squares that are judged flat or toned, in working pixels."""
MIN_AREA, MAX_AREA = 0.06, 0.93
"""Shares of the image. A smaller picture is a thumbnail, and a larger one needs no crop."""
RIVAL_AREA = 0.4
"""A second picture of this share of the first one's area leaves the choice in doubt."""
_EDGE_STEP = 3
"""Grey levels between two rows that count as an edge."""


def without_borders(picture: Picture) -> tuple[Picture, tuple[int, int]]:
    """The picture inside, and its top left corner. The same object if there is nothing to crop."""
    x1, y1, x2, y2 = find_picture(picture.pixels)
    if (x2 - x1, y2 - y1) == picture.size_wh:
        return picture, (0, 0)
    return replace(picture, pixels=np.ascontiguousarray(picture.pixels[y1:y2, x1:x2])), (x1, y1)


def find_picture(pixels: Pixels) -> PixelBox:
    """The box of the one picture in a grey or RGB image. If in doubt, the whole image."""
    height, width = pixels.shape[:2]
    whole = (0, 0, width, height)
    grey, step = _working_copy(pixels)
    if min(grey.shape) < 8 * CELL:
        return whole
    toned = _toned_cells(grey)
    core = _largest_patch(toned)
    if core is None:
        return whole
    x1, y1, x2, y2 = _out_to_edges(grey, core)
    outside = np.ones_like(toned, bool)
    outside[y1 // CELL : y2 // CELL + 1, x1 // CELL : x2 // CELL + 1] = False
    if not outside.any() or toned[outside].mean() > 0.25:
        return whole
    if not MIN_AREA <= (x2 - x1) * (y2 - y1) / grey.size <= MAX_AREA:
        return whole
    return x1 * step, y1 * step, min(x2 * step, width), min(y2 * step, height)


def is_graphic(pixels: Pixels) -> bool:
    """Whether an image is nearly all flat colour, as a logo or a page of text is."""
    grey, _ = _working_copy(pixels)
    return min(grey.shape) < 8 * CELL or bool(_toned_cells(grey).mean() < MIN_AREA)


def _working_copy(pixels: Pixels) -> tuple[Pixels, int]:
    """Every nth pixel, and n. Averaging would blur the edges and smooth away the grain."""
    step = -(-max(pixels.shape[:2]) // WORKING_SIDE)
    small = np.ascontiguousarray(pixels[::step, ::step])
    return (small if small.ndim == 2 else cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)), step


def _toned_cells(grey: Pixels) -> Pixels:
    """1 where the tone varies both across and down, in patches thicker than a line of text."""
    rows, columns = grey.shape[0] // CELL, grey.shape[1] // CELL
    cells = grey[: rows * CELL, : columns * CELL].reshape(rows, CELL, columns, CELL)
    across = (cells[..., 2:] != cells[..., :-2]).mean((1, 3))
    down = (cells[:, 2:] != cells[:, :-2]).mean((1, 3))
    toned = (np.minimum(across, down) > 0.4).astype(np.uint8)
    opened = cv2.morphologyEx(toned, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    count, patches = cv2.connectedComponents(opened)
    for label in range(1, count):
        # Compression makes a block of text look toned, but most of it stays one colour.
        values = cells.swapaxes(1, 2)[patches == label].astype(np.int16)
        if np.mean(np.abs(values - np.median(values)) <= 6) > 0.5:
            opened[patches == label] = 0
    return np.asarray(opened)


def _largest_patch(toned: Pixels) -> PixelBox | None:
    """In working pixels. None if there is no patch, or a rival."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(toned)
    patches = sorted(stats[1:].tolist(), key=lambda patch: -patch[cv2.CC_STAT_AREA])
    if not patches:
        return None
    x, y, width, height, area = patches[0]
    if len(patches) > 1 and patches[1][cv2.CC_STAT_AREA] > RIVAL_AREA * area:
        return None
    return x * CELL, y * CELL, (x + width) * CELL, (y + height) * CELL


def _out_to_edges(grey: Pixels, core: PixelBox) -> PixelBox:
    """Move each side to the nearest edge, past any plain background of the picture's own."""
    x1, y1, x2, y2 = core
    height, width = grey.shape
    across, down = grey[:, x1:x2].astype(np.int16), grey[y1:y2].T.astype(np.int16)
    return (
        width - _edge_after(down[::-1], width - x1),
        height - _edge_after(across[::-1], height - y1),
        _edge_after(down, x2),
        _edge_after(across, y2),
    )


def _edge_after(rows: Pixels, start: int) -> int:
    """The row from about `start` on where a plain border begins, else the number of rows.

    An edge along nearly a whole row is believed first. A partial one is all that a dark picture
    shows against black, but the side of a ruler looks the same.
    """
    from_usual = np.abs(rows - np.median(rows, axis=1, keepdims=True))
    plain = (from_usual <= _EDGE_STEP).mean(1) > 0.9
    blank = from_usual.max(1) <= 4 * _EDGE_STEP
    first = max(start - 5 * CELL, 2)
    # Two rows apart, since resizing or compression may have softened the edge.
    stepped = (np.abs(rows[first:] - rows[first - 2 : -2]) >= _EDGE_STEP).mean(1)
    if (edges := np.flatnonzero(plain[first:] & (stepped > 0.75))).size:
        edge = first + int(edges[0])
        while edge > start and (blank[edge - 1] or blank[edge - 2]):
            edge -= 1
        return edge
    edges = np.flatnonzero(plain[first:] & ~plain[first - 2 : -2] & (stepped > 0.3))
    return next((first + int(edge) for edge in edges if blank[first + edge + 2 :].all()), len(rows))
