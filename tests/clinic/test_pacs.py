"""Against a real Orthanc on loopback."""

import io
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import numpy as np
import pydicom
import pytest

import cuspid
from cuspid.imaging.pacs import Pacs
from helpers import PANORAMIC, pixels_of, run, save_dicom
from listening import listens_on_loopback

PLUGIN = Path("/usr/share/orthanc/plugins/libOrthancDicomWeb.so")
DOT = np.zeros((8, 8), np.uint8)
SETTINGS = {
    "RemoteAccessAllowed": False,
    "DicomServerEnabled": False,
    "AuthenticationEnabled": True,
    "RegisteredUsers": {"ann": "secret"},
    "Plugins": [str(PLUGIN)],
    "DicomWeb": {"Enable": True, "Root": "/dicom-web/"},
}


@pytest.fixture(scope="module")
def orthanc(tmp_path_factory):
    program = shutil.which("Orthanc") or shutil.which("Orthanc", path="/usr/sbin")
    if not (program and PLUGIN.exists() and shutil.which("cc")):
        pytest.skip("needs orthanc, orthanc-dicomweb and a C compiler")
    folder = tmp_path_factory.mktemp("orthanc")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
    (folder / "settings.json").write_text(json.dumps(SETTINGS | {"HttpPort": port}))
    source, library = Path(__file__).with_name("loopback.c"), folder / "loopback.so"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    command, preloaded = [program, "--logfile=log", "settings.json"], {"LD_PRELOAD": str(library)}
    process = subprocess.Popen(command, cwd=folder, env=os.environ | preloaded)
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", auth=("ann", "secret"), timeout=60)
    try:
        while process.poll() is None:
            with suppress(httpx.TransportError):
                client.get("/system").raise_for_status()
                break
            time.sleep(0.1)
        assert listens_on_loopback(process.pid)
        studies = [("A7", "N1", pixels_of(PANORAMIC)), ("B8", "N2", DOT), ("C9", "N2", DOT)]
        for n, (patient, accession, pixels) in enumerate(studies, 1):
            tags = {"StudyInstanceUID": f"1.2.3.{n}", "SeriesInstanceUID": f"1.2.3.{n}.1"}
            tags |= {"PatientID": patient, "AccessionNumber": accession, "StudyDate": "20240102"}
            tags |= {"SpecificCharacterSet": "ISO_IR 100", "PatientName": "Müller^Jörg"}
            path = save_dicom(folder / "upload.dcm", pixels, syntax=pydicom.uid.RLELossless, **tags)
            client.post("/instances", content=path.read_bytes()).raise_for_status()
        yield client
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def url(orthanc, monkeypatch):
    monkeypatch.delenv("CUSPID_PACS_TOKEN", raising=False)
    monkeypatch.setenv("CUSPID_PACS_USER", "ann")
    monkeypatch.setenv("CUSPID_PACS_PASSWORD", "secret")
    return f"{orthanc.base_url}/dicom-web"


