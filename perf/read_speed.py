"""A warm read of a panoramic, from file to saved report, against its bare network passes.

Usage: python perf/read_speed.py [IMAGE]
The default image is the demo panoramic at 2800 x 1400, the size that most units write.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from cuspid.api.reading import ReadingWorker
from cuspid.reading.cases import find_cases
from cuspid.reading.demo import demo_case
from cuspid.reports.save import ReportFolder

TARGET = 2.0
RUNS = 20


def save_panoramic(path: Path) -> Path:
    pixels = np.array(Image.open(demo_case().sources[0].path).resize((2800, 1400)))
    grain = np.random.default_rng(0).normal(0, 4, pixels.shape)  # makes decoding realistic
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)
    return path


def main(scratch: Path) -> bool:
    path = Path(sys.argv[1]) if sys.argv[1:] else save_panoramic(scratch / "panoramic.jpg")
    folder = ReportFolder(scratch / "reports")
    session = ReadingWorker.of({"out": folder.path})
    networks = session.reader.specialists.networks.values()
    times = []
    for _ in range(RUNS + 2):
        before, started = sum(n.seconds for n in networks), time.perf_counter()
        folder.save(session.read(find_cases([path], "together")[0]))
        times.append((time.perf_counter() - started, sum(n.seconds for n in networks) - before))
    whole, bare = map(statistics.median, zip(*times[2:], strict=True))
    print(f"read {whole:.3f} s, networks {bare:.3f} s, ratio {whole / bare:.2f} (at most {TARGET})")
    return whole / bare <= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
