"""Warm reads, from files to the saved report, against another checkout of Cuspid in the same run.

Usage: python perf/read_speed.py OTHER_CHECKOUT DENTVLM_SAMPLE
The panoramic is 2,800 pixels wide, and the patient is that of read_patient.py. Times are CPU time.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from read_patient import assemble

LIMITS = {"panoramic.jpg": 1.0, ".": 2.0}
"""The most that this checkout may take, over the other: for one panoramic, and for seven views."""
RUNS, HERE = 3, Path(__file__).parents[1]
# One call keeps its models loaded, so the cases after the first are warm.
TIMER = """
import sys, time, cuspid
times = [time.process_time()]
for _ in cuspid.read_cases(sys.argv[1], patients=True, out=sys.argv[2]):
    times.append(time.process_time())
print(min(after - before for before, after in zip(times[1:], times[2:])))
"""


def seconds(checkout: Path, source: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        for run in range(RUNS):
            (folder := Path(scratch, "patients", str(run))).mkdir(parents=True)
            for path in [source] if source.is_file() else source.iterdir():
                (folder / path.name).write_bytes(path.read_bytes())
        command = [sys.executable, "-c", TIMER, "patients", "reports"]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve() / "src")}
        return float(subprocess.check_output(command, cwd=scratch, env=environment))


if __name__ == "__main__":
    other, sample = map(Path, sys.argv[1:])
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        assemble(sample, patient := Path(scratch, "patient"))
        for name, limit in LIMITS.items():
            ours, theirs = (seconds(own, patient / name) for own in (HERE, other))
            ratio = ours / theirs
            print(f"{name}: {ours:.2f} s against {theirs:.2f} s, {ratio:.2f} (at most {limit})")
            passed &= ratio <= limit
    sys.exit(not passed)
