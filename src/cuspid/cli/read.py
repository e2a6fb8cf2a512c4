"""`cuspid read`."""

from pathlib import Path
from typing import Annotated

import typer

from cuspid.cli import console
from cuspid.dental.conditions import Language
from cuspid.dental.teeth import Notation
from cuspid.dental.views import View
from cuspid.errors import CuspidError


def read(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Images or folders of one patient.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Read the synthetic demo case.")] = False,
    each: Annotated[bool, typer.Option("--each", help="Every image is its own case.")] = False,
    patients: Annotated[
        bool, typer.Option("--patients", help="Every sub-folder is its own case.")
    ] = False,
    out: Annotated[Path, typer.Option(help="Folder for the HTML and JSON reports.")] = Path(
        "cuspid-reports"
    ),
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each report as one line of JSON.")
    ] = False,
    view: Annotated[
        View | None, typer.Option(case_sensitive=False, help="The view of every image given.")
    ] = None,
    pixel_mm: Annotated[
        float | None, typer.Option(help="Millimetres a pixel, for cephalograms without a scale.")
    ] = None,
    lang: Annotated[Language, typer.Option(case_sensitive=False, help="Report language.")] = "en",
    notation: Annotated[
        Notation, typer.Option(case_sensitive=False, help="Tooth numbers shown to people.")
    ] = "fdi",
    norms: Annotated[
        Path | None, typer.Option(help="CSV of cephalometric norms: measure, mean, sd.")
    ] = None,
    specialists: Annotated[
        Path | None, typer.Option(help="Folder of your own models, from 'cuspid train'.")
    ] = None,
) -> None:
    """Read a patient's images and write a report."""
    from cuspid.api import Session, grouping
    from cuspid.cli.summary import print_line, print_problems, print_summary
    from cuspid.reading.cases import find_cases
    from cuspid.reading.demo import DEMO_PIXEL_MM, demo_case

    if demo == bool(paths):
        raise CuspidError("Give images or folders to read, or --demo; one of the two.")
    session = Session.of(
        {
            "out": out,
            "view": view,
            "pixel_mm": DEMO_PIXEL_MM if demo else pixel_mm,
            "lang": lang,
            "notation": notation,
            "norms": norms,
            "specialists": specialists,
        }
    )
    cases = find_cases(paths, grouping(each, patients)) if paths else [demo_case()]
    say, failed = session.reader.say, False
    for case in console.progress(cases, "Reading"):
        report, page = session.run(case)
        if as_json:
            console.print_json(report.model_dump_json())
        elif len(cases) > 1 and (each or patients):
            print_line(report, say)
        else:
            print_summary(report, page, say)
        print_problems(report)
        failed |= bool(report.problems)
    if len(cases) > 1:
        console.err.print(console.text(f"{len(cases)} reports are in {out}"), soft_wrap=True)
    if failed:
        raise typer.Exit(1)
