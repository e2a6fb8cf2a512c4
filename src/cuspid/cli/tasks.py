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
    specialists: shared.OwnModels = None,
) -> None:
    """List the tasks, their views, and which of them the built-in reader answers."""
    from cuspid.reading.coverage import coverage, described, kind_of
    from cuspid.specialists.registry import Specialists

    covered, table = (
        coverage(Specialists(specialists)),
        Table("Task", "Name", "Views", "Built in", box=None),
    )
    table.columns[0].overflow = "fold"
    for task, condition in conditions().items():
        kinds = covered.get(task, {})
        if view:
            kinds = {kind: kinds[kind] for kind in kinds if kind == kind_of(view)}
        if kinds or (condition.suits(view) if view else condition.views):
            cells = task, condition.name(lang), " ".join(condition.views), described(kinds)
            table.add_row(*map(console.text, cells))
    console.out.print(table)
