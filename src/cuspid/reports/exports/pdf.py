"""The report as a PDF. The template gets every text as JSON data, never as markup."""

import io
import json
import re
from datetime import date
from functools import cache
from importlib.resources import files as packaged
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

import typst

from cuspid.dental.conditions import CHINESE
from cuspid.dental.report import Answer, Finding, ImageReport, Site
from cuspid.errors import CuspidError
from cuspid.reports import overlays, wording
from cuspid.reports.exports import picture
from cuspid.reports.exports.record import ExportRecord, Sheet, day_of
from cuspid.reports.exports.statements import chance_label, reasoning

FIGURE_SIDE = 1800
MAX_REASONING = 1500

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_TONES = {"yes": "red", "abnormal": "red", "no": "green", "uncertain": "amber", "failed": "ink"}


def files(record: ExportRecord) -> dict[str, bytes]:
    figures = {f"{s.number}.jpg": own for s in record.sheets if (own := _figure(s, record))}
    content = _summary(record) | {
        "sheets": [_sheet(s, f"{s.number}.jpg" in figures, record) for s in record.sheets]
    }
    text = json.dumps(_printable(content), ensure_ascii=False)
    if CHINESE.search(text) and not _has_chinese_font():
        raise CuspidError(
            "No font here has Chinese, which this PDF needs. Install one, such as Noto Sans CJK "
            "(fonts-noto-cjk on Debian and Ubuntu)."
        )
    template = (packaged(__package__) / "report.typ").read_bytes()
    with TemporaryDirectory() as folder:
        for name, part in {"main.typ": template, "report.json": text.encode(), **figures}.items():
            Path(folder, name).write_bytes(part)
        return {".pdf": _compile(Path(folder, "main.typ"))}


def _summary(record: ExportRecord) -> dict[str, Any]:
    report, say, patient = record.report, record.say, record.patient
    heading = {
        record.word("patient"): patient.full_name,
        record.word("patient_id"): patient.patient_id,
        record.word("born"): day_of(patient.born),
        record.word("age"): "" if record.entered.age is None else f"{record.entered.age:g}",
        record.word("sex"): patient.sex in ("F", "M", "O") and record.word(f"sex_{patient.sex}"),
        record.word("taken"): day_of(patient.date),
        say("case"): report.case,
        say("date"): date.today(),
    }
    rows = [
        {
            "title": wording.title(item, say),
            "badge": _badge(item.task, item.answer, record),
            "remarks": "; ".join(wording.remarks(item, say)),
            "where": wording.location(item, say),
        }
        for item in wording.rows(report)
    ]
    words = ("page_title", "summary", "finding", "result", "where", "problems", "reviewed_by")
    return {
        "lang": report.lang,
        "words": {key: say(key) for key in (*words, "date", "measure", "value", "norm")},
        "notation": say(f"notation_{say.notation}"),
        "heading": [[label, str(value)] for label, value in heading.items() if value],
        "whose": " · ".join(filter(None, [patient.full_name, patient.patient_id])) or report.case,
        "status": record.status(),
        "confirmed": bool(record.confirmed),
        "warnings": report.warnings,
        "rows": rows,
        "verdict": "" if rows else wording.verdict_without_rows(report, say),
        "lists": [[label, say.join(own)] for label, own in wording.task_lists(report, say).items()],
        "remarks": record.dentists_remarks(),
        "notice": report.notice,
        "problems": [f"{problem.path}: {problem.error}" for problem in report.problems],
        "norms": record.word("norms", name=report.norms),
        "version": f"Cuspid {report.version}",
    }


def _sheet(sheet: Sheet, has_figure: bool, record: ExportRecord) -> dict[str, Any]:
    image, say = sheet.image, record.say
    keyed, cells = picture.keyed(image), picture.cells_of(image) if image.teeth else []
    told = [finding for finding in image.findings if finding.answer != "no"]
    negative = [finding for finding in image.findings if finding.answer == "no"]
    notes = [record.word("outlines")] * any(map(picture.outlined, keyed))
    notes += [say("chart_letters")] * any(cell.letters for cell in cells)
    return {
        "title": say(f"view_{image.view}"),
        "note": " ".join(notes),
        "file": PurePath(image.path).name,
        "figure": f"{sheet.number}.jpg" if has_figure else None,
        "warnings": image.warnings,
        "chart": [
            {"label": say.tooth(c.fdi), "state": c.state, "shape": c.shape, "letters": c.letters}
            for c in cells
        ],
        "legend": [[own, say(f"chart_{own}")] for own in sorted({cell.state for cell in cells})],
        "measures": _measures(image, record),
        "findings": [
            _finding(finding, keyed, record)
            for finding in sorted(told, key=lambda finding: finding.experimental)
        ],
        "negatives": [_finding(finding, keyed, record) for finding in negative],
    }


