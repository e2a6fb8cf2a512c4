"""The content tree of a Structured Report: template 1500, a measurement report."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from highdicom import sr
from pydicom import Dataset
from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code

from cuspid.dental.report import DENTIST, ImageReport, Report
from cuspid.dental.teeth import PRIMARY, is_upper
from cuspid.imaging.dicom_tags import MAKER, numbers
from cuspid.reading.claims import SiteClaim, claims_of
from cuspid.reports import wording
from cuspid.reports.exports.coding import answer_code, own_code, side_code, task_code, tooth_code
from cuspid.reports.exports.record import ExportRecord, Sheet
from cuspid.reports.exports.statements import caveats, comment, verdict
from cuspid.reports.finding_marks import site_outline
from cuspid.reports.overview import summary_lines
from cuspid.reports.patient import patient_heading

DEVICE_UID = "2.25.147696310527146337914370218467305617953"

_EVALUATIONS = Code("C0034375", "UMLS", "Qualitative Evaluations")
_UNITS = {"deg": codes.UCUM.Degree, "mm": codes.UCUM.Millimeter, "%": codes.UCUM.Percent}


@dataclass(frozen=True)
class Target:
    """The DICOM image that a sheet's findings refer to."""

    sheet: Sheet
    dataset: Dataset
    zoom_xy: tuple[float, float]
    """From the report's pixels to this image's."""

    def link(self) -> dict[str, Any]:
        several = max(numbers(self.dataset, "NumberOfFrames"), default=1) > 1
        return {
            "referenced_sop_class_uid": self.dataset.SOPClassUID,
            "referenced_sop_instance_uid": self.dataset.SOPInstanceUID,
            "referenced_frame_numbers": [1] if several else None,
        }


def uid_of(record: ExportRecord, *parts: object) -> str:
    return f"2.25.{record.identifier(*parts).int}"


def content_of(record: ExportRecord, report: Report, targets: list[Target]) -> Any:
    device = sr.DeviceObserverIdentifyingAttributes(DEVICE_UID, MAKER)
    language = sr.CodedConcept(
        report.lang, "RFC5646", {"en": "English", "zh": "Chinese"}[report.lang]
    )
    (root,) = sr.MeasurementReport(
        sr.ObservationContext(observer_device_context=sr.ObserverContext(codes.DCM.Device, device)),
        procedure_reported=codes.SCT.ImagingProcedure,
        imaging_measurements=[group for target in targets for group in _groups(target, record)],
        language_of_content_item_and_descendants=sr.LanguageOfContentItemAndDescendants(language),
    )
    summary = sr.ContainerContentItem(
        _EVALUATIONS, is_content_continuous=False, relationship_type="CONTAINS"
    )
    summary.ContentSequence = sr.ContentSequence(
        [_text(codes.DCM.Finding, line) for line in summary_lines(report, record.say)]
        + [_text(codes.DCM.Comment, n) for n in _corrections(record) + caveats(report, record)]
    )
    root.ContentSequence.append(summary)
    return root


def _groups(target: Target, record: ExportRecord) -> Iterator[Any]:
    """One group for the image with its measurements, then one for each claim."""
    sheet, image, say = target.sheet, target.sheet.image, record.say
    view = say(f"view_{image.view}")
    group = sr.MeasurementsAndQualitativeEvaluations(
        sr.TrackingIdentifier(uid_of(record, "image", sheet.number), view),
        measurements=[_measurement(name, image, record) for name in image.measurements],
        source_images=[sr.SourceImageForMeasurementGroup(**target.link())],
    )
    group[0].ContentSequence.extend([_text(codes.DCM.Comment, line) for line in image.warnings])
    yield group
    for number, claim in enumerate(claims_of(image)):
        yield _group(claim, uid_of(record, "finding", sheet.number, number), target, record)


def _measurement(name: str, image: ImageReport, record: ExportRecord) -> Any:
    own, say = image.measurements[name], record.say
    meaning = wording.bracketed(name, [wording.scale_doubt(own, image, say)], say)
    return sr.Measurement(own_code(name, meaning), own.value, _UNITS[own.unit])


def _corrections(record: ExportRecord) -> list[str]:
    """A report keeps its source's patient, so that it joins that study."""
    if record.patient == record.tagged or not any(sheet.tags for sheet in record.sheets):
        return []
    say = record.say
    stated = patient_heading(record.report, record.patient, say).items()
    details = say.join(f"{label} {value}" for label, value in stated)
    return [say("details_corrected", details=details)]


def _group(claim: SiteClaim, uid: str, target: Target, record: ExportRecord) -> Any:
    finding, site, say = claim.finding, claim.site, record.say
    task, chance = _fitted(task_code(finding, say)), claim.probability
    answer = _fitted(answer_code(claim, record))
    label = f"{task.meaning}: {verdict(claim, record)} {say.site(site)}".strip()
    shared: dict[str, Any] = {
        "tracking_identifier": sr.TrackingIdentifier(uid, _clean(label)),
        # A viewer shows the type without the answer, so only what is there may have one.
        "finding_type": task if answer == codes.SCT.Yes else None,
        "finding_sites": _sites(claim, record),
        "qualitative_evaluations": [sr.QualitativeEvaluation(task, answer)],
    }
    if chance is not None:
        percent = round(100 * chance, 1)
        shared["measurements"] = [sr.Measurement(codes.DCM.Probability, percent, _UNITS["%"])]
    if finding.source != DENTIST:
        shared["algorithm_id"] = sr.AlgorithmIdentification(
            _clean(f"{MAKER} {finding.source}"), record.report.version or "unknown"
        )
    group: Any
    if region := _region(claim, target):
        group = sr.PlanarROIMeasurementsAndQualitativeEvaluations(
            referenced_region=region, **shared
        )
    else:
        source = sr.SourceImageForMeasurementGroup(**target.link())
        group = sr.MeasurementsAndQualitativeEvaluations(source_images=[source], **shared)
    group[0].ContentSequence.append(_text(codes.DCM.Comment, comment(finding, record)))
    return group


def _sites(claim: SiteClaim, record: ExportRecord) -> list[sr.FindingSite]:
    if fdi := claim.site.tooth:
        return [sr.FindingSite(tooth_code(fdi))]
    if kind := claim.site.tooth_kind:
        jaw = "upper" if is_upper(kind) else "lower"
        value = f"{jaw}_{'primary' if kind in PRIMARY else 'tooth'}_{kind[1]}"
        return [sr.FindingSite(own_code(value, record.say.tooth_kind(kind)))]
    if claim.side:
        return [sr.FindingSite(codes.SCT.JawRegion, side_code(claim.side))]
    return [sr.FindingSite(own_code(region, record.say(region))) for region in claim.regions]


def _region(claim: SiteClaim, target: Target) -> sr.ImageRegion | None:
    image, site = target.sheet.image, claim.site
    if outline := site_outline(site):
        kind, points = "POLYLINE", [*outline, outline[0]]
    elif site.point:
        kind, points = "POINT", [site.point]
    else:
        return None
    placed = np.clip(points, 0, (image.width, image.height)) * target.zoom_xy
    return sr.ImageRegion(kind, placed, sr.SourceImageForRegion(**target.link()))


def _text(name: Code, text: str) -> sr.TextContentItem:
    return sr.TextContentItem(name, _clean(text), relationship_type="CONTAINS")


def _clean(text: str) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def _fitted(code: Code) -> Code:
    """A code's meaning may have 64 bytes, and no backslash."""
    meaning = _clean(code.meaning).replace("\\", "/").encode()[:64].decode(errors="ignore")
    return Code(code.value, code.scheme_designator, meaning)
