"""The search for copies on some drawn images, and on ten times as many. One in twenty is a copy.

Usage: python perf/audit_scaling.py [IMAGES]
"""

import sys
import time
from functools import partial

import cv2
import numpy as np

from cuspid.datasets.auditing.copies import find_copies
from cuspid.imaging.picture import Picture

LIMIT = 15
"""For ten times the images; comparing all pairs would give 100."""


def drawn(n: int) -> Picture:
    is_copy = n % 20 == 1
    rng = np.random.default_rng(n - is_copy)
    layers = (cv2.resize(rng.normal(size=(k, k)), (256, 256), None, 0, 0, 2) for k in (8, 24, 48))
    pixels = (128 + 25 * sum(layers)).clip(0, 255).astype(np.uint8)
    turn = cv2.getRotationMatrix2D((128, 128), 25, 1.2)
    return Picture(cv2.warpAffine(pixels[:, ::-1], turn, (256, 256)) if is_copy else pixels)


def seconds(count: int) -> float:
    started = time.process_time()
    found = find_copies([partial(drawn, n) for n in range(count)])
    taken = time.process_time() - started
    right = sum(group == [group[0], group[0] + 1] and group[0] % 20 == 0 for group in found.groups)
    print(
        f"{count} images: {taken:.0f} s of CPU, {found.compared} pairs compared, "
        f"{right} of {count // 20} copies found, {len(found.groups) - right} false groups"
    )
    return taken


if __name__ == "__main__":
    images = int(sys.argv[1]) if sys.argv[1:] else 2000
    ratio = 1 / seconds(images // 10) * seconds(images)
    print(f"Ten times the images take {ratio:.1f} times as long; the limit is {LIMIT}.")
    sys.exit(ratio > LIMIT)
