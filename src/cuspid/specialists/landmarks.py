"""Placing the cephalometric landmarks: on the whole image, on the face, then one by one."""

from dataclasses import dataclass

import numpy as np

from cuspid.dental.cephalometry import LANDMARKS
from cuspid.dental.geometry import Point
from cuspid.specialists.frames import Array, Frame, fit_within, standardise
from cuspid.specialists.logits import softmax
from cuspid.specialists.manifest import PREPROCESSING
from cuspid.specialists.network import Network
from cuspid.specialists.specialist import Specialist

STRIDE = 4
FINE = "fine.onnx"
CANVAS = PREPROCESSING["landmarks"].canvas
PATCH = (96, 96)
# Extents in units of the face's size: the landmarks' root-mean-square distance from their centre.
FACE_EXTENT = 3.6
PATCH_EXTENT = 0.7
WORKING_SIZE = 200
"""The face's size in pixels at which patches are cut, as in training."""
_PRIOR = 0.08
_COARSE_SHARE = 0.15


@dataclass(frozen=True)
class Placement:
    """A face's position, size and tilt: point = origin + turn * (point of the mean shape)."""

    origin: complex
    turn: complex

    @property
    def size(self) -> float:
        return abs(self.turn)

    @property
    def degrees(self) -> float:
        """The rotation that makes the face upright."""
        return float(-np.angle(self.turn, deg=True))

    def frame(self, centre: Array | None, extent: float, size_wh: tuple[int, int]) -> Frame:
        middle = (self.origin.real, self.origin.imag) if centre is None else centre
        return Frame.around(middle, (extent * self.size,) * 2, size_wh, degrees=self.degrees)


@dataclass(frozen=True)
class Tracing:
    points: dict[str, Point]
    """The landmarks that lie inside the image."""
    confidence: dict[str, float]
    faces_left: bool
    misfit: float
    """How far the points lie from any resized mean face, in units of the face's size."""

    @property
    def sureness(self) -> float:
        return float(np.mean(list(self.confidence.values()) or [0]))


def as_complex(points: Array) -> Array:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def place(points: Array, shape: Array, weights: Array) -> Placement:
    """The least-squares fit of the mean shape to points, by shift, rotation and zoom."""
    z, mean, w = as_complex(points), as_complex(shape), weights / weights.sum()
    z_centre, mean_centre = w @ z, w @ mean
    turn = (w * np.conj(mean - mean_centre)) @ (z - z_centre) / (w @ abs(mean - mean_centre) ** 2)
    turn = turn if abs(turn) > 1 else 1
    return Placement(complex(z_centre - turn * mean_centre), complex(turn))


def peaks(logits: Array) -> tuple[Array, Array]:
    """Each map's centre of mass near its peak, in canvas pixels, and the mass that lies there."""
    count, rows, columns = logits.shape
    mass = softmax(logits.reshape(count, -1))
    cells = np.stack(np.meshgrid(range(columns), range(rows)), -1).reshape(-1, 2)
    near = mass * (np.abs(cells - cells[mass.argmax(1)][:, None]).max(2) <= 3)
    held = near.sum(1)
    return (near @ cells / held[:, None] + 0.5) * STRIDE, held


def find_landmarks(grey: Array, specialist: Specialist) -> Tracing:
    coarse, fine = specialist.model, specialist.network(FINE)
    constants = specialist.manifest.constants
    height, width = grey.shape
    shape = np.array(constants["mean_shape"])
    small = fit_within(grey, 700)
    zoom = width / small.shape[1], height / small.shape[0]
    # The networks know heads that face right. Try the image both ways and keep the clearer.
    tries = [_locate(image, coarse, shape) for image in (small, small[:, ::-1].copy())]
    faces_left = bool(tries[1][1].mean() > tries[0][1].mean())
    rough, sure = tries[faces_left]
    rough = rough * zoom
    placement = place(rough, shape, sure)

    points, held = _refine(grey[:, ::-1].copy() if faces_left else grey, rough, placement, fine)
    offsets = np.array(constants.get("offsets", np.zeros_like(shape)))
    moves = placement.turn * as_complex(offsets)
    points += np.column_stack([moves.real, moves.imag])
    fitted = placement.origin + placement.turn * as_complex(shape)
    misfit = float(np.sqrt(np.mean(abs(as_complex(points) - fitted) ** 2)) / placement.size)
    if faces_left:
        points[:, 0] = width - points[:, 0]
    inside = [0 < x < width and 0 < y < height for x, y in points]
    kept = [(n, name) for n, name in enumerate(LANDMARKS) if inside[n]]
    return Tracing(
        points={name: (float(points[n, 0]), float(points[n, 1])) for n, name in kept},
        confidence={name: float(sure[n] * held[n]) for n, name in kept},
        faces_left=faces_left,
        misfit=misfit,
    )


def _locate(grey: Array, network: Network, shape: Array) -> tuple[Array, Array]:
    height, width = grey.shape
    frame = Frame.around((width / 2, height / 2), (max(width, height),) * 2, CANVAS)
    for _ in range(3):  # each look is framed on the face that the last one found
        on_canvas, sure = peaks(network(standardise(frame.cut(grey))[None, None])[0])
        points = frame.to_image(on_canvas)
        frame = place(points, shape, sure**2).frame(None, FACE_EXTENT, CANVAS)
    return points, sure


def _refine(
    grey: Array, rough: Array, placement: Placement, network: Network
) -> tuple[Array, Array]:
    small = fit_within(grey, round(max(grey.shape) * WORKING_SIZE / placement.size))
    zoom = np.divide(small.shape[::-1], grey.shape[::-1])
    scaled = Placement(0, placement.turn * zoom[0])
    cells = (np.arange(PATCH[0] // STRIDE) + 0.5) * STRIDE / PATCH[0] - 0.5
    # The rough point is seldom far off, so a like-looking place at the patch's edge must not win.
    prior = -(cells[:, None] ** 2 + cells**2) / (2 * (_PRIOR / PATCH_EXTENT) ** 2 * 4)
    each = np.arange(len(rough))
    answers, masses = [], []
    for extent in (0.92 * PATCH_EXTENT, 1.08 * PATCH_EXTENT):
        frames = [scaled.frame(point * zoom, extent, PATCH) for point in rough]
        maps = network(np.stack([standardise(frame.cut(small)) for frame in frames])[:, None])
        on_patch, held = peaks(maps[each, each] + prior)
        answers.append([f.to_image(p) / zoom for f, p in zip(frames, on_patch, strict=True)])
        masses.append(held)
    points = (1 - _COARSE_SHARE) * np.mean(answers, 0) + _COARSE_SHARE * rough
    return points, np.mean(masses, 0)
