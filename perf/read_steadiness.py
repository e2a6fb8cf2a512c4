"""How often a finding jumps between yes and no when an image is changed harmlessly.

Usage: python perf/read_steadiness.py IMAGE...
Each image is saved again at JPEG 70, resized, framed, darkened and turned by 3 degrees. A finding
is one task on one image; experimental ones are left out, and `uncertain` is neither yes nor no.
"""

import io
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from cuspid.dental.report import ImageReport
from cuspid.imaging.load import load_image
from cuspid.imaging.picture import Picture
from cuspid.reading.coverage import kind_of
from cuspid.reading.reader import CaseReader

LIMIT = 0.03


def resaved(image: Image.Image) -> Image.Image:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=70)
    return Image.open(buffer)


CHANGES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "JPEG 70": resaved,
    "resized": lambda image: ImageOps.scale(image, 0.7),
    "framed": lambda image: ImageOps.expand(image, image.width // 12, "white"),
    "darkened": lambda image: ImageEnhance.Brightness(image).enhance(0.75),
    "turned": lambda image: image.rotate(3, Image.Resampling.BICUBIC),
}


def compared(before: ImageReport, after: ImageReport) -> Counter[str]:
    answers = {finding.task: finding.answer for finding in after.findings}
    counts = Counter(images=1, views=int(before.view != after.view))
    for finding in (finding for finding in before.findings if not finding.experimental):
        pair = (finding.answer, answers.get(finding.task))
        counts["findings"] += 1
        counts["yes"] += "yes" in pair
        counts["jumps"] += pair in (("yes", "no"), ("no", "yes"))
    return counts


if __name__ == "__main__":
    reader, totals = CaseReader(), defaultdict[tuple[str, str], Counter[str]](Counter)

    def read(image: Image.Image) -> ImageReport:
        return reader.read_picture(Path("image"), Picture(np.array(image)))[0]

    for path in map(Path, sys.argv[1:]):
        original = Image.fromarray(load_image(path).pixels)
        before = read(original)
        for name, change in CHANGES.items():
            counts = compared(before, read(change(original)))
            totals[kind_of(before.view), name] += counts
            totals[kind_of(before.view), "all"] += counts
    for (kind, name), own in sorted(totals.items()):
        print(
            f"{kind}, {name}: {own['jumps']} of {own['findings']} findings jump, of which "
            f"{own['yes']} are yes before or after; {own['views']} of {own['images']} views change"
        )
    sys.exit(any(own["jumps"] > LIMIT * own["findings"] for own in totals.values()))
