"""`cuspid.read` and `cuspid.read_cases`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from cuspid.dental.conditions import condition_named
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import BUILTIN, Report
from cuspid.errors import CuspidError, flag
from cuspid.files import PathLike
from cuspid.options import ReadOptions, check_options, listed, reader_for
from cuspid.reading.cases import Case, Grouping, find_cases
from cuspid.reading.exam import Exam
from cuspid.reading.models import open_model
from cuspid.reading.reader import Reader, shown
from cuspid.reports.save import save_report
from cuspid.vlm.questions import WORDINGS

_NEED_A_VLM = ("tasks", "history", "masks", "adapter", "preset", "base_url")


def read(paths: PathLike | Iterable[PathLike], **options: Unpack[ReadOptions]) -> Report:
    """Read files and folders as one patient.

    Files that cannot be read are listed in the report's `problems`. Nothing is written unless
    `out` names a folder.

    Raises:
        CuspidError: An option is wrong, there is no image, DICOM tags show several patients or
            visits, or the model is unavailable.
    """
    session, cases = Session.of(options), find_cases(listed(paths), "together")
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
    session, cases = Session.of(options), find_cases(listed(paths), grouping(each, patients))
    check_history(options.get("history"), cases)
    return (session.run(case)[0] for case in cases)


def check_history(history: str | None, cases: list[Case]) -> None:
    if history and len(cases) > 1:
        raise CuspidError(f"A history is one patient's, but there are {len(cases)} cases.")


def grouping(each: bool, patients: bool) -> Grouping:
    if each and patients:
        raise CuspidError("Choose --each or --patients, not both.")
    return "each" if each else "patients" if patients else "together"


@dataclass(frozen=True)
class Session:
    """A reader with checked options, and the folder for its reports."""

    reader: Reader
    out: Path | None

    @classmethod
    def of(
        cls, options: ReadOptions, on_progress: Callable[[str, int, int], None] | None = None
    ) -> "Session":
        check_options(options, ReadOptions)
        reader, out = reader_for(options, options.get("notation", "fdi")), options.get("out")
        name = options.get("model") or BUILTIN
        if name != BUILTIN:
            exam = replace(_exam(name, options, reader.say), on_progress=on_progress)
            reader = replace(reader, exam=exam)
        elif given := [option for option in _NEED_A_VLM if options.get(option)]:
            raise CuspidError(
                f"{flag(given[0])} is for a vision-language model. Name one with --model."
            )
        return cls(reader, Path(out) if out else None)

    def run(self, case: Case) -> tuple[Report, Path | None]:
        """The report, and the page if one was written."""
        reading = self.reader.read(case)
        return reading.report, save_report(reading, self.out, self.reader.say) if self.out else None


def _exam(name: str, options: ReadOptions, say: Phrases) -> Exam:
    given = options.get("tasks") or ()
    tasks = {task: condition_named(task) for task in ([given] if isinstance(given, str) else given)}
    if unknown := [task for task, known in tasks.items() if known is None]:
        raise CuspidError(f"Unknown tasks: {', '.join(unknown)}. 'cuspid tasks' lists them all.")
    if (wording := options.get("wording", 1)) not in range(1, WORDINGS + 1):
        raise CuspidError(f"--wording should be from 1 to {WORDINGS}.")
    return Exam(
        open_model(name, options),
        say,
        tasks=frozenset(filter(None, tasks.values())),
        wording=wording,
        history=shown(options.get("history") or "").strip(),
        grounding=options.get("grounding", True),
        rationales=options.get("rationales", "positive"),
        masks=options.get("masks", ()),
        mirrored=options.get("mirrored"),
    )