def _finding(finding: Finding, keyed: list[Finding], record: ExportRecord) -> dict[str, Any]:
    say, chance = record.say, finding.probability
    places = [_teeth(finding.sites, record), say.join(map(say, finding.regions))]
    if doubted := _teeth(finding.uncertain_sites, record):
        places.append(say("uncertain_teeth", teeth=doubted))
    reason = reasoning(finding)
    return {
        "key": str(keyed.index(finding) + 1) if finding in keyed else "",
        "title": say.title(finding.task),
        "badge": _badge(finding.task, finding.answer, record),
        "remarks": say.join(record.remarks(finding)),
        "source": say.source(finding.source),
        "chance": ""
        if chance is None
        else f"{chance_label(finding.answer, say)} {_percent(chance)}",
        "where": " · ".join(filter(None, places)),
        "reason": reason[:MAX_REASONING] + "…" * (len(reason) > MAX_REASONING),
        "measured": say.performance(finding.performance) if finding.performance else "",
    }


def _teeth(sites: list[Site], record: ExportRecord) -> str:
    return record.say.join(
        record.say.tooth(s.tooth) + (f" ({_percent(s.probability)})" if s.probability else "")
        for s in sites
        if s.tooth
    )


def _percent(share: float) -> str:
    return f"{min(max(share, 0.01), 0.99):.0%}"


def _badge(task: str, answer: Answer, record: ExportRecord) -> dict[str, str]:
    words, say = record.say.verdict(task, answer), record.say
    neutral = task == "absent_third_molar" or (answer == "no" and words != say.answer(answer))
    return {"text": words, "tone": "blue" if neutral else _TONES.get(str(answer), "blue")}


def _measures(image: ImageReport, record: ExportRecord) -> list[dict[str, str]]:
    say = record.say
    return [
        {
            "name": name,
            "value": f"{own.value:.1f}{say(f'unit_{own.unit}')}",
            "norm": f"{own.norm.mean:g} ± {own.norm.sd:g}" if own.norm else "",
            "status": say("borderline" if own.borderline else f"status_{own.status}")
            if own.status
            else "",
            "tone": "amber" if own.borderline else "green" if own.status == "within" else "red",
        }
        for name, own in image.measurements.items()
    ]


def _figure(sheet: Sheet, record: ExportRecord) -> bytes | None:
    if (pixels := sheet.pixels()) is None:
        return None
    image, buffer = sheet.image, io.BytesIO()
    figure = picture.marked(image, pixels, record.say, FIGURE_SIDE)
    if image.measurements and image.landmarks:
        left, top, right, bottom = (
            edge * figure.width / image.width for edge in overlays.face_window(image)
        )
        if right - left > 1 and bottom - top > 1:
            figure = figure.crop((left, top, right, bottom))
    figure.save(buffer, "JPEG", quality=90)
    return buffer.getvalue()


def _printable(value: Any) -> Any:
    """Long runs without a space get places to break, or they would leave the page."""
    if isinstance(value, dict):
        return {key: own if key == "shape" else _printable(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(_printable, value))
    if isinstance(value, str):
        return re.sub(r"([!-~]{40})(?=[!-~])", "\\1\u200b", _UNPRINTABLE.sub("\ufffd", value))
    return value


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def _compile(source: Any, **options: Any) -> bytes:
    content: bytes = typst.compile(source, font_paths=_fonts(), **options)
    return content


@cache
def _has_chinese_font() -> bool:
    """PDF/A forbids the box that stands for a missing character."""
    try:
        _compile("#set document(date: auto)\n牙".encode(), pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True
