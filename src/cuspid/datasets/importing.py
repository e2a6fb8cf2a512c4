"""Turning labelled data in another format into a Cuspid dataset."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cuspid.datasets.folders import import_folders
from cuspid.datasets.format import Dataset, Header
from cuspid.datasets.source import Intake
from cuspid.datasets.table import import_table
from cuspid.datasets.yolo import class_file, import_yolo
from cuspid.dental.conditions import condition_named
from cuspid.dental.teeth import Notation
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.imaging.load import files_under

Layout = Literal["yolo", "csv", "folders"]
_TABLE_SUFFIXES = (".csv", ".tsv")


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    layout: Layout
    unmapped: Counter[str]
    """Class names outside the vocabulary. Their labels are kept."""
    problems: list[str]


def import_dataset(
    source: Path,
    out: Path,
    header: Header,
    *,
    layout: Layout | None = None,
    images: Path | None = None,
    view: View | None = None,
    pixel_mm: float | None = None,
    notation: Notation | None = None,
    renamed: dict[str, str] | None = None,
) -> Imported:
    """Read `source` and save it as a dataset in `out`. Images are referred to, not copied."""
    if not source.exists():
        raise CuspidError(f"{source} does not exist.")
    header = header.model_copy(update={"exhaustive": [_known(c) for c in header.exhaustive]})
    root = images or (source if source.is_dir() else source.parent)
    intake = Intake(root, out, notation, {k: _known(v) for k, v in (renamed or {}).items()})
    tables = [source] if source.is_file() else _tables_in(source)
    layout = layout or _layout_of(source, tables)
    if layout == "yolo":
        import_yolo(intake, source if source.is_file() else None)
    elif layout == "folders":
        import_folders(intake)
    else:
        for table in tables:
            import_table(intake, table)

    items = [item for item in intake.items.values() if item]
    if not items:
        cause = f" First problem: {intake.problems[0]}" if intake.problems else ""
        raise CuspidError(f"Found no readable image in {source}, taken as {layout}.{cause}")
    for item in items:
        item.view = item.view or view or ("lateral" if item.landmarks else None)
        item.pixel_mm = item.pixel_mm or pixel_mm
    dataset = Dataset(out, header, items)
    dataset.save()
    return Imported(dataset, layout, intake.unmapped, intake.problems)


def _tables_in(folder: Path) -> list[Path]:
    return [path for path in files_under(folder) if path.suffix.lower() in _TABLE_SUFFIXES]


def _layout_of(source: Path, tables: list[Path]) -> Layout:
    if source.suffix.lower() in (".yaml", ".yml") or class_file(source):
        return "yolo"
    return "csv" if tables else "folders"


def _known(name: str) -> str:
    if condition := condition_named(name):
        return condition
    raise CuspidError(f"'{name}' is not a condition that Cuspid knows; see docs/conditions.md.")
