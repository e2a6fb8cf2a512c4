"""Options and output that the data commands share."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from cuspid.cli import console
from cuspid.datasets.choices import Layout

_PROBLEMS_SHOWN = 20
_COUNTS_SHOWN = 60

Json = Annotated[bool, typer.Option("--json", help="Print the result as one line of JSON.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="For every random choice.")]
Format = Annotated[
    Layout | None, typer.Option("--format", help="The source's format, if not the one detected.")
]
LabelEncoding = Annotated[
    str, typer.Option(help="The encoding of the label files, such as cp1252, gb18030 or utf-16.")
]
Images = Annotated[Path | None, typer.Option(help="Where the images are, if not with the labels.")]
Against = Annotated[
    list[Path] | None,
    typer.Option(help="A benchmark's file or folder that train must not overlap; may be repeated."),
]


def say(line: str, style: str = "") -> None:
    console.out.print(console.text(line, style), soft_wrap=True)


def say_counts(counts: Mapping[str, Mapping[str, int]]) -> None:
    for what, tally in counts.items():
        if tally:
            listed = ", ".join(
                f"{key[:80]} {count}" for key, count in list(tally.items())[:_COUNTS_SHOWN]
            )
            if len(tally) > _COUNTS_SHOWN:
                listed += ", ..."
            console.out.print(console.text(f"  {what}: {listed}"))


def say_table(rows: Sequence[Sequence[object]]) -> None:
    if rows:
        table = Table(*map(str, rows[0]), box=box.SIMPLE_HEAD)
        for row in rows[1:]:
            table.add_row(*map(console.text, row))
        console.out.print(table)


def say_json(content: Any) -> None:
    console.print_json(json.dumps(content))


def finish(problems: Sequence[str]) -> None:
    """List what failed, and exit with 1 if anything did."""
    for problem in problems[:_PROBLEMS_SHOWN]:
        console.err.print(console.text(problem, "yellow"), soft_wrap=True)
    if more := problems[_PROBLEMS_SHOWN:]:
        console.err.print(f"And {len(more)} more problems; --json lists them all.")
    if problems:
        raise typer.Exit(1)
