"""Reading a panoramic radiograph: teeth, gaps and per-tooth findings."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cuspid.dental.evidence import Evidence, GapDoubts, ToothScores, ToothStance, coded
from cuspid.dental.geometry import Box, bounds
from cuspid.dental.report import Finding, ImageReport, Site, Tooth
from cuspid.dental.teeth import is_third_molar, regions_of
from cuspid.reading.rating import is_unfamiliar, rated
from cuspid.specialists.arch import Stance, stances_of
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.gaps import Gap, find_gaps
from cuspid.specialists.panoramic_findings import (
    WORKING_SIDE,
    YES,
    is_childs,
    mouth_findings,
    tooth_answer,
    tooth_findings,
    unerupted,
)
from cuspid.specialists.runtime import Network, Specialists
from cuspid.specialists.teeth import Dentition, find_teeth
from cuspid.specialists.tooth_conditions import score_teeth
from cuspid.specialists.view import Pose

SURE_NUMBER = 0.6


def _convincing(dentition: Dentition) -> int:
    return sum(tooth.confidence > 0.8 for tooth in dentition.teeth.values())


def read_panoramic(
    image: ImageReport,
    grey: Array,
    pose: Pose,
    *,
    looks_right: bool,
    specialists: Specialists,
) -> bool:
    """Fill in `image`. False, leaving it alone, if the pixels are not a panoramic after all.

    Args:
        image: The record to fill in.
        grey: The image as displayed.
        pose: How the view model thinks it is turned. It is used if it gives the better reading.
        looks_right: Whether the view model is sure that this is a panoramic.
        specialists: The networks.
    """
    small = fit_within(grey, WORKING_SIDE)
    tries = {p: find_teeth(p.undo(small), specialists["teeth"]) for p in pose.candidates}
    pose = max(tries, key=lambda p: _convincing(tries[p]))
    found, upright = tries[pose], pose.undo(small)
    if not looks_right and _convincing(found) < 12:
        return False

    def displayed(points: Array) -> Array:
        zoom = np.divide(grey.shape[::-1], small.shape[::-1])
        return np.asarray((pose.restore(points, small.shape[::-1]) * zoom).round(1))

    for tooth in found.teeth.values():
        outline = displayed(tooth.outline).tolist()
        box = bounds(displayed(np.reshape(tooth.box, (2, 2))).tolist())
        confidence = round(tooth.confidence, 3)
        image.teeth.append(Tooth(fdi=tooth.fdi, box=box, outline=outline, confidence=confidence))
    stances = stances_of(found)
    mouth = mouth_findings(upright, found, specialists["dentition"])
    writer = _PanoramicFindings(image, found, stances, displayed)
    age = rated(writer.dentition(mouth), specialists["dentition"])

    image.warning_codes += map(coded, pose.notes)
    if is_childs(mouth, stances):
        image.warn("child")
        image.findings.append(age)
        return True
    _warn_of_numbering(image, found, mouth)
    gaps = find_gaps(found)
    for task, third in (("missing_tooth", False), ("absent_third_molar", True)):
        own = [gap for gap in gaps if is_third_molar(gap.fdi) == third]
        image.findings.append(rated(writer.absence(task, own), specialists["teeth"]))
    if found.teeth:
        _classify_teeth(writer, upright, specialists)
    image.findings.append(age)
    return True


def _classify_teeth(writer: "_PanoramicFindings", upright: Array, specialists: Specialists) -> None:
    """Where a user's tooth-findings model knows a condition, its answer is the one given."""
    image, network = writer.image, specialists["tooth-findings"]
    boxes = {fdi: tooth.box for fdi, tooth in writer.found.teeth.items()}
    logits = tooth_findings(upright, writer.found, network)
    image.findings += [writer.per_tooth(task, own, boxes, network) for task, own in logits.items()]
    head = specialists["tooth-conditions"]
    read = score_teeth(upright, writer.found, specialists["backbone"], head)
    boxes = {place.fdi: place.box for place in read.places}
    image.findings += [
        writer.per_tooth(task, dict(zip(boxes, scores.tolist(), strict=True)), boxes, head)
        for task, scores in read.scores.items()
        if task not in logits
    ]
    if is_unfamiliar(read.distance, head):
        image.warn("unfamiliar")


