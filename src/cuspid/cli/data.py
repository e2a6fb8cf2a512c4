"""`cuspid data`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from cuspid.cli import console
from cuspid.dental.teeth import Notation
from cuspid.dental.views import View

app = typer.Typer(no_args_is_help=True, help="Prepare labelled data.")

_PROBLEMS_SHOWN = 20


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(help="A YOLO folder, a CSV file, or class folders.")],
    out: Annotated[Path, typer.Option(help="Folder for the dataset.")],
    layout: Annotated[
        Literal["yolo", "csv", "folders"] | None,
        typer.Option("--format", help="The source's format, if not the one detected."),
    ] = None,
    images: Annotated[
        Path | None, typer.Option(help="Where a CSV's image paths start, if not beside it.")
    ] = None,
    view: Annotated[
        View | None, typer.Option(case_sensitive=False, help="The view of images that state none.")
    ] = None,
    pixel_mm: Annotated[
        float | None, typer.Option(min=0.005, max=5, help="For images that state no scale.")
    ] = None,
    notation: Annotated[
        Notation | None, typer.Option(case_sensitive=False, help="How the source numbers teeth.")
    ] = None,
    rename: Annotated[
        list[str] | None, typer.Option("--map", help="CLASS=CONDITION; may be repeated.")
    ] = None,
    exhaustive: Annotated[
        list[str] | None,
        typer.Option(help="A condition that is labelled wherever it occurs; may be repeated."),
    ] = None,
    turned: Annotated[
        bool, typer.Option("--turned", help="Some radiographs are sideways or upside down.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="By default, the source's name.")] = None,
    credit: Annotated[str, typer.Option("--source", help="Who published it.")] = "not stated",
    licence: Annotated[str, typer.Option(help="Its terms of use.")] = "none stated",
    labelled_by: Annotated[str, typer.Option(help="Who or what made the labels.")] = "not stated",
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
) -> None:
    """Turn labelled images into a Cuspid dataset."""
    from cuspid.datasets.format import Header
    from cuspid.datasets.importing import import_dataset

    header = Header(
        name=name or source.resolve().stem,
        source=credit,
        licence=licence,
        labelled_by=labelled_by,
        exhaustive=exhaustive or [],
        upright=not turned,
    )
    result = import_dataset(
        source,
        out,
        header,
        layout=layout,
        images=images,
        view=view,
        pixel_mm=pixel_mm,
        notation=notation,
        renamed=console.pairs(rename, "--map"),
    )
    items = result.dataset.items
    labels = [label for item in items for label in item.labels]
    counts: dict[str, Counter[str]] = {
        "splits": Counter(item.split for item in items),
        "views": Counter(item.view or "not stated" for item in items),
        "conditions": Counter(label.condition for label in labels if label.condition),
        "unmapped": result.unmapped,
    }
    totals = {
        "images": len(items),
        "teeth": sum(bool(label.tooth) for label in labels),
        "landmarks": sum(len(item.landmarks) for item in items),
    }
    if as_json:
        console.print_json(json.dumps({**totals, **counts, "problems": result.problems}))
    else:
        found = ", ".join(f"{count} {what}" for what, count in totals.items() if count)
        console.out.print(console.text(f"{out}: {found}, from {result.layout}"), soft_wrap=True)
        for what, tally in counts.items():
            if tally:
                listed = ", ".join(f"{key} {count}" for key, count in tally.items())
                console.out.print(console.text(f"  {what}: {listed}"))
        if result.unmapped:
            console.out.print("  Unmapped classes are kept. Map one with --map CLASS=CONDITION.")
    for problem in result.problems[:_PROBLEMS_SHOWN]:
        console.err.print(console.text(problem, "yellow"), soft_wrap=True)
    if more := result.problems[_PROBLEMS_SHOWN:]:
        console.err.print(f"And {len(more)} more problems; --json lists them all.")
    if result.problems:
        raise typer.Exit(1)
