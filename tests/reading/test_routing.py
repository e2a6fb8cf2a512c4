from importlib.resources import files

import numpy as np
import pytest

import cuspid
from cuspid.reading.routing import choose_view
from cuspid.specialists.view import CLASSES, Pose, ViewGuess
from cuspid.training.specialists.tasks.negatives import drawn_negative
from helpers import CEPHALOGRAM, PANORAMIC, pixels_of, save_dicom, save_image


@pytest.mark.parametrize(
    ("given", "tagged", "chances", "name", "route"),
    [
        ("lateral", "panoramic", {"photo": 1}, "opg", ("lateral", "option")),
        (None, "panoramic", {"photo": 1}, "ceph", ("panoramic", "dicom")),
        (None, None, {"panoramic": 0.95}, "ceph", ("panoramic", "pixels")),
        (None, None, {"panoramic": 0.45, "unknown": 0.55}, "opg", ("panoramic", "name")),
        (None, None, {"panoramic": 0.55, "unknown": 0.45}, "x", ("unknown", "pixels")),
        (None, None, {"unknown": 0.99}, "opg", ("unknown", "pixels")),
        (None, None, {"photo": 0.99}, "upper_1", ("upper", "name")),
        (None, None, {"periapical": 0.5, "bitewing": 0.4}, "x", ("periapical", "pixels")),
    ],
)
def test_order_of_evidence(given, tagged, chances, name, route):
    chosen = choose_view(
        given, tagged, ViewGuess(dict.fromkeys(CLASSES, 0) | chances, Pose()), name
    )
    assert (chosen.view, chosen.source) == route


@pytest.mark.parametrize("view", [None, "panoramic", "lateral"])
def test_what_is_not_dental_gets_no_teeth_and_no_findings(tmp_path, view):
    rng = np.random.default_rng(77)
    for n in range(6):
        save_image(tmp_path / f"panoramic{n}.png", drawn_negative(rng))
    save_image(tmp_path / "dot.png", np.zeros((1, 1), np.uint8))
    save_image(tmp_path / "strip.png", np.zeros((70, 9000), np.uint8))
    samples = [files("skimage") / "data" / n for n in ("camera.png", "coffee.png", "page.png")]
    report = cuspid.read([tmp_path, *samples], view=view)
    assert len(report.images) == 11 and not report.summary
    for image in report.images:
        assert not (image.teeth or image.landmarks or image.findings), image.path
        assert image.view == (view or "unknown") and image.warnings


def test_pixels_that_contradict_the_tags_decide(tmp_path):
    (image,) = cuspid.read(save_dicom(tmp_path / "a", pixels_of(CEPHALOGRAM), Modality="PX")).images
    assert image.view == "lateral" and image.landmarks and image.warns_of("tags_overruled")


def test_a_wrong_view_invents_nothing():
    assert not cuspid.read(PANORAMIC, view="lateral").images[0].landmarks
    assert not cuspid.read(CEPHALOGRAM, view="panoramic").images[0].teeth


def test_intraoral_films_are_named_and_not_read(tmp_path):
    pixels = pixels_of(PANORAMIC)
    save_image(tmp_path / "a.png", pixels[350:580, 310:560])
    save_image(tmp_path / "b.png", pixels[270:460, 300:580])
    images = cuspid.read(tmp_path).images
    assert [image.view for image in images] == ["periapical", "bitewing"]
    assert all("beyond the built-in reader" in i.warnings[0] and not i.findings for i in images)


def test_a_cbct_series_is_named_once(tmp_path):
    for n in range(5):
        save_dicom(
            tmp_path / f"{n}.dcm",
            np.zeros((8, 8), np.uint16),
            Modality="CT",
            SeriesInstanceUID="1.2",
        )
    (image,) = cuspid.read(tmp_path).images
    assert image.view == "scan3d" and "5 files" in image.warnings[1]


def test_real_views_without_names_or_tags(data, tmp_path):
    from cuspid.imaging.load import load_image

    truths = {
        "singles/periapical.dcm": "periapical",
        "dentvlm/data/imgs/panoramic_336.jpg": "panoramic",
        "dentvlm/data/imgs/item2373/lateral.jpg": "lateral",
        "dentvlm/data/imgs/item3564/left.jpg": "left",
        next(data.glob("oscc/val/OSCC/*")): "histology",
    }
    for name, view in truths.items():
        path = save_image(tmp_path / "x.png", load_image(data / name).pixels)
        assert cuspid.read(path).images[0].view == view
