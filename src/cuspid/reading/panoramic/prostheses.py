"""Implants, and bridges with their pontics and abutments."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cuspid.dental.evidence import Evidence, ImageScore, Located, coded
from cuspid.dental.geometry import bounds
from cuspid.dental.report import Finding, Site
from cuspid.dental.teeth import PERMANENT, either_side
from cuspid.reading.rating import from_sites, rated
from cuspid.specialists.panoramic.arch import sizes_of
from cuspid.specialists.panoramic.gaps import gap_numbers
from cuspid.specialists.panoramic.objects import IMPLANT, PONTIC, find_peaks, holds
from cuspid.specialists.panoramic.teeth import Dentition
from cuspid.specialists.specialist import Specialist

_HALF_SIZES = {IMPLANT: (0.25, 0.33), PONTIC: (0.35, 0.2)}
"""Of the box that is drawn round each, in molar widths and tooth lengths."""
_LABELS = {IMPLANT: None, PONTIC: "pontic"}


@dataclass(frozen=True)
class Prostheses:
    dentition: Dentition
    """Without the teeth that turned out to be implants or pontics."""
    specialist: Specialist
    sites: dict[str, list[Site]]
    """For each kind, every peak, however faint."""

    @classmethod
    def on(cls, found: Dentition, specialist: Specialist) -> Self:
        names = [name for name in (IMPLANT, PONTIC) if name in specialist.manifest.tasks]
        peaks = [
            (
                name,
                peak.point,
                round(float(specialist.calibration(name).probability(peak.logit)), 3),
            )
            for name in names
            for peak in find_peaks(found.maps, name)
        ]
        sure = [p for name, p, chance in peaks if chance >= specialist.calibration(name).high]
        teeth = {n: t for n, t in found.teeth.items() if not any(holds(t.outline, p) for p in sure)}
        others = [own for own in found.unnumbered if not any(holds(own, p) for p in sure)]
        found = replace(found, teeth=teeth, unnumbered=others)
        numbers, sizes = dict(zip(sure, gap_numbers(sure, found), strict=True)), sizes_of(found)
        sites: dict[str, list[Site]] = {name: [] for name in names}
        for name, point, chance in peaks:
            half = np.multiply(_HALF_SIZES[name], (sizes.molar_width, sizes.tooth_length))
            box, tooth = bounds(np.add(point, [-half, half]).tolist()), numbers.get(point)
            sites[name].append(Site(tooth=tooth, box=box, probability=chance, label=_LABELS[name]))
        return cls(found, specialist, sites)

    def numbers(self, *names: str) -> set[str]:
        """The places that these kinds have taken; by default, that either has."""
        sites = (site for name in names or self.sites for site in self.sites.get(name, ()))
        return {site.tooth for site in sites if site.tooth}

    def findings(self, by_tooth: list[Finding]) -> list[Finding]:
        return [rated(self._finding(name, by_tooth), self.specialist) for name in self.sites]

    def _finding(self, name: str, by_tooth: list[Finding]) -> Finding:
        calibration, sites = self.specialist.calibration(name), self.sites[name]
        sure, doubtful = (
            [site for site in sites if calibration.verdict(site.probability or 0) == verdict]
            for verdict in ("yes", "uncertain")
        )
        top = max((site.probability or 0 for site in sites), default=0.01)
        evidence: list[Evidence] = [
            ImageScore(probability=top, low=calibration.low, high=calibration.high)
        ]
        if sure:
            evidence.append(Located(by="boxes", count=len(sure)))
        if name == PONTIC and (pontics := sorted(self.numbers(PONTIC))):
            abutments = self._abutments(pontics, by_tooth)
            evidence.append(coded("bridge_pontics", teeth=pontics))
            if abutments:
                evidence.append(coded("bridge_abutments", teeth=[str(a.tooth) for a in abutments]))
            sure += abutments
        sure.sort(key=lambda site: PERMANENT.index(site.tooth) if site.tooth else len(PERMANENT))
        return from_sites(name, sure, doubtful, top, evidence)

    def _abutments(self, pontics: list[str], by_tooth: list[Finding]) -> list[Site]:
        """The crowned tooth or the implant that is next to a pontic on either side."""
        crowns = (own for own in by_tooth if own.task == "prosthetic_crown")
        crowned = [site for own in crowns for site in (*own.sites, *own.uncertain_sites)]
        holders = {site.tooth: site for site in crowned + self.sites.get(IMPLANT, []) if site.tooth}
        taken, abutments = self.dentition.teeth.keys() | holders.keys(), {}
        for fdi in pontics:
            for side in either_side(fdi):
                # One number may be free beside a pontic that spans two places.
                beyond = [own for own in side if own not in pontics][:2]
                if (nearest := next((own for own in beyond if own in taken), None)) in holders:
                    abutments[nearest] = Site(
                        tooth=nearest, box=holders[nearest].box, label="abutment"
                    )
        return list(abutments.values())
