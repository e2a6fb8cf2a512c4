import contextlib

import numpy as np
import pytest

import cuspid
from helpers import save_dicom, save_image

BLANK = np.zeros((9, 9), np.uint8)


def names(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


@pytest.mark.parametrize("shade", [0, 1])
def test_one_file_name_in_two_folders_gives_two_reports(tmp_path, shade):
    out = tmp_path / "out"
    for patient, pixels in (("a", BLANK), ("b", BLANK + shade), ("a", BLANK)):
        with contextlib.chdir(save_image(tmp_path / patient / "opg.png", pixels).parent):
            cuspid.read("opg.png", out=out)
    assert names(out) == ["opg-2.html", "opg-2.json", "opg.html", "opg.json"]


def test_two_discs_from_one_path_give_two_reports(tmp_path):
    out = tmp_path / "out"
    for patient, export in (("A7", "csv"), ("B8", None)):
        save_dicom(tmp_path / "disc" / "IM1", BLANK, PatientID=patient)
        cuspid.read(tmp_path / "disc", out=out, export=export)
    assert names(out) == ["disc-2.html", "disc-2.json", "disc.csv", "disc.html", "disc.json"]
    assert "A7" in (out / "disc.csv").read_text("utf-8")


def test_files_that_share_a_name_describe_one_reading(tmp_path):
    out, folder = tmp_path / "out", save_image(tmp_path / "p" / "1.png", BLANK).parent
    cuspid.read(folder, out=out, export="csv")
    cuspid.read(folder, out=out)
    assert names(out) == ["p.csv", "p.html", "p.json"]
    save_image(folder / "2.png", BLANK + 1)
    cuspid.read(folder, out=out)
    assert names(out) == ["p.html", "p.json"]


def test_a_report_without_fingerprints_is_never_replaced(tmp_path):
    path = save_image(tmp_path / "x.png", BLANK)
    (tmp_path / "x.json").write_text(cuspid.read(path).model_dump_json(), "utf-8")
    cuspid.read(path, out=tmp_path)
    assert (tmp_path / "x-2.json").exists()
