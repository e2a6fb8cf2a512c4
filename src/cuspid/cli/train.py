"""`cuspid train`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from cuspid.cli import console, shared
from cuspid.errors import CuspidError, missing_extra

_FOR_SPECIALISTS = ("torch", "onnx", "onnxscript", "safetensors", "huggingface_hub", "skimage")
_FOR_VLMS = ("torch", "transformers", "peft", "trl", "tensorboard")


def train(
    recipe: Annotated[
        str,
        typer.Argument(
            help="oralgpt, dentvlm or laptop for a VLM; a specialist such as teeth or landmarks; "
            "or a recipe file."
        ),
    ],
    datasets: Annotated[
        list[Path],
        typer.Argument(help="From 'cuspid data build' for a VLM, or 'import' for a specialist."),
    ],
    out: Annotated[Path, typer.Option(help="Folder for the model, its card and checkpoints.")],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", help="Change a setting, such as sft.epochs=2; may be repeated."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Short for --set seed=N.")] = None,
    measure_only: Annotated[
        bool, typer.Option("--measure-only", help="Measure the model in --out; do not train.")
    ] = False,
    model: Annotated[
        str | None, shared.vlm_option("The checkpoint or adapter to start from.")
    ] = None,
    varied: Annotated[
        list[str] | None,
        typer.Option("--vary", help="SETTING=A,B: run each value and tabulate; may be repeated."),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="The model that scores GRPO's replies; by default offline.")
    ] = None,
    base_url: shared.BaseUrl = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check a VLM's data, estimate its needs, and stop.")
    ] = False,
) -> None:
    """Train a VLM or a specialist. An interrupted run resumes where it stopped."""
    from cuspid.training.vlm.recipe import is_vlm_recipe

    for_vlm = is_vlm_recipe(recipe)
    if not all(map(find_spec, _FOR_VLMS if for_vlm else _FOR_SPECIALISTS)):
        raise missing_extra("Training", "train")
    console.show_log()
    named = {"seed": seed, "model": model, "judge": judge}
    overrides = console.pairs(settings, "--set")
    overrides |= {name: str(value) for name, value in named.items() if value is not None}
    if not for_vlm:
        if model or varied or judge or dry_run:
            raise CuspidError(
                "--model, --vary, --judge and --dry-run are for a VLM's recipe: oralgpt, dentvlm, "
                "laptop, or a file like them."
            )
        _train_specialist(recipe, overrides, datasets, out, measure_only)
        return
    from cuspid.training.vlm.campaign import Campaign, variants_of

    recipes = variants_of(recipe, overrides, console.pairs(varied, "--vary"))
    campaign = Campaign(recipes, datasets, out, base_url)
    if campaign.state.is_main_process:
        for problem in campaign.problems:
            console.err.print(console.text(problem, "yellow"), soft_wrap=True)
        for label, run in () if measure_only else campaign.runs.items():
            _show(campaign.estimates(run.plan), label)
    if outcome := None if dry_run else campaign.run(measure_only=measure_only):
        _show(outcome.rows, "On the val split, with 95% intervals")
        for folder in outcome.models:
            line = f"Use it with --model hf:{folder}; its card is README.md there."
            console.out.print(console.text(line), soft_wrap=True)
    if campaign.problems and campaign.state.is_main_process:
        raise typer.Exit(1)


def _show(rows: list[list[str]], title: str) -> None:
    if rows:
        table = Table(*rows[0], title=console.text(title), title_justify="left", box=None)
        for row in rows[1:]:
            table.add_row(*map(console.text, row))
        console.out.print(table)


def _train_specialist(
    recipe: str, overrides: dict[str, str], datasets: list[Path], out: Path, measure_only: bool
) -> None:
    from cuspid.training.specialists.recipe import load_recipe
    from cuspid.training.specialists.run import train_specialist

    chosen = load_recipe(recipe, overrides)
    for metric in train_specialist(chosen, datasets, out, measure_only=measure_only):
        if estimate := metric.estimate:
            value = f"{estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"
            name = f"{metric.task}: {metric.measure}" if metric.task else metric.measure
            console.out.print(console.text(f"{name}: {value} on {metric.data}"))
    console.out.print(console.text(f"Model card: {out / chosen.trains / 'card.md'}"))
    console.out.print(console.text(f"Use it with: cuspid read --specialists {out} PATH"))
