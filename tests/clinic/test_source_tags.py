import shutil
import subprocess
import warnings

import pydicom
import pytest

import cuspid
from helpers import CEPHALOGRAM, pixels_of, save_dicom


def test_invalid_source_tags_stay_out_of_our_objects(tmp_path):
    code = pydicom.Dataset()
    code.CodeValue = "7"
    faults = {
        "PatientOrientation": "RIGHT\\0",
        "PatientSex": "male",
        "PatientBirthDate": "1990-02-03",
        "StudyDate": "00000000",
        "StudyTime": "10:20:30",
        "PatientAge": "34",
        "StudyID": "a study number that is far too long",
        "StudyDescription": "two\\values",
        "ProcedureCodeSequence": [code],
    }
    uids = {"StudyInstanceUID": "1.2.3", "SeriesInstanceUID": "1.2.3.4"}
    with warnings.catch_warnings(action="ignore"):
        path = save_dicom(
            tmp_path / "a.dcm", pixels_of(CEPHALOGRAM), PatientID="A7", **uids, **faults
        )
    cuspid.read(path, out=tmp_path / "out", export="dicom")
    made = sorted((tmp_path / "out").glob("*.dcm"))
    assert len(made) == 2
    for own in map(pydicom.dcmread, made):
        kept = (own.PatientID, own.StudyInstanceUID, own.PatientBirthDate, own.StudyTime)
        assert kept == ("A7", "1.2.3", "19900203", "102030")
    if not shutil.which("dciodvfy"):
        pytest.skip("needs dicom3tools")
    for own in made:
        said = subprocess.run(["dciodvfy", own], capture_output=True, text=True).stderr
        assert "Error" not in said, said
