"""A FHIR bundle. It uses only elements that R4, R4B and R5 share."""

import json
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from pydicom.sr.coding import Code

from cuspid.dental.report import DENTIST, ImageReport
from cuspid.dental.teeth import PERMANENT
from cuspid.reading.claims import SiteClaim, claims_of
from cuspid.reports import wording
from cuspid.reports.exports.coding import (
    OWN,
    answer_code,
    own_code,
    side_code,
    task_code,
    tooth_code,
)
from cuspid.reports.exports.record import ExportRecord, Sheet
from cuspid.reports.exports.statements import caveats, comment, verdict
from cuspid.reports.overview import summary_lines
from cuspid.reports.patient import day_of

Json = dict[str, Any]

_TERMINOLOGY = "http://terminology.hl7.org/CodeSystem/"
_SYSTEMS = {"SCT": "http://snomed.info/sct", "LN": "http://loinc.org", OWN: "urn:cuspid:code"}
_IMAGING_STUDY = Code("18748-4", "LN", "Diagnostic imaging study")
_GENDERS = {"M": "male", "F": "female", "O": "other"}


def files(record: ExportRecord) -> dict[str, bytes]:
    report, confirmed = record.report, record.confirmed
    patients = [_entry(record, "Patient", 0, own) for own in [_patient(record)] if own]
    shared = {
        "status": "final" if confirmed else "preliminary",
        "subject": patients and {"reference": patients[0]["fullUrl"]},
        "effectiveDateTime": _day(record.patient.date),
        "issued": confirmed and confirmed.at.astimezone().isoformat(timespec="seconds"),
    }
    found = (own for sheet in record.sheets for own in _observations(sheet, record))
    observations = [_entry(record, "Observation", n, shared | own) for n, own in enumerate(found)]
    conclusion = [
        *summary_lines(report, record.say),
        *(f"{PurePath(i.path).name}: {warning}" for i in report.images for warning in i.warnings),
        *caveats(report, record),
    ]
    diagnostic = shared | {
        "language": report.lang,
        "identifier": [{"system": "urn:cuspid:case", "value": report.case}],
        "code": _concept(_IMAGING_STUDY, record.say("page_title")),
        "resultsInterpreter": confirmed and [{"display": confirmed.by}],
        "result": [{"reference": entry["fullUrl"]} for entry in observations],
        "conclusion": "\n".join(conclusion),
    }
    bundle = {
        "resourceType": "Bundle",
        "id": str(record.identifier("Bundle")),
        "type": "collection",
        "entry": [_entry(record, "DiagnosticReport", 0, diagnostic), *patients, *observations],
    }
    text = json.dumps(_filled(bundle), ensure_ascii=False, indent=1)
    return {".fhir.json": text.encode(errors="replace") + b"\n"}


def _entry(record: ExportRecord, kind: str, number: int, content: Json) -> Json:
    own = str(record.identifier(kind, number))
    return {"fullUrl": f"urn:uuid:{own}", "resource": {"resourceType": kind, "id": own, **content}}


def _patient(record: ExportRecord) -> Json | None:
    patient = record.patient
    if not patient.patient:
        return None
    family, *given = patient.name.partition("=")[0].split("^")[:3]
    if not given:  # typed as one text, so the family name is not known
        family = ""
    return {
        "identifier": patient.patient_id
        and [{"value": patient.patient_id, "assigner": {"display": patient.issuer}}],
        "name": [{"text": patient.full_name, "family": family, "given": given}],
        "gender": _GENDERS.get(patient.sex),
        "birthDate": _day(patient.born),
    }


