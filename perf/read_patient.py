"""A seven-view patient: peak memory, and time against SmolVLM-256M. Linux and macOS.

Usage: python perf/read_patient.py DENTVLM_SAMPLE [--every N]
The built-in reader is timed warm, from files to the saved report. The VLM, also warm, is timed on
every Nth of the same questions, one `generate` call each; its time is then scaled to all of them.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image as Pillow
from shared_prefix import one_by_one

from cuspid.api.reading import ReadingWorker
from cuspid.dental.report import Report
from cuspid.imaging.load import load_image
from cuspid.reading.cases import find_cases
from cuspid.reading.models import open_model
from cuspid.reports.save import ReportFolder
from cuspid.vlm.local.model import LocalModel
from cuspid.vlm.protocol import Image, Message, Request
from cuspid.vlm.questions import Asker

TARGET, LIMIT_MB = 20, 1500
# No patient of the sample has all seven views. The sizes are those of a clinic's own files.
VIEWS = {
    "item1181/panoramic.jpg": 2800,
    "item1181/lateral.jpg": 2400,
    "item1181/front.jpg": 6000,
    "item1181/right.jpg": 6000,
    "item2373/left.jpg": 6000,
    "item2519/upper.jpg": 6000,
    "item2519/lower.jpg": 6000,
}


def assemble(sample: Path, folder: Path) -> None:
    folder.mkdir()
    for name, side in VIEWS.items():
        image = Pillow.open(sample / "data" / "imgs" / name)
        size = [round(n * side / max(image.size)) for n in image.size]
        image.resize((size[0], size[1])).save(folder / Path(name).name, quality=92)


def peak_mb(folder: Path) -> float:
    """Through a small go-between, since a child starts out with the peak of its parent."""
    code = (
        "import subprocess, sys, resource;"
        "subprocess.run([sys.executable, '-m', 'cuspid', 'read', '.', '--out', '../reports'],"
        " check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", code], cwd=folder))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def builtin_seconds(folder: Path) -> tuple[float, Report]:
    reports = ReportFolder(folder.parent / "reports")
    session = ReadingWorker.of({"out": reports.path})
    for _ in range(2):
        started = time.process_time()
        rendered = session.read(find_cases([folder], "together")[0])
        reports.save(rendered)
    return time.process_time() - started, rendered.report


def vlm_seconds(report: Report, every: int) -> tuple[float, int]:
    model = open_model("hf:HuggingFaceTB/SmolVLM-256M-Instruct", {"cache": False})
    assert isinstance(model, LocalModel)
    asker, requests = Asker(model.preset, "en"), []
    for record in report.images:
        image = Image(load_image(Path(record.path)).pixels)
        for finding in record.findings:
            canvas = model.preset.canvas(image.size_wh)
            text = "\n".join(asker.task_lines(finding.task, 1, canvas, explained=False))
            requests.append(Request((Message("user", (image, text)),), 0))
    one_by_one(model, requests[:1])
    started = time.process_time()
    asked = len(one_by_one(model, requests[::every]))
    return (time.process_time() - started) * len(requests) / asked, len(requests)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("sample", type=Path)
    parser.add_argument("--every", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        assemble(arguments.sample, patient := Path(scratch, "patient"))
        memory = peak_mb(patient)
        ours, report = builtin_seconds(patient)
        theirs, questions = vlm_seconds(report, arguments.every)
    print(f"peak {memory:.0f} MB (under {LIMIT_MB}); {questions} questions")
    print(f"CPU {ours:.1f} s against {theirs:.0f} s: {theirs / ours:.0f} times (at least {TARGET})")
    sys.exit(memory > LIMIT_MB or theirs / ours < TARGET)
