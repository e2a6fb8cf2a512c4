"""`score` on 10,000 and on 100,000 rows. Every reply is different, and each row is a cluster."""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

import cuspid
from cuspid.dental.conditions import conditions

TARGET = 12
TASKS = [c.dentvlm for c in conditions().values() if c.dentvlm and c.kind == "yes_no"]
AREA = "the anterior region of the upper dentition"


def seconds(folder: Path, count: int) -> float:
    rng, rows = random.Random(count), []
    for n in range(count):
        truth, said = rng.choice(["Yes", "No"]), rng.choice(["Yes", "No"])
        row = {"id": f"en_dis_front_{n}_{TASKS[n % len(TASKS)]}", "question": "?", "gt_ans": truth}
        row |= {"area": AREA} if truth == "Yes" and n % 4 == 0 else {}
        rows.append(row | {"pred_response": f"{said}\nIn case {count + n}, see {AREA}."})
    (path := folder / "answer.json").write_text(json.dumps(rows))
    started = time.process_time()
    cuspid.score("dentvlm", path, path)
    return time.process_time() - started


def main(folder: Path) -> bool:
    seconds(folder, 100)  # imports and compiles
    small, large = seconds(folder, 10_000), seconds(folder, 100_000)
    print(f"{small:.1f} s and {large:.1f} s: {large / small:.1f} times (at most {TARGET})")
    return large / small <= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
