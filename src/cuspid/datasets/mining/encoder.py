"""Images as vectors from a pretrained encoder, each computed once."""

import base64
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
import transformers
from pydantic import BaseModel

from cuspid.errors import CuspidError
from cuspid.files import read_json_values
from cuspid.imaging.load import load_image
from cuspid.imaging.picture import Pixels, UnreadableImageError
from cuspid.jobs.journal import Journal
from cuspid.jobs.progress import Progress
from cuspid.specialists.frames import shrink
from cuspid.vlm.local.checkpoint import choose_device, file_in, loading

BATCH = 16
SIDE = 224


class _Vector(BaseModel):
    encoder: str
    file: str
    """Its path, size and time of change."""
    values: str
    """Half-precision floats, in base64."""


class Encoder:
    def __init__(self, name: str, store: Path, device: str | None = None) -> None:
        self.name, self._journal = name, Journal(store, _Vector)
        self._device = choose_device(device)

    @cached_property
    def _parts(self) -> tuple[Any, Pixels, Pixels]:
        with loading(self.name):
            if not (path := file_in(self.name, "preprocessor_config.json")):
                raise CuspidError(f"{self.name} is not an image encoder: it has no preprocessor.")
            settings = read_json_values(path)[0]
            network = transformers.AutoModel.from_pretrained(self.name, dtype=torch.float32)
            network = getattr(network, "vision_model", network).to(self._device).eval()
            return network, np.array(settings["image_mean"]), np.array(settings["image_std"])

    def vectors(
        self, paths: Sequence[Path], progress: Progress
    ) -> tuple[dict[Path, Pixels], dict[Path, str]]:
        """Unit vectors, and the cause for each image that cannot be read."""
        known = {v.file: v.values for v in self._journal if v.encoder == self.name}
        keys, faults = {path: _key(path) for path in paths}, {}
        waiting = [path for path, key in keys.items() if key not in known]
        for start in range(0, len(waiting), BATCH):
            squares = {}
            for path in waiting[start : start + BATCH]:
                try:
                    small = shrink(load_image(path).pixels, (SIDE, SIDE))
                    squares[path] = cv2.merge([small] * 3) if small.ndim == 2 else small
                except UnreadableImageError as error:
                    faults[path] = str(error)
            for path, row in zip(squares, self._encode(list(squares.values())), strict=True):
                values = known[keys[path]] = base64.b64encode(row.tobytes()).decode()
                self._journal.add(_Vector(encoder=self.name, file=keys[path], values=values))
            progress("Encoding", min(start + BATCH, len(waiting)), len(waiting), 0)
        found = {
            path: np.frombuffer(base64.b64decode(known[key]), "<f2")
            for path, key in keys.items()
            if key in known
        }
        return found, faults

    @torch.inference_mode()
    def _encode(self, squares: list[Pixels]) -> Pixels:
        """The pooled output sums up the scene; the mean over patches keeps local texture."""
        if not squares:
            return np.empty(0)
        network, mean, spread = self._parts
        batch = ((np.stack(squares) / 255 - mean) / spread).transpose(0, 3, 1, 2)
        with loading(self.name):
            output = network(pixel_values=torch.tensor(batch, dtype=torch.float32).to(self._device))
        states = output.last_hidden_state
        patches = states.mean(1) if states.ndim == 3 else states.mean((2, 3))
        pooled = getattr(output, "pooler_output", None)
        parts = [patches if pooled is None else pooled.flatten(1), patches]
        joined = torch.cat([torch.nn.functional.normalize(part) for part in parts], 1) / 2**0.5
        return joined.cpu().numpy().astype("<f2")


def _key(path: Path) -> str:
    stat = path.stat() if path.exists() else None
    return ascii((str(path), stat and stat.st_size, stat and stat.st_mtime_ns))
