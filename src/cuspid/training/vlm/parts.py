"""The three parts of a VLM, and which of them a stage trains."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import torch

from cuspid.training.vlm.recipe import Part

_PROJECTOR = re.compile(r"(^|\.)(connector|merger|deepstack_merger_list)(\.|$)")
_VISION = re.compile(r"(^|\.)(vision_model|visual)(\.|$)")


def part_of(name: str) -> Part:
    """By a module's or tensor's whole path, since names such as `q_proj` occur in two parts."""
    if _PROJECTOR.search(name):  # Qwen keeps its projector inside the encoder
        return "projector"
    return "vision" if _VISION.search(name) else "language"


def linear_layers(network: Any, parts: Collection[Part]) -> list[str]:
    """Where LoRA goes. TRL reads the output layer's weight directly, so that one is left out."""
    return [
        name
        for name, module in network.named_modules()
        if isinstance(module, torch.nn.Linear) and name != "lm_head" and part_of(name) in parts
    ]


def train_only(network: Any, parts: Collection[Part]) -> None:
    """Freeze all but these parts, or all but their LoRA tensors if the network has an adapter."""
    adapted = hasattr(network, "peft_config")

    def freeze() -> None:
        for name, tensor in network.named_parameters():
            tensor.requires_grad_(part_of(name) in parts and (not adapted or ".default." in name))

    def then_freeze(method: Callable[..., Any], *args: Any, **options: Any) -> Any:
        result = method(*args, **options)
        freeze()
        return result

    freeze()
    # These thaw the whole adapter. TRL calls them around each reference pass, and on resuming.
    for name in ("add_adapter", "load_adapter", "set_adapter") if adapted else ():
        setattr(network, name, partial(then_freeze, getattr(network, name)))
