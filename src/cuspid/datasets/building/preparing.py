"""Getting items ready to build from: cropped, upright, and with tooth numbers if asked."""

import hashlib
from collections import defaultdict

import numpy as np

from cuspid.datasets.building.context import Context
from cuspid.datasets.format import Dataset, Header, Item, Label
from cuspid.dental.geometry import Box, area, bounds, iou, overlap
from cuspid.dental.views import RADIOGRAPHS
from cuspid.imaging.load import load_image
from cuspid.imaging.picture import UnreadableImageError
from cuspid.specialists.panoramic.teeth import find_teeth, working_copy
from cuspid.specialists.registry import Specialists
from cuspid.specialists.view import guess_view

SURE_NUMBER = 0.8
ON_TOOTH = 0.6


def with_labels_of_copies(dataset: Dataset) -> list[Item]:
    """A file kept in two class folders shows both classes, so neither copy may deny one."""
    by_size = defaultdict(list)
    for item in dataset.items if dataset.header.exhaustive else ():
        if (path := dataset.path_of(item)).is_file():
            by_size[path.stat().st_size].append(item)
    copies = defaultdict(list)
    for item in (item for items in by_size.values() if items[1:] for item in items):
        copies[hashlib.sha256(dataset.path_of(item).read_bytes()).digest()].append(item)
    changed = {}
    for items in copies.values():
        named = {a.condition: a for item in items for a in item.labels if a.condition}
        for item in items:
            own = {label.condition for label in item.labels}
            labels = item.labels + [a for task, a in named.items() if task not in own]
            changed[item.image] = item.model_copy(update={"labels": labels})
    return [changed.get(item.image, item) for item in dataset.items]


def prepared(
    item: Item, header: Header, context: Context, specialists: Specialists, *, number_teeth: bool
) -> Item | None:
    """None for a radiograph that is stored turned, since words for places would be wrong."""
    if not context.path_of(item).is_file():
        raise UnreadableImageError("No such file.")
    check_pose = not header.upright and item.view in RADIOGRAPHS
    unnumbered = [a for a in item.labels if a.box and a.condition and not a.tooth]
    number = number_teeth and unnumbered and item.view == "panoramic" and header.sides_known
    if not (check_pose or number or (item.crop and item.is_still)):
        return item
    picture = load_image(context.path_of(item))
    if check_pose and guess_view(picture.pixels, specialists["view"].model).pose.turns:
        return None
    if number:
        small = working_copy(picture.grey())
        zoom, found = (
            item.width / small.shape[1],
            find_teeth(small, specialists["teeth"].model).teeth,
        )
        boxes = {n: _scaled(t.box, zoom) for n, t in found.items() if t.confidence >= SURE_NUMBER}
        credit = f"{item.labelled_by or header.labelled_by}; tooth numbers model-labelled"
        labels = [_numbered(a, boxes) if a in unnumbered else a for a in item.labels]
        item = item.model_copy(
            update={"labels": labels, "labelled_by": credit, "model_labelled": True}
        )
    if not item.crop:
        return item
    x1, y1, x2, y2 = (max(round(side), 0) for side in item.crop)
    if not (pixels := picture.pixels[y1:y2, x1:x2]).size:
        raise UnreadableImageError("Its crop is empty.")
    return _cropped(context.stored(item, pixels, "crop"), (x1, y1, x2, y2))


def _scaled(box: Box, zoom: float) -> Box:
    return box[0] * zoom, box[1] * zoom, box[2] * zoom, box[3] * zoom


def _numbered(label: Label, teeth: dict[str, Box]) -> Label:
    """The number of the one tooth that the box lies on."""
    box = label.box or (0, 0, 0, 0)
    on = [n for n, t in teeth.items() if overlap(box, t) >= ON_TOOTH * min(area(box), area(t))]
    on = [n for n in on if iou(box, teeth[n]) >= 0.5] if len(on) > 1 else on
    return label.model_copy(update={"tooth": on[0]}) if len(on) == 1 else label


def _cropped(item: Item, crop: Box) -> Item:
    """A finding that is mostly outside the crop can no longer be asked about."""
    corner, size = np.array(crop[:2]), (item.width, item.height)

    def moved(points: object) -> list[tuple[float, float]]:
        shifted = (np.reshape(np.array(points), (-1, 2)) - corner).clip(0, size)
        return [(x, y) for x, y in shifted.round(2).tolist()]

    def is_cut(box: Box) -> bool:
        return overlap(box, crop) < area(box) / 2

    cut_notes = {n.text for n in item.notes or [] if any(is_cut(bounds(o)) for o in n.outlines)}
    labels = []
    for label in item.labels:
        cut = is_cut(label.box) if label.box else label.name in cut_notes
        changes = {
            "outline": label.outline and moved(label.outline),
            "box": label.box and sum(moved(label.box), ()),
            "uncertain": label.uncertain or cut,
        }
        labels.append(label.model_copy(update=changes))
    inside = {n: p for n, p in item.landmarks.items() if overlap((*p, p[0] + 1, p[1] + 1), crop)}
    notes = item.notes and [
        note.model_copy(update={"outlines": [moved(own) for own in note.outlines]})
        for note in item.notes
    ]
    landmarks = {name: moved(point)[0] for name, point in inside.items()}
    return item.model_copy(
        update={"labels": labels, "landmarks": landmarks, "notes": notes, "crop": None}
    )
