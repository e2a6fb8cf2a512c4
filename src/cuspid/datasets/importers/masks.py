"""A folder of images, and a folder of masks with the same names."""

import re
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from cuspid.datasets.format import Item
from cuspid.datasets.importers.intake import Intake, check_size, images_under, split_named
from cuspid.datasets.importers.problems import Origin
from cuspid.dental.conditions import plain
from cuspid.dental.geometry import Point
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Pixels, UnreadableImageError
from cuspid.imaging.raster import load_mask

MASK_FOLDERS = ("masks", "mask", "segmentations", "segmentationclass", "groundtruth")
MAX_CLASSES = 64
MAX_OUTLINES = 2000
_MASK_SUFFIX = re.compile(r"[_-](?:mask|seg|gt)$", re.IGNORECASE)


def is_mask(path: Path, root: Path) -> bool:
    folders = path.relative_to(root).parent.parts
    return any(plain(f) in MASK_FOLDERS for f in folders) or bool(_MASK_SUFFIX.search(path.stem))


def import_masks(intake: Intake) -> None:
    """A mask's class is the folder it lies in below `masks`, else `mask`, else its pixel value."""
    files = images_under(intake.root)
    masks = [path for path in files if is_mask(path, intake.root)]
    images = defaultdict(list)
    for image in (path for path in files if not is_mask(path, intake.root)):
        images[intake.split_of(image), image.stem].append(image)
    unmasked = {image for own in images.values() for image in own}
    for mask in masks:
        named = images[intake.split_of(mask), _MASK_SUFFIX.sub("", mask.stem)]
        shared = [len(set(image.parent.parts) & set(mask.parent.parts)) for image in named]
        nearest = [image for image, n in zip(named, shared, strict=True) if n == max(shared)]
        if len(nearest) != 1:
            intake.report(Origin(mask), f"this mask fits {len(nearest) or 'no'} images.")
        elif item := intake.item(image := nearest[0]):
            unmasked.discard(image)
            with intake.whole(item, Origin(mask)):
                _add(intake, item, mask)
    for image in sorted(unmasked):
        intake.report(Origin(image), "it has no mask; left out.")


def _add(intake: Intake, item: Item, path: Path) -> None:
    try:
        values = load_mask(path)
    except UnreadableImageError as error:
        raise CuspidError(str(error)) from None
    check_size(item, *values.shape[::-1])
    present = np.unique(values[values > 0]).tolist()
    if len(present) > MAX_CLASSES or path.suffix.lower() in (".jpg", ".jpeg"):  # soft edges
        values, present = np.where(values > 127, 255, 0), [255]
    folders = [plain(name) for name in path.relative_to(intake.root).parent.parts]
    in_class_folder = not split_named(path.parent.name) and set(folders[:-1]) & set(MASK_FOLDERS)
    for value in present:
        numbered = f"mask{value}" in intake.names.renamed or present not in ([1], [255])
        name = path.parent.name if in_class_folder else f"mask {value}" if numbered else "mask"
        for outline in outlines_of(values == value):
            intake.add_label(item, name, Origin(path), outline=outline)


def outlines_of(mask: Pixels) -> list[list[Point]]:
    """The outer edge of each part, along the edges of its pixels."""
    doubled = mask.astype(np.uint8).repeat(2, 0).repeat(2, 1)
    contours = cv2.findContours(doubled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if len(contours) > MAX_OUTLINES:
        raise CuspidError(f"a mask has more than {MAX_OUTLINES} parts.")
    corners = (((contour[:, 0] + 1) // 2).tolist() for contour in contours)
    return [list(dict.fromkeys((float(x), float(y)) for x, y in own)) for own in corners]