def test_a_study_is_read_and_its_results_join_it(orthanc, url, tmp_path):
    done = run("read", "--pacs", url, "--study", "N1", "--store", "--json", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["case"] == "N1" and report["images"][0]["teeth"]

    def stored():
        (study,) = orthanc.post(
            "/tools/find", json={"Level": "Study", "Query": {"PatientID": "A7"}}
        ).json()
        files = (
            f"/instances/{i['ID']}/file" for i in orthanc.get(f"/studies/{study}/instances").json()
        )
        return [pydicom.dcmread(io.BytesIO(orthanc.get(file).content)) for file in files]

    assert sorted(own.get("Modality", "") for own in stored()) == ["", "OT", "SR"]
    assert {str(own.PatientName) for own in stored()} == {"Müller^Jörg"}
    again = cuspid.read(pacs=url, study="N1", store=True, out=tmp_path)
    assert (len(again.images), len(stored()), len(orthanc.get("/patients").json())) == (1, 3, 3)


def test_two_patients_studies_stay_apart_and_nothing_is_stored_unasked(orthanc, url, tmp_path):
    before = orthanc.get("/instances").json()
    options = {"pacs": url, "study": ["1.2.3.2", "1.2.3.3"], "export": "dicom", "out": tmp_path}
    assert [report.case for report in cuspid.read_cases(**options)] == options["study"]
    assert pydicom.dcmread(tmp_path / "1.2.3.3.sr.dcm").PatientID == "C9"
    assert orthanc.get("/instances").json() == before


@pytest.mark.parametrize(
    "study, cause",
    [("N2", "2 studies"), ("n1", "No study"), ("1.2.9", "No study"), ("N*", "in full")],
)
def test_a_study_is_never_guessed(url, study, cause):
    with pytest.raises(cuspid.CuspidError, match=cause):
        Pacs(url).find(study)


def test_a_wrong_address_or_password_is_named(url, monkeypatch):
    with pytest.raises(cuspid.CuspidError, match="DICOMweb root"):
        Pacs(url + "/wrong").find("N1")
    with pytest.raises(cuspid.CuspidError, match="should look like"):
        Pacs(url.removeprefix("http://"))
    monkeypatch.setenv("CUSPID_PACS_PASSWORD", "wrong")
    with pytest.raises(cuspid.CuspidError, match=r"401.*CUSPID_PACS_PASSWORD"):
        Pacs(url).find("N1")


def serve(server, status, content=b"", kind="application/dicom+json; charset=utf-8", found=()):
    """A PACS that gives one reply to a store or a retrieval, and lists `found` in a search."""

    def reply(handler):
        handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        if "/instances?" in handler.path:
            rows = [{"00080018": {"vr": "UI", "Value": [own]}} for own in found]
            handler._send(200, json.dumps(rows).encode(), {}, "application/dicom+json")
        else:
            handler._send(status, content, {}, kind)

    methods = {"do_POST": reply, "do_GET": reply}
    server.RequestHandlerClass = type("Pacs", (server.RequestHandlerClass,), methods)
    return Pacs(server.url)


def receipt(instance="1.2.5", reason=None):
    item = {"00081155": {"vr": "UI", "Value": [instance]}}
    if reason:
        item["00081197"] = {"vr": "US", "Value": [reason]}
    return json.dumps(
        {"00081198" if reason else "00081199": {"vr": "SQ", "Value": [item]}}
    ).encode()


XML_RECEIPT = b"""<NativeDicomModel xmlns="http://dicom.nema.org/PS3.19/models/NativeDICOM">
<DicomAttribute tag="00081199" vr="SQ"><Item number="1"><DicomAttribute tag="00081155" vr="UI">
<Value number="1">1.2.5</Value></DicomAttribute></Item></DicomAttribute></NativeDicomModel>"""


@pytest.fixture
def result(tmp_path):
    return [save_dicom(tmp_path / "a.dcm", DOT, SOPInstanceUID="1.2.5").read_bytes()]


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [
        (202, receipt(reason=0xA700), r"out of space.*0xa700"),
        (409, receipt(reason=0xC122), r"encoding.*0xc122"),
        (409, b"", "gave no reason"),
        (200, b"", "no receipt lists it"),
        (200, b"<html>Please sign in</html>", "no receipt lists it"),
        (200, receipt("1.2.6"), "no receipt lists it"),
        (503, b"", r"503.*Try again later"),
    ],
)
def test_only_a_receipt_makes_an_object_stored(server, result, status, content, cause):
    with pytest.raises(cuspid.CuspidError, match=cause):
        serve(server, status, content).store(result)


def test_receipts_and_refused_duplicates_count_as_stored(server, result):
    serve(server, 200, receipt()).store(result)
    serve(server, 200, XML_RECEIPT, "application/dicom+xml").store(result)
    serve(server, 409, receipt(reason=0x0111)).store(result)
    serve(server, 409, receipt(reason=45070), found=["1.2.5"]).store(result)
    with pytest.raises(cuspid.CuspidError, match="0xb00e"):
        serve(server, 409, receipt(reason=45070), found=["1.2.6"]).store(result)


def test_part_of_a_study_is_not_read(server, result, tmp_path):
    body = b"--b\r\nContent-Type: application/dicom\r\n\r\n" + result[0] + b"\r\n--b--"
    kind = 'multipart/related; type="application/dicom"; boundary=b'
    assert len(serve(server, 200, body, kind).fetch("1.2", tmp_path / "whole")) == 1
    with pytest.raises(cuspid.CuspidError, match="only part of the study"):
        serve(server, 206, body, kind).fetch("1.2", tmp_path / "part")
