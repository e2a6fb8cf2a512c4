"""Keeping the prompts that a model sometimes gets right, as only those give GRPO a gradient."""

import logging
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
from accelerate import PartialState
from pydantic import BaseModel

from cuspid.jobs.journal import Journal
from cuspid.training.vlm.features import encoding_once
from cuspid.training.vlm.models import load_frozen
from cuspid.training.vlm.plan import StagePlan
from cuspid.training.vlm.recipe import Grpo, TuningRecipe
from cuspid.training.vlm.reward import rewards
from cuspid.training.vlm.sampling import replies
from cuspid.vlm.local.checkpoint import Checkpoint
from cuspid.vlm.protocol import Model

log = logging.getLogger(__name__)


class Trials(BaseModel):
    prompt: int
    scores: list[float]
    """Answer rewards. A reply that the judge failed on has none."""


def is_medium(scores: Sequence[float], grpo: Grpo) -> bool:
    if len(scores) < 2:
        return False
    return (
        grpo.hardest <= fmean(scores) <= grpo.easiest and max(scores) - min(scores) >= grpo.spread
    )


def medium_prompts(
    recipe: TuningRecipe,
    plan: StagePlan,
    checkpoint: Checkpoint,
    judge: Model | None,
    state: PartialState,
    folder: Path,
    features: Path,
) -> list[int]:
    """Each process tries its share of the prompts, and keeps a journal in `folder`."""
    grpo = plan.stage.grpo
    assert grpo

    def tried() -> dict[int, list[float]]:
        journals = (Journal(path, Trials) for path in folder.glob("trials-*.jsonl"))
        return {trials.prompt: trials.scores for journal in journals for trials in journal}

    own = range(state.process_index, len(plan.examples), state.num_processes)
    if waiting := sorted(set(own) - tried().keys()):
        log.info("%s: trying %d prompts %d times each", plan.name, len(waiting), grpo.trials)
        folder.mkdir(parents=True, exist_ok=True)
        journal = Journal(folder / f"trials-{state.process_index}.jsonl", Trials)
        network = load_frozen(recipe, checkpoint, state.device)
        together = max(recipe.measure.batch // grpo.trials, 1)
        with encoding_once(network, features, recipe.features_gb):
            for start in range(0, len(waiting), together):
                prompts = waiting[start : start + together]
                torch.manual_seed(recipe.seed + prompts[0])
                repeated = [plan.examples[n] for n in prompts for _ in range(grpo.trials)]
                attempts = replies(
                    network,
                    plan.encoder,
                    repeated,
                    max_tokens=grpo.max_tokens,
                    batch=len(repeated),
                    temperature=grpo.temperature,
                )
                grades = rewards(list(attempts), judge)
                for k, n in enumerate(prompts):
                    scored = filter(None, grades[k * grpo.trials : (k + 1) * grpo.trials])
                    if scores := [grade.answer for grade in scored]:
                        journal.add(Trials(prompt=n, scores=scores))
    state.wait_for_everyone()
    return sorted(n for n, scores in tried().items() if is_medium(scores, grpo))
