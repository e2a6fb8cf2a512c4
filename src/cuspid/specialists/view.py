"""What kind of image this is, and which way up, from its pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from cuspid.dental.views import View
from cuspid.specialists.frames import Array, shrink
from cuspid.specialists.logits import sigmoid, softmax
from cuspid.specialists.manifest import PREPROCESSING
from cuspid.specialists.network import Network

SIDE = PREPROCESSING["view"].canvas[0]
CLASSES: tuple[View, ...] = (
    "panoramic",
    "lateral",
    "periapical",
    "bitewing",
    "photo",
    "histology",
    "unknown",
)
OUTPUTS = len(CLASSES) + 4 + 1
"""The classes, the four quarter turns, and whether the image is a negative."""


@dataclass(frozen=True)
class Pose:
    """How a radiograph differs from its usual display."""

    turns: int = 0
    """Quarter turns anticlockwise."""
    negative: bool = False

    @property
    def notes(self) -> list[str]:
        """Codes of the warnings that tell the user."""
        differences = {"turned": self.turns, "negative": self.negative}
        return [code for code, differs in differences.items() if differs]

    @property
    def candidates(self) -> list["Pose"]:
        """This pose, then the usual one, for a specialist to choose between."""
        return list(dict.fromkeys([self, Pose()]))

    def undo(self, grey: Array) -> Array:
        upright = np.ascontiguousarray(np.rot90(grey, -self.turns))
        return 255 - upright if self.negative else upright

    def restore(self, points: Array, size_wh: tuple[int, int]) -> Array:
        """Points on the undone image, as points on the original of size `size_wh`."""
        x, y = np.moveaxis(np.asarray(points, float), -1, 0)
        width, height = size_wh
        moved = [(x, y), (y, height - x), (width - x, height - y), (width - y, x)][self.turns]
        return np.stack(moved, -1)

    def follow(self, points: Array, size_wh: tuple[int, int]) -> Array:
        """Points on the original of size `size_wh`, as points on the undone image."""
        width, height = size_wh
        undone = (height, width) if self.turns % 2 else size_wh
        return Pose(-self.turns % 4).restore(points, undone)


@dataclass(frozen=True)
class ViewGuess:
    probabilities: dict[View, float]
    pose: Pose

    @property
    def best(self) -> View:
        return max(self.probabilities, key=self.probabilities.__getitem__)


def to_input(square: Array) -> Array:
    """A grey or RGB canvas as the network's three channels."""
    rgb = cv2.cvtColor(square, cv2.COLOR_GRAY2RGB) if square.ndim == 2 else square
    mean, spread = cv2.meanStdDev(rgb.reshape(SIDE, -1))
    centred = rgb.transpose(2, 0, 1).astype(np.float32) - float(mean[0, 0])
    return np.asarray(centred / (float(spread[0, 0]) + 10))


def guess_view(pixels: Array, network: Network) -> ViewGuess:
    square = shrink(pixels, (SIDE, SIDE))
    # Half a turn changes neither the view nor the polarity, and moves the pose by two.
    logits = network(
        np.stack([to_input(square), to_input(np.ascontiguousarray(square[::-1, ::-1]))])
    )
    count = len(CLASSES)
    classes = softmax(logits[:, :count].mean(0))
    turns = softmax((logits[0, count:-1] + np.roll(logits[1, count:-1], 2)) / 2)
    pose = Pose(
        turns=int(turns.argmax()) if turns.max() > 0.75 else 0,
        negative=bool(sigmoid(logits[:, -1].mean()) > 0.85),
    )
    return ViewGuess(dict(zip(CLASSES, classes.tolist(), strict=True)), pose)
