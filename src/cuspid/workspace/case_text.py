"""A case in words: its note for the chart, and what differs between two visits."""

from pydantic import BaseModel

from cuspid.dental.cephalometry import Unit
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Measurement, Report, SummaryItem
from cuspid.reports import wording
from cuspid.workspace.case_reading import OpenCase

_IN_NOTE = ("SNA", "SNB", "ANB", "FMA", "U1-SN", "IMPA", "Wits", "Overjet", "Overbite")
_LISTED = 8


class FindingChange(BaseModel):
    title: str
    before: str
    after: str
    changed: bool
    """False too where one of the visits did not assess it."""


class MeasureChange(BaseModel):
    name: str
    unit: Unit
    before: float
    after: float
    within_error: bool
    """The difference is no more than the two readings' typical errors could make."""


class Changes(BaseModel):
    findings: list[FindingChange]
    measurements: list[MeasureChange]


def chart_note(case: OpenCase, say: Phrases) -> str:
    report, details = case.report, case.details
    age = say("years", age=details.age) if details.age is not None else ""
    who = (details.name, details.patient, age, details.sex and say(f"sex_{details.sex}"))
    views = say.join(dict.fromkeys(say(f"view_{image.view}") for image in report.images))
    lines = [" · ".join(filter(None, (*who, str(details.date or ""))))]
    lines += [say("note_line", head=say("note_images"), text=views), *report.warnings, ""]
    lines.append(say("note_findings", notation=say(f"notation_{say.notation}")))
    open_tasks = {finding.task for _, result in case.read for finding in result.awaiting}
    for item in wording.rows(report):
        remarks = [say("borderline")] * item.borderline
        remarks += [say("note_unreviewed")] * (item.task in open_tasks)
        remarks += filter(None, _dentists_notes(case, item.task))
        line = say("note_line", head=wording.title(item, say), text=_stated(item, say))
        lines.append(f"- {line}" + f" ({'; '.join(remarks)})" * bool(remarks))
    if not wording.rows(report):
        lines.append(wording.verdict_without_rows(report, say))
    measured = _measurements(report)
    values = [
        f"{name} {measured[name].value:.1f}{say(f'unit_{measured[name].unit}')}"
        for name in _IN_NOTE
        if name in measured
    ]
    lists = ({say("note_measurements"): values} if values else {}) | wording.task_lists(report, say)
    if len(unassessed := lists.get(say("not_assessed"), [])) > _LISTED:
        lists[say("not_assessed")] = [say("note_all_else", count=len(unassessed))]
    lines += ["", *(say("note_line", head=h, text=say.join(own)) for h, own in lists.items())]
    lines += ["", details.note.strip()] * bool(details.note.strip())
    return "\n".join([*lines, "", signature(case, say), report.notice])


def signature(case: OpenCase, say: Phrases) -> str:
    by, at = case.row.signed_by, (case.row.signed_at or "")[:16].replace("T", " ")
    return say("note_signed", name=by, time=at) if by else say("note_draft")


def _dentists_notes(case: OpenCase, task: str) -> list[str]:
    reviews = (image.corrections.reviews.get(task) for image in case.images)
    return [review.note.strip() for review in reviews if review]


def _stated(item: SummaryItem, say: Phrases) -> str:
    where = wording.location(item, say)
    return say.verdict(item.task, item.answer) + f" · {where}" * bool(where)


def _measurements(report: Report) -> dict[str, Measurement]:
    return next((image.measurements for image in report.images if image.measurements), {})


def changes_between(earlier: OpenCase, latest: OpenCase, say: Phrases) -> Changes:
    before, after = earlier.report, latest.report

    def stated(report: Report, wanted: SummaryItem) -> str | None:
        """Without the views: another set of photos is not a change in the mouth."""
        own = (i for i in wording.rows(report) if (i.task, i.side) == (wanted.task, wanted.side))
        if texts := sorted({_stated(item.model_copy(update={"views": []}), say) for item in own}):
            return "; ".join(texts)
        negatives = wording.not_found(report, validated=True) + wording.not_flagged(report)
        denied = wanted.task in negatives
        return say.verdict(wanted.task, "no") if denied else None

    findings = []
    for item in {(i.task, i.side): i for r in (before, after) for i in wording.rows(r)}.values():
        was, now, unknown = stated(before, item), stated(after, item), say("not_assessed")
        findings.append(
            FindingChange(
                title=wording.title(item, say),
                before=was or unknown,
                after=now or unknown,
                changed=bool(was and now and was != now),
            )
        )
    later = _measurements(after)
    pairs = (
        (name, old, later[name]) for name, old in _measurements(before).items() if name in later
    )
    measurements = [
        MeasureChange(
            name=name,
            unit=old.unit,
            before=old.value,
            after=new.value,
            within_error=abs(new.value - old.value) <= (old.error or 0) + (new.error or 0),
        )
        for name, old, new in pairs
    ]
    return Changes(
        findings=sorted(findings, key=lambda f: not f.changed), measurements=measurements
    )
