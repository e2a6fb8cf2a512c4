import csv
import io
import json
import shutil
import subprocess
from datetime import UTC, datetime

import numpy as np
import pydicom
import pypdfium2
import pytest
from fhir.resources.bundle import Bundle as R5Bundle
from fhir.resources.R4B.bundle import Bundle
from hypothesis import given, settings
from hypothesis import strategies as st

import cuspid
from cuspid.dental.cephalometry import Scale
from cuspid.dental.report import (
    Finding,
    ImageReport,
    Measurement,
    PatientDetails,
    Performance,
    Report,
    Site,
)
from cuspid.dental.teeth import PERMANENT, PRIMARY, is_right, is_upper
from cuspid.reading.summary import summarise
from cuspid.reports.exports import FORMATS, Confirmation, Original, export
from cuspid.reports.exports.coding import tooth_code
from helpers import PANORAMIC, pixels_of, run, save_dicom, save_image

GREY = np.tile(np.arange(200, dtype=np.uint8), (100, 1))
SIGNED = Confirmation("Dr Åsa Lind", datetime(2025, 3, 4, 12, 30, tzinfo=UTC))
FINDINGS = [
    Finding(
        task="impacted_tooth",
        answer="yes",
        probability=0.9,
        sites=[Site(tooth="38", box=(10, 20, 30, 40), probability=0.9)],
        uncertain_sites=[Site(tooth="48", probability=0.4)],
        rationale="<Caption>Seen.</Caption><Think>Tilted.</Think><Answer>38.</Answer>",
    ),
    Finding(task="caries", answer="yes", source="dentist", sites=[Site(tooth="55")]),
    Finding(task="implant", answer="no", probability=0.02),
    Finding(task="fillings", answer="failed", source="hf:x", validated=False, error="Timed out."),
    Finding(task="maxillary_protrusion", answer="yes", experimental=True),
    Finding(task="oral_squamous_cell_carcinoma", answer="yes"),
]


def dicom_file(path, patient="A7", study=1, pixels=GREY, **tags):
    uid = f"1.2.3.{study}"
    stated = {"PatientID": patient, "PatientName": f"Lee^{patient}", "StudyDate": "20240102"}
    uids = {"StudyInstanceUID": uid, "SeriesInstanceUID": f"{uid}.1"}
    return save_dicom(path, pixels, **(stated | uids | tags))


def report_of(*paths, findings=FINDINGS, size_wh=(200, 100), side=None, **fields):
    shared = {"view": side or "panoramic", "side": side, "findings": findings}
    shared |= {"width": size_wh[0], "height": size_wh[1]}
    shared["measurements"] = {"ANB": Measurement(value=-1.5, unit="deg")}
    images = [ImageReport(path=str(p), not_assessed=["calculus"], **shared) for p in paths]
    fields = {"case": "case", "notice": "Not a device.", "version": "1"} | fields
    return Report(images=images, summary=summarise(images), **fields)


def exported(format, *paths, confirmed=None, turned=False, **fields):
    originals = [Original(path, turned=turned) for path in paths]
    report = report_of(*paths, **fields)
    return export(report, format, originals, name="r", confirmed=confirmed)


def datasets(*paths, **options):
    files = exported("dicom", *paths, **options)
    return {name: pydicom.dcmread(io.BytesIO(content)) for name, content in files.items()}


def resources(content, kind):
    entries = json.loads(content)["entry"]
    return [e["resource"] for e in entries if e["resource"]["resourceType"] == kind]


def pdf_text(content):
    pages = pypdfium2.PdfDocument(content)
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def values(dataset, keyword):
    return [element.value for element in dataset.iterall() if element.keyword == keyword]


@pytest.fixture
def source(tmp_path):
    return dicom_file(tmp_path / "pan.dcm")


def test_each_tooth_has_the_code_that_dicom_names_after_it():
    kinds = ["central", "lateral", "canine", "first premolar", "second premolar"]
    molars = ["first molar", "second molar", "third molar"]
    for fdi in PERMANENT + PRIMARY:
        meaning = tooth_code(fdi).meaning.lower()
        assert (kinds[: 3 if fdi in PRIMARY else 5] + molars)[int(fdi[1]) - 1] in meaning
        stated = tuple(word in meaning for word in ("maxillary", "right", "deciduous"))
        assert stated == (is_upper(fdi), is_right(fdi), fdi in PRIMARY)


