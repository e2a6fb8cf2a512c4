"""YOLO boxes and polygons."""

import math
import re
from pathlib import Path

from cuspid.datasets.format import Item, Split
from cuspid.datasets.importers.intake import Intake, images_under, split_named
from cuspid.dental.geometry import bounds
from cuspid.errors import CuspidError
from cuspid.files import read_text, read_yaml
from cuspid.imaging.load import files_under

CLASS_FILES = ("data.yaml", "data.yml", "dataset.yaml", "classes.txt", "labels/classes.txt")


def class_file(folder: Path) -> Path | None:
    return next((folder / name for name in CLASS_FILES if (folder / name).is_file()), None)


def import_yolo(intake: Intake, classes: Path | None = None) -> None:
    classes = classes or class_file(intake.root)
    if classes is None:
        raise CuspidError(f"{intake.root} has no data.yaml or classes.txt to name its classes.")
    names, splits = _class_names(classes), _declared_splits(classes)
    unused = {path for path in files_under(intake.root) if is_label_file(path)}
    for image in images_under(intake.root):
        labels = _label_file(image, intake.root)
        unused -= {labels}
        if item := intake.item(image):
            places = (image.resolve(), *image.resolve().parents)
            item.split = next((splits[place] for place in places if place in splits), item.split)
            for number, line in enumerate(read_text(labels).splitlines() if labels else [], 1):
                if line.strip():
                    _add_line(intake, item, line, names, f"{labels}, line {number}")
    intake.problems += [f"{path}: these labels belong to no image." for path in sorted(unused)]


def is_label_file(path: Path) -> bool:
    if path.suffix != ".txt" or not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(rb"\d+( +[\d.,e-]+){4}", file.read(200)))


def _declared_splits(path: Path) -> dict[Path, Split]:
    """The folders, and the images in list files, that `data.yaml` assigns to each split."""
    splits: dict[Path, Split] = {}
    for key, value in (read_yaml(path) if path.suffix != ".txt" else {}).items():
        if split := split_named(str(key)):
            for name in filter(None, value if isinstance(value, list) else [value]):
                place = path.parent / str(name).removeprefix("../")  # as Roboflow writes it
                listed = read_text(place).split("\n") if place.is_file() else [str(place)]
                for entry in filter(None, map(str.strip, listed)):
                    found = Path(entry) if entry == str(place) else path.parent / entry
                    if splits.setdefault(found.resolve(), split) != split:
                        raise CuspidError(f"{path} puts {entry} into two splits.")
    return splits


def _class_names(path: Path) -> dict[int, str]:
    if path.suffix == ".txt":
        return dict(enumerate(filter(None, map(str.strip, read_text(path).splitlines()))))
    names = {str(k).lower(): v for k, v in read_yaml(path).items()}.get("names")
    pairs = names.items() if isinstance(names, dict) else enumerate(names or [])
    found = {
        int(index): str(name)
        for index, name in (pairs if isinstance(names, dict | list) else [])
        if str(index).isdecimal() and isinstance(name, str | int)
    }
    if not found:
        raise CuspidError(f"{path} needs 'names': a list of class names, or a map from index.")
    return found


def _label_file(image: Path, root: Path) -> Path | None:
    """In the `labels` twin of the `images` folder, or beside the image."""
    parts = ["labels" if p.lower() == "images" else p for p in image.relative_to(root).parts]
    places = (root.joinpath(*parts).with_suffix(".txt"), image.with_suffix(".txt"))
    return next((place for place in places if place.is_file()), None)


def _add_line(intake: Intake, item: Item, line: str, names: dict[int, str], place: str) -> None:
    try:
        index, *values = (float(word.replace(",", ".")) for word in line.split())
    except ValueError:
        intake.problems.append(f"{place}: expected numbers only; left out.")
        return
    fault = None
    if not math.isfinite(index) or index not in names:
        fault = f"class {index:g} is not among the {len(names)} named"
    elif len(values) < 4 or len(values) % 2:
        fault = "expected a class, then 4 numbers for a box or pairs for a polygon"
    elif not all(-0.5 <= value <= 1.5 for value in values):
        fault = "coordinates should be fractions of the image, from 0 to 1"
    if fault and index in names:
        intake.add_faulty(item, names[int(index)], place, fault)
        return
    if fault:
        intake.problems.append(f"{place}: {fault}; left out.")
        return
    pairs = zip(values[::2], values[1::2], strict=True)
    points = [(round(x * item.width, 2), round(y * item.height, 2)) for x, y in pairs]
    if len(points) == 2:
        (x, y), (w, h) = points
        intake.add_label(
            item, names[int(index)], place, (x - w / 2, y - h / 2, x + w / 2, y + h / 2)
        )
    else:
        intake.add_label(item, names[int(index)], place, bounds(points), points)
