"""A table with one row for each finding at each place, each measurement and each gap."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from cuspid.dental.report import BUILTIN, ImageReport, answer_key
from cuspid.reading.claims import claims_of
from cuspid.reports import wording
from cuspid.reports.exports.record import ExportRecord
from cuspid.reports.exports.statements import reasoning, verdict
from cuspid.tables import as_text

COLUMNS = (
    *("case", "patient_id", "image", "view", "task", "name", "answer", "result", "tooth_fdi"),
    *("side", "regions", "probability", "x1", "y1", "x2", "y2", "value", "unit", "source"),
    *("validated", "experimental", "borderline", "sensitivity", "specificity", "performance"),
    *("confirmed_by", "rationale", "tooth_kind"),
)


def files(record: ExportRecord) -> dict[str, bytes]:
    report, text = record.report, io.StringIO()
    rows = [row for image in report.images for row in _rows(image, record)]
    rows += [{"image": p.path, "answer": "failed", "rationale": p.error} for p in report.problems]
    shared = {
        "case": report.case,
        "patient_id": record.patient.patient_id,
        "confirmed_by": record.confirmed.by if record.confirmed else None,
    }
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows({key: as_text(cell) for key, cell in (shared | row).items()} for row in rows)
    # Without the byte order mark, Excel takes Chinese for the local code page.
    return {".csv": text.getvalue().encode("utf-8-sig", "replace")}


def _rows(image: ImageReport, record: ExportRecord) -> Iterator[dict[str, Any]]:
    say, place = record.say, {"image": image.path, "view": image.view}
    for claim in claims_of(image):
        finding, site = claim.finding, claim.site
        measured = finding.performance
        yield {
            **place,
            "task": finding.task,
            "name": say.task(finding.task, diagnosed=finding.is_diagnosis),
            "answer": answer_key(claim.answer),
            "result": verdict(claim, record),
            "tooth_fdi": site.tooth,
            "tooth_kind": say.tooth_kind(site.tooth_kind) if site.tooth_kind else None,
            "side": claim.side,
            "regions": " ".join(claim.regions),
            "probability": claim.probability,
            **dict(zip(("x1", "y1", "x2", "y2"), site.box or site.point or (), strict=False)),
            **finding.model_dump(include={"source", "validated", "experimental", "borderline"}),
            **(measured.model_dump(include={"sensitivity", "specificity"}) if measured else {}),
            "performance": measured and say.performance(measured),
            "rationale": reasoning(finding),
        }
    for name, measure in image.measurements.items():
        own = measure.model_dump(include={"value", "unit", "borderline"})
        doubt = wording.scale_doubt(measure, image, say)
        result = wording.parts([wording.status(measure, say), doubt], say)
        named = {"name": name, "answer": measure.status, "result": result, "source": BUILTIN}
        yield place | named | own
    unassessed = {**place, "answer": "not_assessed", "result": say("not_assessed")}
    yield from ({**unassessed, "task": t, "name": say.task(t)} for t in image.not_assessed)
    if not (image.findings or image.not_assessed):
        yield {**unassessed, "rationale": " ".join(image.warnings)}
