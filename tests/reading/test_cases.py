import os
import shutil

import numpy as np
import pytest

import cuspid
from cuspid.dental.report import Finding, ImageReport, Site
from cuspid.reading.cases import find_cases
from cuspid.reading.summary import summarise
from helpers import PANORAMIC, save_dicom, save_image

DOT = np.zeros((8, 8), np.uint8)


def grouped(folder, grouping="together"):
    return {c.name: [s.path.name for s in c.sources] for c in find_cases([folder], grouping)}


def test_a_messy_folder(tmp_path):
    folder = tmp_path / "患者 ٧"
    (folder / "röntgen").mkdir(parents=True)
    shutil.copy(PANORAMIC, folder / "röntgen" / "全景")
    (folder / "notes.txt").write_text("BMI 22, solid teeth")
    (folder / "empty.png").touch()
    (folder / os.fsdecode(b"caf\xe9.jpg")).write_bytes(PANORAMIC.read_bytes()[:5000])
    report = cuspid.read([folder, folder / "röntgen", tmp_path / "gone.jpg"], out=tmp_path / "out")
    assert [len(image.teeth) for image in report.images] == [32]
    assert [p.error.split()[0] for p in report.problems] == ["Damaged:", "The", "No"]
    assert report.skipped == [str(folder / "notes.txt")]


@pytest.mark.parametrize("grouping", ["together", "each", "patients"])
def test_a_viewers_artwork_is_no_case(tmp_path, grouping):
    for patient in "78":
        save_dicom(tmp_path / patient / f"IM{patient}", DOT, PatientID=patient)
    (tmp_path / "DICOMDIR").write_bytes(b"index")
    save_image(tmp_path / "res" / "about.bmp", np.eye(400, dtype=np.uint8) * 255)
    for name in ("Logo_big.jpg", "bin/skin/back.jpg", "8/opg.jpg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PANORAMIC, tmp_path / name)
    (tmp_path / "bin" / "start.exe").write_bytes(b"MZ")
    names = [name for names in grouped(tmp_path, grouping).values() for name in names]
    assert sorted(names) == ["IM7", "IM8", "opg.jpg"]


def test_dicom_ids_and_dates_split_a_case(tmp_path):
    folder = tmp_path / "f"
    save_dicom(folder / "a", DOT, PatientID="7", StudyDate="20240101")
    save_dicom(folder / "b", DOT, PatientID="7")
    save_image(folder / "c.png", DOT)
    assert grouped(folder) == {"f": ["a", "b", "c.png"]}
    save_dicom(folder / "d", DOT, PatientID="8", StudyDate="20240101")
    save_dicom(folder / "e", DOT, PatientID="8", StudyDate="20250101")
    assert grouped(folder) == {
        "f_7_20240101": ["a", "b"],
        "f_8_20240101": ["d"],
        "f_8_20250101": ["e"],
        "f_unidentified": ["c.png"],
    }
    with pytest.raises(cuspid.CuspidError, match="read_cases"):
        cuspid.read(folder)


def test_two_panoramics_warn_and_patients_splits_them(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        shutil.copy(PANORAMIC, tmp_path / name / "x.jpg")
    assert "--patients" in cuspid.read(tmp_path).warnings[0]
    save_image(tmp_path / "loose.png", DOT)
    assert grouped(tmp_path, "patients") == {"a": ["x.jpg"], "b": ["x.jpg"], "loose": ["loose.png"]}


def summary_of(task, *answers):
    findings = [
        Finding(task=task, answer=a, sites=[Site(tooth="38")] * (a == "yes")) for a in answers
    ]
    return summarise([ImageReport(path="", view="panoramic", width=1, height=1, findings=findings)])


def test_a_lesion_is_not_outvoted_and_a_tie_is_shown():
    (lesion,) = summary_of("caries", "no", "yes", "no")
    assert (lesion.answer, lesion.teeth, lesion.votes) == ("yes", ["38"], {"no": 2, "yes": 1})
    assert summary_of("skeletal_classification", "I", "II")[0].answer == "uncertain"
    assert summary_of("caries", "no", "failed")[0].answer == "failed"
    assert summary_of("caries", "no") == []
