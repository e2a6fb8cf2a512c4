"""Reading an intraoral photo or a slide: conditions, where they are, and the Angle class."""

from dataclasses import dataclass

import numpy as np

from cuspid.dental.evidence import ClassShares, ImageScore, Located, coded
from cuspid.dental.geometry import Box, bounds
from cuspid.dental.report import Finding, ImageReport, Site
from cuspid.reading.rating import is_unfamiliar, rated
from cuspid.specialists import bite
from cuspid.specialists.frames import Array
from cuspid.specialists.photo_view import CLEAR, OTHER_SIDE, PhotoView
from cuspid.specialists.photos import Look, boxes_in, heat_map
from cuspid.specialists.runtime import Network, Specialists
from cuspid.specialists.view import Pose


def settle_view(image: ImageReport, seen: PhotoView, mirrored: bool | None) -> None:
    """Name a plain photo's view. A stated view stands; the pixels alone leave the side in doubt."""
    shown = OTHER_SIDE.get(seen.view, seen.view) if mirrored else seen.view
    stated = image.view != "photo" or image.view_source == "option"
    if not stated and shown != "photo":
        image.view, image.view_source = shown, "pixels"
    elif "photo" not in (shown, image.view) and shown != image.view and seen.score >= CLEAR:
        key = "side_disputed" if OTHER_SIDE.get(shown) == image.view else "view_disputed"
        image.warn(key, view=shown)
    if image.view in ("left", "right"):
        if stated or mirrored is not None:
            image.side = image.view
        else:
            image.warn("side_unknown")
    if seen.turns:
        image.warn("photo_turned")


def read_photo(
    image: ImageReport, pixels: Array, seen: PhotoView, specialists: Specialists
) -> None:
    pose = Pose(seen.turns)
    upright = pose.undo(pixels)
    writer = _PhotoFindings(image, Look.at(upright, specialists["backbone"]), pose)
    teeth, unlike_teeth = writer.conditions(
        specialists["photo-findings"], specialists.locator_of("photo-findings")
    )
    mucosa, unlike_mucosa = writer.conditions(specialists["mucosa"])
    image.findings += teeth
    if (seen.view if image.view == "photo" else image.view) in ("left", "right"):
        image.findings += writer.angle_classes(upright, specialists)
    image.findings += mucosa
    if unlike_teeth and unlike_mucosa:
        image.warn("unfamiliar")


def read_slide(image: ImageReport, pixels: Array, specialists: Specialists) -> None:
    writer = _PhotoFindings(image, Look.at(pixels, specialists["backbone"]), Pose())
    findings, unlike = writer.conditions(specialists["histology"])
    image.findings += findings
    if unlike:
        image.warn("unfamiliar")


@dataclass(frozen=True)
class _PhotoFindings:
    """Turns evidence on the upright image into findings on the image as displayed."""

    image: ImageReport
    look: Look
    pose: Pose

    def conditions(
        self, head: Network, locator: Network | None = None
    ) -> tuple[list[Finding], bool]:
        """Also whether the image is unlike those that the head was trained on."""
        impression = self.look.impression(head, locator)
        findings = []
        for task, score in impression.scores.items():
            calibration = head.measured[task]
            chance = float(calibration.probability(score))
            answer = calibration.verdict(chance)
            findings.append(Finding(task=task, answer=answer, probability=round(chance, 3)))
        flagged = any(finding.answer != "no" for finding in findings)
        influence = self.look.influence(head) if flagged else {}
        for finding in findings:
            band = head.measured[finding.task]
            scored = ImageScore(probability=finding.probability or 0, low=band.low, high=band.high)
            finding.evidence.append(scored)
            if finding.answer != "no":
                self._place(finding, impression.responses, influence[finding.task])
            rated(finding, head)
        return findings, is_unfamiliar(impression.distance, head)

    def _place(self, finding: Finding, responses: dict[str, Array], influence: Array) -> None:
        response = responses.get(finding.task)
        boxes = [] if response is None else boxes_in(response, (1000, 1000))
        finding.sites = [Site(box=self._displayed(box, (1000, 1000))) for box in boxes]
        cells = responses[finding.task] if boxes else influence
        finding.heat_map = heat_map(np.rot90(cells, self.pose.turns))
        finding.evidence.append(Located(by="boxes" if boxes else "heat_map", count=len(boxes)))

    def angle_classes(self, upright: Array, specialists: Specialists) -> list[Finding]:
        head, size = specialists["bite"], (upright.shape[1], upright.shape[0])
        pairs, scores = bite.read_bite(upright, self.look.grid, specialists)
        findings = []
        for task, pair in zip(bite.TASKS, pairs, strict=True):
            finding = Finding(task=task, answer="uncertain", evidence=[coded(f"hidden_{task}")])
            if task in scores:
                calibration = head.measured[task]
                shares = calibration.shares(scores[task])
                if shares.max() >= calibration.high:
                    finding.answer = bite.CLASSES[shares.argmax()]
                    finding.probability = round(min(float(shares.max()), 0.99), 3)
                finding.sites = [Site(box=self._displayed(pair.box, size))]
                named = dict(zip(bite.CLASSES, shares.astype(float).round(3).tolist(), strict=True))
                finding.evidence = [coded(f"found_{task}"), ClassShares(shares=named)]
            findings.append(rated(finding, head))
        return findings

    def _displayed(self, box: Box, size_wh: tuple[int, int]) -> Box:
        fractions = self.pose.restore((np.reshape(box, (2, 2)) / size_wh).clip(0, 1), (1, 1))
        return bounds((fractions * (self.image.width, self.image.height)).round(1).tolist())
