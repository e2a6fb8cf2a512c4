import cv2
import numpy as np
import pytest

import cuspid
from cuspid.dental.analyses import analyses
from cuspid.dental.cephalometry import LANDMARKS, Scale
from cuspid.dental.norms import default_norms
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Measurement
from cuspid.reading.cephalogram import JAW_TASKS, findings_from, remeasure, tracing_tasks
from cuspid.reports.prose import worded_image
from drawn_rulers import with_ruler
from helpers import CEPHALOGRAM, finding, pixels_of, save_dicom, save_image

RULED_MM = (0.130, 0.265, 0.303, 0.1805, 0.265, 0.185, 0.160)
BITE = ("deep_", "open_bite", "anterior_crossbite")


@pytest.fixture
def read(tmp_path):
    return lambda pixels, **o: cuspid.read(save_image(tmp_path / "x.png", pixels), **o).images[0]


def points(image):
    return np.array([image.landmarks[name] for name in LANDMARKS])


def test_the_mean_head_has_ordinary_values(demo):
    values = {name: m.value for name, m in demo.images[1].measurements.items()}
    assert 78 < values["SNA"] < 86 and 55 < values["S-N"] < 75
    assert values["ANB"] == pytest.approx(values["SNA"] - values["SNB"], abs=0.011)
    assert 90 < values["U1-SN"] < 120 and 80 < values["IMPA"] < 105 and abs(values["Wits"]) < 8
    answered = {own.task: own.experimental for own in demo.images[1].findings}
    jaws = dict.fromkeys(JAW_TASKS, True) | {"skeletal_classification": False}
    assert answered == jaws | tracing_tasks()


def test_a_head_facing_left(demo, read):
    image = read(pixels_of(CEPHALOGRAM)[:, ::-1])
    flipped_back = points(image) * (-1, 1) + (image.width, 0)
    assert np.abs(flipped_back - points(demo.images[1])).max() < 2
    assert "faces left" in image.warnings[0]
    for name in ("U1-SN", "IMPA"):
        usual = demo.images[1].measurements[name].value
        assert image.measurements[name].value == pytest.approx(usual, abs=1.5)


def test_a_tight_crop_at_another_size_and_tone(demo, read):
    crop = cv2.resize(pixels_of(CEPHALOGRAM)[250:, 180:], None, fx=2, fy=2)
    image = read((255 * (crop / 255) ** 1.5).astype(np.uint8))
    miss = np.linalg.norm(points(image) / 2 + (180, 250) - points(demo.images[1]), axis=1)
    assert miss.mean() * 0.2 < 0.7


def test_millimetres_need_a_scale(read):
    image = read(pixels_of(CEPHALOGRAM))
    assert {m.unit for m in image.measurements.values()} == {"deg", "%"}
    assert "--pixel-mm" in image.warnings[0]
    assert finding(image, "anterior_crossbite").answer == "no"


def test_an_implausible_scale_is_flagged_and_judges_nothing(demo):
    image = demo.images[1].model_copy(deep=True)
    remeasure(image, {}, Scale(pixel_mm=2, basis="given"), default_norms())
    assert not image.scale.plausible and image.warns_of("scale_implausible")
    assert image.measurements["Overjet"].value > 10 and image.measurements["Overjet"].status is None
    assert analyses(image)["Steiner"]["U1-NA"].status is None
    assert finding(image, "deep_overjet").answer != "yes"


@pytest.mark.parametrize(
    ("forward", "down", "present", "borderline"),
    [
        (2.5, 2, set(), set()),
        (9, 2, {"deep_overjet"}, set()),
        (4.3, 2, set(), {"deep_overjet"}),
        (-3, 2, {"anterior_crossbite"}, set()),
        (2.5, 7, {"deep_overbite"}, set()),
        (0.3, -3, {"open_bite"}, {"anterior_crossbite"}),
    ],
)
@pytest.mark.parametrize("has_scale", [True, False])
def test_findings_follow_the_incisors(demo, forward, down, present, borderline, has_scale):
    image = demo.images[1].model_copy(deep=True)
    at = {name: complex(*point) for name, point in image.landmarks.items()}
    planes = (at["Anterior Nasal Spine"] - at["Posterior Nasal Spine"], at["Menton"] - at["Gonion"])
    plane = sum(own / abs(own) for own in planes)
    tip = at["Upper Incisor Tip"] - complex(forward, down) / 0.2 * plane / abs(plane)
    image.scale = image.scale if has_scale else None
    remeasure(image, {"Lower Incisor Tip": (tip.real, tip.imag)}, None, default_norms())
    bite = [f for f in worded_image(image, Phrases("zh")).findings if f.task.startswith(BITE)]
    assert {own.task for own in bite if own.answer == "yes"} == present
    assert {own.task for own in bite if own.answer == "uncertain"} == borderline
    assert all((" mm" in own.rationale) == has_scale for own in bite)


