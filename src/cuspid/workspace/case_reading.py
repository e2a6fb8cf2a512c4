"""Running the reader on a case's images, and putting the corrected report together."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import select

from cuspid.dental.report import ImageReport, Problem, Report
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Picture
from cuspid.reading.reader import VERSION, CaseReader, looks_like_several
from cuspid.reading.summary import summarise
from cuspid.workspace.cases import images_of, index_case
from cuspid.workspace.correcting import Corrected, corrected
from cuspid.workspace.pictures import shown_picture
from cuspid.workspace.records import Corrections, Details, Setup
from cuspid.workspace.schema import CaseImage, Json, StoredCase
from cuspid.workspace.store import Workspace, fetch, log_failure
from cuspid.workspace.wording import WorkspacePhrases

WAITING = CaseImage.reading.is_(None) & CaseImage.error.is_(None)


@dataclass(frozen=True)
class OpenImage:
    row: CaseImage
    path: Path
    setup: Setup
    corrections: Corrections
    result: Corrected | None
    """None while it waits to be read, or if that failed."""

    def picture(self) -> Picture:
        return shown_picture(self.path, self.setup, self.corrections.masks)


@dataclass(frozen=True)
class OpenCase:
    row: StoredCase
    details: Details
    images: list[OpenImage]
    report: Report
    """As corrected. Its images are those that have a result."""

    @property
    def read(self) -> list[tuple[OpenImage, Corrected]]:
        return [(image, image.result) for image in self.images if image.result]

    @property
    def waiting(self) -> int:
        return sum(not (image.result or image.row.error) for image in self.images)


def read_file(reader: CaseReader, path: Path, name: str, setup: Setup) -> ImageReport:
    """`name` is the user's name for the file, which can hint at its view."""
    own = replace(reader, view=setup.view, pixel_mm=setup.pixel_mm)
    return own.read_image(Path(name), shown_picture(path, setup))[0]


def read_next(workspace: Workspace, reader: CaseReader, case_id: int) -> bool:
    """Read one of a case's waiting images. False if there is none."""
    with workspace.reading() as session:
        waiting = select(CaseImage).where(CaseImage.case_id == case_id, WAITING)
        image = session.scalar(waiting.order_by(CaseImage.id).limit(1))
    if image is None:
        return False
    report, error = None, None
    try:
        report = _read(workspace, reader, image)
    except CuspidError as fault:
        error = str(fault)
    except Exception as fault:  # one image must not hold up the rest
        log_failure(fault)
        error = reader.say("reader_failed")
    with workspace.writing() as session:
        row = session.get(CaseImage, image.id)
        if row and row.setup == image.setup:  # else it was deleted or turned meanwhile
            row.reading, row.error = report.model_dump(mode="json") if report else None, error
            row.wordings = {_wording(reader): _sentences(report)} if report else {}
            index_case(session, fetch(session, StoredCase, case_id))
    return True


def cases_waiting(workspace: Workspace) -> list[int]:
    with workspace.reading() as session:
        return list(session.scalars(select(CaseImage.case_id).where(WAITING).distinct()))


def open_case(
    workspace: Workspace, reader: CaseReader, case_id: int, *, reword: bool = True
) -> OpenCase:
    """In the reader's language and notation. Without `reword`, rationales stay as first written."""
    with workspace.reading() as session:
        case, rows = fetch(session, StoredCase, case_id), images_of(session, case_id)
    say, images, details = reader.say, [], Details.model_validate(case.details)
    for row in rows:
        corrections, result = Corrections.model_validate(row.corrections), None
        if row.reading:
            reading = ImageReport.model_validate(row.reading)
            if reword:
                _reword(workspace, reader, row, reading)
            result = corrected(reading, corrections, reader.norms, say)
        setup = Setup.model_validate(row.setup)
        images.append(OpenImage(row, workspace.path_of(row.file), setup, corrections, result))
    reports = [image.result.report for image in images if image.result]
    failed = [Problem(path=row.name, error=row.error) for row in rows if row.error]
    report = Report(
        case=details.name,
        images=reports,
        summary=summarise(reports),
        problems=[*map(Problem.model_validate, case.problems), *failed],
        warnings=list(map(say, case.notes)),
        norms=reader.norms.name if any(image.measurements for image in reports) else None,
        lang=say.lang,
        synthetic=case.synthetic,
        notice=say("notice"),
        version=VERSION,
    )
    if reason := looks_like_several(reports, say):
        report.warnings.append(say("several_patients", reason=reason))
    if reader.specialists.replaced:
        report.warnings.append(say("own_specialists", names=say.join(reader.specialists.replaced)))
    return OpenCase(case, details, images, report)


def _read(workspace: Workspace, reader: CaseReader, row: CaseImage) -> ImageReport:
    return read_file(reader, workspace.path_of(row.file), row.name, Setup.model_validate(row.setup))


def _wording(reader: CaseReader) -> str:
    return f"{reader.say.lang}/{reader.say.notation}"


def _sentences(report: ImageReport) -> Json:
    return {"warnings": report.warnings, "findings": {f.task: f.rationale for f in report.findings}}


def _reword(workspace: Workspace, reader: CaseReader, row: CaseImage, reading: ImageReport) -> None:
    """The reader writes as it reads, so another language or notation takes one more reading.

    If that comes out differently, as after an upgrade, the first wording stays and says so.
    """
    sentences = row.wordings.get(_wording(reader))
    if sentences is None:
        first = WorkspacePhrases(reader.say.lang)(
            f"notation_{next(iter(row.wordings)).partition('/')[2]}"
        )
        sentences = _sentences(reading)
        sentences["warnings"] = [reader.say("first_wording", notation=first), *reading.warnings]
        with suppress(CuspidError):
            if _results(again := _read(workspace, reader, row)) == _results(reading):
                sentences = _sentences(again)
        with workspace.writing() as session:
            if (now := session.get(CaseImage, row.id)) and now.reading == row.reading:
                now.wordings = now.wordings | {_wording(reader): sentences}
    reading.warnings = list(sentences["warnings"])
    for finding in reading.findings:
        finding.rationale = sentences["findings"][finding.task]


def _results(report: ImageReport) -> list[object]:
    sites = (
        (f.task, f.answer, [site.tooth for site in f.sites + f.uncertain_sites])
        for f in report.findings
    )
    return [report.view, [tooth.fdi for tooth in report.teeth], report.landmarks.keys(), *sites]