def test_each_patient_of_a_mixed_folder_gets_their_own_files(tmp_path):
    pixels = pixels_of(PANORAMIC)
    dicom_file(tmp_path / "in" / "1", "A7", 1, pixels)
    dicom_file(tmp_path / "in" / "2", "B8", 2)
    dicom_file(tmp_path / "in" / "3", "B8", 3, PatientName="Other^Person")
    save_image(tmp_path / "in" / "loose.png", GREY)
    out = tmp_path / "in" / "out"
    done = run("read", tmp_path / "in", "--export", "PDF, dicom,fhir", "--export=csv", "--out", out)
    assert done.returncode == 0, done.stderr
    expected = {
        "in_A7_20240102": ("Lee^A7", "1.2.3.1"),
        "in_B8_20240102": ("Lee^B8", "1.2.3.2"),
        "in_B8_20240102_2": ("Other^Person", "1.2.3.3"),
    }
    for case, (name, study) in expected.items():
        for path in out.glob(f"{case}.*.dcm"):
            dataset = pydicom.dcmread(path)
            assert (dataset.PatientName, dataset.StudyInstanceUID) == (name, study)
        assert (out / f"{case}.sr.dcm").exists()
        assert name.replace("^", " ") in pdf_text((out / f"{case}.pdf").read_bytes())
        (patient,) = resources((out / f"{case}.fhir.json").read_bytes(), "Patient")
        assert patient["name"][0]["family"] == name.split("^")[0]
    unknown = pydicom.dcmread(out / "in_unidentified.sr.dcm")
    assert not unknown.PatientID and not unknown.StudyInstanceUID.startswith("1.2.3")
    assert not resources((out / "in_unidentified.fhir.json").read_bytes(), "Patient")
    (image,) = Report.model_validate_json((out / "in_A7_20240102.json").read_bytes()).images
    rows = rows_of((out / "in_A7_20240102.csv").read_bytes())
    assert image.findings and {row["patient_id"] for row in rows} == {"A7"}
    assert {(f.task, f.answer) for f in image.findings} <= {(r["task"], r["answer"]) for r in rows}
    overlay = pydicom.dcmread(out / "in_A7_20240102.overlay-1.dcm").pixel_array.astype(int)
    assert (np.ptp(overlay, axis=2) > 80).sum() > 1000
    assert len(list(cuspid.read_cases(tmp_path / "in", view="unknown"))) == 4  # not the overlays


@pytest.mark.parametrize("confirmed", [None, SIGNED])
def test_dicom_passes_two_independent_validators(tmp_path, source, confirmed):
    if not (shutil.which("dciodvfy") and shutil.which("dsrdump")):
        pytest.skip("needs dicom3tools and dcmtk")
    photo = save_image(tmp_path / "photo.png", GREY)
    files = exported("dicom", source, photo, confirmed=confirmed, lang="zh" if confirmed else "en")
    assert list(files) == ["r.overlay-1.dcm", "r.overlay-2.dcm", "r.sr.dcm"]
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        said = subprocess.run(["dciodvfy", tmp_path / name], capture_output=True).stderr
        assert b"Error" not in said and (b"SCImage" in said or b"ComprehensiveSR" in said), said
    command = ["dsrdump", "+Pc", "+Pl", tmp_path / "r.sr.dcm"]
    tree = subprocess.run(command, capture_output=True, check=True, encoding="utf-8")
    assert "E:" not in tree.stderr
    assert ("Dr Åsa Lind" in tree.stdout) == (": VERIFIED" in tree.stdout) == bool(confirmed)
    assert '(74344005,SCT,"Mandibular left third molar tooth")' in tree.stdout
    assert "POLYLINE,10/20,30/20,30/40,10/40,10/20" in tree.stdout
    assert '(experimental_yes,99CUSPID,"' in tree.stdout and "(referral_yes," in tree.stdout