def _warn_of_numbering(image: ImageReport, found: Dentition, mouth: dict[str, float]) -> None:
    if not found.teeth:
        image.warn("no_teeth_seen")
    if mouth.get("long_bridge", 0) >= YES:
        image.warn("long_bridge")
    if unsure := [fdi for fdi, tooth in found.teeth.items() if tooth.confidence < SURE_NUMBER]:
        image.warn("unsure_numbers", teeth=unsure)
    if found.unnumbered:
        image.warn("unnumbered", count=len(found.unnumbered))


@dataclass(frozen=True)
class _PanoramicFindings:
    """Turns the networks' outputs into findings."""

    image: ImageReport
    found: Dentition
    stances: dict[str, Stance]
    displayed: Callable[[Array], Array]

    def absence(self, task: str, gaps: list[Gap]) -> Finding:
        doubts = GapDoubts(doubts={g.fdi: None if g.is_sure else g.main_doubt for g in gaps})
        complete = coded("gaps_none" if task == "missing_tooth" else "third_molars_none")
        wanted = [
            tooth.confidence
            for fdi, tooth in self.found.teeth.items()
            if is_third_molar(fdi) == (task == "absent_third_molar")
        ]
        return _finding(
            task,
            [self._site(gap.fdi, gap.box, gap.probability) for gap in gaps if gap.is_sure],
            [self._site(gap.fdi, gap.box, gap.probability) for gap in gaps if not gap.is_sure],
            # Without a gap, a tooth can be missing only if one that was found is not what it seems.
            max(gap.probability for gap in gaps) if gaps else (1 - min(wanted)) / 2,
            [doubts if gaps else complete],
        )

    def per_tooth(
        self, task: str, scores: dict[str, float], boxes: dict[str, Box], network: Network
    ) -> Finding:
        calibration = network.measured[task]
        chances = {
            fdi: round(float(calibration.probability(own)), 3) for fdi, own in scores.items()
        }
        for tooth in self.image.teeth:
            tooth.probabilities[task] = chances[tooth.fdi]
        sites: dict[str, list[Site]] = defaultdict(list)
        flagged: dict[str, float] = {}
        stands: list[Evidence] = []
        for fdi, chance in chances.items():
            stance = self.stances.get(fdi) if task == "impacted_tooth" else None
            if (answer := tooth_answer(task, fdi, chance, stance, calibration)) != "no":
                sites[answer].append(self._site(fdi, boxes[fdi], chance))
                flagged[fdi] = chance
                if stance:
                    stands.append(_stance_evidence(fdi, stance))
        top = max(chances, key=chances.__getitem__)
        scored = ToothScores(
            scores=flagged or {top: chances[top]},
            flagged=bool(flagged),
            low=calibration.low,
            high=calibration.high,
        )
        finding = _finding(task, sites["yes"], sites["uncertain"], chances[top], [scored, *stands])
        return rated(finding, network)

    def dentition(self, mouth: dict[str, float]) -> Finding:
        stances, task, chance = self.stances, "mixed_dentition", mouth.get("mixed_dentition", 0)
        answer = "yes" if chance >= YES else "uncertain" if is_childs(mouth, stances) else "no"
        chance = round(chance, 3)
        evidence = coded("dentition_evidence", probability=chance, count=len(unerupted(stances)))
        return Finding(task=task, answer=answer, probability=chance, evidence=[evidence])

    def _site(self, fdi: str, box: Box, probability: float) -> Site:
        shown = bounds(self.displayed(np.reshape(box, (2, 2))).tolist())
        return Site(tooth=fdi, box=shown, probability=round(probability, 3))


def _stance_evidence(fdi: str, stance: Stance) -> ToothStance:
    return ToothStance(
        tooth=fdi,
        neighbour=stance.neighbour,
        tilt=round(stance.tilt, 1) if stance.tilt is not None and stance.tilt >= 20 else None,
        depth=round(stance.depth, 3) if stance.depth >= 0.12 else None,
        germ_length=round(stance.length, 3) if stance.is_germ and is_third_molar(fdi) else None,
    )


def _finding(
    task: str, sure: list[Site], doubtful: list[Site], top: float, evidence: list[Evidence]
) -> Finding:
    return Finding(
        task=task,
        answer="yes" if sure else "uncertain" if doubtful else "no",
        probability=round(top, 3),
        sites=sure or doubtful,
        uncertain_sites=doubtful if sure else [],
        regions=regions_of(site.tooth for site in sure or doubtful if site.tooth),
        evidence=evidence,
    )