def test_each_analysis_has_its_own_norms(demo):
    tables = analyses(demo.images[1])
    assert {name: len(rows) for name, rows in tables.items()} == {
        "Steiner": 11,
        "Downs": 10,
        "Tweed": 3,
    }
    downs, tweed = tables["Downs"]["FMA"], tables["Tweed"]["FMA"]
    assert downs.value == tweed.value and (downs.norm.mean, tweed.norm.mean) == (21.9, 25)


def test_a_ruler_gives_the_scale_unless_one_is_stated(read):
    pixels, zoom = with_ruler(pixels_of(CEPHALOGRAM), 0.2, "millimetres", seed=1)
    image = read(pixels)
    assert image.scale.basis == "ruler" and "Overjet" in image.measurements
    assert image.scale.pixel_mm * zoom == pytest.approx(0.2, rel=0.01)
    stated = read(pixels, pixel_mm=0.23 / zoom)
    assert stated.scale.basis == "given" and stated.warns_of("scale_against_ruler")


def test_a_files_own_scale_wins_and_tall_pixels_keep_their_angles(demo, tmp_path):
    squeezed = cv2.resize(pixels_of(CEPHALOGRAM), None, fx=1, fy=0.5, interpolation=cv2.INTER_AREA)
    path = save_dicom(tmp_path / "a.dcm", squeezed, PixelSpacing=[0.4, 0.2])
    ours, usual = (
        cuspid.read(path, pixel_mm=0.5).images[0].measurements,
        demo.images[1].measurements,
    )
    for name in ("S-N", "SNA", "FMA"):
        assert ours[name].value == pytest.approx(usual[name].value, abs=1)


@pytest.mark.parametrize(
    ("anb", "answer", "borderline"),
    [(2, "I", False), (7, "II", False), (-3, "III", False), (4.3, "II", True), (0.2, "I", True)],
)
def test_skeletal_class(anb, answer, borderline):
    norm = default_norms().norms["ANB"]
    angle = Measurement(
        value=anb, unit="deg", error=0.8, norm=norm, status=norm.side(anb), borderline=borderline
    )
    (result,) = findings_from({"ANB": angle})
    assert (result.answer, result.borderline) == (answer, borderline)
    assert (result.probability < 0.79) == borderline


def test_own_norms_decide_class_and_borderline(demo, tmp_path):
    anb, path = demo.images[1].measurements["ANB"].value, tmp_path / "Clinic 2025.csv"
    path.write_text(f"Our norms\nMeasure;Mean;SD\nanb;{anb + 1.1:.2f};1\n".replace(".", ","))
    report = cuspid.read(CEPHALOGRAM, norms=path)
    result = finding(report.images[0], "skeletal_classification")
    assert (report.norms, result.answer, result.borderline) == ("Clinic 2025", "III", True)
    assert "maxillary_protrusion" in report.images[0].not_assessed
    path.write_text("measure,mean,sd\nHoldaway,0,2")
    with pytest.raises(cuspid.CuspidError, match="line 2: 'Holdaway'"):
        cuspid.read(CEPHALOGRAM, norms=path)


def test_landmarks_on_real_cephalograms(data):
    misses = []
    for line in (data / "isbi2015/val.csv").read_text().splitlines()[1::8]:
        name, *values = line.split(",")
        image = cuspid.read(data / "isbi2015/images" / name).images[0]
        assert image.scale is None  # its short comb does not say how far apart its teeth are
        misses += [np.linalg.norm(points(image) - np.array(values, float).reshape(-1, 2), axis=1)]
    assert np.mean(misses) * 0.2 < 1.45


def test_other_devices(data):
    paths = sorted(data.glob("dentvlm/data/imgs/*/lateral.jpg"))
    for report, pixel_mm in zip(cuspid.read_cases(paths, each=True), RULED_MM, strict=True):
        angles, scale = report.images[0].measurements, report.images[0].scale
        assert (scale.basis, scale.pixel_mm) == ("ruler", pytest.approx(pixel_mm, rel=0.02))
        assert 70 < angles["SNA"].value < 95 and -8 < angles["ANB"].value < 12
