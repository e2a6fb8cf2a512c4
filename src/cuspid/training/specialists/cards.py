"""The model card that goes with each trained specialist."""

from collections import Counter, defaultdict

from cuspid.stats.intervals import Estimate
from cuspid.training.markdown import markdown_table
from cuspid.training.specialists.job import Figure, Job, Recipe
from cuspid.training.specialists.networks import BACKBONE
from cuspid.training.specialists.vit import VIT


def model_card(job: Job, figures: list[Figure]) -> str:
    recipe = job.recipe
    data = []
    for dataset in job.datasets:
        header, counts = dataset.header, Counter(item.split for item in dataset.items)
        sizes = f"{counts['train']} + {counts['val']}"
        sizes += f"; {counts['test']} to test only" if counts["test"] else ""
        data.append((header.name, sizes, header.source, header.labelled_by, header.licence))
    start = (
        f"read the features of `{VIT}` (Apache-2.0)"
        if recipe.heads
        else f"start from `{BACKBONE}` (Apache-2.0, trained on ImageNet)"
    )
    rows = [(f.measure, f.data, _interval(f.estimate, 3)) for f in figures if not f.cell]
    parts = [
        f"# Model card: {recipe.trains}",
        f"{recipe.purpose.strip()} For research use; it is not a medical device.",
        "## Data and terms",
        markdown_table(("Dataset", "Train + val", "Source", "Labelled by", "Terms"), data),
        f"The weights carry the terms of the datasets that they were trained on, and {start}.",
        "## Method",
        recipe.method.strip(),
        *_settings(recipe),
        "## Figures",
        *([markdown_table(("Measure", "Data", "Value (95% interval)"), rows)] if rows else []),
        *_findings(figures),
        "`cuspid train` measured these on the ONNX file. Intervals resample whole images, or are "
        "Wilson's for a share of images. The val images were not trained on, but they guided "
        "choices and come from the training sources, so expect less elsewhere."
        if figures
        else "No val images.",
        "## Known failures",
        "\n".join(f"- {failure}" for failure in recipe.known_failures) or "None recorded.",
    ]
    return "\n\n".join(parts) + "\n"


def _settings(recipe: Recipe) -> list[str]:
    headings: tuple[str, ...]
    if recipe.heads:
        headings = ("Head", "Components", "Channels", "Centres", "Gamma", "Ridge", "Copies")
        rows = [
            (name, *(str(v or "all") for v in k.model_dump().values()))
            for name, k in recipe.heads.items()
        ]
        method = "Kernel ridge regression"
    else:
        stages = recipe.stages.items()
        rows = [(name, str(s.steps), str(s.batch), f"{s.learning_rate:g}") for name, s in stages]
        headings = ("Stage", "Steps", "Batch", "Peak learning rate")
        method = "AdamW on a cosine schedule"
    note = f"{method}, seed {recipe.seed}. Weights are stored in 8 bits."
    return [markdown_table(headings, rows), note]


def _findings(figures: list[Figure]) -> list[str]:
    """A table for each task. The first row is what reports quote."""
    tables: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for figure in figures:
        if figure.cell:
            task, column = figure.cell
            tables[task][figure.data][column] = _interval(figure.estimate, 2)
    parts = []
    for task, rows in tables.items():
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        lines = [(data, *(row.get(c, "") for c in columns)) for data, row in rows.items()]
        parts += [f"### {task}", markdown_table(("Data", *columns), lines)]
    note = (
        "Reports quote the first row of each table. `uncertain` counts as not yes. The calibration "
        "error is the expected one over ten bins; where a calibration was fitted, the first row's "
        "is cross-validated. Resaved images all have one size and shape, and JPEG quality 60. "
        "Test images were neither trained nor calibrated on."
    )
    return [*parts, note] if parts else []


def _interval(estimate: Estimate | None, places: int) -> str:
    if estimate is None:
        return "no cases"
    return f"{estimate.value:.{places}f} ({estimate.low:.{places}f} to {estimate.high:.{places}f})"
