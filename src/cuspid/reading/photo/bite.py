"""What follows from a photo of teeth in occlusion: the Angle class, and types of malocclusion."""

from cuspid.dental.conditions import conditions
from cuspid.dental.evidence import ClassShares, coded
from cuspid.dental.report import Finding, Site
from cuspid.dental.views import View
from cuspid.reading.photo.sites import PhotoSites
from cuspid.reading.rating import rated
from cuspid.specialists.photo.bite import CANINES, CLASSES, MOLARS, classify_bite
from cuspid.specialists.photo.encoder import EncodedImage
from cuspid.specialists.photo.view import OTHER_SIDE
from cuspid.specialists.registry import Specialists

TYPES = "types_of_malocclusion"
_POSITIONS = {MOLARS: "6", CANINES: "3"}


def malocclusion_types(findings: list[Finding]) -> list[Finding]:
    """The members that were found. Nothing, unless the bite could be judged."""
    members = [own for own in findings if own.task in conditions()[TYPES].members]
    members = [own for own in members if not own.experimental]
    if not any(conditions()[own.task].needs == "occlusion" for own in members):
        return []
    present = [own.task for own in members if own.answer == "yes"]
    in_doubt = any(own.answer == "uncertain" for own in members)
    evidence = coded("types_from_members", tasks=[own.task for own in members])
    answer: str | list[str] = "uncertain" if in_doubt and not present else present
    # Its members are in the summary themselves, and it cannot see the types that need a film.
    return [Finding(task=TYPES, answer=answer, evidence=[evidence], experimental=True)]


def angle_classes(
    found: list[Finding],
    view: View,
    image: EncodedImage,
    specialists: Specialists,
    sites: PhotoSites,
) -> list[Finding]:
    findings = []
    for specialist, tasks in specialists.reading(view, "bite") if view in OTHER_SIDE else ():
        scores = classify_bite(image, specialist)
        for task in tasks:
            finding = Finding(task=task, answer="uncertain", evidence=[coded(f"hidden_{task}")])
            if task in scores:
                calibration = specialist.calibration(task)
                shares = calibration.shares(scores[task]).astype(float).round(3).tolist()
                finding.evidence = [ClassShares(shares=dict(zip(CLASSES, shares, strict=True)))]
                if max(shares) >= calibration.high:
                    _answer(finding, CLASSES[shares.index(max(shares))], max(shares), found)
                if box := sites.box_round(_POSITIONS[task]):
                    finding.sites = [Site(box=box)]
            findings.append(rated(finding, specialist))
    return findings


def _answer(finding: Finding, name: str, share: float, found: list[Finding]) -> None:
    """Incisors are easier to see than molars, so a class that they contradict is withheld."""
    answers = {own.task: own.answer for own in found}
    crossbite, overjet = answers.get("anterior_crossbite"), answers.get("deep_overjet")
    against = {
        "I": "yes" in (crossbite, overjet),
        "II": crossbite == "yes",
        "III": crossbite == "no" or overjet == "yes",
    }
    if against.get(name):
        finding.evidence.append(coded("class_against_incisors", answer=name))
    else:
        finding.answer, finding.probability = name, min(share, 0.99)
