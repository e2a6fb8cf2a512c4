"""A report in the formats of a clinic. docs/clinic.md describes them."""

from collections.abc import Iterable, Sequence
from importlib import import_module

from cuspid.dental.report import Report
from cuspid.dental.teeth import Notation
from cuspid.errors import CuspidError
from cuspid.reports.exports.record import Confirmation, ExportRecord, Original

__all__ = ["FORMATS", "Confirmation", "Original", "export", "formats_named"]

FORMATS = ("handout", "pdf", "dicom", "fhir", "csv")


def formats_named(given: str | Iterable[str]) -> tuple[str, ...]:
    text = given if isinstance(given, str) else ",".join(given)
    names = text.lower().replace(",", " ").split()
    if unknown := [name for name in names if name not in FORMATS]:
        raise CuspidError(f"'{unknown[0]}' is no export format. There are: {', '.join(FORMATS)}.")
    return tuple(name for name in FORMATS if name in names)


def export(
    report: Report,
    format: str,
    originals: Sequence[Original],
    *,
    name: str = "report",
    notation: Notation = "fdi",
    confirmed: Confirmation | None = None,
) -> dict[str, bytes]:
    """The files of one format, by file name. `originals` has one entry for each image.

    Raises:
        CuspidError: The format is unknown, the images are of several patients or cannot be
            read, or no font has the report's Chinese.
    """
    record = ExportRecord.of(report, originals, notation, confirmed)
    writers = (import_module(f"{__name__}.{own}") for own in formats_named(format))
    return {name + end: content for w in writers for end, content in w.files(record).items()}
