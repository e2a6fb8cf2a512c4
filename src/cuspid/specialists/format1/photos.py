"""Findings on a whole photo or slide, and where on it the evidence lies."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from cuspid.specialists.format1.backbone import DEPTH, Tokens, encode, run_head, squeezed
from cuspid.specialists.format1.stored import settings_of
from cuspid.specialists.frames import Array
from cuspid.specialists.network import Network
from cuspid.specialists.photo.encoder import EncodedImage
from cuspid.specialists.photo.findings import ImageScores

CANVAS = (224, 224)
_NUDGE, _PEAK_WEIGHT = 0.02, 0.5


def photo_features(tokens: Tokens) -> Array:
    """The class token, and the mean and the spread of the cells."""
    return np.concatenate([tokens.pooled(), tokens.grid.std((0, 1))])


@dataclass(frozen=True)
class Look:
    """The backbone's tokens of an image and of its mirror image, whose grid is flipped back."""

    both: tuple[Tokens, Tokens]

    @classmethod
    def at(cls, pixels: Array, backbone: Network) -> Self:
        canvas = squeezed(pixels, CANVAS)
        own, other = (encode(np.ascontiguousarray(c), backbone) for c in (canvas, canvas[:, ::-1]))
        return cls((own, Tokens(other.whole, other.grid[:, ::-1])))

    @property
    def grid(self) -> Array:
        return np.asarray((self.both[0].grid + self.both[1].grid) / 2)

    def influence(self, head: Network) -> dict[str, Array]:
        """How far each score rises when one cell weighs more among the cells."""
        rises = []
        for tokens in self.both:
            whole, mean, spread = np.split(photo_features(tokens), 3)
            apart = tokens.grid.reshape(-1, DEPTH) - mean
            spreads = np.sqrt((1 - _NUDGE) * (spread**2 + _NUDGE * apart**2))
            nudged = np.hstack(
                [np.broadcast_to(whole, apart.shape), mean + _NUDGE * apart, spreads]
            )
            scores, _ = run_head(head, nudged)
            rises.append(scores - scores.mean(0))
        return self._maps(np.mean(rises, 0), head, blur=0.8)

    def responses(self, locator: Network) -> dict[str, Array]:
        """For each cell, about the share of it that a labeller would have boxed."""
        return self._maps(run_head(locator, self.grid.reshape(-1, DEPTH))[0], locator, blur=0.5)

    def _maps(self, columns: Array, head: Network, blur: float) -> dict[str, Array]:
        maps = columns.T.reshape(-1, *self.both[0].grid.shape[:2])
        return {
            task: cv2.GaussianBlur(np.ascontiguousarray(cells), (0, 0), blur)
            for task, cells in zip(settings_of(head)["conditions"], maps, strict=True)
        }


def score_image(
    backbone: Network, head: Network, locator: Network | None, image: EncodedImage
) -> ImageScores:
    """A small lesion is lost in the mean of the cells, so the locator's peak is added."""
    look = Look.at(image.pixels, backbone)
    scores, distances = run_head(head, np.stack([photo_features(own) for own in look.both]))
    named = zip(settings_of(head)["conditions"], scores.mean(0).tolist(), strict=True)
    responses = look.responses(locator) if locator else {}
    peaks = {task: np.sort(cells.ravel())[-4:].mean() for task, cells in responses.items()}
    summed = {task: float(score + _PEAK_WEIGHT * peaks.get(task, 0)) for task, score in named}
    return ImageScores(summed, look.influence(head) | responses, float(distances.mean()))
