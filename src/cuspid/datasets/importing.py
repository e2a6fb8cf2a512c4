"""Turning labelled data in another format into a Cuspid dataset."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cuspid.datasets.folders import import_folders
from cuspid.datasets.format import Dataset, Header, load_dataset
from cuspid.datasets.source import Intake
from cuspid.datasets.table import import_table
from cuspid.datasets.yolo import class_file, import_yolo, is_label_file
from cuspid.dental.conditions import condition_named, plain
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
    if (out / "dataset.json").exists() and (other := load_dataset(out).header.name) != header.name:
        raise CuspidError(f"{out} already holds the dataset '{other}'. Choose another --out.")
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
    labels = [label for item in items for label in item.labels]
    names, found = {plain(a.name) for a in labels}, {a.condition for a in labels}
    intake.problems += [
        f"--map: no class is called '{n}'." for n in intake.renamed if plain(n) not in names
    ]
    intake.problems += [
        f"--exhaustive: no label is {condition}, so every image counts as free of it."
        for condition in header.exhaustive
        if condition not in found
    ]
    dataset = Dataset(out, header, items)
    dataset.save()
    return Imported(dataset, layout, intake.unmapped, intake.problems)


def _tables_in(folder: Path) -> list[Path]:
    return [path for path in files_under(folder) if path.suffix.lower() in _TABLE_SUFFIXES]


def _layout_of(source: Path, tables: list[Path]) -> Layout:
    if source.suffix.lower() in (".yaml", ".yml") or class_file(source):
        return "yolo"
    if tables:
        return "csv"
    for path in files_under(source):
        if is_label_file(path):
            raise CuspidError(
                f"{path} holds YOLO labels, but no data.yaml or classes.txt names them."
            )
        if path.suffix.lower() in (".xml", ".json", ".xlsx"):
            raise CuspidError(
                f"{path} may hold labels in a format that cannot be imported; YOLO, CSV and class "
                "folders can. To ignore it, use --format folders."
            )
    return "folders"


def _known(name: str) -> str:
    if condition := condition_named(name):
        return condition
    raise CuspidError(f"'{name}' is not a condition that Cuspid knows; see docs/conditions.md.")
