"""Sorting files into cases: one patient at one visit each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from os.path import commonpath
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cuspid.errors import CuspidError
from cuspid.imaging.load import IMAGE_SUFFIXES, files_under, is_visible, kind_of
from cuspid.imaging.picture import UnreadableImageError

if TYPE_CHECKING:
    from cuspid.imaging.dicom import DicomHeader

Grouping = Literal["together", "each", "patients"]


@dataclass(slots=True)
class Source:
    """A file to read. A CT series is one source, named by its first file."""

    path: Path
    header: "DicomHeader | None" = None
    series_length: int = 1


@dataclass(slots=True)
class Case:
    name: str
    sources: list[Source]
    skipped: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Phrase keys of warnings."""
    synthetic: bool = False


def find_cases(paths: Sequence[Path], grouping: Grouping) -> list[Case]:
    if not paths:
        raise CuspidError("Give at least one image or folder to read.")
    if not any(path.exists() for path in paths):
        raise CuspidError(f"No such file or folder: {', '.join(map(str, paths))}")
    if grouping == "together":
        cases = _by_identity(_gather(_common_name(paths), paths))
    elif grouping == "each":
        cases = [Case(s.path.stem, [s]) for s in _gather("", paths).sources]
    else:
        cases = [case for path in paths for case in _patients(path)]
    cases = [case for case in cases if case.sources]
    if not cases:
        raise CuspidError(f"Found no image in {', '.join(map(str, paths))}")
    return cases


def _common_name(paths: Sequence[Path]) -> str:
    first = paths[0].absolute()
    if len(paths) == 1:
        return first.resolve().name if first.is_dir() else first.stem
    with suppress(ValueError):  # on different drives
        return Path(commonpath([path.resolve() for path in paths])).name or first.stem
    return first.stem


def _patients(path: Path) -> Iterator[Case]:
    try:
        children = sorted(c for c in path.iterdir() if is_visible(c.name)) if path.is_dir() else []
    except OSError:
        children = []
    folders = [child for child in children if child.is_dir()]
    if not folders:
        yield from _by_identity(_gather(_common_name([path]), [path]))
        return
    for folder in folders:
        yield from _by_identity(_gather(folder.name, [folder]))
    for loose in (child for child in children if not child.is_dir()):
        if source := _inspect(loose, named=False):
            yield Case(loose.stem, [source], notes=["outside_patient_folder"])


def _gather(name: str, paths: Sequence[Path]) -> Case:
    case, seen = Case(name, []), set()
    volumes: dict[object, Source] = {}
    for given in paths:
        for path in files_under(given) if given.is_dir() else [given]:
            if (real := str(path.resolve())) in seen:
                continue
            seen.add(real)
            source = _inspect(path, named=path is given)
            if source is None:
                case.skipped.append(path)
                continue
            if source.header and source.header.view == "scan3d":
                first = volumes.setdefault((source.header.identity, path.parent), source)
                if first is not source:
                    first.series_length += 1
                    continue
            case.sources.append(source)
    return case


def _inspect(path: Path, *, named: bool) -> Source | None:
    """None for a stray file. A damaged one is kept, so that reading it reports the cause."""
    try:
        kind = kind_of(path)
        if kind == "dicom":
            from cuspid.imaging.dicom import read_header  # pydicom is slow to import

            header = read_header(path)
            return Source(path, header) if header.holds_image or named else None
    except UnreadableImageError:
        return Source(path)
    meant = named or path.suffix.lower() in IMAGE_SUFFIXES
    return Source(path) if kind != "other" or meant else None


def _by_identity(case: Case) -> list[Case]:
    """Split a case whose DICOM tags show several patients or visits."""
    stated = [
        (s.header.identity.patient, s.header.identity.date) if s.header else ("", "")
        for s in case.sources
    ]
    known = set(stated)

    def fuller(key: tuple[str, str]) -> list[tuple[str, str]]:
        """The other identities that say all that this one says, and more."""
        return [k for k in known - {key} if all(a in ("", b) for a, b in zip(key, k, strict=True))]

    visits = {key for key in known if not fuller(key)}
    if len(visits) <= 1:
        return [case]
    groups = defaultdict(list)
    for key, source in zip(stated, case.sources, strict=True):
        fitting = [visit for visit in fuller(key) if visit in visits]
        groups[fitting[0] if len(fitting) == 1 else key].append(source)
    return [
        Case(
            "_".join(filter(None, (case.name, *key, "" if key in visits else "unidentified"))),
            sources,
            case.skipped,
            ["split_by_dicom"] if key in visits else ["split_by_dicom", "no_identity"],
        )
        for key, sources in sorted(groups.items())
    ]
