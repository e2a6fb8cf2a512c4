import json
import shutil
import subprocess
import sys

import pytest

import cuspid
from helpers import PANORAMIC, run


def test_demo(tmp_path):
    done = run("read", "--demo", cwd=tmp_path)
    assert done.returncode == 0
    assert "Synthetic demo" in done.stdout and "32 teeth" in done.stdout
    stored = (tmp_path / "cuspid-reports" / "synthetic-demo.json").read_bytes()
    assert cuspid.Report.model_validate_json(stored).synthetic


def test_json_is_alone_on_standard_output_and_a_bad_file_exits_1(tmp_path):
    shutil.copy(PANORAMIC, tmp_path / "[red]a.jpg")
    (tmp_path / "b.png").touch()
    done = run("read", ".", "--each", "--json", cwd=tmp_path)
    good, bad = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert "2/2" in done.stderr and "b.png: The file is empty" in done.stderr
    assert good["format"] == 1 and bad["problems"][0]["path"] == "b.png"
    assert good["images"][0]["teeth"][0].keys() >= {"fdi", "box", "outline", "confidence"}
    assert len(list((tmp_path / "cuspid-reports").glob("[!.]*"))) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--demo"),
        (["nowhere"], "No such file"),
        (["."], "Found no image"),
        ([PANORAMIC, "--each", "--patients"], "not both"),
        ([PANORAMIC, "--pixel-mm", "nan"], "pixel should measure"),
        ([PANORAMIC, "--view", "xray"], "xray"),
        ([PANORAMIC, "--out", PANORAMIC], "Cannot write"),
        ([PANORAMIC, "--specialists", "."], "holds no specialist"),
    ],
)
def test_wrong_usage_exits_2(tmp_path, arguments, message):
    done = run("read", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def imported_by(*arguments, cwd):
    command = [sys.executable, "-X", "importtime", "-m", "cuspid", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True, cwd=cwd).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_imports_no_runtime_and_reading_no_torch(tmp_path):
    assert not imported_by("--help", cwd=tmp_path) & {"onnxruntime", "torch", "cv2", "numpy"}
    reading = imported_by("read", "--demo", cwd=tmp_path)
    assert "onnxruntime" in reading and not reading & {"torch", "scipy", "skimage"}
