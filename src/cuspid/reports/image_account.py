"""One image's results in words: a row for what was found, and a line for each other answer."""

from collections import defaultdict
from dataclasses import dataclass

from cuspid.dental.analyses import analyses
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import BUILTIN, Finding, ImageReport, Measurement
from cuspid.dental.views import VIEWS
from cuspid.reports import wording
from cuspid.reports.finding_marks import FindingMark

_GROUPS = (
    *("answer_uncertain", "flagged_experimental", "not_seen_here", "referral_no"),
    *("unflagged_experimental", "answer_failed"),
)


@dataclass(frozen=True)
class FindingRow:
    finding: Finding
    mark: FindingMark | None
    title: str
    verdict: str
    tone: wording.Tone
    remarks: str
    where: str
    chance: str
    """Its probability with the label, unless its teeth carry their own."""


@dataclass(frozen=True)
class FindingGroup:
    heading: str
    text: str
    rows: list[FindingRow]


@dataclass(frozen=True)
class MeasureRow:
    name: str
    value: str
    norm: str
    status: str
    tone: wording.Tone


def account(
    image: ImageReport, marks: list[FindingMark], say: Phrases
) -> tuple[list[FindingRow], list[FindingGroup]]:
    marked = {id(mark.finding): mark for mark in marks}
    rows, grouped = [], defaultdict(list)
    for finding in sorted(image.findings, key=lambda finding: finding.is_vlm):
        row = _row(finding, marked.get(id(finding)), say)
        if group := _group(finding):
            grouped[group].append(row)
        else:
            rows.append(row)
    groups = [
        FindingGroup(say(key), say.join(_brief(row, key, say) for row in own), own)
        for key in _GROUPS
        if (own := grouped.get(key))
    ]
    return rows, groups


def _group(finding: Finding) -> str | None:
    """The heading of its line, if it gets no row."""
    referral = wording.is_referral(finding.task)
    if finding.answer == "failed":
        return "answer_failed"
    if finding.note:
        return None
    if finding.is_negative:
        weak = "unflagged_experimental" if finding.experimental else "not_seen_here"
        return "referral_no" if referral else weak
    if finding.experimental:
        return "flagged_experimental"
    in_doubt = finding.answer == "uncertain" and finding.source == BUILTIN and not referral
    return "answer_uncertain" if in_doubt else None


def _row(finding: Finding, mark: FindingMark | None, say: Phrases) -> FindingRow:
    chance, remarks = "", wording.finding_remarks(finding, say)
    by_tooth = any(say.site(site) and site.probability for site in finding.sites)
    if finding.probability is not None and not by_tooth:
        label = wording.chance_label(finding.answer, say)
        chance = f"{label} {wording.percent(finding.probability)}"
    if finding.source != BUILTIN:
        remarks.insert(0, say.source(finding.source))
    return FindingRow(
        finding=finding,
        mark=mark,
        title=say.title_of(finding),
        verdict=say.verdict_of(finding),
        tone=wording.tone(finding.task, finding.answer, finding.probability),
        remarks=say.join(remarks),
        where=wording.finding_sites(finding, say),
        chance=chance,
    )


def _brief(row: FindingRow, group: str, say: Phrases) -> str:
    """A finding within its group's line, with what the heading leaves unsaid."""
    finding, details = row.finding, []
    if group == "flagged_experimental" and row.verdict != say.answer("yes"):
        details.append(row.verdict)
    details += [say.sites(finding.sites), finding.error or ""]
    if finding.source != BUILTIN:
        details.append("VLM" if finding.is_vlm else say.source(finding.source))
    if finding.borderline:
        details.append(wording.borderline(finding.answer, finding.evidence, say))
    if group == "referral_no" and finding.experimental:
        details.append(say("experimental"))
    return wording.bracketed(say.task(finding.task, diagnosed=finding.is_diagnosis), details, say)


def measure_tables(
    image: ImageReport,
) -> tuple[dict[str, Measurement], dict[str, dict[str, Measurement]]]:
    """The main table, and the named analyses. A lesser measure of an analysis stands only there."""
    named = analyses(image)
    lesser = {name for table in named.values() for name in table} - set(
        wording.key_measurements(image)
    )
    return {name: own for name, own in image.measurements.items() if name not in lesser}, named


def measure_rows(
    measurements: dict[str, Measurement], image: ImageReport, say: Phrases
) -> list[MeasureRow]:
    return [
        MeasureRow(
            name=say.measure(name),
            value=wording.amount(own, image, say),
            norm=f"{own.norm.mean:g} ± {own.norm.sd:g}" if own.norm else "",
            status=wording.status(own, say),
            tone="amber"
            if wording.is_near_limit(own)
            else "green"
            if own.status == "within"
            else "red",
        )
        for name, own in measurements.items()
    ]


def page_order(image: ImageReport) -> tuple[bool, int]:
    """Radiographs, then photos in their usual order. What was not assessed comes last."""
    return not is_assessed(image), VIEWS.index(image.view)


def is_assessed(image: ImageReport) -> bool:
    return bool(image.teeth or image.landmarks or image.findings)
