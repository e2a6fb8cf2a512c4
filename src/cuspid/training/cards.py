"""The model card that goes with each trained specialist."""

from collections import Counter
from collections.abc import Sequence

from cuspid.stats.intervals import Estimate
from cuspid.training.job import Figure, Job
from cuspid.training.networks import BACKBONE


def model_card(job: Job, figures: list[Figure]) -> str:
    recipe = job.recipe
    data = []
    for dataset in job.datasets:
        header, counts = dataset.header, Counter(item.split for item in dataset.items)
        sizes = f"{counts['train']} + {counts['val']}"
        data.append((header.name, sizes, header.source, header.labelled_by, header.licence))
    stages = [
        (name, str(stage.steps), str(stage.batch), f"{stage.learning_rate:g}")
        for name, stage in recipe.stages.items()
    ]
    rows = [(figure.measure, figure.data, _interval(figure.estimate)) for figure in figures]
    parts = [
        f"# Model card: {recipe.trains}",
        f"{recipe.purpose.strip()} For research use; it is not a medical device.",
        "## Data and terms",
        _table(("Dataset", "Train + val", "Source", "Labelled by", "Terms"), data),
        f"The weights carry the terms of these datasets, and start from `{BACKBONE}` "
        "(Apache-2.0, trained on ImageNet).",
        "## Method",
        recipe.method.strip(),
        _table(("Stage", "Steps", "Batch", "Peak learning rate"), stages),
        f"AdamW on a cosine schedule, seed {recipe.seed}. Weights are stored in 8 bits.",
        "## Figures",
        _table(("Measure", "Data", "Value (95% interval)"), rows) if rows else "No val images.",
        "`cuspid train` measured these on the ONNX file. Intervals resample whole images, or are "
        "Wilson's for a share of images. The val images were not trained on, but they guided "
        "choices and come from the training sources, so expect less elsewhere.",
        "## Known failures",
        "\n".join(f"- {failure}" for failure in recipe.known_failures) or "None recorded.",
    ]
    return "\n\n".join(parts) + "\n"


def _interval(estimate: Estimate | None) -> str:
    if estimate is None:
        return "no cases"
    return f"{estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"


def _table(headings: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    def line(cells: tuple[str, ...]) -> str:
        safe = (" ".join(c.split()).replace("|", "\\|").replace("<", "&lt;") for c in cells)
        return f"| {' | '.join(safe)} |"

    return "\n".join([line(headings), line(("---",) * len(headings)), *map(line, rows)])
