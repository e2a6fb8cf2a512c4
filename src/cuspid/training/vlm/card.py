"""The model card that goes with a tuned VLM."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import yaml

from cuspid.stats.intervals import Estimate
from cuspid.training.markdown import markdown_table
from cuspid.training.vlm.measuring import MEASURES
from cuspid.training.vlm.plan import Plan

MetricTable = Mapping[str, Mapping[str, Estimate]]
"""By model, then by measure."""


def metric_rows(first: str, table: MetricTable) -> list[list[str]]:
    """Headings, then a row for each model. Empty if nothing was measured."""
    names = [name for name in MEASURES if any(name in own for own in table.values())]
    rows = [
        [model, *(_percent(own.get(name), signed=name == "gain") for name in names)]
        for model, own in table.items()
    ]
    return [[first, *map(MEASURES.__getitem__, names)], *rows] if names else []


def _percent(estimate: Estimate | None, *, signed: bool) -> str:
    if estimate is None:
        return "-"
    value = f"{100 * estimate.value:+.1f}" if signed else f"{estimate.value:.1%}"
    return f"{value} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def model_card(plan: Plan, done: Mapping[str, tuple[int, int]], table: MetricTable) -> str:
    """`done` holds each stage's samples and steps."""
    recipe, validation, base = plan.recipe, plan.validation, plan.start.base
    base = Path(base).name if Path(base).is_dir() else base
    is_adapter = recipe.method != "full" and not recipe.merge
    front = {
        "base_model": base,
        "library_name": "peft" if is_adapter else "transformers",
        "pipeline_tag": "image-text-to-text",
    }
    images, writers = defaultdict(set), set()
    for example in (example for stage in plan.stages for example in stage.examples):
        writers.add(example.sample.made_by)
        for item, path in zip(example.items, example.paths, strict=True):
            images[tuple(example.dataset.credit(item).values())].add(path)
    stages = [
        [
            own.name,
            ", ".join(own.stage.trains),
            *map(str, done[own.name]),
            f"{own.stage.learning_rate:g}",
        ]
        for own in plan.stages
    ]
    rows = metric_rows("Model", table)
    settings = recipe.model_dump(exclude_defaults=True) | {"model": Path(recipe.model).name}
    asked = len({path for example in validation.closed for path in example.paths})
    measured = ["The data had no `val` questions to measure on."]
    if rows:
        measured = [
            markdown_table(rows[0], rows[1:]),
            f"On the `val` split: {len(validation.closed)} closed questions about {asked} images, "
            f"and {len(validation.traces)} requests for reasoning. Replies are greedy, and an "
            "unreadable one is wrong. The 95% intervals resample patients, or images where there "
            "are no patient ids; that of the well-formed share is Wilson's. These images come from "
            "the training sources, so expect less elsewhere.",
        ]
    parts = [
        f"---\n{yaml.safe_dump(front)}---",
        f"# A dental {'adapter for' if is_adapter else 'model from'} {base}",
        "Tuned with `cuspid train`. For research use; it is not a medical device. It knows only "
        "the conditions and kinds of image below, and it states wrong findings as fluently as "
        "right ones. Reasoning learnt from templates gives a condition's usual signs, and is no "
        "evidence of what an image shows.",
        "## Data and terms",
        markdown_table(
            ("Source", "Terms", "Labelled by", "Images"),
            [[*credit, str(len(paths))] for credit, paths in images.items()],
        ),
        markdown_table(("Conversations written by",), [[writer] for writer in sorted(writers)]),
        "The weights carry the terms of these sources and of the base model.",
        "## Stages",
        markdown_table(("Stage", "Trains", "Samples", "Steps", "Peak learning rate"), stages),
        "## Metrics",
        *measured,
        "## Recipe",
        f"```yaml\n{yaml.safe_dump(settings, sort_keys=False, default_flow_style=None)}```",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
