"""`read --each` on two Ray workers, against one single-threaded worker. It needs two idle cores.

Usage: python perf/ray_scaling.py [SECONDS]
The archive has as many panoramics as one worker reads in SECONDS, by default 35, and 32 or more.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
os.environ["OMP_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

from read_speed import save_panoramic

import cuspid
from ray_cluster import RayCluster

TARGET = 1.7
SECONDS = float(sys.argv[1]) if sys.argv[1:] else 35
FEWEST, WARM_UP = 32, 12
"""The first images are not timed. A new worker loads its models, and up to eight finished
reports wait behind its first."""


def timed(
    archive: Path, out: Path, ray: str | None = None, warm_up: int = WARM_UP
) -> tuple[float, list[cuspid.Report]]:
    """Images a second, from file to saved report, and the reports."""
    reports, moments = [], []
    for report in cuspid.read_cases(archive, each=True, out=out, ray=ray):
        reports.append(report)
        moments.append(time.perf_counter())
    moments = moments[warm_up:]
    return (len(moments) - 1) / (moments[-1] - moments[0]), reports


def fill(archive: Path, image: Path, count: int) -> Path:
    archive.mkdir()
    for number in range(count):
        (archive / f"{number}.jpg").hardlink_to(image)
    return archive


def main(scratch: Path) -> bool:
    image = save_panoramic(scratch / "panoramic.jpg")
    guess, _ = timed(fill(scratch / "trial", image, 4), scratch / "tried", warm_up=1)
    archive = fill(scratch / "archive", image, max(round(SECONDS * guess), FEWEST))
    local, expected = timed(archive, scratch / "local")
    print(f"{len(expected)} panoramics. One thread without Ray: {local:.2f} a second")
    rates = []
    with RayCluster() as cluster:
        for workers in (1, 2):
            cluster.add_node()
            rate, reports = timed(archive, scratch / f"ray-{workers}", cluster.address)
            assert reports == expected, "Ray's reports differ from the local ones"
            rates.append(rate)
            print(f"{workers} on Ray: {rate:.2f} a second")
    ratio = rates[1] / max(local, rates[0])
    print(f"Two workers over the faster single one: {ratio:.2f} (at least {TARGET})")
    return ratio >= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
