"""How often a drawn ruler or scale bar gives the right scale, none, or a wrong one.

Usage: PYTHONPATH=tests python perf/ruler_accuracy.py ISBI2015_FOLDER [IMAGES_FOR_EACH_STYLE]
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from cuspid.dental.cephalometry import LANDMARKS
from cuspid.imaging.load import load_image
from cuspid.reading.cephalogram_scale import read_scale
from drawn_rulers import DECOYS, RULERS, with_ruler

PIXEL_MM, TOLERANCE = 0.2, 0.02

folder, count = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 12
lines = (folder / "val.csv").read_text().splitlines()[1:]
for number, style in enumerate(RULERS + DECOYS):
    outcomes = Counter[str]()
    for seed in range(number * count, (number + 1) * count):
        name, *values = lines[seed % len(lines)].split(",")
        grey, zoom = with_ruler(load_image(folder / "images" / name).grey(), PIXEL_MM, style, seed)
        points = zoom * np.array(values, float).reshape(-1, 2)
        scale = read_scale(grey, dict(zip(LANDMARKS, map(tuple, points), strict=True)))
        if scale is None:
            outcomes["none"] += 1
        else:
            is_right = abs(scale.pixel_mm * zoom / PIXEL_MM - 1) <= TOLERANCE
            outcomes["right" if is_right else "wrong"] += 1
    print(f"{style:15}", *(f"{own} {outcomes[own]:2}" for own in ("right", "none", "wrong")))
