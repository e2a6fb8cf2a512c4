"""From a recipe and datasets to a trained, measured specialist."""

import hashlib
import logging
from importlib.resources import files
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from cuspid.datasets.format import load_dataset
from cuspid.dental.conditions import conditions
from cuspid.errors import CuspidError, first_fault
from cuspid.files import read_text, read_yaml, write_text
from cuspid.training.specialists import (
    bite,
    dentition,
    landmarks,
    photo_findings,
    photo_view,
    teeth,
    tooth_conditions,
    tooth_findings,
    view,
)
from cuspid.training.specialists.cards import model_card
from cuspid.training.specialists.job import Figure, Job, Recipe, Specialist

log = logging.getLogger(__name__)

_TRAINERS = {
    "view": view,
    "teeth": teeth,
    "dentition": dentition,
    "tooth-findings": tooth_findings,
    "landmarks": landmarks,
    "tooth-conditions": tooth_conditions,
    "photo-view": photo_view,
    "photo-findings": photo_findings,
    "mucosa": photo_findings,
    "histology": photo_findings,
    "bite": bite,
}


def load_recipe(name: str, overrides: dict[str, str]) -> Recipe:
    """A shipped recipe or a YAML file, with settings such as `main.steps` replaced."""
    shipped = name in get_args(Specialist)
    path = Path(
        str(files("cuspid.training.specialists") / "recipes" / f"{name}.yaml") if shipped else name
    )
    if not path.is_file():
        raise CuspidError(f"'{name}' is neither a recipe file nor one of {', '.join(_TRAINERS)}.")
    try:
        fields = Recipe.model_validate(read_yaml(path)).model_dump()
        for key, value in overrides.items():
            stage, _, setting = key.rpartition(".")
            stages = fields["stages"] | fields["heads"]
            if stage and stage not in stages:
                raise CuspidError(f"No stage '{stage}'; there are: {', '.join(stages)}.")
            target = stages[stage] if stage else fields
            target[setting] = value.split(",") if isinstance(target.get(setting), list) else value
        recipe = Recipe.model_validate(fields)
    except ValidationError as error:
        raise CuspidError(f"Recipe {name}: {first_fault(error)}") from None
    if unknown := [task for task in recipe.conditions + recipe.rare if task not in conditions()]:
        raise CuspidError(f"Recipe {name}: unknown conditions: {', '.join(unknown)}.")
    return recipe


def train_specialist(
    recipe: Recipe, datasets: list[Path], out: Path, *, measure_only: bool = False
) -> list[Figure]:
    """Train into `out`, or go on with the run that is there. Writes the model and its card.

    Returns:
        The card's main figures.
    """
    job = Job(recipe, [load_dataset(folder) for folder in datasets], out)
    trainer = _TRAINERS[recipe.trains]
    if not measure_only:
        _claim_checkpoints(job)
        trainer.train(job)
    elif not (out / f"{recipe.trains}.onnx").is_file():
        raise CuspidError(f"{out} has no {recipe.trains}.onnx to measure.")
    log.info("Measuring on the val split")
    figures: list[Figure] = trainer.evaluate(job)
    write_text(out / f"{recipe.trains}.md", model_card(job, figures))
    quoted = {figure.cell[0]: figure.data for figure in reversed(figures) if figure.cell}
    return [f for f in figures if not f.cell or quoted[f.cell[0]] == f.data]


def _claim_checkpoints(job: Job) -> None:
    """Refuse to go on from checkpoints that other settings or other data made."""
    digest = hashlib.sha256()
    digest.update(job.recipe.model_dump_json(include={"seed", "stages", "conditions"}).encode())
    for dataset in job.datasets:
        digest.update(dataset.header.model_dump_json(include={"exhaustive", "upright"}).encode())
        for item in dataset.items:
            digest.update(item.model_dump_json().encode())
    record = job.checkpoint("run", ".txt")
    started = any(job.checkpoint(stage).exists() for stage in job.recipe.stages)
    if started and record.exists() and read_text(record) != digest.hexdigest():
        raise CuspidError(
            f"{job.out} holds a '{job.recipe.trains}' run with other settings or data. "
            "Choose another --out, or delete its checkpoints folder to start again."
        )
    write_text(record, digest.hexdigest())
