"""`cuspid read`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cuspid.cli import console, shared
from cuspid.cli.shared import vlm_option
from cuspid.dental.teeth import Notation
from cuspid.errors import CuspidError

REPORTS = Path("cuspid-reports")


def read(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Images or folders of one patient.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Read the synthetic demo case.")] = False,
    each: Annotated[bool, typer.Option("--each", help="Every image is its own case.")] = False,
    patients: Annotated[
        bool, typer.Option("--patients", help="Every sub-folder is its own case.")
    ] = False,
    out: Annotated[Path, typer.Option(help="Folder for the HTML and JSON reports.")] = REPORTS,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each report as one line of JSON.")
    ] = False,
    view: shared.ViewOption = None,
    pixel_mm: shared.PixelMm = None,
    lang: shared.Lang = "en",
    notation: Annotated[
        Notation, typer.Option(case_sensitive=False, help="Tooth numbers shown to people.")
    ] = "fdi",
    norms: shared.Norms = None,
    specialists: shared.OwnModels = None,
    model: Annotated[str, vlm_option("builtin alone, or also hf:NAME or openai:NAME.")] = "builtin",
    base_url: shared.BaseUrl = None,
    tasks: Annotated[list[str] | None, vlm_option("Ask only these, separated by commas.")] = None,
    history: Annotated[str | None, vlm_option("The patient's history, in a few words.")] = None,
    grounding: shared.Grounding = True,
    rationales: Annotated[
        Literal["positive", "all", "none"], vlm_option("Which answers a local model explains.")
    ] = "positive",
    wording: Annotated[int, vlm_option("Which of the nine wordings to ask in.")] = 1,
    mirrored: Annotated[
        bool | None, vlm_option("Whether the photos are mirror shots.", "--mirrored/--not-mirrored")
    ] = None,
    masks: shared.Masks = None,
    adapter: shared.Adapter = None,
    preset: shared.PresetName = None,
    device: shared.Device = None,
    max_pixels: shared.MaxPixels = None,
    max_tokens: shared.MaxTokens = None,
    concurrency: shared.Concurrency = 8,
    cache: shared.Cache = True,
) -> None:
    """Read a patient's images and write a report."""
    from cuspid.api import Session, check_history, grouping
    from cuspid.cli.summary import print_line, print_problems, print_summary
    from cuspid.options import ReadOptions
    from cuspid.reading.cases import find_cases
    from cuspid.reading.demo import DEMO_PIXEL_MM, demo_case

    if demo == bool(paths):
        raise CuspidError("Give images or folders to read, or --demo; one of the two.")
    options = ReadOptions(
        out=out,
        view=view,
        pixel_mm=DEMO_PIXEL_MM if demo else pixel_mm,
        lang=lang,
        notation=notation,
        norms=norms,
        specialists=specialists,
        model=model,
        base_url=base_url,
        tasks=[task for task in ",".join(tasks or []).split(",") if task.strip()],
        history=history,
        grounding=grounding,
        rationales=rationales,
        wording=wording,
        mirrored=mirrored,
        masks=shared.boxes(masks),
        adapter=adapter,
        preset=preset,
        device=device,
        max_pixels=max_pixels,
        max_tokens=max_tokens,
        concurrency=concurrency,
        cache=cache,
    )
    cases = find_cases(paths, grouping(each, patients)) if paths else [demo_case()]
    check_history(history, cases)
    session = Session.of(options, console.Status() if len(cases) == 1 else None)
    shared.announce_endpoint(model, base_url)
    say, failed = session.reader.say, False
    for case in console.progress(cases, "Reading"):
        report, page = session.run(case)
        if as_json:
            console.print_json(report.model_dump_json())
        elif len(cases) > 1 and (each or patients):
            print_line(report, say)
        else:
            print_summary(report, page, say)
        failed |= print_problems(report)
    if len(cases) > 1:
        console.err.print(console.text(f"{len(cases)} reports are in {out}"), soft_wrap=True)
    if failed:
        raise typer.Exit(1)
