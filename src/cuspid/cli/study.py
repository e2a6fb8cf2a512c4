"""`cuspid study`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuspid.cli import console
from cuspid.cli.data.common import Json, Seed, say, say_json, say_table
from cuspid.cli.serve import PORT, WorkspaceFolder
from cuspid.cli.shared import Encoding
from cuspid.errors import CuspidError

if TYPE_CHECKING:
    from cuspid.studies.store import Study

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run a reader study.")

Name = Annotated[
    str, typer.Argument(metavar="STUDY", help="A study's name in the workspace, or its folder.")
]
Url = Annotated[
    str | None, typer.Option(help="Where browsers reach 'cuspid serve', if not where it listens.")
]
Folder = Annotated[
    Path | None,
    typer.Option("--out", help="Its folder, if not in the workspace. Only those there are served."),
]


def _studies(workspace: Path | None) -> Path:
    from cuspid.workspace.store import default_folder

    return (workspace or default_folder()) / "studies"


def _new(name: str, workspace: Path | None) -> Path:
    if not name or name.startswith(".") or any(c in name for c in '/\\:*?"<>|'):
        raise CuspidError(f"'{name}' cannot name a study. Use letters, digits and hyphens.")
    return _studies(workspace) / name


def _study(name: str, workspace: Path | None) -> "Study":
    from cuspid.studies.store import STUDY_FILE, Study

    inside = _studies(workspace) / name
    return Study(
        Path(name) if (Path(name) / STUDY_FILE).exists() and not inside.exists() else inside
    )


def _address(url: str | None, workspace: Path | None) -> str:
    from cuspid.web.serving import running_at

    folder = _studies(workspace).parent
    url = url or (running_at(folder) if folder.is_dir() else None) or f"http://127.0.0.1:{PORT}"
    return url.rstrip("/")


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        console.err.print(console.text(f"Warning: {warning}", "yellow"), soft_wrap=True)


@app.command()
def create(
    design: Annotated[Path, typer.Argument(help="The design, as YAML. See docs/study.md.")],
    name: Annotated[str | None, typer.Option(help="By default, that of the design file.")] = None,
    workspace: WorkspaceFolder = None,
    out: Folder = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Allocate items to readers, and make their links."""
    from cuspid.studies.creating import create_study

    folder = out or _new(name or design.stem, workspace)
    with console.Meter() as meter:
        study, warnings = create_study(design, folder, meter, encoding)
    loads = [sum(total for _, total in s.arms.values()) for s in study.standings()]
    each = " to ".join(map(str, sorted({min(loads), max(loads)})))
    say(
        f"Made {study.folder}: {len(study.items)} items, {len(loads)} readers, "
        f"{each} readings each."
    )
    _warn(warnings)
    if not out:
        say(
            "'cuspid study links' gives the readers' links, and 'cuspid serve' serves them. Until "
            "'cuspid study close', a workspace without accounts opens only by the link that "
            "'cuspid serve' or 'cuspid study unlock' prints."
        )


@app.command("list")
def list_studies(workspace: WorkspaceFolder = None) -> None:
    """Name the workspace's studies."""
    from cuspid.studies.store import studies_in

    studies = studies_in(_studies(workspace))
    for study in studies:
        state = "simulated" if study.simulated else "open" if study.is_open else "closed"
        say(f"{study.name}: {state}")
    if not studies:
        say(f"{_studies(workspace)} holds no study.")


@app.command()
def links(
    name: Name,
    url: Url = None,
    renew: Annotated[str | None, typer.Option(help="Replace this reader's link.")] = None,
    workspace: WorkspaceFolder = None,
    as_json: Json = False,
) -> None:
    """Print each reader's private link."""
    study, url = _study(name, workspace), _address(url, workspace)
    if renew is not None:
        if renew not in (names := [reader.name for reader in study.readers]):
            raise CuspidError(f"{study.name} has no reader '{renew}'.")
        study.renew_link(names.index(renew))
    rows = [
        {
            "reader": s.reader.name,
            "level": s.reader.level,
            "link": f"{url}/study/{s.token}",
        }
        for s in study.standings()
        if renew in (None, s.reader.name)
    ]
    if as_json:
        say_json(rows)
    else:
        for row in rows:
            say("  ".join(row.values()))
    if not study.is_open:
        _warn([f"{study.name} is closed, so these links do not work."])


@app.command()
def unlock(url: Url = None, workspace: WorkspaceFolder = None) -> None:
    """Print a one-time link to a workspace that an open study has locked."""
    from cuspid.studies.entry import entry_path

    say(_address(url, workspace) + entry_path(_studies(workspace)))


