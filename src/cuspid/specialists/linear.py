"""A linear head on the encoder's features, stored as NumPy arrays."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from cuspid.errors import CuspidError
from cuspid.files import replacing
from cuspid.specialists.frames import Array
from cuspid.specialists.network import WeightsFile


@dataclass(frozen=True)
class LinearHead:
    weights: Array
    """Features x outputs."""
    bias: Array
    locators: Array = field(default_factory=lambda: np.zeros((0, 0)))
    """Token depth x outputs: how much one token speaks for each output."""
    centres: Array = field(default_factory=lambda: np.zeros((0, 0)))
    """Unit embeddings that stand for the training images."""

    def __call__(self, features: Array) -> Array:
        return np.asarray(features @ self.weights + self.bias)

    def distance(self, embedding: Array) -> float:
        """From the most similar training images; 0 for a copy of them."""
        return float(1 - (self.centres @ embedding).max())

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as arrays:
                return cls(**arrays)
        except (OSError, ValueError, TypeError, BadZipFile) as error:
            raise CuspidError(f"Cannot load the model {path}: {error}") from None

    def save(self, path: Path) -> WeightsFile:
        arrays = {name: np.asarray(own, np.float32) for name, own in asdict(self).items()}
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]
        return WeightsFile(path)