def test_only_what_is_present_is_a_finding_type(source):
    groups = datasets(source)["r.sr.dcm"].ContentSequence[-2].ContentSequence
    items = (item for group in groups for item in group.ContentSequence)
    typed = [i for i in items if i.ConceptNameCodeSequence[0].get("CodeValue") == "121071"]
    assert [i.ConceptCodeSequence[0].CodeValue for i in typed] == ["impacted_tooth", "caries"]


def test_coordinates_go_to_the_image_that_they_fit(source):
    stretched = datasets(source, size_wh=(200, 200))["r.sr.dcm"]
    assert values(stretched, "GraphicData")[0][:2] == [10, 10]
    original = pydicom.dcmread(source).SOPInstanceUID
    assert set(values(stretched, "ReferencedSOPInstanceUID")) == {original}
    overlay, report = datasets(source, turned=True).values()
    assert set(values(report, "ReferencedSOPInstanceUID")) == {overlay.SOPInstanceUID}
    assert values(report, "GraphicData")[0][0] == 10 * overlay.Columns / 200


def test_each_study_of_a_visit_gets_its_own_report(tmp_path, source):
    made = datasets(source, dicom_file(tmp_path / "ceph.dcm", study=2, AccessionNumber="N2"))
    studies = [(d.StudyInstanceUID, d.AccessionNumber) for d in made.values()]
    assert studies == [("1.2.3.1", "")] * 2 + [("1.2.3.2", "N2")] * 2
    assert len({d.SOPInstanceUID for d in made.values()}) == 4


def test_uids_follow_the_content(source):
    first, again, signed = (
        datasets(source, confirmed=own)["r.sr.dcm"].SOPInstanceUID for own in (None, None, SIGNED)
    )
    assert first == again != signed


def test_a_plain_image_s_results_stay_in_one_study(tmp_path):
    one, other = (save_image(tmp_path / f"{n}.png", GREY + n) for n in range(2))
    first, corrected, apart = (
        datasets(path, **options)["r.sr.dcm"].StudyInstanceUID
        for path, options in [(one, {}), (one, {"confirmed": SIGNED, "findings": []}), (other, {})]
    )
    assert first == corrected != apart


def test_what_a_dentist_entered_reaches_every_format(tmp_path):
    entered = PatientDetails(
        name="Ana Ruiz", id="Z9", sex="F", age=41.5, taken="2023-05-06", remarks="Pain since *May*."
    )
    photo = save_image(tmp_path / "photo.png", GREY)
    for dataset in datasets(photo, patient=entered).values():
        stated = dataset.PatientID, dataset.PatientSex, dataset.PatientAge, dataset.StudyDate
        assert stated == ("Z9", "F", "041Y", "20230506") and "Ana Ruiz" in str(dataset.PatientName)
    page, tree, bundle, table = texts(photo, patient=entered)
    assert all("remarks: Pain since *May*." in text for text in (page, tree, bundle))
    assert all(words in page for words in ("Ana Ruiz", "Z9", "41.5", "Female", "2023-05-06"))
    assert resources(bundle, "Patient")[0]["gender"] == "female" and ",Z9," in table


@pytest.mark.parametrize("name", ["Ana Ruiz", ""])
def test_corrected_details_replace_the_tags_except_in_dicom(source, name):
    entered = PatientDetails(name=name, id="Z9")
    page, tree, bundle, table = texts(source, patient=entered)
    handout = pdf_text(exported("handout", source, patient=entered)["r-handout.pdf"])
    for text in (page, handout, bundle, table):
        assert "Z9" in text and "A7" not in text
    assert all(name in text for text in (page, handout, bundle, tree))
    assert "Patient ID Z9" in tree
    for dataset in datasets(source, patient=entered).values():
        assert (dataset.PatientID, dataset.StudyDate) == ("A7", "20240102")