def _observations(sheet: Sheet, record: ExportRecord) -> Iterator[Json]:
    image, study = sheet.image, sheet.tags and sheet.tags.get("StudyInstanceUID")
    source: Json = {"display": PurePath(image.path).name}
    if study:
        identifier = {"system": "urn:dicom:uid", "value": f"urn:oid:{study}"}
        source |= {"type": "ImagingStudy", "identifier": identifier}
    category = {"system": f"{_TERMINOLOGY}observation-category", "code": "imaging"}
    shared = {
        "category": [{"coding": [category]}],
        "method": _concept(own_code(image.view, record.say(f"view_{image.view}"))),
        "derivedFrom": [source],
    }
    for claim in claims_of(image):
        yield shared | _finding(claim, record)
    for name in image.measurements:
        yield shared | _measurement(name, image, record)


def _finding(claim: SiteClaim, record: ExportRecord) -> Json:
    finding, say = claim.finding, record.say
    content: Json = {
        "code": _concept(task_code(finding, say)),
        "bodySite": _site(claim, record),
        "note": [{"text": comment(finding, record)}],
    }
    if finding.experimental:  # a dentist's sign-off is for the summary, which leaves it out
        content["status"] = "preliminary"
    if finding.source == DENTIST:
        content["performer"] = [{"display": say.source(DENTIST)}]
    else:
        content["device"] = {"display": f"Cuspid {record.report.version}, {finding.source}"}
    if claim.answer == "failed":
        reason = {"system": f"{_TERMINOLOGY}data-absent-reason", "code": "error"}
        return content | {"dataAbsentReason": {"coding": [reason]}}
    content["valueCodeableConcept"] = _concept(answer_code(claim, record), verdict(claim, record))
    if claim.probability is not None:
        code = _concept(own_code("probability", wording.chance_label(claim.answer, say)))
        content["component"] = [
            {"code": code, "valueQuantity": _quantity(100 * claim.probability, "%")}
        ]
    return content


def _site(claim: SiteClaim, record: ExportRecord) -> Json | None:
    say, regions = record.say, claim.regions
    if fdi := claim.site.tooth:
        site = _concept(tooth_code(fdi), f"FDI {fdi}")
        if fdi in PERMANENT:  # this system lacks the primary teeth
            site["coding"].append({"system": f"{_TERMINOLOGY}ex-tooth", "code": fdi})
        return site
    if kind := claim.site.tooth_kind:
        return {"text": say.tooth_kind(kind)}
    if claim.side:
        return _concept(side_code(claim.side), say(f"side_{claim.side}"))
    if len(regions) == 1:
        return _concept(own_code(regions[0], say(regions[0])))
    return {"text": say.join(map(say, regions))}


def _measurement(name: str, image: ImageReport, record: ExportRecord) -> Json:
    measurement, say = image.measurements[name], record.say
    notes = [wording.scale_doubt(measurement, image, say)]
    if wording.is_near_limit(measurement):
        notes.append(wording.status(measurement, say))
    unit, norm = measurement.unit, measurement.norm
    return {
        "code": _concept(own_code(name, name)),
        "valueQuantity": _quantity(measurement.value, unit),
        "note": [{"text": note} for note in notes],
        "referenceRange": norm
        and [
            {
                "low": _quantity(norm.low, unit),
                "high": _quantity(norm.high, unit),
                "text": record.report.norms,
            }
        ],
    }


def _concept(code: Code, text: str = "") -> Json:
    coding = {"system": _SYSTEMS[code.scheme_designator], "code": code.value}
    return {"coding": [coding | {"display": code.meaning}], "text": text or code.meaning}


def _quantity(value: float, unit: str) -> Json:
    system = "http://unitsofmeasure.org"
    return {"value": round(value, 2), "unit": unit, "system": system, "code": unit}


def _day(digits: str) -> str | None:
    return day.isoformat() if (day := day_of(digits)) else None


def _filled(value: Any) -> Any:
    """FHIR allows no null, and no empty text, list or object."""
    empty: tuple[Any, ...] = (None, "", [], {})
    if isinstance(value, dict):
        return {key: own for key, inner in value.items() if (own := _filled(inner)) not in empty}
    if isinstance(value, list):
        return [own for inner in value if (own := _filled(inner)) not in empty]
    return value.strip() if isinstance(value, str) else value
