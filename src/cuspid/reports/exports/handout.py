"""The handout: at most two pages for a patient or a colleague."""

from dataclasses import asdict

from cuspid.dental.report import ImageReport, Report
from cuspid.reading.conflicts import CONFLICT_CODES
from cuspid.reports import wording
from cuspid.reports.exports import picture
from cuspid.reports.exports.record import ExportRecord, Sheet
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
from cuspid.reports.image_account import is_assessed, measure_rows
from cuspid.reports.patient import dentists_remarks
from cuspid.reports.problem_list import problem_list
from cuspid.reports.prose import sentence

MAX_IMAGES = 10
MAX_TEXT = 600
"""Characters of one line or remark. The full report has the rest."""

_TOLD = (
    *CONFLICT_CODES,
    *("synthetic", "child", "long_bridge", "unsure_numbers", "side_disputed", "view_disputed"),
    *("sides_reversed_tags", "sides_reversed_markers", "sides_disputed", "scale_implausible"),
    *("blurred", "underexposed", "overexposed", "low_contrast", "low_resolution"),
    *("scale_against_ruler", "teeth_estimated", "landmarks_unsure"),
    *("tags_overruled", "not_a_mouth", "portrait"),
)
"""The warnings that change how the handout should be read."""


def files(record: ExportRecord) -> dict[str, bytes]:
    report, say = record.report, record.say
    assessed = [sheet for sheet in in_page_order(record.sheets) if is_assessed(sheet.image)]
    shown = {
        f"{sheet.number}.jpg": (sheet, drawn)
        for sheet in assessed[:MAX_IMAGES]
        if (drawn := figure(sheet, record))
    }
    problems, warnings = problem_list(report, say), _warnings(report, record)
    if report.warns_of("several_patients"):
        warnings.insert(0, say("handout_several"))
    notes = problems.notes + dentists_remarks(report, say)
    legend = [
        line
        for sheet, _ in shown.values()
        for line in picture.notes(sheet.image, finding_marks(sheet.image), say)
    ]
    if left_out := len(assessed) - len(shown):
        legend.append(say("more_images", count=left_out))
    content = frame(record, say("handout_title")) | {
        "warnings": warnings,
        "sections": [
            [heading, [[subject, clipped(text, MAX_TEXT)] for subject, text in lines]]
            for heading, lines in problems.sections.items()
        ],
        "verdict": problems.verdict,
        "to_check": [say("to_check"), clipped(say.join(problems.to_check), 2 * MAX_TEXT)],
        "remarks": [clipped(note, MAX_TEXT) for note in notes],
        "not_assessed": problems.not_assessed,
        "pictures": [_picture(name, sheet, record) for name, (sheet, _) in shown.items()],
        "legend": " ".join(dict.fromkeys(legend)),
    }
    figures = {name: drawn for name, (_, drawn) in shown.items()}
    return {"-handout.pdf": typeset("handout.typ", content, figures)}


def _warnings(warned: Report | ImageReport, record: ExportRecord) -> list[str]:
    return [sentence(own, record.say) for own in warned.warning_codes if own.code in _TOLD]


def _picture(name: str, sheet: Sheet, record: ExportRecord) -> Json:
    image, say = sheet.image, record.say
    keys = []
    for mark in finding_marks(image):
        finding = mark.finding
        verdict = "" if say.verdict_of(finding) == say.answer("yes") else say.verdict_of(finding)
        remarks = [verdict, say("not_validated") if finding.is_vlm else ""]
        keys.append([key_of(mark), wording.bracketed(say.title_of(finding), remarks, say)])
    measures = measure_rows(wording.key_measurements(image), image, say)
    return {
        "title": say(f"view_{image.view}"),
        "figure": name,
        "wide": image.view == "panoramic",
        "keys": keys,
        "warnings": " ".join(_warnings(image, record)),
        "measures": list(map(asdict, measures)),
    }
