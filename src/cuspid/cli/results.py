"""Benchmark results in the terminal."""

import json
from collections.abc import Iterable
from pathlib import Path

from rich.table import Column, Table

from cuspid.cli import console
from cuspid.evaluation import tables
from cuspid.evaluation.comparing import Comparison
from cuspid.evaluation.records import Scores
from cuspid.evaluation.saving import PAGE_FILE


def print_scores(scores: Scores, folder: Path | None, *, as_json: bool) -> None:
    if as_json:
        console.print_json(scores.model_dump_json())
    else:
        counts = ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in scores.statuses.items())
        _print_grid(tables.metrics_grid(scores))
        judge = f" Judge: {scores.judge}." if scores.judge else ""
        console.out.print(console.text(f"{scores.n} items: {counts}.{judge}"), soft_wrap=True)
        for grid in tables.judge_grids({scores.label: scores}):
            _print_grid(grid)
        if scores.published is not None:
            console.out.print(console.text("\nBy the authors' rules", "bold"))
            console.out.print(console.text(json.dumps(scores.published, indent=1)), soft_wrap=True)
    _print_notes(scores.warnings, folder)


def print_comparison(comparison: Comparison, folder: Path, *, quiet: bool) -> None:
    for board in [] if quiet else comparison.boards:
        console.out.print(console.text(f"\n{board.suite}: {board.data}", "bold"), soft_wrap=True)
        for grid in (tables.leaderboard(board), *tables.significance_grids(board)):
            _print_grid(grid)
    for change in [] if quiet else comparison.rank_changes:
        _print_grid(tables.rank_grid(change))
    _print_notes(comparison.warnings, folder)


def _print_grid(grid: tables.Grid) -> None:
    table = Table(*(Column(console.text(h), overflow="fold") for h in grid.headings), box=None)
    for row in grid.rows:
        table.add_row(*(console.text(tables.written(value)) for value in row))
    console.out.print(console.text(f"\n{grid.title}", "bold"), soft_wrap=True)
    console.out.print(table)
    if grid.note:
        console.out.print(console.text(grid.note), soft_wrap=True)


def _print_notes(warnings: Iterable[str], folder: Path | None) -> None:
    for warning in warnings:
        console.err.print(console.text(f"Warning: {warning}", "yellow"), soft_wrap=True)
    if folder:
        console.err.print(console.text(f"Page: {folder / PAGE_FILE}"), soft_wrap=True)
