"""Starting a network, and running one of its recipe's stages."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from cuspid.specialists.network import Network
from cuspid.training.specialists.export import export
from cuspid.training.specialists.job import Job
from cuspid.training.specialists.loop import Draw, fit
from cuspid.training.specialists.networks import start_from_imagenet


def new_network(job: Job, build: Callable[[], nn.Module]) -> nn.Module:
    torch.manual_seed(job.recipe.seed)
    network = build()
    start_from_imagenet(network)
    return network


def run_stage(
    job: Job,
    stage: str,
    network: nn.Module,
    draw: Draw,
    loss: Callable[..., Tensor],
    inputs: int = 1,
) -> Network:
    """Train, and give the network as the reader would run it."""
    settings = job.stage(stage)
    seed = job.recipe.seed * 10 + list(job.recipe.stages).index(stage)
    fit(network, draw, loss, settings, job.checkpoint(stage), seed, inputs)
    rng = np.random.default_rng(seed)
    columns = zip(*(draw(rng)[:inputs] for _ in range(3)), strict=True)
    examples = tuple(torch.from_numpy(np.stack(column)).float() for column in columns)
    return export(network, examples, job.checkpoint(stage, ".onnx"))
