"""For each source study, a Structured Report and an overlay of each image that was assessed."""

import io
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import highdicom as hd
from pydicom import Dataset, uid, valuerep
from pydicom.sr.codedict import codes

from cuspid.dental.report import Report
from cuspid.errors import CuspidError
from cuspid.imaging.dicom_tags import MAKER
from cuspid.imaging.dicom_validity import valid_tags
from cuspid.reading.summary import summarise
from cuspid.reports.exports import picture
from cuspid.reports.exports.coding import OWN
from cuspid.reports.exports.record import ExportRecord, Sheet
from cuspid.reports.exports.structured import Target, content_of, uid_of
from cuspid.reports.finding_marks import finding_marks
from cuspid.reports.overview import finding_lines, overview

OVERLAY_SIDE = 3000
REPORT_SERIES, OVERLAY_SERIES = 9001, 9002

_ANGLES = ("SNA", "SNB", "ANB")
_REFERENCE = ("StudyInstanceUID", "SeriesInstanceUID", "SOPInstanceUID", "SOPClassUID")
_MAY_BE_EMPTY = (
    *("PatientID", "PatientName", "PatientBirthDate", "PatientSex", "AccessionNumber"),
    *("StudyID", "StudyDate", "StudyTime", "ReferringPhysicianName"),
)


def files(record: ExportRecord) -> dict[str, bytes]:
    made: dict[str, Dataset] = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # a patient's id is copied even if invalid
            for number, study in enumerate(_studies(record), 1):
                targets = []
                for sheet in study.sheets:
                    if (overlay := study.overlay(sheet)) is not None:
                        made[f".overlay-{sheet.number}.dcm"] = overlay
                    targets.append(_target(sheet, overlay))
                if shown := [target for target in targets if target]:
                    made[".sr.dcm" if number == 1 else f".sr-{number}.dcm"] = study.report(shown)
            return {end: _encoded(dataset) for end, dataset in made.items()}
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise CuspidError(f"The source's DICOM tags cannot be carried over: {cause}.") from None


@dataclass(frozen=True)
class _Study:
    record: ExportRecord
    instance_uid: str
    sheets: list[Sheet]

    def report(self, targets: list[Target]) -> Dataset:
        confirmed = self.record.confirmed
        evidence = [_reference(target.dataset, self.instance_uid) for target in targets]
        dataset = hd.sr.ComprehensiveSR(
            evidence=list({own.SOPInstanceUID: own for own in evidence}.values()),
            content=content_of(self.record, _about(self.record.report, self.sheets), targets),
            is_complete=bool(confirmed),
            is_final=bool(confirmed),
            is_verified=bool(confirmed),
            verifying_observer_name=_person_name(confirmed.by) if confirmed else None,
            verifying_organization=self._institution() if confirmed else None,
            coding_schemes=[hd.coding_schemes.CodingSchemeIdentificationItem(OWN, MAKER)],
            **self._shared("report", REPORT_SERIES, 1),
        )
        if confirmed:
            moment = confirmed.at.astimezone().strftime("%Y%m%d%H%M%S%z")
            dataset.VerifyingObserverSequence[0].VerificationDateTime = moment
        return self._joined(dataset)

    def overlay(self, sheet: Sheet) -> Dataset | None:
        """An image that no report can refer to gets one too, to stand in for it."""
        image, in_place = sheet.image, _in_place(sheet)
        if in_place and not (image.findings or image.teeth or image.landmarks):
            return None
        if (pixels := sheet.pixels()) is None:
            return None
        canvas = picture.marked(image, pixels, self.record.say, OVERLAY_SIDE)
        dataset: Any = hd.sc.SCImage(
            pixel_array=picture.with_caption(canvas, _caption(sheet, self.record)),
            photometric_interpretation="RGB",
            bits_allocated=8,
            coordinate_system="PATIENT",
            patient_orientation=("L", "F"),
            study_instance_uid=self.instance_uid,
            **self._shared("overlay", OVERLAY_SERIES, sheet.number),
        )
        # highdicom insists on an orientation, but only the source can state one.
        dataset.PatientOrientation = valid_tags(in_place or Dataset()).get("PatientOrientation")
        dataset.Laterality = None
        dataset.BurnedInAnnotation = "YES"
        if source := _referable(sheet):
            purpose = codes.DCM.SourceImageForImageProcessingOperation
            link = _link(source)
            link.PurposeOfReferenceCodeSequence = [hd.sr.CodedConcept.from_code(purpose)]
            dataset.SourceImageSequence = [link]
        return self._joined(dataset)

    def _shared(self, kind: str, series_number: int, number: int) -> dict[str, Any]:
        state = "confirmed" if self.record.confirmed else "preliminary"
        return {
            "series_instance_uid": uid_of(self.record, self.instance_uid, kind),
            "sop_instance_uid": uid_of(self.record, self.instance_uid, kind, number),
            "series_number": series_number,
            "instance_number": number,
            "series_description": f"{MAKER} {kind} ({state}, research use)",
            "manufacturer": MAKER,
            "manufacturer_model_name": MAKER,
            "software_versions": self.record.report.version or None,
            "specific_character_set": "ISO_IR 192",
        }

    def _joined(self, dataset: hd.SOPClass) -> Dataset:
        """Take the patient and the study from the source; without one, as they were entered."""
        if not any(sheet.tags for sheet in self.sheets):
            patient, entered = self.record.patient, self.record.report.patient
            dataset.PatientName = _person_name(patient.name) if patient.name else ""
            dataset.PatientID = _one_value(patient.patient_id, 64)
            dataset.PatientSex, dataset.StudyDate = patient.sex, valuerep.DA(patient.date)
            if entered and entered.age is not None:
                dataset.PatientAge = f"{int(entered.age):03}Y"
        for tags in reversed([sheet.tags for sheet in self.sheets if sheet.tags]):
            stated = valid_tags(tags)
            # highdicom looks the modules up by class, and does not know private classes.
            stated.SOPClassUID, stated.SOPInstanceUID = uid.SecondaryCaptureImageStorage, ""
            dataset.copy_patient_and_study_information(stated)
        dataset.StudyInstanceUID = self.instance_uid
        return dataset

    def _institution(self) -> str:
        names = (valid_tags(s.tags).get("InstitutionName") for s in self.sheets if s.tags)
        return str(next(filter(None, names), "Not stated"))


