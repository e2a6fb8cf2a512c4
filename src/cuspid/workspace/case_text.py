"""A case in words: its note for the chart."""

from cuspid.dental.phrases import Phrases
from cuspid.reports import wording
from cuspid.reports.overview import doubt_lines, overview, summary_line
from cuspid.workspace.case_reading import OpenCase

_LISTED = 8


def chart_note(case: OpenCase, say: Phrases) -> str:
    report, summary = case.report, overview(case.report, say)
    views = say.join(dict.fromkeys(say(f"view_{image.view}") for image in report.images))
    lines = [_who(case, say), say("line", head=say("note_images"), text=views), *report.warnings]
    lines += ["", say("note_findings", notation=say(f"notation_{say.notation}"))]
    unreviewed = {(own.task, str(own.answer)) for _, result in case.read for own in result.awaiting}
    for row in summary.rows:
        waits = (row.item.task, str(row.item.answer)) in unreviewed
        lines.append("- " + summary_line(row.item, say, say("note_unreviewed") if waits else ""))
    if summary.verdict:
        lines.append(summary.verdict)
    lines += [*doubt_lines(summary, say), *summary.notes, ""]
    for image in report.images:
        if values := wording.key_measurements(image):
            text = say.join(
                f"{say.measure(name)} {wording.amount(own, image, say)}"
                for name, own in values.items()
            )
            lines.append(say("line", head=say("note_measurements"), text=text))
            if image.warns_of("teeth_estimated"):
                lines.append(say("teeth_estimated"))
    for heading, names in summary.lists.items():
        brief = heading == say("not_assessed") and len(names) > _LISTED
        text = say("note_all_else", count=len(names)) if brief else say.join(names)
        lines.append(say("line", head=heading, text=text))
    if remarks := case.details.note.strip():
        lines += ["", remarks]
    return "\n".join([*lines, "", signature(case, say), report.notice])


def signature(case: OpenCase, say: Phrases) -> str:
    by, at = case.row.signed_by, (case.row.signed_at or "")[:16].replace("T", " ")
    return say("note_signed", name=by, time=at) if by else say("note_draft")


def _who(case: OpenCase, say: Phrases) -> str:
    details = case.details
    age = say("years", age=details.age) if details.age is not None else ""
    sex = details.sex and say(f"sex_{details.sex}")
    names = dict.fromkeys((details.patient_name, details.name))
    return " · ".join(filter(None, (*names, details.patient, age, sex, str(details.date or ""))))