def test_millimetres_from_an_implausible_scale_are_flagged_everywhere(source):
    report = report_of(source)
    report.images[0].scale = Scale(pixel_mm=1, basis="ruler", plausible=False)
    report.images[0].measurements["Overjet"] = Measurement(value=30, unit="mm")
    files = export(report, ",".join(FORMATS), [Original(source)], name="r")
    for name in ("r.pdf", "r-handout.pdf"):
        assert "30.0 mm (doubtful scale)" in pdf_text(files[name])
    for name in ("r.sr.dcm", "r.fhir.json", "r.csv"):
        assert files[name].count(b"doubtful scale") == 1


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("charset, name", [("ISO_IR 100", "Müller^Jörg"), ("GB18030", "王^小明")])
def test_a_device_s_own_spelling_is_carried_over(tmp_path, charset, name):
    odd = {"PatientSex": "U", "PatientBirthDate": "00000000", "StudyDate": "2024.01.02"}
    odd |= {"SOPClassUID": "1.2.999.1", "SpecificCharacterSet": charset, "PatientName": name}
    path = dicom_file(tmp_path / "odd.dcm", StudyDescription=name, **odd)
    for dataset in datasets(path).values():
        assert (dataset.PatientName, dataset.StudyDescription) == (name, name)
        assert dataset.PatientSex == ""  # DICOM has no U
    (patient,) = resources(exported("fhir", path)["r.fhir.json"], "Patient")
    assert patient.keys().isdisjoint({"gender", "birthDate"})


@pytest.mark.parametrize("format", FORMATS)
def test_two_patients_in_one_report_are_refused(tmp_path, source, format):
    with pytest.raises(cuspid.CuspidError, match="several patients"):
        exported(format, source, dicom_file(tmp_path / "other.dcm", "B8"))


@pytest.mark.parametrize("confirmed", [None, SIGNED])
def test_the_fhir_bundle(source, confirmed):
    content = exported("fhir", source, confirmed=confirmed)["r.fhir.json"]
    R5Bundle.model_validate_json(content)
    first, patient, *rest = Bundle.model_validate_json(content).entry
    report, observations = first.resource, [entry.resource for entry in rest]
    assert [own.reference for own in report.result] == [entry.fullUrl for entry in rest]
    assert {own.subject.reference for own in (report, *observations)} == {patient.fullUrl}
    assert report.issued == (confirmed and confirmed.at)
    impacted, doubted, caries, implant, failed, trial, cancer, angle = observations
    statuses = {own.status for own in (report, *observations) if own is not trial}
    assert statuses == {"final" if confirmed else "preliminary"}
    assert (trial.status, trial.valueCodeableConcept.text) == ("preliminary", "Yes (experimental)")
    assert [c.code for c in impacted.bodySite.coding] == ["74344005", "38"]
    assert [c.code for c in caries.bodySite.coding] == ["27855007"]
    answers = [o.valueCodeableConcept.coding[0].code for o in (impacted, doubted, implant, cancer)]
    assert answers == ["373066001", "64957009", "373067005", "referral_yes"]
    assert failed.valueCodeableConcept is None and failed.dataAbsentReason
    assert (angle.valueQuantity.value, angle.valueQuantity.code) == (-1.5, "deg")
    assert "Not assessed: calculus" in report.conclusion


def test_the_table_keeps_five_answers_apart_and_holds_no_formula(source):
    rows = rows_of(exported("csv", source, case="=1+1")["r.csv"])
    assert [(r["answer"], r["tooth_fdi"], r["probability"]) for r in rows[:5]] == [
        *[("yes", "38", "0.9"), ("uncertain", "48", "0.4"), ("yes", "55", "")],
        *[("no", "", "0.02"), ("failed", "", "")],
    ]
    assert (rows[5]["experimental"], rows[-2]["value"]) == ("True", "-1.5")
    assert (rows[-1]["task"], rows[-1]["answer"]) == ("calculus", "not_assessed")
    assert {row["case"] for row in rows} == {"'=1+1"}


def texts(source, **fields):
    """Of the PDF, the Structured Report, the bundle and the table."""
    files = exported(",".join(FORMATS), source, **fields)
    tree = pydicom.dcmread(io.BytesIO(files["r.sr.dcm"]))
    told = " ".join([*values(tree, "TextValue"), *values(tree, "CodeMeaning")])
    return pdf_text(files["r.pdf"]), told, files["r.fhir.json"].decode(), files["r.csv"].decode()


