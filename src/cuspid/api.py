"""The functions behind `cuspid.read` and `cuspid.read_cases`."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack, get_args

from cuspid.dental.conditions import Language
from cuspid.dental.norms import default_norms
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Report
from cuspid.dental.teeth import Notation
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.reading.cases import Case, Grouping, find_cases
from cuspid.reading.norms import load_norms
from cuspid.reading.reader import Reader
from cuspid.reports.save import save_report
from cuspid.specialists.runtime import Specialists

PathLike = str | os.PathLike[str]

PIXEL_MM_RANGE = (0.005, 5)


class ReadOptions(TypedDict, total=False):
    """The keyword arguments of `read` and `read_cases`. They mirror the command's options."""

    out: PathLike | None
    view: View | None
    pixel_mm: float | None
    lang: Language
    notation: Notation
    norms: PathLike | None
    specialists: PathLike | None


def read(paths: PathLike | Iterable[PathLike], **options: Unpack[ReadOptions]) -> Report:
    """Read files and folders as one patient.

    Files that cannot be read are listed in the report's `problems`. Nothing is written unless
    `out` names a folder.

    Raises:
        CuspidError: An option is wrong, there is no image, or DICOM tags show several patients
            or visits.
    """
    session, cases = Session.of(options), find_cases(_listed(paths), "together")
    if len(cases) > 1:
        raise CuspidError(
            f"The DICOM tags show {len(cases)} patients or visits. "
            "Use cuspid.read_cases, which gives a report for each."
        )
    return session.run(cases[0])[0]


def read_cases(
    paths: PathLike | Iterable[PathLike],
    *,
    each: bool = False,
    patients: bool = False,
    **options: Unpack[ReadOptions],
) -> Iterator[Report]:
    """Like `read`, but gives one report per patient and visit, as each is ready.

    With `each`, every image is a case of its own; with `patients`, every sub-folder.
    """
    session, cases = Session.of(options), find_cases(_listed(paths), grouping(each, patients))
    return (session.run(case)[0] for case in cases)


def grouping(each: bool, patients: bool) -> Grouping:
    if each and patients:
        raise CuspidError("Choose --each or --patients, not both.")
    return "each" if each else "patients" if patients else "together"


def _listed(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


@dataclass(frozen=True)
class Session:
    """A reader with checked options, and the folder for its reports."""

    reader: Reader
    out: Path | None

    @classmethod
    def of(cls, options: ReadOptions) -> "Session":
        _check(options)
        norms, folder, out = options.get("norms"), options.get("specialists"), options.get("out")
        reader = Reader(
            specialists=Specialists(Path(folder) if folder else None),
            norms=load_norms(Path(norms)) if norms else default_norms(),
            say=Phrases(options.get("lang", "en"), options.get("notation", "fdi")),
            view=options.get("view"),
            pixel_mm=options.get("pixel_mm"),
        )
        return cls(reader, Path(out) if out else None)

    def run(self, case: Case) -> tuple[Report, Path | None]:
        """The report, and the page if one was written."""
        reading = self.reader.read(case)
        return reading.report, save_report(reading, self.out, self.reader.say) if self.out else None


def _check(options: ReadOptions) -> None:
    if unknown := options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}")
    for name, choices in (("view", View), ("lang", Language), ("notation", Notation)):
        if options.get(name) not in (None, *get_args(choices)):
            raise CuspidError(f"{name} should be one of {', '.join(get_args(choices))}.")
    pixel_mm, (low, high) = options.get("pixel_mm"), PIXEL_MM_RANGE
    if pixel_mm is not None and not (math.isfinite(pixel_mm) and low <= pixel_mm <= high):
        raise CuspidError(f"A pixel should measure {low} to {high} mm, not {pixel_mm}.")
