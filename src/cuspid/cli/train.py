"""`cuspid train`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from cuspid.cli import console
from cuspid.errors import missing_extra

_TRAIN_EXTRA = ("torch", "onnx", "safetensors", "huggingface_hub", "skimage")


def train(
    recipe: Annotated[
        str,
        typer.Argument(help="view, teeth, dentition, tooth-findings, landmarks, or a recipe file."),
    ],
    datasets: Annotated[list[Path], typer.Argument(help="Folders from 'cuspid data import'.")],
    out: Annotated[Path, typer.Option(help="Folder for the model, its card and checkpoints.")],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", help="Change a setting, such as main.steps=200; may be repeated."),
    ] = None,
    measure_only: Annotated[
        bool, typer.Option("--measure-only", help="Measure the model in --out; do not train.")
    ] = False,
) -> None:
    """Train a specialist on labelled data. An interrupted run goes on where it stopped."""
    if not all(map(find_spec, _TRAIN_EXTRA)):
        raise missing_extra("Training", "train")
    from cuspid.training.run import load_recipe, train_specialist

    console.show_log()
    chosen = load_recipe(recipe, console.pairs(settings, "--set"))
    for figure in train_specialist(chosen, datasets, out, measure_only=measure_only):
        if estimate := figure.estimate:
            value = f"{estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"
            console.out.print(console.text(f"{figure.measure}: {value} on {figure.data}"))
    console.out.print(console.text(f"Model card: {out / f'{chosen.trains}.md'}"))
    console.out.print(console.text(f"Use it with: cuspid read --specialists {out} PATH"))
