"""Builds the demo case: each image is the mean of many training radiographs.

Usage: python scripts/build_demo.py TEETH_DATASET LANDMARK_DATASET TREATMENTS_DATASET...

The images are warped onto their mean teeth or landmarks, then drawn towards the running average
by optical flow, which keeps the anatomy sharp without favouring any one patient. Treated teeth and
braces are left out of the panoramic's mean, as most first molars are filled.
"""

import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from scipy.interpolate import RBFInterpolator

from cuspid.datasets.format import Dataset, Item, Label, load_dataset
from cuspid.dental.cephalometry import LANDMARKS
from cuspid.dental.teeth import PERMANENT
from cuspid.imaging.load import load_image
from cuspid.reading.demo import DEMO_FOLDER, DEMO_PIXEL_MM
from cuspid.specialists.frames import Array

MIN_IMAGES = 100
PANORAMIC_WH = (1400, 700)
TREATMENTS = ("fillings", "prosthetic_crown", "root_canal_therapy")


def tooth_points(item: Item) -> Array | None:
    """Three points along each tooth of a complete dentition, on the demo's canvas."""
    outlines = {label.tooth: np.array(label.outline) for label in item.labels if label.outline}
    if not outlines.keys() >= set(PERMANENT):
        return None
    points = []
    for fdi in PERMANENT:
        mask = np.zeros((item.height, item.width), np.uint8)
        cv2.fillPoly(mask, [outlines[fdi].round().astype(np.int32)], (1,))
        inside = np.argwhere(mask)[:, ::-1]  # sorted from top to bottom
        parts = [inside] if fdi[1] == "8" else np.array_split(inside, 3)
        points += [part.mean(0) for part in parts]
    return np.array(points) * PANORAMIC_WH / (item.width, item.height)


def untreated(item: Item, labels: list[Label]) -> Array:
    """How much each pixel of the demo's canvas counts: nearly nothing on a treated tooth."""
    weight = np.ones(PANORAMIC_WH[::-1], np.float32)
    braces = any(label.condition == "orthodontic_brace" for label in labels)
    for label in item.labels if braces else [a for a in labels if a.condition in TREATMENTS]:
        corners = np.reshape(label.box, (2, 2)) * PANORAMIC_WH / (item.width, item.height)
        cv2.rectangle(weight, *corners.astype(int).tolist(), (0.001,), -1)
    return cv2.GaussianBlur(cv2.erode(weight, np.ones((9, 9))), (0, 0), 5)


def average(
    images: list[Array],
    weights: list[Array],
    shapes: list[Array],
    hold_corners: bool,
) -> Array:
    if len(images) < MIN_IMAGES:
        sys.exit(f"An average needs {MIN_IMAGES} images; only {len(images)} qualify.")
    height, width = images[0].shape
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)])[: 4 * hold_corners]
    mean_shape = np.vstack([np.mean(shapes, 0), corners])
    pixels = np.stack(np.meshgrid(range(width), range(height)), -1).astype(np.float32)
    coarse = cv2.resize(pixels, (width // 10, height // 10))
    warped = []
    for image, weight, shape in zip(images, weights, shapes, strict=True):
        spline = RBFInterpolator(
            mean_shape, np.vstack([shape, corners]) - mean_shape, smoothing=200
        )
        shift = spline(coarse.reshape(-1, 2)).reshape(coarse.shape).astype(np.float32)
        sources = pixels + cv2.resize(shift, (width, height))
        warped.append((remap(image, sources), remap(weight, sources)))

    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    mean = np.mean([image for image, _ in warped], 0)
    for _ in range(3):
        target, total, count = detail(mean), np.zeros_like(mean), np.zeros_like(mean)
        for image, weight in warped:
            shift = cv2.GaussianBlur(flow.calc(target, detail(image), None), (0, 0), 4)
            moved = remap(weight, pixels + shift)
            if weight.min() < 1:  # a patient with treated teeth may have unlabelled fillings too
                brighter = remap(detail(image), pixels + shift).astype(np.float32) - target
                moved /= 1 + (cv2.GaussianBlur(brighter, (0, 0), 2).clip(0) / 12) ** 2
            total += remap(image, pixels + shift) * moved
            count += moved
        mean = total / count
    sharp = mean + 1.1 * (mean - cv2.GaussianBlur(mean, (0, 0), 6))
    low, high = np.percentile(sharp, [0.2, 99.9])
    return np.clip((sharp - low) / (high - low) * 240, 0, 255).astype(np.uint8)


def remap(image: Array, sources: Array) -> Array:
    return cv2.remap(image, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def detail(image: Array) -> Array:
    values = image.astype(np.float32)
    edges = values - cv2.blur(values, (41, 41))
    return np.clip(128 + 35 * edges / edges.std(), 0, 255).astype(np.uint8)


def grey(dataset: Dataset, item: Item) -> Array:
    return load_image(dataset.path_of(item)).grey()


def save(name: str, image: Array, count: int) -> None:
    label = f"SYNTHETIC: mean of {count} radiographs"
    cv2.putText(image, label, (20, image.shape[0] - 18), 0, 0.6, (255,), 1, cv2.LINE_AA)
    DEMO_FOLDER.mkdir(exist_ok=True)
    cv2.imwrite(str(DEMO_FOLDER / name), image, [cv2.IMWRITE_JPEG_QUALITY, 92])
    print(f"{name}: {label}")


def main(teeth: Dataset, heads: Dataset, *treatments: Dataset) -> None:
    pairs = [(item, tooth_points(item)) for item in teeth.items if item.split == "train"]
    complete = [(item, points) for item, points in pairs if points is not None]
    images = [
        cv2.resize(grey(teeth, item), PANORAMIC_WH, interpolation=cv2.INTER_CUBIC)
        for item, _ in complete
    ]
    labels = defaultdict(list)
    for dataset in treatments:
        for item in dataset.items:
            labels[dataset.path_of(item)] += item.labels
    weights = [untreated(item, labels[teeth.path_of(item)]) for item, _ in complete]
    mean = average(images, weights, [points for _, points in complete], hold_corners=True)
    save("synthetic-panoramic.jpg", mean, len(images))

    items = [i for i in heads.items if i.split == "train" and i.pixel_mm == DEMO_PIXEL_MM]
    shapes = [np.array([item.landmarks[name] for name in LANDMARKS]) for item in items]
    images = [grey(heads, item) for item in items]
    mean = average(
        images,
        [np.ones(own.shape, np.float32) for own in images],
        shapes,
        hold_corners=False,
    )
    save("synthetic-cephalogram.jpg", mean[90:-25, 20:-20].copy(), len(items))


if __name__ == "__main__":
    main(*(load_dataset(Path(folder)) for folder in sys.argv[1:]))
