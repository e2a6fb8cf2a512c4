"""A claim and a report's caveats as text, for the formats that hold codes."""

from cuspid.dental.report import Finding, Report
from cuspid.reading.claims import SiteClaim
from cuspid.reports import wording
from cuspid.reports.exports.record import ExportRecord
from cuspid.reports.patient import dentists_remarks
from cuspid.vlm.parsing.sections import split_sections


def verdict(claim: SiteClaim, record: ExportRecord) -> str:
    """The answer in words that hold when a viewer shows nothing else."""
    words = record.say.verdict(claim.finding.task, claim.answer, claim.probability)
    if claim.finding.experimental:
        return record.say("experimental_answer", verdict=words)
    return words


def caveats(report: Report, record: ExportRecord) -> list[str]:
    """What follows the summary."""
    lines = [*dentists_remarks(report, record.say), *report.warnings]
    if any(finding.experimental for image in report.images for finding in image.findings):
        lines.append(record.say("experimental_apart"))
    return [line for line in (*lines, record.status(), report.notice) if line]


def reasoning(finding: Finding) -> str:
    """The rationale without its tags, or the cause of a failure."""
    parts = split_sections(finding.rationale)
    text = " ".join([parts.caption, parts.think, parts.answer, finding.error or ""])
    return " ".join(text.split())


def comment(finding: Finding, record: ExportRecord) -> str:
    """What a reader of a coded finding should know of it."""
    say = record.say
    lead = "; ".join([say.source(finding.source), *wording.finding_remarks(finding, say)])
    measured = say.performance(finding.performance) if finding.performance else ""
    return " ".join(filter(None, [f"[{lead}]", reasoning(finding), measured]))
