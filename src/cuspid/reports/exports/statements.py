"""Findings as flat statements: one task, one answer, at most one place."""

from collections.abc import Iterator
from dataclasses import dataclass

from cuspid.dental.conditions import conditions
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Answer, Finding, ImageReport, Report, Site
from cuspid.dental.teeth import Region, region_of
from cuspid.reports.exports.record import ExportRecord
from cuspid.vlm.parsing.sections import split_sections


@dataclass(frozen=True)
class Statement:
    finding: Finding
    answer: Answer
    """A site in doubt is `uncertain`, whatever the finding's answer."""
    site: Site
    side: str | None
    """The patient's, for a task that is answered per side."""

    @property
    def probability(self) -> float | None:
        """A tooth never inherits the probability that some tooth is affected."""
        if self.site.tooth or self.site.probability is not None:
            return self.site.probability
        return self.finding.probability if self.answer == self.finding.answer else None

    @property
    def regions(self) -> list[Region]:
        return [region_of(self.site.tooth)] if self.site.tooth else self.finding.regions


def statements(image: ImageReport) -> Iterator[Statement]:
    for finding in image.findings:
        known = conditions().get(finding.task)
        side = image.side if known and known.per_side else None
        for site in finding.sites or [Site()]:
            yield Statement(finding, finding.answer, site, side)
        for site in finding.uncertain_sites:
            yield Statement(finding, "uncertain", site, side)


def verdict(statement: Statement, record: ExportRecord) -> str:
    """The answer in words that hold when a viewer shows nothing else."""
    words = record.say.verdict(statement.finding.task, statement.answer)
    if statement.finding.experimental:
        return record.word("experimental_answer", verdict=words)
    return words


def chance_label(answer: Answer, say: Phrases) -> str:
    return say("probability_yes" if answer in ("yes", "no", "uncertain") else "probability")


def caveats(report: Report, record: ExportRecord) -> list[str]:
    """What follows the summary."""
    apart = any(finding.experimental for image in report.images for finding in image.findings)
    lines = [*record.dentists_remarks(), *report.warnings]
    lines += [record.word("experimental_apart")] * apart
    return [line for line in (*lines, record.status(), report.notice) if line]


def reasoning(finding: Finding) -> str:
    """The rationale without its tags, or the cause of a failure."""
    parts = split_sections(finding.rationale)
    text = " ".join([parts.caption, parts.think, parts.answer, finding.error or ""])
    return " ".join(text.split())


def comment(finding: Finding, record: ExportRecord) -> str:
    """What a reader of a coded finding should know of it."""
    lead = "; ".join([record.say.source(finding.source), *record.remarks(finding)])
    measured = record.say.performance(finding.performance) if finding.performance else ""
    return " ".join(filter(None, [f"[{lead}]", reasoning(finding), measured]))
