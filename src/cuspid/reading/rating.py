"""What the built-in findings share: their measured performance, and answers from their sites."""

from cuspid.dental.evidence import Evidence, ImageScore
from cuspid.dental.report import Finding, Site
from cuspid.dental.teeth import regions_of
from cuspid.specialists.specialist import Specialist


def rated(finding: Finding, specialist: Specialist) -> Finding:
    """A task that was never measured is experimental."""
    calibration = specialist.calibration(finding.task)
    finding.performance = calibration.performance
    finding.experimental |= calibration.is_experimental
    return finding


def from_score(task: str, score: float, specialist: Specialist) -> Finding:
    """From one score for the whole image."""
    calibration = specialist.calibration(task)
    chance = round(float(calibration.probability(score)), 3)
    evidence = ImageScore(probability=chance, low=calibration.low, high=calibration.high)
    answer = calibration.verdict(chance)
    return rated(
        Finding(task=task, answer=answer, probability=chance, evidence=[evidence]), specialist
    )


def from_sites(
    task: str, sure: list[Site], doubtful: list[Site], probability: float, evidence: list[Evidence]
) -> Finding:
    return Finding(
        task=task,
        answer="yes" if sure else "uncertain" if doubtful else "no",
        probability=round(probability, 3),
        sites=sure or doubtful,
        uncertain_sites=doubtful if sure else [],
        regions=regions_of(site.tooth for site in sure or doubtful if site.tooth),
        evidence=evidence,
    )
