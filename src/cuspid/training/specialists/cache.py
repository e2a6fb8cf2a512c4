"""Keeping the outputs of frozen networks on disk, so that a head can be fitted again in seconds."""

import hashlib
from pathlib import Path

import numpy as np

from cuspid.files import replacing
from cuspid.specialists.frames import Array
from cuspid.specialists.network import Network


class CachedNetwork(Network):
    """A network that runs once for each input. Its outputs are rounded to 16 bits."""

    def __init__(self, path: Path, folder: Path) -> None:
        super().__init__(path)
        self.folder = folder / self.digest

    def outputs(self, *inputs: Array) -> list[Array]:
        key = hashlib.sha256()
        for batch in inputs:
            key.update(f"{batch.shape}{batch.dtype}".encode() + batch.tobytes())
        count = len(self.session.get_outputs())
        paths = [self.folder / f"{key.hexdigest()[:32]}-{n}.npy" for n in range(count)]
        if not all(path.exists() for path in paths):
            for path, output in zip(paths, super().outputs(*inputs), strict=True):
                with replacing(path) as scratch, scratch.open("wb") as file:
                    np.save(file, output.astype(np.float16))
        return [np.load(path).astype(np.float32) for path in paths]
