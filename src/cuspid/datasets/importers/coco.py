"""COCO boxes, polygons, run-length masks and keypoints."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from cuspid.datasets.format import Item
from cuspid.datasets.importers.intake import Intake, check_size
from cuspid.datasets.importers.masks import outlines_of
from cuspid.dental.geometry import Box, Point
from cuspid.errors import CuspidError, first_fault
from cuspid.imaging.picture import Pixels
from cuspid.vlm.parsing.shapes import landmark_named


class _CocoModel(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Image(_CocoModel):
    id: str
    file_name: str
    width: float | None = None
    height: float | None = None
    license: str | None = None


class _Named(_CocoModel):
    id: str
    name: str = ""
    keypoints: list[str] = []


class _Runs(_CocoModel):
    size: tuple[int, int]
    counts: list[int] | str


class _Annotation(_CocoModel):
    category_id: str
    bbox: Box | tuple[()] | None = None
    segmentation: list[list[float]] | _Runs | None = None
    keypoints: list[float] = []
    attributes: dict[str, Any] = {}


class _CocoFile(_CocoModel):
    images: list[_Image]
    categories: list[_Named]
    annotations: list[dict[str, Any]] = []
    licenses: list[_Named] = []


def import_coco(intake: Intake, path: Path, content: Any) -> None:
    try:
        file = _CocoFile.model_validate(content)
    except ValidationError as error:
        raise CuspidError(f"{path} is not a COCO file: {first_fault(error)}") from None
    categories, licences = {c.id: c for c in file.categories}, {t.id: t.name for t in file.licenses}
    waiting = defaultdict(list)
    for number, fields in enumerate(file.annotations, 1):
        waiting[str(fields.get("image_id"))].append((number, fields))
    for image in file.images:
        own, place = waiting.pop(image.id, []), f"{path}, image {image.id}"
        if item := intake.labelled(image.file_name, path, place):
            with intake.whole(item, place):
                check_size(item, image.width, image.height)
                item.licence = licences.get(image.license or "") or None
                for number, fields in own:
                    annotation = _Annotation.model_validate(fields)
                    if not (category := categories.get(annotation.category_id)):
                        raise CuspidError(f"category {annotation.category_id} is not named.")
                    _add(intake, item, annotation, category, f"{path}, annotation {number}")
    intake.problems += [
        f"{path}: {len(own)} annotations belong to image {image}, which is not listed."
        for image, own in waiting.items()
    ]


def _add(intake: Intake, item: Item, annotation: _Annotation, kind: _Named, place: str) -> None:
    values = annotation.keypoints
    points = zip(kind.keypoints, values[::3], values[1::3], values[2::3], strict=False)
    placed = {name: (x, y) for name, x, y, visible in points if visible}
    for name, point in placed.items():
        if landmark := landmark_named(name):
            item.landmarks[landmark] = point
        else:
            intake.unmapped[name] += 1
    if any(map(landmark_named, placed)):
        return
    box = None
    if annotation.bbox:
        x, y, width, height = annotation.bbox
        box = (x, y, x + width, y + height)
    outlines, written = _outlines(annotation.segmentation, item), annotation.attributes.get("tooth")
    tooth = intake.names.tooth(str(written or "").removesuffix(".0"))
    if written and not tooth:
        raise CuspidError(f"'{written}' is no tooth in the --notation given.")
    intake.add_label(
        item,
        kind.name,
        place,
        box,
        max(outlines, key=len, default=None),
        tooth,
        uncertain=str(annotation.attributes.get("uncertain")).lower() in ("true", "yes", "1"),
    )


def _outlines(segmentation: list[list[float]] | _Runs | None, item: Item) -> list[list[Point]]:
    if isinstance(segmentation, _Runs):
        return outlines_of(_mask(segmentation, item))
    flat = [numbers for numbers in segmentation or [] if len(numbers) >= 6]
    return [list(zip(numbers[::2], numbers[1::2], strict=False)) for numbers in flat]


def _mask(runs: _Runs, item: Item) -> Pixels:
    """Runs go down the columns, and start with background."""
    counts = _unpacked(runs.counts) if isinstance(runs.counts, str) else runs.counts
    if min(counts, default=0) < 0 or sum(counts) != item.width * item.height:
        raise CuspidError("a run-length mask does not fit the image.")
    flat = np.repeat((np.arange(len(counts)) % 2).astype(np.uint8), counts)
    return flat.reshape(item.width, item.height).T


def _unpacked(text: str) -> list[int]:
    """Five bits a character, low bits first. From the fourth on, a count is a difference."""
    counts: list[int] = []
    value = shift = 0
    for code in (ord(character) - 48 for character in text):
        value, shift = value | (code & 0x1F) << shift, min(shift + 5, 60)
        if not code & 0x20:
            value -= (1 << shift) * bool(code & 0x10)
            counts.append(value + (counts[-2] if len(counts) > 2 else 0))
            value = shift = 0
    return counts
