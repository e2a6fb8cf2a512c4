"""Two cases, compared as two visits of one patient."""

import filecmp
from itertools import product

from pydantic import BaseModel

from cuspid.dental.phrases import Phrases
from cuspid.dental.report import DENTIST, ImageReport
from cuspid.reports.changes import FindingChange, MeasureChange, finding_changes, measure_changes
from cuspid.reports.superimposition import Superimposition, superimpose
from cuspid.workspace.case_reading import OpenCase, OpenImage


class Changes(BaseModel):
    findings: list[FindingChange]
    measurements: list[MeasureChange]
    superimposition: Superimposition | None = None


def changes_between(earlier: OpenCase, later: OpenCase, say: Phrases) -> Changes:
    before = [result.report for _, result in earlier.read]
    after = [result.report for _, result in later.read]
    for old, new in product(range(len(before)), range(len(after))):
        first, second = earlier.read[old][0], later.read[new][0]
        if before[old].view == after[new].view and _is_same(first, second):
            renumbered = first.corrections.numbers and not second.corrections.numbers
            shared, other = (before[old], after[new]) if renumbered else (after[new], before[old])
            before[old], after[new] = (
                _joined(shared, other, own) for own in (before[old], after[new])
            )
    return Changes(
        findings=finding_changes(before, after, say),
        measurements=measure_changes(before, after),
        superimposition=superimpose(before, after),
    )


def _is_same(image: OpenImage, other: OpenImage) -> bool:
    poses = {(own.setup.flipped, own.setup.turns) for own in (image, other)}
    return len(poses) == 1 and filecmp.cmp(image.path, other.path, shallow=False)


def _joined(shared: ImageReport, other: ImageReport, own: ImageReport) -> ImageReport:
    """One file has one reading, `shared`. A dentist's verdicts go before it, `own`'s first."""
    findings = {finding.task: finding for finding in shared.findings}
    for image in (other, own):
        findings |= {f.task: f for f in image.findings if f.source == DENTIST}
    return own.model_copy(update={"findings": list(findings.values()), "teeth": shared.teeth})
