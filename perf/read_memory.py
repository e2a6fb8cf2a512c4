"""Peak memory of `cuspid read --each` for 100 and for 1,000 images. Linux and macOS.

Usage: python perf/read_memory.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cuspid.reading.demo import demo_case

LIMIT_MB = 1000
NOISE = 1.05
"""Peaks of identical runs differ by a few per cent."""


def peak_mb(count: int) -> float:
    panoramic, cephalogram = (source.path for source in demo_case().sources)
    with tempfile.TemporaryDirectory() as scratch:
        for n in range(count):
            shutil.copy(cephalogram if n % 10 == 0 else panoramic, Path(scratch, f"{n}.jpg"))
        command = [sys.executable, "-m", "cuspid", "read", ".", "--each", "--json"]
        process = subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("cuspid read failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


if __name__ == "__main__":
    few, many = peak_mb(100), peak_mb(1000)
    print(f"100 images {few:.0f} MB, 1,000 images {many:.0f} MB, ratio {many / few:.2f}")
    sys.exit(many > LIMIT_MB or many > NOISE * few)
