"""Reading a lateral cephalogram: landmarks, measurements and what follows from them."""

import math
from statistics import NormalDist

import numpy as np

from cuspid.dental.cephalometry import ALL_MEASURES, LANDMARKS, measure
from cuspid.dental.evidence import AgainstNorm, Coded, Evidence, coded
from cuspid.dental.geometry import Point
from cuspid.dental.norms import Norms
from cuspid.dental.report import Finding, ImageReport, Measurement
from cuspid.reading.rating import rated
from cuspid.specialists.frames import Array
from cuspid.specialists.landmarks import find_landmarks
from cuspid.specialists.runtime import Specialists
from cuspid.specialists.view import Pose

MIN_SURENESS = 0.7
MAX_MISFIT = 0.25
SURE_LANDMARK = 0.75
PLAUSIBLE_SN_MM = (50, 95)

_CLASSES = {"within": "I", "high": "II", "low": "III"}
JAW_TASKS = {
    "maxillary_protrusion": ("SNA", "high"),
    "maxillary_hypoplasia": ("SNA", "low"),
    "mandibular_protrusion": ("SNB", "high"),
    "mandibular_retrognathism": ("SNB", "low"),
}


def read_cephalogram(
    image: ImageReport,
    grey: Array,
    pose: Pose,
    specialists: Specialists,
    norms: Norms,
) -> bool:
    """Fill in `image`. False, leaving it alone, if no head in profile is found."""
    coarse, fine = specialists["landmarks"], specialists["landmarks-fine"]
    tries = {p: find_landmarks(p.undo(grey), coarse, fine) for p in pose.candidates}
    pose = max(tries, key=lambda p: tries[p].sureness)
    tracing = tries[pose]
    if tracing.sureness < MIN_SURENESS or tracing.misfit > MAX_MISFIT:
        return False

    for name, point in tracing.points.items():
        x, y = pose.restore(np.array(point), (image.width, image.height)).round(1).tolist()
        image.landmarks[name] = (x, y)
    pixel_mm = image.scale.pixel_mm if image.scale else None
    image.measurements = compare(
        image.landmarks, pixel_mm, norms, coarse.settings.get("errors", {})
    )
    findings = findings_from(image.measurements)
    image.findings += [rated(finding, coarse) for finding in findings]

    image.warning_codes += map(coded, pose.notes)
    if tracing.faces_left:
        image.warn("faces_left")
    if outside := [name for name in LANDMARKS if name not in tracing.points]:
        image.warn("landmarks_outside", names=outside)
    if unsure := [name for name, sure in tracing.confidence.items() if sure < SURE_LANDMARK]:
        image.warn("landmarks_unsure", names=unsure)
    image.warning_codes += scale_warnings(image)
    return True


def scale_warnings(image: ImageReport) -> list[Coded]:
    if image.scale is None:
        return [coded("no_scale")]
    keys = {"estimated": ["scale_estimated"], "at detector": ["scale_at_detector"]}
    warnings = [coded(key) for key in keys.get(image.scale.basis, [])]
    length = image.measurements.get("S-N")
    if length and not PLAUSIBLE_SN_MM[0] <= length.value <= PLAUSIBLE_SN_MM[1]:
        warnings.append(coded("scale_implausible", length=length.value))
    return warnings


def compare(
    landmarks: dict[str, Point], pixel_mm: float | None, norms: Norms, errors: dict[str, float]
) -> dict[str, Measurement]:
    """Measure, and set each value against its norm."""
    return against_norms(measure(landmarks, pixel_mm), norms, errors)


def against_norms(
    values: dict[str, float], norms: Norms, errors: dict[str, float]
) -> dict[str, Measurement]:
    measurements = {}
    for name, exact in values.items():
        value, error = round(exact, 2), errors.get(name)
        entry = Measurement(value=value, unit=ALL_MEASURES[name].unit, error=error)
        if norm := norms.norms.get(name):
            entry.norm, entry.status = norm, norm.side(value)
            entry.deviation = round((value - norm.mean) / norm.sd, 2)
            entry.borderline = min(abs(value - norm.low), abs(value - norm.high)) < (error or 0)
        measurements[name] = entry
    return measurements


def side_chances(angle: Measurement) -> dict[str, float]:
    """That the true value lies below, above or within its norm, given the model's error."""
    low, high = (angle.norm.low, angle.norm.high) if angle.norm else (-math.inf, math.inf)
    spread = NormalDist(angle.value, max(angle.error or 0, 1e-6) * math.sqrt(math.pi / 2))  # its SD
    below, above = spread.cdf(low), 1 - spread.cdf(high)
    return {"low": below, "high": above, "within": 1 - below - above}


def findings_from(measurements: dict[str, Measurement]) -> list[Finding]:
    """The skeletal class from ANB, and the four jaw positions from SNA and SNB."""
    findings = []
    for task, (name, side) in {"skeletal_classification": ("ANB", None), **JAW_TASKS}.items():
        angle = measurements.get(name)
        if not (angle and angle.norm and angle.status):
            continue
        norm, error = angle.norm, angle.error or 0
        chances = side_chances(angle)
        if side is None:
            answer, borderline = _CLASSES[angle.status], angle.borderline
        else:
            borderline = abs(angle.value - (norm.high if side == "high" else norm.low)) < error
            answer = "uncertain" if borderline else "yes" if angle.status == side else "no"
        evidence: list[Evidence] = [
            AgainstNorm(
                name=name,
                value=angle.value,
                unit=angle.unit,
                norm=norm,
                error=angle.error,
                borderline=borderline,
            )
        ]
        if side and answer != "no":
            evidence.append(coded("ceph_overcall"))
        findings.append(
            Finding(
                task=task,
                answer=answer,
                probability=round(min(max(chances[side or angle.status], 0.01), 0.99), 3),
                evidence=evidence,
                borderline=borderline,
                experimental=side is not None,
            )
        )
    return findings
