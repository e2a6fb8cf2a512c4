from pathlib import Path

import numpy as np
import pypdfium2
import pytest

from built_reports import found, image, report_of
from cuspid.dental.conditions import conditions
from cuspid.dental.report import PatientDetails, Performance, Site
from cuspid.dental.teeth import PERMANENT
from cuspid.reports.exports import Original, export
from helpers import PANORAMIC

GUMS = np.full((200, 400, 3), (220, 110, 120), np.uint8)
MEASURED = Performance(sensitivity=0.9, specificity=0.9, auroc=0.9, positives=99, data="Some set")


def pages_of(report, format):
    originals = [Original(Path(PANORAMIC), GUMS) for _ in report.images]
    (content,) = export(report, format, originals).values()
    pages = pypdfium2.PdfDocument(content)
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pages]


def test_it_lists_problems_by_tooth_and_nothing_for_researchers():
    film = image(
        "panoramic",
        found("impacted_tooth", "yes", "38", "48", performance=MEASURED),
        found("caries", "yes", "36", source="dentist", note="Distal"),
        found("fillings", "yes", "16"),
        found("implant", "no"),
        found("apical_periodontitis", "yes", "11", experimental=True),
        teeth=PERMANENT,
    )
    film.warn("no_scale")
    text = " ".join(pages_of(report_of(film, image("bitewing")), "handout"))
    for wanted in ("36 caries (Distal)", "38, 48 impacted tooth", "Fillings 16", "Tooth chart"):
        assert wanted in text
    assert "Not assessed: bitewing radiograph, periapical radiolucency" in text
    assert text.count("radiolucency") == 1
    for unwanted in ("Some set", "xperimental", "--", "implant", " No "):
        assert unwanted not in text


def crowded_photo(view, answers):
    tasks = [task for task, known in conditions().items() if known.kind == "yes_no"][:30]
    photo = image(view, teeth=PERMANENT)
    for n, task in enumerate(tasks):
        own = found(task, answers[n % len(answers)], probability=0.7, performance=MEASURED)
        if own.is_flagged:
            own.sites = [Site(tooth=PERMANENT[n], box=(12 * n, 50, 12 * n + 30, 90))]
        photo.findings.append(own)
    return photo


@pytest.mark.parametrize("count", [5, 14])
def test_it_never_has_more_than_two_pages(count):
    report = report_of(*(crowded_photo("photo", ["yes"]) for _ in range(count)))
    report.patient = PatientDetails(remarks="A long remark.\n" * 900)
    first, second = pages_of(report, "handout")
    assert "Reviewed by" in first and second.count("Intraoral photo") == min(count, 10)


def test_the_full_report_stays_short_with_thirty_findings_a_photo():
    answers = ["yes", "no", "no", "uncertain", "no", "no"]
    views = ("front", "left", "right", "upper", "lower")
    assert len(pages_of(report_of(*(crowded_photo(v, answers) for v in views)), "pdf")) <= 3
