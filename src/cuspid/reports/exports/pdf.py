"""The full report as a PDF."""

from dataclasses import asdict
from pathlib import PurePath

from cuspid.reports import wording
from cuspid.reports.exports import picture
from cuspid.reports.exports.record import ExportRecord, Sheet
from cuspid.reports.exports.statements import reasoning
from cuspid.reports.exports.typesetting import (
    Json,
    clipped,
    figure,
    frame,
    in_page_order,
    key_of,
    typeset,
)
from cuspid.reports.finding_marks import finding_marks
from cuspid.reports.image_account import (
    FindingRow,
    account,
    is_assessed,
    measure_rows,
    measure_tables,
)
from cuspid.reports.overview import overview
from cuspid.reports.patient import dentists_remarks
from cuspid.reports.prose import further_reasons

MAX_REASONING = 1500


def files(record: ExportRecord) -> dict[str, bytes]:
    figures = {f"{s.number}.jpg": own for s in record.sheets if (own := figure(s, record))}
    sheets = [_sheet(s, f"{s.number}.jpg" in figures, record) for s in in_page_order(record.sheets)]
    content = frame(record, record.say("page_title")) | _summary(record) | {"sheets": sheets}
    return {".pdf": typeset("report.typ", content, figures)}


def _summary(record: ExportRecord) -> Json:
    report, say = record.report, record.say
    summary = overview(report, say)
    rows = [
        {
            "title": row.title,
            "badge": {"text": row.verdict, "tone": row.tone},
            "remarks": wording.parts(row.remarks, say),
            "where": row.where,
            "figures": row.figures,
        }
        for row in summary.rows
    ]
    quoted = (finding.performance for image in report.images for finding in image.findings)
    return {
        "warnings": report.warnings,
        "rows": rows,
        "figures": f"{say('sensitivity')} / {say('specificity').lower()}",
        "verdict": summary.verdict,
        "lists": [[label, say.join(names)] for label, names in summary.all_lists(say).items()],
        "remarks": summary.notes + dentists_remarks(report, say),
        "footnote": " ".join(wording.figure_notes(quoted, say)),
        "problems": [f"{problem.path}: {problem.error}" for problem in report.problems],
    }


def _sheet(sheet: Sheet, has_figure: bool, record: ExportRecord) -> Json:
    image, say = sheet.image, record.say
    marks = finding_marks(image)
    rows, groups = account(image, marks, say)
    main, named = measure_tables(image)
    return {
        "title": say(f"view_{image.view}"),
        "note": " ".join(picture.notes(image, marks, say)),
        "file": PurePath(image.path).name,
        "figure": f"{sheet.number}.jpg" if has_figure else None,
        "wide": image.view == "panoramic",
        "assessed": is_assessed(image),
        "warnings": image.warnings,
        "measures": list(map(asdict, measure_rows(main, image, say))),
        "analyses": [
            [name, list(map(asdict, measure_rows(own, image, say)))] for name, own in named.items()
        ],
        "findings": [_finding(row, record) for row in rows],
        "groups": [[group.heading, group.text] for group in groups],
    }


def _finding(row: FindingRow, record: ExportRecord) -> Json:
    finding, say, figures = row.finding, record.say, [row.chance]
    if measured := finding.performance:
        quoted = say("performance_short", **measured.quoted.model_dump())
        figures.append(quoted + wording.figure_marks(measured))
    reasons = [further_reasons(finding, say) if finding.evidence else reasoning(finding)]
    if finding.note:
        reasons.append(say("dentists_note", note=finding.note))
    return {
        "key": key_of(row.mark),
        "title": row.title,
        "badge": {"text": row.verdict, "tone": row.tone},
        "remarks": row.remarks,
        "where": row.where,
        "reason": clipped(" ".join(filter(None, reasons)), MAX_REASONING),
        "figures": " · ".join(filter(None, figures)),
    }