def _studies(record: ExportRecord) -> list[_Study]:
    """Images without a study go with the first one of their case, or else into a new one."""
    stated = [str(s.tags.get("StudyInstanceUID") or "") if s.tags else "" for s in record.sheets]
    default = next(filter(None, stated), None) or f"2.25.{record.new_study().int}"
    groups = defaultdict(list)
    for study, sheet in zip(stated, record.sheets, strict=True):
        groups[study or default].append(sheet)
    return [_Study(record, study, sheets) for study, sheets in groups.items()]


def _referable(sheet: Sheet) -> Dataset | None:
    """The source, if it has its UIDs and is of a class that other systems know as an image."""
    if not (sheet.tags and all(map(sheet.tags.get, _REFERENCE))):
        return None
    kind = uid.UID(str(sheet.tags.SOPClassUID))
    return sheet.tags if "Image" in kind.keyword and not kind.is_retired else None


def _in_place(sheet: Sheet) -> Dataset | None:
    """The source, if the report's coordinates can be placed on it."""
    return None if sheet.original.turned else _referable(sheet)


def _target(sheet: Sheet, overlay: Dataset | None) -> Target | None:
    width, height = max(sheet.image.width, 1), max(sheet.image.height, 1)
    if source := _in_place(sheet):
        columns, rows = source.get("Columns") or width, source.get("Rows") or height
        return Target(sheet, source, (columns / width, rows / height))
    if overlay is None:
        return None
    return Target(sheet, overlay, (overlay.Columns / width,) * 2)


def _about(report: Report, sheets: list[Sheet]) -> Report:
    """The part of a report that concerns some of its images."""
    images = [sheet.image for sheet in sheets]
    if len(images) == len(report.images):
        return report
    return report.model_copy(update={"images": images, "summary": summarise(images)})


def _caption(sheet: Sheet, record: ExportRecord) -> list[str]:
    """In English: the font that needs no installing has Latin letters only."""
    say, image = replace(record.say, lang="en"), sheet.image
    own = record.report.model_copy(update={"images": [image], "summary": summarise([image])})
    lines = finding_lines(overview(own, say), say)
    if angles := [f"{n} {m.value:.1f}°" for n, m in image.measurements.items() if n in _ANGLES]:
        lines.append(say.join(angles))
    if image.warnings and record.report.lang != "en":
        lines.append("Read the report's warnings about this image.")
    else:
        lines += image.warnings
    if marks := finding_marks(image):
        keys = (f"{mark.label} {say.title_of(mark.finding).lower()}" for mark in marks)
        lines.append(f"Marks: {say.join(keys)}")
    lines += picture.notes(image, marks, say)
    if image.teeth:
        lines.append(say(f"notation_{say.notation}") + ".")
    state = "Confirmed by a dentist" if record.confirmed else "Preliminary"
    return [*lines, f"{state}. {MAKER} is research software, not a medical device."]


def _reference(dataset: Dataset, study: str) -> Dataset:
    """Its UIDs alone. highdicom refuses the malformed dates and sexes that devices write."""
    reference = Dataset()
    for keyword in (*_MAY_BE_EMPTY, *_REFERENCE):
        setattr(reference, keyword, dataset.get(keyword) if keyword in _REFERENCE else None)
    reference.StudyInstanceUID = study
    return reference


def _link(source: Dataset) -> Dataset:
    link = Dataset()
    link.ReferencedSOPClassUID = source.SOPClassUID
    link.ReferencedSOPInstanceUID = source.SOPInstanceUID
    return link


def _person_name(name: str) -> str:
    """As one component, since which word is the family name is not known."""
    return _one_value(re.sub("[=^]", " ", name), 60) + "^"


def _one_value(text: str, size: int) -> str:
    """A backslash would make it two. `size` is in bytes."""
    return re.sub(r"[\\\x00-\x1f]", " ", text).encode()[:size].decode(errors="ignore")


def _encoded(dataset: Dataset) -> bytes:
    buffer = io.BytesIO()
    dataset.save_as(buffer, enforce_file_format=True)
    return buffer.getvalue()
