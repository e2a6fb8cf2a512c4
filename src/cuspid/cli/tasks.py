"""`cuspid tasks`."""

from typing import Annotated

import typer
from rich.table import Table

from cuspid.cli import console, shared
from cuspid.dental.conditions import conditions
from cuspid.dental.views import View


def tasks(
    view: Annotated[
        View | None, typer.Option(case_sensitive=False, help="Only the tasks of this view.")
    ] = None,
    lang: shared.Lang = "en",
) -> None:
    """List the tasks that a vision-language model is asked, and their views."""
    table = Table("Task", "Name", "Views", box=None)
    table.columns[0].overflow = "fold"
    for task, condition in conditions().items():
        if condition.suits(view) if view else condition.views:
            table.add_row(
                *map(console.text, (task, condition.name(lang), " ".join(condition.views)))
            )
    console.out.print(table)
