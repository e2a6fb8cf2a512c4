"""Writing a report into a folder without replacing another patient's."""

import itertools
import re
from pathlib import Path

from pydantic import ValidationError

from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Report
from cuspid.errors import CuspidError
from cuspid.files import write_text
from cuspid.reading.reader import Reading
from cuspid.reports.html import render_html

_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")


def save_report(reading: Reading, folder: Path, say: Phrases) -> Path:
    """Write NAME.json and NAME.html, and return the page's path."""
    try:
        name = _free_name(reading.report, folder)
        write_text(folder / f"{name}.json", reading.report.model_dump_json() + "\n")
        write_text(folder / f"{name}.html", render_html(reading, say))
    except OSError as error:
        raise CuspidError(f"Cannot write reports into {folder}: {error.strerror}.") from None
    return folder / f"{name}.html"


def _free_name(report: Report, folder: Path) -> str:
    """The case's name, numbered if a file of that name is not an earlier report of these images."""
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", report.case).strip(". ")[:60] or "case"
    if _RESERVED.fullmatch(stem):  # Windows cannot store these names
        stem += "_"
    for number in itertools.count(1):
        name = stem if number == 1 else f"{stem}-{number}"
        stored, page = folder / f"{name}.json", folder / f"{name}.html"
        if not (stored.exists() or page.exists()) or _same_images(stored, report):
            break
    return name


def _same_images(stored: Path, report: Report) -> bool:
    try:
        earlier = Report.model_validate_json(stored.read_bytes())
    except (OSError, ValidationError):
        return False
    return earlier.case == report.case and (
        (earlier.synthetic and report.synthetic) or _paths(earlier) <= _paths(report)
    )


def _paths(report: Report) -> set[str]:
    return {image.path for image in report.images} | {p.path for p in report.problems}
