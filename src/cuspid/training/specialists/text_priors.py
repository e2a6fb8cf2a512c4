"""The text vectors that are stored beside the encoder, so that fitting a head needs no PyTorch."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from cuspid.files import read_yaml, replacing
from cuspid.specialists.frames import Array

PROMPTS, VECTORS = Path(__file__).parent / "prompts.yaml", "text.npz"


def save_text_vectors(folder: Path, embed: Callable[[Sequence[str]], Array]) -> None:
    def mean(prompts: Sequence[str]) -> Array:
        vector = embed(prompts).mean(0)
        return np.asarray(vector / np.linalg.norm(vector))

    prompts = read_yaml(PROMPTS)
    baseline = mean(prompts["baseline"])
    vectors = {task: mean(own) - baseline for task, own in prompts["conditions"].items()}
    vectors |= {scene: mean(own) for scene, own in prompts["scenes"].items()}
    with replacing(folder / VECTORS) as scratch, scratch.open("wb") as file:
        np.savez(file, **vectors)  # type: ignore[arg-type]


def text_vectors_in(folder: Path) -> dict[str, Array]:
    """By condition or scene. Empty for an encoder that has none."""
    if not (folder / VECTORS).is_file():
        return {}
    with np.load(folder / VECTORS) as vectors:
        return dict(vectors)
