"""Encoding each image once while the vision encoder is frozen.

What is kept is the output of the encoder's blocks, before the projector, so it also serves
stages that train the projector. On a hit the blocks are skipped and the rest of the model runs
as it is, which gives the same loss for every family.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from cuspid.files import replacing
from cuspid.training.vlm.parts import part_of

FREE_DISK_BYTES = 5 * 2**30
"""Nothing more is stored once less than this is free."""


def _digest(tensors: Iterable[Tensor]) -> str:
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(f"{tuple(tensor.shape)} {tensor.dtype}".encode())
        digest.update(tensor.detach().contiguous().view(torch.uint8).cpu().numpy().data)
    return digest.hexdigest()[:32]


class _Replay:
    def __init__(self, network: Any, folder: Path, max_bytes: float) -> None:
        modules = dict(network.named_modules())
        self.tower = next(m for n, m in modules.items() if n.endswith((".visual", ".vision_model")))
        self.is_qwen = hasattr(self.tower, "blocks")
        self.blocks = list(self.tower.blocks if self.is_qwen else self.tower.encoder.layers)
        # Qwen3-VL also projects the output of some earlier blocks.
        self.taps = {*getattr(self.tower, "deepstack_visual_indexes", ()), len(self.blocks) - 1}
        weights = {n: t for n, t in network.named_parameters() if part_of(n) == "vision"}
        idle = {n.split(".lora_")[0] for n, t in weights.items() if ".lora_B" in n and not t.any()}
        acting = (t for n, t in weights.items() if n.split(".lora_")[0] not in idle)
        self.folder = folder / _digest(acting)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.room = max_bytes - sum(path.stat().st_size for path in folder.glob("*/*"))
        self.states: dict[str, Tensor] = {}
        self.recording = False

    def tower_forward(self, forward: Any, *args: Any, **options: Any) -> Any:
        found: dict[str, dict[str, Tensor]] = {}
        keys = []
        for inputs in self._each_image(*args, **options):
            keys.append(key := _digest(inputs.values()))
            found[key] = found.get(key) or self._states_of(key, forward, inputs)
        self.states = {tap: torch.cat([found[key][tap] for key in keys]) for tap in found[key]}
        return forward(*args, **options)

    def _each_image(self, *args: Any, **options: Any) -> Iterator[dict[str, Tensor]]:
        if self.is_qwen:
            grids = options["grid_thw"]
            for patches, grid in zip(args[0].split(grids.prod(1).tolist()), grids, strict=True):
                yield {"hidden_states": patches, "grid_thw": grid[None]}
        else:
            tiles = zip(options["pixel_values"], options["patch_attention_mask"], strict=True)
            for tile, mask in tiles:
                yield {"pixel_values": tile[None], "patch_attention_mask": mask[None]}

    def _states_of(self, key: str, forward: Any, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        path = self.folder / f"{key}.safetensors"
        if path.exists():
            return load_file(path, str(next(iter(inputs.values())).device))
        self.states, self.recording = {}, True
        with torch.no_grad():
            forward(**inputs)
        self.recording = False
        size = sum(state.nbytes for state in self.states.values())
        if size <= self.room and shutil.disk_usage(self.folder).free > FREE_DISK_BYTES:
            self.room -= size
            with replacing(path) as scratch:
                save_file(self.states, scratch)
        return self.states

    def block_forward(
        self, forward: Any, n: int, hidden: Tensor, *args: Any, **options: Any
    ) -> Any:
        if not self.recording:
            return self.states.get(str(n), hidden)
        output = forward(hidden, *args, **options)
        if n in self.taps:
            self.states[str(n)] = output.contiguous()
        return output


@contextmanager
def encoding_once(network: Any, folder: Path, max_gb: float) -> Iterator[None]:
    """Within this, the frozen encoder's output for each image is stored in `folder` and reused."""
    if not max_gb:
        yield
        return
    replay = _Replay(network, folder, max_gb * 2**30)
    replay.tower.forward = partial(replay.tower_forward, replay.tower.forward)
    for n, block in enumerate(replay.blocks):
        block.forward = partial(replay.block_forward, block.forward, n)
    try:
        yield
    finally:
        for module in (replay.tower, *replay.blocks):
            del module.forward
