"""One seeded, resumable optimisation loop for every specialist."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn

from cuspid.files import replacing
from cuspid.specialists.frames import Array

log = logging.getLogger(__name__)

Draw = Callable[[np.random.Generator], Sequence[Array]]
"""Makes one training sample: the network's input, then the loss's targets."""

CHECKPOINT_EVERY = 100


class Stage(BaseModel):
    """The settings of one run of the loop."""

    model_config = ConfigDict(extra="forbid")

    steps: int = Field(ge=0)
    batch: int = Field(ge=2)
    learning_rate: float = Field(gt=0)
    weight_decay: float = Field(0.05, ge=0)


def fit(
    network: nn.Module,
    draw: Draw,
    loss_of: Callable[..., Tensor],
    stage: Stage,
    checkpoint: Path,
    seed: int,
) -> None:
    """Train with AdamW on a cosine schedule, going on from `checkpoint` if it exists."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    groups: list[dict[str, Any]] = [
        {"params": [p for p in network.parameters() if p.ndim > 1]},
        {"params": [p for p in network.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=stage.weight_decay, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
        log.info("%s: going on from step %d of %d", checkpoint.stem, done, stage.steps)

    losses, started = [], time.monotonic()
    for step in range(done + 1, stage.steps + 1):
        torch.manual_seed(seed + step)
        rng = np.random.default_rng([seed, step])
        columns = zip(*(draw(rng) for _ in range(stage.batch)), strict=True)
        images, *targets = (torch.from_numpy(np.stack(c)).to(device) for c in columns)
        for group in optimiser.param_groups:
            group["lr"] = stage.learning_rate * _schedule(step / stage.steps)
        with torch.autocast(device.type, torch.bfloat16, enabled=_fast_bfloat16(device)):
            output = network(images.contiguous(memory_format=torch.channels_last))
        loss = loss_of(output.float(), *targets)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
        optimiser.step()
        losses.append(loss.item())

        if step % CHECKPOINT_EVERY == 0 or step == stage.steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as scratch:
                torch.save({**state, "step": step}, scratch)
            minutes = (time.monotonic() - started) / (step - done) * (stage.steps - step) / 60
            log.info(
                "%s: step %d of %d, loss %.3f, about %.0f min left",
                *(checkpoint.stem, step, stage.steps, np.mean(losses), minutes),
            )
            losses.clear()
    network.cpu().eval()


def _schedule(progress: float, warm_up: float = 0.04) -> float:
    return min(progress / warm_up, 1.0) * (0.01 + 0.99 * (1 + math.cos(math.pi * progress)) / 2)


def _fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
