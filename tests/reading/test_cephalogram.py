import cv2
import numpy as np
import pytest

import cuspid
from cuspid.dental.cephalometry import LANDMARKS
from cuspid.dental.norms import default_norms
from cuspid.dental.report import Measurement
from cuspid.reading.cephalogram import findings_from
from helpers import CEPHALOGRAM, finding, pixels_of, save_dicom, save_image


@pytest.fixture
def read(tmp_path):
    return lambda pixels, **o: cuspid.read(save_image(tmp_path / "x.png", pixels), **o).images[0]


def points(image):
    return np.array([image.landmarks[name] for name in LANDMARKS])


def test_the_mean_head_has_ordinary_values(demo):
    values = {name: m.value for name, m in demo.images[1].measurements.items()}
    assert 78 < values["SNA"] < 86 and 55 < values["S-N"] < 75
    assert values["ANB"] == pytest.approx(values["SNA"] - values["SNB"], abs=0.011)
    assert [f.experimental for f in demo.images[1].findings] == [False, True, True, True, True]


def test_a_head_facing_left(demo, read):
    image = read(pixels_of(CEPHALOGRAM)[:, ::-1])
    flipped_back = points(image) * (-1, 1) + (image.width, 0)
    assert np.abs(flipped_back - points(demo.images[1])).max() < 2
    assert "faces left" in image.warnings[0]


def test_a_tight_crop_at_another_size_and_tone(demo, read):
    crop = cv2.resize(pixels_of(CEPHALOGRAM)[250:, 180:], None, fx=2, fy=2)
    image = read((255 * (crop / 255) ** 1.5).astype(np.uint8))
    miss = np.linalg.norm(points(image) / 2 + (180, 250) - points(demo.images[1]), axis=1)
    assert miss.mean() * 0.2 < 0.7


def test_millimetres_need_a_scale(read):
    image = read(pixels_of(CEPHALOGRAM))
    assert {m.unit for m in image.measurements.values()} == {"deg", "%"}
    assert "--pixel-mm" in image.warnings[0]
    assert "not plausible" in read(pixels_of(CEPHALOGRAM), pixel_mm=0.1).warnings[0]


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
        misses += [np.linalg.norm(points(image) - np.array(values, float).reshape(-1, 2), axis=1)]
    assert np.mean(misses) * 0.2 < 1.45


def test_other_devices(data):
    paths = sorted(data.glob("dentvlm/data/imgs/*/lateral.jpg"))
    for report in cuspid.read_cases(paths, each=True):
        angles = report.images[0].measurements
        assert 70 < angles["SNA"].value < 95 and -8 < angles["ANB"].value < 12