@pytest.mark.parametrize("experimental", [False, True])
@pytest.mark.parametrize("answer, words", [("yes", "See a specialist"), ("no", "not ruled out")])
def test_cancer_is_a_referral_and_never_an_all_clear(source, answer, words, experimental):
    findings = [Finding(task="oral_cancer", answer=answer, experimental=experimental)]
    for text in texts(source, findings=findings):
        assert words in text and ("experimental" in text or not experimental)
        for wrong in ("not found", "Nothing was found", "373066001", "373067005"):
            assert wrong not in text


def test_performance_and_side_go_with_a_finding(source):
    measured = Performance(sensitivity=0.71, specificity=0.93, positives=44, data="Some set")
    findings = [Finding(task="angles_classification", answer="II", performance=measured)]
    page, tree, bundle, table = texts(source, findings=findings, side="left")
    assert all("Sensitivity 71%, specificity 93%" in own for own in (page, tree, bundle, table))
    assert "(left)" in page and "Laterality Left" in tree and '"7771000"' in bundle
    assert rows_of(table.encode())[0]["side"] == "left"


@pytest.mark.parametrize(
    "answer, experimental, drawn",
    [("yes", False, True), ("yes", True, False), ("no", False, False)],
)
def test_a_heat_map_is_outlined_where_it_is_hot(source, answer, experimental, drawn):
    heat = [[0, 0, 0, 100], [0, 0, 0, 0]]
    findings = [Finding(task="calculus", answer=answer, experimental=experimental, heat_map=heat)]
    pixels = datasets(source, findings=findings)["r.overlay-1.dcm"].pixel_array
    rows, columns = np.nonzero(np.ptp(pixels, axis=2))
    assert (len(rows) > 0) == drawn and (rows < 250).all() and (columns > 750).all()


def test_the_pdf_shows_markup_as_text(source):
    case = '#read("main.typ") *x* $y$ <z> @w'
    text = pdf_text(exported("pdf", source, case=case)["r.pdf"])
    for words in (case, "Preliminary", "38 (90%)", "experimental", "Timed out.", "Not a device."):
        assert words in text
    assert "Confirmed by Dr Åsa Lind" in pdf_text(
        exported("pdf", source, confirmed=SIGNED)["r.pdf"]
    )


def test_the_pdf_in_chinese(source):
    try:
        content = exported("pdf", source, lang="zh")["r.pdf"]
    except cuspid.CuspidError as error:
        pytest.skip(str(error))
    assert "牙科影像报告" in pdf_text(content)


@settings(max_examples=8)
@given(st.text(st.characters(max_codepoint=0x2FFF), max_size=90))
def test_any_text_survives_every_format(source, text):
    site = Site(point=(-5, 900), label=text)
    odd = [Finding(task="caries", answer="yes", source=text, rationale=text, sites=[site])]
    signed = Confirmation(text, SIGNED.at)
    files = exported(",".join(FORMATS), source, findings=odd, case=text, confirmed=signed)
    Bundle.model_validate_json(files["r.fhir.json"])
    assert pydicom.dcmread(io.BytesIO(files["r.sr.dcm"])).VerificationFlag == "VERIFIED"
    assert len(list(csv.reader(io.StringIO(files["r.csv"].decode(), newline="")))) == 4


def test_a_case_without_a_readable_image_says_so(tmp_path):
    (tmp_path / "empty.png").touch()
    cuspid.read(tmp_path / "empty.png", out=tmp_path, export=FORMATS)
    assert "Nothing was assessed" in pdf_text((tmp_path / "empty.pdf").read_bytes())
    assert ",failed," in (tmp_path / "empty.csv").read_text()
    assert not resources((tmp_path / "empty.fhir.json").read_bytes(), "Observation")


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"export": "docx", "out": "x"}, "no export format"),
        ({"export": "pdf"}, "need --out"),
        ({"store": True, "out": "x"}, "need --pacs"),
    ],
)
def test_wrong_options(options, cause):
    with pytest.raises(cuspid.CuspidError, match=cause):
        cuspid.read(PANORAMIC, **options)
