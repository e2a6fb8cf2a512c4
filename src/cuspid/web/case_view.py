"""A case as the viewer shows it: the corrected report, with its words and its drawings."""

from pydantic import BaseModel

from cuspid.dental.analyses import analyses
from cuspid.dental.geometry import Box, Point
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Measurement, Problem
from cuspid.reports import chart, overlays
from cuspid.reports.prose import rationale, worded_image
from cuspid.vlm.parsing.sections import split_sections
from cuspid.workspace.case_reading import OpenCase, OpenImage
from cuspid.workspace.case_text import chart_note
from cuspid.workspace.correcting import Corrected, State
from cuspid.workspace.pictures import look_of
from cuspid.workspace.records import Corrections, Details, Setup


class FindingView(BaseModel):
    task: str
    title: str
    state: State
    finding: Finding
    """As it stands."""
    proposed: Finding | None
    """As the model gave it."""
    places: list[str]
    """The tooth of each of its sites and then its uncertain sites, in words; empty if none."""
    verdict: str
    proposed_verdict: str | None
    reasons: dict[str, str]
    """The parts of the model's rationale."""
    performance: str | None


class ChartCellView(BaseModel):
    fdi: str
    state: str
    shape: str
    letters: str
    box: Box | None
    label_at: Point | None


class Drawing(BaseModel):
    cells: list[ChartCellView] = []
    sides: dict[str, Point] = {}
    lines: list[tuple[str, Point, Point]] = []
    label_offsets: dict[str, Point] = {}
    """Where each landmark's label stands from it, in label heights."""


class CaseImageView(BaseModel):
    id: int
    name: str
    width: int
    height: int
    version: str
    """Changes when the pixels do."""
    setup: Setup
    corrections: Corrections
    error: str | None
    report: ImageReport | None
    """As corrected. Null while the image waits to be read."""
    findings: list[FindingView]
    drawing: Drawing
    analyses: dict[str, dict[str, Measurement]]


class CaseView(BaseModel):
    id: int
    revision: int
    details: Details
    signed_by: str | None
    signed_at: str | None
    waiting: int
    """Images that have yet to be read."""
    awaiting: list[tuple[int, str]]
    """The image and task of each flagged finding that the dentist has yet to judge."""
    images: list[CaseImageView]
    warnings: list[str]
    problems: list[Problem]
    norms: str | None
    notice: str
    note: str


def case_view(case: OpenCase, say: Phrases) -> CaseView:
    row, report = case.row, case.report
    return CaseView(
        id=row.id,
        revision=row.revision,
        details=case.details,
        signed_by=row.signed_by,
        signed_at=row.signed_at,
        waiting=case.waiting,
        awaiting=[(image.row.id, f.task) for image, result in case.read for f in result.awaiting],
        images=[_image_view(image, say) for image in case.images],
        warnings=report.warnings,
        problems=report.problems,
        norms=report.norms,
        notice=report.notice,
        note=chart_note(case, say),
    )


def _image_view(image: OpenImage, say: Phrases) -> CaseImageView:
    row, result = image.row, image.result
    report = worded_image(result.report, say) if result else None
    return CaseImageView(
        id=row.id,
        name=row.name,
        analyses=analyses(report) if report else {},
        width=row.width,
        height=row.height,
        version=look_of(image.setup, image.corrections.masks),
        setup=image.setup,
        corrections=image.corrections,
        error=row.error,
        report=report,
        findings=[_finding_view(f, result, say) for f in report.findings]
        if result and report
        else [],
        drawing=_drawing(result.report) if result else Drawing(),
    )


def _finding_view(finding: Finding, result: Corrected, say: Phrases) -> FindingView:
    proposed = result.proposed.get(finding.task)
    if proposed:
        words = rationale(proposed, result.report, say)
        proposed = proposed.model_copy(update={"rationale": words})
    parts = split_sections(proposed.rationale if proposed else "")
    reasons = {"caption": parts.caption, "think": parts.think, "answer": parts.answer}
    measured = proposed and proposed.performance
    return FindingView(
        task=finding.task,
        title=say.title_of(finding),
        places=[say.site(site) for site in finding.sites + finding.uncertain_sites],
        state=result.states[finding.task],
        finding=finding,
        proposed=proposed,
        verdict=say.verdict_of(finding),
        proposed_verdict=say.verdict_of(proposed) if proposed else None,
        reasons={name: text for name, text in reasons.items() if text},
        performance=say.performance(measured) if measured else None,
    )


def _drawing(image: ImageReport) -> Drawing:
    drawing, size = Drawing(), max(image.width, image.height) / 60
    if chart.is_charted(image):
        cells = chart.tooth_chart(image)
        labels = {cell.fdi: at for cell, at in overlays.tooth_labels(image, cells, size)}
        drawing.sides = overlays.side_marks(image, size) if image.teeth else {}
        drawing.cells = [
            ChartCellView(
                fdi=cell.fdi,
                state=cell.state,
                shape=cell.shape,
                letters=cell.letters,
                box=cell.tooth.box if cell.tooth else cell.site,
                label_at=labels.get(cell.fdi),
            )
            for cell in cells
        ]
    drawing.lines = overlays.tracing_lines(image)
    marks = overlays.landmark_marks(image, 1)
    for name, mark in zip(image.landmarks, marks, strict=True):
        drawing.label_offsets[name] = (mark.label_at[0] - mark.at[0], mark.label_at[1] - mark.at[1])
    return drawing
