"""`cuspid data audit` and `cuspid data split`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from cuspid.cli import console
from cuspid.cli.data import common
from cuspid.cli.data.common import Json, finish, say, say_table

_SHOWN = 5


def audit(
    paths: Annotated[
        list[Path], typer.Argument(help="Datasets, or anything that can be imported.")
    ],
    against: common.Against = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Folder for the page and JSON; without --json, cuspid-audit."),
    ] = None,
    layout: common.Format = None,
    images: common.Images = None,
    encoding: common.LabelEncoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Count what a dataset holds, and find copies, leaks, conflicts and shortcuts."""
    from cuspid.api.audit import run
    from cuspid.datasets.auditing.page import PAGE_FILE, census_table, class_table, findings

    console.show_log(timed=False)
    out = out or (None if as_json else Path("cuspid-audit"))
    with console.Meter() as meter:
        result = run(
            paths, against or [], out, meter, layout=layout, images=images, encoding=encoding
        )
    if as_json:
        common.say_json(result.model_dump())
    else:
        say_table(census_table(result))
        say_table(class_table(result)[:41])
        for check, count in findings(result).items():
            say(f"{check}: {count}", "bold" if count else "dim")
        for cue in sorted(result.shortcuts, key=lambda cue: -cue.auroc)[:_SHOWN]:
            say(f"  In {cue.dataset}, {cue.cue} predicts {cue.name} (AUROC {cue.auroc:.2f}).")
        if result.leaks or result.patient_leaks or result.benchmark_leaks:
            say("'cuspid data split' takes the leaks out of train.")
        say(f"Contact sheet: {Path(out or '', PAGE_FILE)}")
    finish([f"{problem.path}: {problem.error}" for problem in result.problems])


def split(
    datasets: Annotated[list[Path], typer.Argument(help="Datasets, or a folder of them.")],
    out: Annotated[Path, typer.Option(help="Folder for the dataset, or for one folder each.")],
    val: Annotated[float, typer.Option(min=0, max=1, help="The least share for val.")] = 0.1,
    test: Annotated[float, typer.Option(min=0, max=1, help="The least share for test.")] = 0.1,
    against: common.Against = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore the present splits.")] = False,
    seed: common.Seed = 0,
    as_json: Json = False,
) -> None:
    """Split into train, val and test, keeping each patient and each group of copies together."""
    from cuspid.datasets.format import load_datasets
    from cuspid.datasets.splitting import split_datasets
    from cuspid.evaluation.suites.images import benchmark_members

    with console.Meter() as meter:
        result = split_datasets(
            load_datasets(datasets),
            out,
            {"test": test, "val": val},
            benchmarks=benchmark_members(against or []),
            fresh=fresh,
            seed=seed,
            progress=meter,
        )
    counts = {str(d.folder): Counter[str](item.split for item in d.items) for d in result.datasets}
    if as_json:
        common.say_json({"splits": counts, "moved": result.moved, "problems": result.problems})
    else:
        splits = ("train", "val", "test")
        rows = ([name, *(own[split] for split in splits)] for name, own in counts.items())
        say_table([["Dataset", *splits], *rows])
        if result.moved:
            say(f"{result.moved} images left train, as a copy or their patient is held out.")
    finish(result.problems)
