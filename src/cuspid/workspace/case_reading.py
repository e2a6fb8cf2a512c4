"""Running the reader on a case's images, and putting the corrected report together."""

from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import select

from cuspid.dental.report import ImageReport, Problem, Report
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Picture
from cuspid.reading.assembly import assemble_report
from cuspid.reading.reader import CaseReader
from cuspid.reports.prose import worded
from cuspid.workspace.case_format_1 import upgrade
from cuspid.workspace.case_search import images_of, index_case
from cuspid.workspace.correcting import Corrected, corrected
from cuspid.workspace.pictures import shown_picture
from cuspid.workspace.records import Corrections, Details, Setup
from cuspid.workspace.schema import CaseImage, StoredCase
from cuspid.workspace.store import Workspace, fetch, log_failure

WAITING = CaseImage.reading.is_(None) & CaseImage.error.is_(None)


@dataclass(frozen=True)
class OpenImage:
    row: CaseImage
    path: Path
    setup: Setup
    corrections: Corrections
    result: Corrected | None
    """Not worded. None while it waits to be read, or if that failed."""

    def picture(self) -> Picture:
        return shown_picture(self.path, self.setup, self.corrections.masks)


@dataclass(frozen=True)
class OpenCase:
    row: StoredCase
    details: Details
    images: list[OpenImage]
    report: Report
    """As corrected, and worded. Its images are those that have a result."""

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
            index_case(session, fetch(session, StoredCase, case_id))
    return True


def cases_waiting(workspace: Workspace) -> list[int]:
    with workspace.reading() as session:
        return list(session.scalars(select(CaseImage.case_id).where(WAITING).distinct()))


def open_case(workspace: Workspace, reader: CaseReader, case_id: int) -> OpenCase:
    """In the reader's language and notation. No model runs."""
    with workspace.reading() as session:
        case, rows = fetch(session, StoredCase, case_id), images_of(session, case_id)
    images = [_open_image(workspace, reader, row) for row in rows]
    details = Details.model_validate(case.details)
    failed = [Problem(path=row.name, error=row.error) for row in rows if row.error]
    report = assemble_report(
        details.name,
        [image.result.report for image in images if image.result],
        problems=[*map(Problem.model_validate, case.problems), *failed],
        notes=case.notes,
        norms=reader.norms.name,
        specialists=reader.specialists,
        synthetic=case.synthetic,
    )
    return OpenCase(case, details, images, worded(report, reader.say))


def _open_image(workspace: Workspace, reader: CaseReader, row: CaseImage) -> OpenImage:
    corrections, result = Corrections.model_validate(row.corrections), None
    if row.reading:
        reading = ImageReport.model_validate(row.reading)
        if row.wordings:
            upgrade(reading, row.wordings, reader.say)
        result = corrected(reading, corrections, reader.norms)
    setup = Setup.model_validate(row.setup)
    return OpenImage(row, workspace.path_of(row.file), setup, corrections, result)


def _read(workspace: Workspace, reader: CaseReader, row: CaseImage) -> ImageReport:
    return read_file(reader, workspace.path_of(row.file), row.name, Setup.model_validate(row.setup))
