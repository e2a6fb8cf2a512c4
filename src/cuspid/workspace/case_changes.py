"""Two cases, compared as two visits of one patient."""

import filecmp

from pydantic import BaseModel

from cuspid.dental.phrases import Phrases
from cuspid.dental.report import DENTIST, ImageReport
from cuspid.reports.changes import FindingChange, MeasureChange, finding_changes, measure_changes
from cuspid.workspace.case_reading import OpenCase, OpenImage
from cuspid.workspace.correcting import Corrected


class Changes(BaseModel):
    findings: list[FindingChange]
    measurements: list[MeasureChange]


def changes_between(earlier: OpenCase, later: OpenCase, say: Phrases) -> Changes:
    before, after = _judged(earlier, later), _judged(later, earlier)
    return Changes(
        findings=finding_changes(before, after, say), measurements=measure_changes(before, after)
    )


def _judged(case: OpenCase, other: OpenCase) -> list[ImageReport]:
    """Where both cases hold the same image, what a dentist said of it in one holds in both."""
    images = []
    for image, result in case.read:
        twin = next((own for opened, own in other.read if _is_same(image, opened)), None)
        images.append(_with_verdicts(result, twin) if twin else result.report)
    return images


def _is_same(image: OpenImage, other: OpenImage) -> bool:
    turned_alike = (image.setup.flipped, image.setup.turns) == (
        other.setup.flipped,
        other.setup.turns,
    )
    return turned_alike and filecmp.cmp(image.path, other.path, shallow=False)


def _with_verdicts(result: Corrected, twin: Corrected) -> ImageReport:
    """A verdict that a dentist entered goes before a model's answer, accepted or not."""
    findings = {finding.task: finding for finding in result.report.findings}
    for finding in twin.report.findings:
        own = findings.get(finding.task)
        if finding.source == DENTIST and not (own and own.source == DENTIST):
            findings[finding.task] = finding
    return result.report.model_copy(update={"findings": list(findings.values())})
