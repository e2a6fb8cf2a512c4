"""Whose report it is: what the DICOM tags state, with what a dentist entered or corrected."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

from cuspid.dental.phrases import Phrases
from cuspid.dental.report import PatientDetails, Report
from cuspid.imaging.identity import Identity


def corrected_identity(tagged: Identity, entered: PatientDetails | None) -> Identity:
    """A dentist's details go before the tags. Another id, alone, voids the tags' name and birth."""
    if entered is None:
        return tagged
    known = tagged
    if entered.id and tagged.patient_id and entered.id != tagged.patient_id:
        known = replace(known, issuer="")
        if not entered.name or entered.name != tagged.full_name:
            known = replace(known, name="", born="")
    if entered.name and entered.name != known.full_name:
        known = replace(known, name=entered.name.replace("=", " "))
    return replace(
        known,
        patient_id=entered.id or known.patient_id,
        sex=entered.sex or known.sex,
        date=entered.taken.isoformat().replace("-", "") if entered.taken else known.date,
    )


def patient_heading(report: Report, patient: Identity, say: Phrases) -> dict[str, str]:
    """The stated details by their labels."""
    age = report.patient.age if report.patient else None
    details = {
        "patient": patient.full_name,
        "patient_id": patient.patient_id,
        "born": day_of(patient.born),
        "age": "" if age is None else f"{age:g}",
        "sex": say(f"sex_{patient.sex}") if patient.sex in ("F", "M", "O") else "",
        "taken": day_of(patient.date),
    }
    return {say(key): str(value) for key, value in details.items() if value}


def dentists_remarks(report: Report, say: Phrases) -> list[str]:
    text = report.patient.remarks if report.patient else ""
    return [say("remarks", text=text)] if text else []


def day_of(digits: str) -> date | None:
    """A DICOM date, if it is one."""
    with suppress(ValueError):
        return date.fromisoformat(digits) if len(digits) == 8 else None
    return None
