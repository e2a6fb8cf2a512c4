"""Keeping the outputs of frozen networks on disk, so that a head can be fitted again in seconds."""

import hashlib
from pathlib import Path

import numpy as np

from cuspid.files import replacing
from cuspid.specialists.frames import Array
from cuspid.specialists.runtime import Network


class Remembered(Network):
    """A network that runs once for each input. Its outputs are rounded to 16 bits."""

    def __init__(self, path: Path, folder: Path) -> None:
        super().__init__(path)
        self.folder = folder / self.digest

    def __call__(self, batch: Array) -> Array:
        key = hashlib.sha256(f"{batch.shape}{batch.dtype}".encode() + batch.tobytes()).hexdigest()
        path = self.folder / key[:2] / f"{key[2:32]}.npy"
        if not path.exists():
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.save(file, super().__call__(batch).astype(np.float16))
        return np.asarray(np.load(path), np.float32)