@app.command()
def progress(name: Name, workspace: WorkspaceFolder = None, as_json: Json = False) -> None:
    """Show how far each reader has got."""
    study = _study(name, workspace)
    standings = study.standings()
    if as_json:
        readers = [
            {
                "reader": s.reader.name,
                "level": s.reader.level,
                "arms": {arm: {"done": n, "total": total} for arm, (n, total) in s.arms.items()},
                "last_saved": s.last_saved or None,
            }
            for s in standings
        ]
        say_json({"open": study.is_open, "simulated": bool(study.simulated), "readers": readers})
        return
    rows = [
        [s.reader.name, s.reader.level, *(f"{n}/{total}" for n, total in s.arms.values())]
        for s in standings
    ]
    say(study.design.title + (" (simulated)" if study.simulated else ""), "bold")
    say_table([["Reader", "Level", *study.design.arms], *rows])


@app.command()
def close(name: Name, workspace: WorkspaceFolder = None) -> None:
    """Turn the readers' links off. Answers can still be imported."""
    _study(name, workspace).close()
    say(f"{name} is closed.")


@app.command()
def reopen(name: Name, workspace: WorkspaceFolder = None) -> None:
    """Turn the readers' links on again."""
    _study(name, workspace).reopen()
    say(f"{name} is open.")


@app.command()
def allocation(
    name: Name,
    out: Annotated[Path, typer.Option(help="A .csv or .xlsx file.")],
    workspace: WorkspaceFolder = None,
) -> None:
    """Write who reads what, as a table that can be filled in and imported."""
    from cuspid.studies.exporting import allocation_rows, marked
    from cuspid.tables import write_table

    study = _study(name, workspace)
    if out.exists():
        raise CuspidError(f"{out} exists, and may hold answers. Choose another --out.")
    write_table(out, marked(study, allocation_rows(study)))
    say(f"Wrote {len(study.slots)} readings to {out}.")


@app.command("import")
def import_table(
    name: Name,
    table: Annotated[Path, typer.Argument(help="CSV or Excel: reader, item, arm, answer, ...")],
    workspace: WorkspaceFolder = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Add answers or ratings that were collected elsewhere."""
    from cuspid.studies.importing import import_answers

    result = import_answers(_study(name, workspace), table, encoding)
    counts = {
        "outside the allocation": result.unallocated,
        "stored already": result.known,
        "rows left blank": result.blank_rows,
    }
    rest = "".join(f"; {count} {what}" for what, count in counts.items() if count)
    say(f"Imported {result.added} responses{rest}.")
    _warn(result.warnings)


@app.command()
def report(
    name: Name,
    out: Annotated[Path | None, typer.Option(help="By default, 'report' in its folder.")] = None,
    workspace: WorkspaceFolder = None,
    as_json: Json = False,
) -> None:
    """Analyse the answers so far: a page, tables, tidy CSV, and ratings for checking a judge."""
    _report(_study(name, workspace), out, as_json=as_json)


@app.command()
def simulate(
    name: Annotated[str, typer.Argument(help="The name of the new study.")] = "simulated",
    juniors: Annotated[int, typer.Option(min=1, max=500)] = 13,
    seniors: Annotated[int, typer.Option(min=1, max=500)] = 12,
    items: Annotated[int, typer.Option(min=1)] = 3105,
    seed: Seed = 0,
    workspace: WorkspaceFolder = None,
    out: Folder = None,
    as_json: Json = False,
) -> None:
    """Make and report a study of invented readers, with known effects."""
    from cuspid.studies.simulation import Simulation, simulate_study

    simulation = Simulation(juniors=juniors, seniors=seniors, items=items, seed=seed)
    _report(simulate_study(simulation, out or _new(name, workspace)), None, as_json=as_json)


def _report(study: "Study", out: Path | None, *, as_json: bool) -> None:
    from cuspid.evaluation.tables import written
    from cuspid.studies.exporting import estimate_rows
    from cuspid.studies.report import PAGE_FILE, StudyReport

    made, folder = StudyReport(study), out or study.folder / "report"
    made.save(folder)
    warnings = list(made.warnings())
    if as_json:
        headings, *rows = estimate_rows(made.estimates)
        estimates = [dict(zip(headings, row, strict=True)) for row in rows]
        say_json({"simulated": bool(study.simulated), "warnings": warnings, "figures": estimates})
    else:
        for grid in (grid for section in made.sections for grid in section.grids):
            if grid.key == ("accuracy" if study.design.diagnostic_arms else "ratings"):
                say(grid.title, "bold")
                say_table([grid.headings, *(list(map(written, row)) for row in grid.rows)])
    _warn(warnings)
    console.err.print(console.text(f"Page: {folder / PAGE_FILE}"), soft_wrap=True)
