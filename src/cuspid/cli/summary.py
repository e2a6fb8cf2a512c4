"""A report in a few lines of the terminal."""

from pathlib import Path, PurePath

from rich.padding import Padding
from rich.table import Table

from cuspid.cli.console import err, out, text
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import ImageReport, Report, SummaryItem
from cuspid.reports import wording

_COLOURS = {"yes": "bold red", "uncertain": "yellow", "failed": "bold magenta"}


def print_summary(report: Report, page: Path | None, say: Phrases) -> None:
    out.print(text(f"{say('case')}: {report.case}", "bold"))
    for warning in report.warnings:
        _indented(f"! {warning}", 2, "yellow")
    for image in report.images:
        _indented(_describe(image, say), 2)
        for warning in image.warnings:
            _indented(f"! {warning}", 4, "yellow")
    out.print()
    table = Table.grid(padding=(0, 2))
    for item in report.summary:
        colour = _COLOURS.get(str(item.answer), "bold")
        cells = text(say.title(item.task)), text(_result(item, say), colour)
        table.add_row(*cells, text(wording.location(item, say)))
    clear = wording.not_found(report)
    if report.summary:
        out.print(Padding.indent(table, 2))
    elif not clear:
        _indented(say("nothing_assessed"), 2)
    for key, tasks in (("not_found", clear), ("not_assessed", wording.not_assessed(report))):
        if tasks:
            more = f" {say('and_more', count=len(tasks) - 6)}" if len(tasks) > 6 else ""
            _indented(f"{say(key)}: {say.join(map(say.task, tasks[:6]))}{more}", 2, "dim")
    out.print()
    out.print(text(report.notice, "dim"))
    out.print(text(f"{say('saved')}: {page}"), soft_wrap=True)


def print_line(report: Report, say: Phrases) -> None:
    """One line for a case among many."""
    views = say.join(dict.fromkeys(say(f"view_{image.view}") for image in report.images))
    results = [
        f"{say.task(item.task)}: {_result(item, say)} {say.teeth(item.teeth)}".strip()
        for item in report.summary
    ]
    results = results or [say("nothing_found" if wording.not_found(report) else "nothing_assessed")]
    out.print(text(f"{report.case} | {views} | {'; '.join(results)}"), soft_wrap=True)


def print_problems(report: Report) -> None:
    for problem in report.problems:
        err.print(text(f"Could not read {problem.path}: {problem.error}", "red"), soft_wrap=True)


def _result(item: SummaryItem, say: Phrases) -> str:
    notes = wording.remarks(item, say)
    return say.answer(item.answer) + (f" ({'; '.join(notes)})" if notes else "")


def _describe(image: ImageReport, say: Phrases) -> str:
    parts = [say(f"view_{image.view}")]
    if image.teeth:
        parts.append(say("teeth_count", count=len(image.teeth)))
    parts += [
        f"{name} {image.measurements[name].value:.1f}°"
        for name in ("SNA", "SNB", "ANB")
        if name in image.measurements
    ]
    return f"{PurePath(image.path).name}: {say.join(parts)}"


def _indented(line: str, depth: int, style: str = "") -> None:
    out.print(Padding.indent(text(line, style), depth))
