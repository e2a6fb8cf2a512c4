"""From a recipe and datasets to a trained, measured specialist."""

import hashlib
import logging
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from cuspid.datasets.format import load_dataset
from cuspid.errors import CuspidError
from cuspid.files import read_text, write_text
from cuspid.specialists.manifest import CARD, MANIFEST
from cuspid.training.specialists.assessment import CardMetric
from cuspid.training.specialists.cards import model_card
from cuspid.training.specialists.job import Job, labelled_in
from cuspid.training.specialists.recipe import Recipe, load_recipe, recipe_names

log = logging.getLogger(__name__)


def train_specialist(
    recipe: Recipe, datasets: list[Path], out: Path, *, measure_only: bool = False
) -> list[CardMetric]:
    """Train into a folder under `out`, or resume the run that is there, and write the card.

    Each kind of specialist has a module of its name in `tasks` and another in `measures`.

    Returns:
        The card's main metrics.
    """
    job = Job(recipe, [load_dataset(folder) for folder in datasets], out)
    if recipe.kind == "encoder":
        raise CuspidError("The encoder is not trained here. scripts/export_encoder.py writes it.")
    if not measure_only:
        job = _without_unlabelled_defaults(job)
        _claim_checkpoints(job)
        import_module(f"{__package__}.tasks.{recipe.kind}").train(job)
    elif not (job.folder / MANIFEST).is_file():
        raise CuspidError(
            f"{out} has no {recipe.trains}/{MANIFEST} to measure. Train it, or copy the shipped "
            "specialist's folder there."
        )
    log.info("Measuring on the val split")
    metrics: list[CardMetric] = import_module(f"{__package__}.measures.{recipe.kind}").measure(job)
    if metrics or not measure_only:
        write_text(job.folder / CARD, model_card(job, metrics))
    quoted = {metric.task: metric.data for metric in reversed(metrics)}
    return [metric for metric in metrics if not metric.task or quoted[metric.task] == metric.data]


def _without_unlabelled_defaults(job: Job) -> Job:
    """Of a shipped recipe's own list of conditions, those are learnt that the data labels."""
    recipe = job.recipe
    if recipe.trains not in recipe_names():
        return job
    labelled = {task for dataset in job.datasets for task in labelled_in(dataset)}
    kept = [task for task in recipe.conditions if task in labelled]
    if (
        kept in ([], recipe.conditions)
        or recipe.conditions != load_recipe(recipe.trains, {}).conditions
    ):
        return job
    log.info("Learning the conditions that the data labels: %s", ", ".join(kept))
    return replace(job, recipe=recipe.model_copy(update={"conditions": kept}))


def _claim_checkpoints(job: Job) -> None:
    """Refuse to resume from checkpoints that other settings or other data made."""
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
