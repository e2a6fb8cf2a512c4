"""Downloads: a case's report, in each of its formats."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Depends, Response

from cuspid.dental.report import PatientDetails
from cuspid.errors import CuspidError
from cuspid.reading.reader import PREVIEW_SIDE, Reading
from cuspid.reports.exports import Confirmation, Original, export
from cuspid.reports.html import render_html
from cuspid.specialists.frames import fit_within
from cuspid.web.access import Id, Store, Worded, dentist
from cuspid.web.transfer import download, zipped
from cuspid.workspace.case_reading import open_case
from cuspid.workspace.case_text import signature
from cuspid.workspace.cases import SEXES
from cuspid.workspace.metadent import safe_name
from cuspid.workspace.records import Details

router = APIRouter(
    tags=["exports"], dependencies=[Depends(dentist)], default_response_class=Response
)

CaseFormat = Literal["handout", "pdf", "html", "dicom", "fhir", "csv", "json"]


def _patient(details: Details) -> PatientDetails:
    return PatientDetails.model_validate(
        {
            "name": details.patient_name.strip(),
            "id": details.patient.strip(),
            "sex": next((code for code, sex in SEXES.items() if sex == details.sex), ""),
            "age": details.age,
            "taken": details.date,
            "remarks": details.note.strip(),
        }
    )


@router.get("/cases/{case_id}/export/{kind}")
def export_case(case_id: Id, kind: CaseFormat, store: Store, reader: Worded) -> Response:
    """The report with the dentist's corrections and sign-off, on the images as shown."""
    case, say = open_case(store, reader, case_id), reader.say
    if case.waiting:
        raise CuspidError("Wait until the images have been read.")
    report, name = case.report, safe_name(case.details.name[:60] or f"case-{case_id}")
    report.patient = _patient(case.details)
    if kind in ("html", "json"):
        report.warnings.append(signature(case, say))
    if kind == "json":
        return download(f"{name}.json", report.model_dump_json().encode() + b"\n")
    pixels = [image.picture().pixels for image, _ in case.read]
    if kind == "html":
        reading = Reading(report, [fit_within(own, PREVIEW_SIDE) for own in pixels])
        return download(f"{name}.html", render_html(reading, say).encode())
    originals = [
        Original(image.path, own, image.setup.is_turned)
        for (image, _), own in zip(case.read, pixels, strict=True)
    ]
    by, at = case.row.signed_by, case.row.signed_at
    signed = Confirmation(by, datetime.fromisoformat(at)) if by and at else None
    files = export(
        report,
        kind,
        originals,
        name=name,
        notation=say.notation,
        confirmed=signed,
    )
    if len(files) == 1:
        return download(*files.popitem())
    return zipped(
        store, name, lambda out: [(out / safe_name(n)).write_bytes(c) for n, c in files.items()]
    )
