"""The findings that follow from where the incisor tips stand on a tracing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

from cuspid.dental.cephalometry import measure
from cuspid.dental.evidence import AgainstNorm, Evidence, coded
from cuspid.dental.geometry import Point
from cuspid.dental.norms import Norms
from cuspid.dental.report import Finding
from cuspid.reading.cephalogram_scale import sella_nasion

USUAL_SN_MM, SN_SPREAD = 65, 0.2
"""Without a scale, S-N is taken to be this long, give or take this share."""


@dataclass(frozen=True)
class IncisorRule:
    measure: str
    present: Literal["above_norm", "below_zero"]

    def cut_off(self, norms: Norms) -> float | None:
        if self.present == "below_zero":
            return 0
        norm = norms.norms.get(self.measure)
        return norm.high if norm else None

    def excess(self, value: float, cut_off: float) -> float:
        """Positive if the finding is present."""
        return value - cut_off if self.present == "above_norm" else cut_off - value


INCISOR_TASKS = {
    "deep_overjet": IncisorRule("Overjet", "above_norm"),
    "anterior_crossbite": IncisorRule("Overjet", "below_zero"),
    "deep_overbite": IncisorRule("Overbite", "above_norm"),
    "open_bite": IncisorRule("Overbite", "below_zero"),
    "dental_protrusion": IncisorRule("U1-APog", "above_norm"),
}


def incisor_findings(
    landmarks: Mapping[str, Point],
    pixel_mm: float | None,
    norms: Norms,
    errors: Mapping[str, float],
) -> list[Finding]:
    """Without a scale, an answer is yes or no only if it holds for any usual size of head."""
    length = sella_nasion(landmarks)
    values = measure(landmarks, pixel_mm or (USUAL_SN_MM / length if length else None))
    findings = []
    for task, rule in INCISOR_TASKS.items():
        cut_off = rule.cut_off(norms)
        if rule.measure not in values or cut_off is None:
            continue
        value, error = round(values[rule.measure], 2), errors.get(rule.measure, 0)
        margin = error if pixel_mm else math.hypot(error, SN_SPREAD * cut_off)
        excess = rule.excess(value, cut_off)
        borderline = abs(excess) < margin
        evidence: list[Evidence]
        if pixel_mm and rule.present == "above_norm":
            evidence = [
                AgainstNorm(
                    name=rule.measure,
                    value=value,
                    unit="mm",
                    norm=norms.norms[rule.measure],
                    error=error,
                    borderline=borderline,
                )
            ]
        elif pixel_mm:
            evidence = [
                coded("ceph_sign", name=rule.measure, value=value, task=task),
                coded("ceph_borderline" if borderline else "ceph_clear", error=error, unit=" mm"),
            ]
        else:
            shares = {"share": value / USUAL_SN_MM, "limit": cut_off / USUAL_SN_MM}
            evidence = [
                coded(f"ceph_share_{rule.present}", name=rule.measure, task=task, **shares),
                coded("ceph_share_borderline" if borderline else "ceph_share_clear"),
            ]
        findings.append(
            Finding(
                task=task,
                answer="uncertain" if borderline else "yes" if excess > 0 else "no",
                probability=as_probability(chance_above(excess, margin)),
                evidence=evidence,
                borderline=borderline,
            )
        )
    return findings


def chance_above(excess: float, error: float) -> float:
    """That a true value lies beyond a cut-off, given a normal error with this mean size."""
    return NormalDist(0, max(error, 1e-6) * math.sqrt(math.pi / 2)).cdf(excess)


def as_probability(chance: float) -> float:
    """A tracing is never certain."""
    return round(min(max(chance, 0.01), 0.99), 3)
