"""A folder of MetaDent meta-labels, on drawn pictures."""

import json

import cv2
import numpy as np

from helpers import save_image

SQUARE = [[0.1, 0.2], [0.3, 0.2], [0.3, 0.6], [0.1, 0.6]]
NOTES = [
    [("Caries on #16", False, [SQUARE]), ("Calculus on 31-42", False, [])],
    [("Gingival recession at #13", False, []), ("Caries on #25", True, [SQUARE])],
    [],
    [("11、21可见龋坏", False, []), ("可见拉钩", False, [])],
    [("Brackets on the upper teeth", False, []), ("Plaque", False, []), ("Chip on #21", False, [])],
]


def texture(seed, size_wh=(320, 240)):
    """Blobs of several sizes, different for each seed."""
    rng = np.random.default_rng(seed)
    layers = (
        cv2.resize(rng.normal(size=(n, n, 3)), size_wh, interpolation=cv2.INTER_CUBIC) / n**0.3
        for n in (5, 15, 45)
    )
    return (128 + 55 * sum(layers)).clip(0, 255).astype(np.uint8)


def write_meta_label(root, number, notes, **fields):
    stem = f"{number:09}"
    save_image(root / "images" / f"{stem}.png", texture(number))
    folder = root / "meta" / stem
    folder.mkdir(parents=True)
    items = [
        {"id": str(n), "description": text, "lowConfidence": unsure, "contours": contours}
        for n, (text, unsure, contours) in enumerate(notes)
    ]
    label = {"annotators": ["a1"], "overallDescription": "Frontal view", "items": items} | fields
    (folder / "label.json").write_text(json.dumps(label), encoding="utf-8")
    (folder / "info.json").write_text(json.dumps({"source": "DS1"}), encoding="utf-8")
    return folder


def write_meta_labels(root, count=5):
    for number in range(count):
        write_meta_label(root, number + 1, NOTES[number % len(NOTES)])
    return root
