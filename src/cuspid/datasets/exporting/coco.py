"""COCO: a file per split, with boxes, outlines, image-level labels and landmarks."""

from collections import defaultdict
from typing import Any

from cuspid.datasets.exporting.shipment import Shipment
from cuspid.datasets.format import Item, Label
from cuspid.dental.geometry import area, bounds, extent
from cuspid.files import write_json

LANDMARKS = "landmarks"


def _category(label: Label) -> str:
    """Names that import to the same meaning."""
    if label.answer:
        return label.name
    return label.condition or label.tooth or label.name


def export_coco(shipment: Shipment) -> None:
    dataset, by_split = shipment.dataset, defaultdict[str, list[Item]](list)
    stills = [item for item in dataset.items if item.is_still]
    shipment.left_out["videos and scans"] = len(dataset.items) - len(stills)
    for n, item in enumerate(stills, 1):
        if shipment.readable(item):
            by_split[item.split].append(item)
        shipment.progress("Exporting", n, len(stills), 0)
    points = list(dict.fromkeys(name for item in stills for name in item.landmarks))
    names = sorted({_category(label) for item in stills for label in item.labels})
    categories: list[dict[str, Any]] = [{"id": n, "name": name} for n, name in enumerate(names, 1)]
    if points:
        categories.append({"id": len(names) + 1, "name": LANDMARKS, "keypoints": points})
    for split, items in by_split.items():
        terms = list(dict.fromkeys(dataset.credit(item)["licence"] for item in items))
        images, annotations = [], list[dict[str, Any]]()
        for n, item in enumerate(items, 1):
            size = {"width": item.width, "height": item.height}
            licence = terms.index(dataset.credit(item)["licence"]) + 1
            images.append({"id": n, "file_name": shipment.copy(item), **size, "license": licence})
            own = [
                _annotation(a) | {"category_id": names.index(_category(a)) + 1} for a in item.labels
            ]
            if item.landmarks:
                own.append(_keypoints(item, points) | {"category_id": len(names) + 1})
            for fields in own:
                annotations.append(
                    {"id": len(annotations) + 1, "image_id": n, "iscrowd": 0, **fields}
                )
        content = {
            "info": {"description": dataset.header.name},
            "licenses": [{"id": n, "name": name} for n, name in enumerate(terms, 1)],
            "images": images,
            "annotations": annotations,
            "categories": categories,
        }
        write_json(shipment.out / f"{split}.json", content)
        shipment.written[f"{split}.json"] = len(images)


def _annotation(label: Label) -> dict[str, Any]:
    attributes = {"tooth": label.condition and label.tooth, "uncertain": label.uncertain}
    box = label.box
    return {
        "bbox": [*box[:2], *(round(side, 2) for side in extent(box))] if box else [],
        "area": round(area(box), 2) if box else 0,
        "segmentation": [[number for point in label.outline for number in point]]
        if label.outline
        else [],
        "attributes": {key: value for key, value in attributes.items() if value},
    }


def _keypoints(item: Item, names: list[str]) -> dict[str, Any]:
    triples = (
        (*item.landmarks[name], 2) if name in item.landmarks else (0, 0, 0) for name in names
    )
    whole = _annotation(Label(name=LANDMARKS, box=bounds(item.landmarks.values())))
    numbers = [number for triple in triples for number in triple]
    return whole | {"keypoints": numbers, "num_keypoints": len(item.landmarks)}
