"""`cuspid eval`, `cuspid score` and `cuspid compare`."""

from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from cuspid.cli import console, shared
from cuspid.cli.data.common import Json
from cuspid.cli.shared import vlm_option
from cuspid.errors import CuspidError

COMPARISON = Path("cuspid-comparison")

Suite = Annotated[
    str,
    typer.Argument(
        help="dentvlm, metadent-vqa, metadent-classification, metadent-captioning or mmoral."
    ),
]
Data = Annotated[
    Path, typer.Argument(help="DentVLM's test file, MetaDent's folder, or an MMOral file or name.")
]
Name = Annotated[str | None, typer.Option(help="What tables call this model.")]
AsPublished = Annotated[
    bool, typer.Option("--as-published", help="Also score by the authors' rules, faults included.")
]
JudgeModel = Annotated[
    str | None, typer.Option(help="A model to judge open replies; by default, offline.")
]
JudgeUrl = Annotated[str | None, typer.Option(help="The judge's endpoint, if not --base-url.")]
Repeats = Annotated[int, typer.Option(help="Judge this many times, and report the spread.")]
Reasoning = Annotated[
    bool,
    typer.Option("--judge-reasoning", help="Show the judge the reasoning, not only the answer."),
]
Dentists = Annotated[
    Path | None, typer.Option(help="A table of dentists' scores, to check the judge.")
]
BertScore = Annotated[
    str | None, typer.Option(help="Add BERTScore: roberta-large or roberta-base.")
]
OwnPrompts = Annotated[
    Path | None, typer.Option(help="A YAML file of your own prompts and rubrics.")
]
Sources = Annotated[Path | None, typer.Option(help="MetaDent's distribution.json, if not in DATA.")]


def evaluate(
    context: typer.Context,
    suite: Suite,
    data: Data,
    model: Annotated[str, typer.Option(help=f"builtin, {shared.VLM_NAMES}.")],
    out: Annotated[Path, typer.Option(help="The run's folder. Give it again to resume.")],
    as_json: Json = False,
    name: Name = None,
    limit: Annotated[int | None, typer.Option(help="Ask only the first questions.")] = None,
    ray: shared.Ray = None,
    as_published: AsPublished = False,
    judge: JudgeModel = None,
    judge_base_url: JudgeUrl = None,
    judge_repeats: Repeats = 1,
    judge_reasoning: Reasoning = False,
    dentist_scores: Dentists = None,
    bertscore: BertScore = None,
    prompts: OwnPrompts = None,
    sources: Sources = None,
    encoding: shared.Encoding = "utf-8",
    specialists: shared.OwnModels = None,
    blind: Annotated[bool, vlm_option("Ask without the images.", "--blind")] = False,
    grounding: shared.Grounding = False,
    wording: Annotated[
        str | None, vlm_option("Ask DentVLM's tasks in our wordings: 1 to 9, a list, or all.")
    ] = None,
    max_pixels: Annotated[
        str | None, vlm_option("Shrink images to this many pixels; or a list.")
    ] = None,
    max_tokens: shared.MaxTokens = None,
    base_url: shared.BaseUrl = None,
    masks: shared.Masks = None,
    adapter: shared.Adapter = None,
    preset: shared.PresetName = None,
    device: shared.Device = None,
    concurrency: shared.Concurrency = 8,
    cache: shared.Cache = True,
) -> None:
    """Ask a model a benchmark's questions, and score it."""
    from cuspid.api.evaluation import compare as compare_runs
    from cuspid.api.evaluation import run_eval
    from cuspid.cli.results import print_comparison, print_scores
    from cuspid.evaluation.options import EvalOptions
    from cuspid.vlm.questions import WORDINGS

    options = shared.options_of(context, EvalOptions)
    wordings = [*range(1, WORDINGS + 1)] if wording == "all" else _numbers(wording, "--wording")
    sweep = list(product(wordings, _numbers(max_pixels, "--max-pixels")))
    console.show_log(timed=False)
    shared.announce_endpoint(None if blind else model, base_url)
    folders, unscored = [], 0
    for number, pixels in sweep:
        parts = [f"{key}-{n}" for key, n in (("wording", number), ("pixels", pixels)) if n]
        folders.append(out / "-".join(parts) if len(sweep) > 1 else out)
        own: EvalOptions = {**options, "wording": number, "max_pixels": pixels}
        with console.Meter() as meter:
            scores = run_eval(suite, data, model, folders[-1], own, meter)
        print_scores(scores, folders[-1], as_json=as_json)
        unscored += scores.unscored
    if len(folders) > 1:
        print_comparison(compare_runs(folders, out=out), out, quiet=as_json)
    if unscored:
        raise typer.Exit(1)


def _numbers(text: str | None, option: str) -> list[int | None]:
    try:
        return list(dict.fromkeys(map(int, text.split(",")))) if text else [None]
    except ValueError:
        raise CuspidError(
            f"{option} takes whole numbers separated by commas, not '{text}'."
        ) from None


def score(
    context: typer.Context,
    suite: Suite,
    data: Data,
    predictions: Annotated[
        Path, typer.Argument(help="A file in the authors' format, or a run's folder.")
    ],
    as_json: Json = False,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the page and scores; replaces earlier ones.")
    ] = None,
    name: Name = None,
    as_published: AsPublished = False,
    verdicts: Annotated[
        Path | None, typer.Option(help="A judge's verdicts, made elsewhere.")
    ] = None,
    judge: JudgeModel = None,
    judge_base_url: JudgeUrl = None,
    judge_repeats: Repeats = 1,
    judge_reasoning: Reasoning = False,
    dentist_scores: Dentists = None,
    bertscore: BertScore = None,
    prompts: OwnPrompts = None,
    sources: Sources = None,
    encoding: shared.Encoding = "utf-8",
    base_url: shared.BaseUrl = None,
    concurrency: shared.Concurrency = 8,
    cache: shared.Cache = True,
) -> None:
    """Score predictions that already exist."""
    from cuspid.api.evaluation import run_score
    from cuspid.cli.results import print_scores
    from cuspid.evaluation.options import ScoreOptions

    options = shared.options_of(context, ScoreOptions)
    console.show_log(timed=False)
    with console.Meter() as meter:
        scores = run_score(suite, data, predictions, options, meter)
    print_scores(scores, out, as_json=as_json)
    if scores.unscored:
        raise typer.Exit(1)


def compare(
    runs: Annotated[list[Path], typer.Argument(help="The --out folders of 'eval' or 'score'.")],
    out: Annotated[Path, typer.Option(help="A folder for the page and tables.")] = COMPARISON,
    as_json: Json = False,
) -> None:
    """Rank runs, and test whether they differ."""
    from cuspid.api.evaluation import compare as compare_runs
    from cuspid.cli.results import print_comparison

    comparison = compare_runs(runs, out=out)
    if as_json:
        console.print_json(comparison.model_dump_json())
    print_comparison(comparison, out, quiet=as_json)
