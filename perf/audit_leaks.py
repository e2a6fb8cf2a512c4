"""Leaks that `data audit` finds in MOD's published split, from pixels alone.

Usage: python perf/audit_leaks.py DATA_FOLDER
Photos of other conditions join the test split. Any of them called a leak is a false alarm.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

import cuspid

FOUND, FALSE_ALARMS = 0.9, 0.02


def main(data: Path, scratch: Path) -> bool:
    leaky = sorted(data.glob("mod_leaky/*/*/*.jpg"))
    others = [p for p in data.glob("oral_diseases/val/*/*.jpg") if p.parent.name != "Mouth Ulcer"]
    others = sorted([*others, *data.glob("angle_class/images/val/*.jpg")])
    held, unrelated = set[str](), set[str]()
    for n, path in enumerate(random.Random(0).sample(leaky + others, len(leaky + others))):
        split = path.parts[-3] if path in leaky else "Testing"
        (scratch / split).mkdir(exist_ok=True)
        copy = str(shutil.copy(path, scratch / split / f"{n}.jpg"))
        if split != "Training":
            (held if path in leaky else unrelated).add(copy)
    leaks = set(cuspid.audit(scratch).leaks)
    print(f"Leaks found: {len(leaks & held)} of {len(held)}")
    print(f"False alarms: {len(leaks & unrelated)} of {len(unrelated)}")
    alarms = len(leaks & unrelated) / len(unrelated)
    return len(leaks & held) >= FOUND * len(held) and alarms < FALSE_ALARMS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(sys.argv[1]), Path(folder)))
