"""Checking a recipe against its data before step one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cuspid.datasets.format import IMAGE_MARK, Dataset
from cuspid.datasets.questions import digest_of
from cuspid.errors import CuspidError
from cuspid.imaging.picture import UnreadableImageError
from cuspid.training.vlm.encoding import ExampleEncoder
from cuspid.training.vlm.examples import TuningExample, examples_in, stage_examples
from cuspid.training.vlm.measuring import ValidationSet, validation_set
from cuspid.training.vlm.models import tuned_preset
from cuspid.training.vlm.recipe import TuningRecipe, TuningStage
from cuspid.vlm.local.checkpoint import Checkpoint
from cuspid.vlm.local.prompts import Prompter
from cuspid.vlm.presets import Preset

_NOT_LEARNING = {"measure", "merge", "features_gb", "save_minutes", "checkpointing", "stages"}


@dataclass(frozen=True)
class StagePlan:
    name: str
    stage: TuningStage
    encoder: ExampleEncoder
    examples: list[TuningExample]
    lengths: list[int]
    """In tokens, with images and the reference's reply."""
    image_tokens: list[int]
    digest: str
    """Of all that shapes this stage's weights, the earlier stages included."""

    @cached_property
    def images(self) -> int:
        return len({path for example in self.examples for path in example.paths})

    def per_step(self, processes: int) -> int:
        """Samples, or for GRPO prompts, in one step of the optimiser."""
        stage = self.stage
        return (
            stage.batch
            * stage.accumulation
            * processes
            // (stage.grpo.samples if stage.grpo else 1)
        )

    def steps(self, processes: int) -> int:
        rounded = math.floor if self.stage.grpo else math.ceil
        epoch = rounded(len(self.examples) / self.per_step(processes))
        return self.stage.steps or math.ceil(self.stage.epochs * epoch)


@dataclass(frozen=True)
class Plan:
    recipe: TuningRecipe
    start: Checkpoint
    preset: Preset
    stages: list[StagePlan]
    validation: ValidationSet


class ImageCheck:
    """Opens each image once, and remembers why it could not."""

    def __init__(self) -> None:
        self._faults: dict[str, str | None] = {}

    @property
    def problems(self) -> list[str]:
        return [f"{path}: {fault} Left out." for path, fault in self._faults.items() if fault]

    def __call__(self, example: TuningExample) -> bool:
        for item, path in zip(example.items, map(str, example.paths), strict=True):
            if path not in self._faults:
                try:
                    example.dataset.picture(item)
                    self._faults[path] = None
                except UnreadableImageError as error:
                    self._faults[path] = str(error)
        return not any(self._faults[str(path)] for path in example.paths)


def make_plan(
    recipe: TuningRecipe, datasets: Sequence[Dataset], readable: ImageCheck, processes: int = 1
) -> Plan:
    pool, held_out = examples_in(datasets, "train"), examples_in(datasets, "val")
    if not pool:
        raise CuspidError(
            "These datasets hold no training samples. Make some from labelled images with "
            "'cuspid data build'."
        )
    _check_split(pool, held_out)
    chosen = {name: stage_examples(recipe, stage, pool) for name, stage in recipe.active.items()}
    for name, examples in chosen.items():
        if not examples:
            wanted = sorted({kind for p in recipe.stages[name].data for kind in p.stage})
            raise CuspidError(
                f"Stage '{name}' has no data: no training sample of stage {' or '.join(wanted)} "
                f"passes its filters. To go without it, add --set {name}.epochs=0."
            )
    start = Checkpoint.find(recipe.model.removeprefix("hf:"), None)
    preset, stages = tuned_preset(recipe, start), list[StagePlan]()
    digest = digest_of([recipe.model_dump(exclude=_NOT_LEARNING, exclude_defaults=True)])
    for name, stage in recipe.active.items():
        pixels = min(stage.max_pixels or preset.max_pixels, preset.max_pixels)
        encoder = ExampleEncoder(Prompter(start, preset.model_copy(update={"max_pixels": pixels})))
        examples = list(filter(readable, chosen[name]))
        texts = [[e.cluster, e.sample.text, [t.text for t in e.sample.turns]] for e in examples]
        digest = digest_of([digest, stage.model_dump(exclude_defaults=True), texts])
        counts = [_token_counts(recipe, encoder, example) for example in examples]
        lengths, shown = [count[0] for count in counts], [count[1] for count in counts]
        stages.append(StagePlan(name, stage, encoder, examples, lengths, shown, digest))
        _check_batch(stages[-1], processes)
    return Plan(recipe, start, preset, stages, validation_set(recipe, held_out, readable))


def _check_split(pool: Sequence[TuningExample], held_out: Sequence[TuningExample]) -> None:
    def names(examples: Sequence[TuningExample]) -> set[str]:
        patients = {f"Patient {i.patient}" for e in examples for i in e.items if i.patient}
        return patients | {str(path) for example in examples for path in example.paths}

    if both := names(pool) & names(held_out):
        raise CuspidError(
            f"{min(both)} is in both train and val. Run 'cuspid data split' before building."
        )


def _token_counts(
    recipe: TuningRecipe, encoder: ExampleEncoder, example: TuningExample
) -> tuple[int, int]:
    sample = example.sample
    if sum(turn.text.count(IMAGE_MARK) for turn in sample.turns) != len(sample.images):
        raise CuspidError(f"Sample {sample.id} needs one {IMAGE_MARK} for each of its images.")
    ids, _ = encoder.labelled(example)
    shown = ids.count(encoder.prompter.image_id)
    if len(ids) > recipe.max_length:
        raise CuspidError(
            f"Sample {sample.id} has {len(ids)} tokens, {shown} of them for images, and max_length "
            f"is {recipe.max_length}. Nothing is cut off: lower max_pixels, or raise max_length."
        )
    return len(ids), shown


def _check_batch(plan: StagePlan, processes: int) -> None:
    stage = plan.stage
    if stage.grpo and stage.batch * stage.accumulation * processes % stage.grpo.samples:
        raise CuspidError(
            f"Stage '{plan.name}': batch x accumulation x processes should be a multiple of the "
            f"{stage.grpo.samples} samples in a group."
        )
    if len(plan.examples) < (needed := plan.per_step(processes) if stage.grpo else 1):
        raise CuspidError(
            f"Stage '{plan.name}' needs {needed} samples with readable images, and has "
            f"{len(plan.examples)}. To go without it, add --set {plan.name}.epochs=0."
        )
