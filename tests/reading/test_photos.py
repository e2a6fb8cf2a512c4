"""Real photos and slides through the shipped models."""

from pathlib import Path

import cv2
import numpy as np
import pytest

import cuspid
from cuspid.dental.conditions import conditions
from cuspid.dental.geometry import iou
from cuspid.dental.photo_classes import photo_classes
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Performance
from cuspid.reading.coverage import coverage
from cuspid.reading.summary import summarise
from cuspid.reports import wording
from cuspid.specialists.frames import fit_within
from cuspid.stats.calibration import auroc
from cuspid.training.specialists.photo_samples import resaved
from helpers import PANORAMIC, finding, pixels_of, save_image

say = Phrases()


@pytest.fixture
def read(tmp_path):
    def reader(pixels, name="x", **options):
        return cuspid.read(save_image(tmp_path / f"{name}.png", pixels), **options)

    return reader


@pytest.fixture
def sample(data):
    return lambda name: fit_within(pixels_of(data / "dentvlm/data/imgs" / f"{name}.jpg"), 700)


@pytest.mark.parametrize(
    "name",
    [
        "item2982/front",
        "item2373/left",
        "right_169",
        "item2373/upper",
        "item2519/lower",
        "item3564/left",
    ],
)
def test_the_view_of_a_nameless_photo(read, sample, name):
    (image,) = read(sample(name)).images
    assert image.view in name and image.view_source == "pixels"
    assert (say("photo_turned") in image.warnings) == (name == "item3564/left")
    assert all(own.performance and own.rationale for own in image.findings)
    assert "caries" not in image.not_assessed and "dental_plaque" in image.not_assessed


def test_a_side_is_given_only_where_a_mirror_leaves_no_doubt(read, sample):
    pixels = sample("item2373/left")
    cases = [
        ({}, "left", None),
        ({"mirrored": True}, "right", "right"),
        ({"name": "right"}, "right", "right"),
    ]
    for options, view, side in cases:
        report = read(pixels, **options)
        (image,) = report.images
        (item,) = (own for own in report.summary if own.task == "angles_classification")
        assert (image.view, image.side, item.side) == (view, side, side)
        assert ("side in doubt" in wording.title(item, say)) == (side is None)
        assert ("look like the other side" in " ".join(image.warnings)) == ("name" in options)


def test_boxes_and_heat_maps_turn_with_the_photo(read, sample):
    pixels = sample("item2373/left")
    upright, turned = (read(own).images[0] for own in (pixels, np.rot90(pixels)))
    x1, y1, x2, y2 = finding(upright, "canine_relationship").sites[0].box
    moved = (y1, upright.width - x2, y2, upright.width - x1)
    assert iou(finding(turned, "canine_relationship").sites[0].box, moved) > 0.9
    for ours, theirs in zip(upright.findings, turned.findings, strict=True):
        assert ours.answer == theirs.answer
        assert not ours.heat_map or np.allclose(np.rot90(ours.heat_map), theirs.heat_map, atol=15)


def test_no_angle_class_where_the_molars_are_cut_off(read, sample):
    pixels = sample("item2373/left")
    molars = finding(read(pixels).images[0], "angles_classification").sites[0].box
    cut = finding(
        read(pixels[:, : int(molars[0]) - 10], view="left").images[0], "angles_classification"
    )
    assert (cut.answer, cut.probability, cut.sites) == ("uncertain", None, [])
    assert "not found in occlusion" in cut.rationale


def test_ulcers_are_found_and_boxed_whatever_the_size_and_compression(data, read):
    found = []
    for folder in ("Mouth Ulcer", "Caries"):
        for path in sorted((data / "oral_diseases/val" / folder).iterdir())[:4]:
            image = read(resaved(pixels_of(path), (300, 300)), view="photo").images[0]
            found.append(finding(image, "oral_ulcer"))
    assert auroc(np.array([own.probability for own in found]), np.arange(8) < 4) >= 0.9
    assert all(own.heat_map and own.sites for own in found[:4] if own.answer == "yes")


def test_a_slide_is_a_referral_or_not_ruled_out(data, read, tmp_path):
    answers = set()
    for path in [
        p for name in ("OSCC", "Normal") for p in sorted((data / "oscc/val" / name).iterdir())[:3]
    ]:
        report = read(pixels_of(path), out=tmp_path / path.stem)
        (own,) = report.images[0].findings
        page = next((tmp_path / path.stem).glob("*.html")).read_text("utf-8")
        assert (
            say(f"referral_{own.answer}") in page and say(f"referral_{own.answer}") in own.rationale
        )
        assert say("not_found") not in page and say("nothing_found") not in page
        answers.add(own.answer)
    assert {"yes", "no"} <= answers


@pytest.mark.parametrize(
    ("key", "spoil"),
    [
        (None, lambda pixels: pixels),
        ("blurred", lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 5)),
        ("underexposed", lambda pixels: pixels // 4),
        ("overexposed", lambda pixels: cv2.convertScaleAbs(pixels, alpha=2)),
        (
            "low_resolution",
            lambda pixels: cv2.resize(pixels, (150, 100), interpolation=cv2.INTER_AREA),
        ),
    ],
)
def test_a_poor_photo_gets_a_warning(read, sample, key, spoil):
    (image,) = read(spoil(sample("item2982/front")), view="front").images
    faults = [warning for warning in image.warnings if "less reliable" in warning]
    assert faults == ([say(key, width=150, height=100)] if key else [])


def test_a_no_in_another_photo_disputes_nothing():
    measured = Performance(sensitivity=1, specificity=0.998, auroc=0.9, positives=50, data="x")
    images = [
        ImageReport(path="x", view=view, view_source="name", width=9, height=9)
        for view in ("front", "upper", "lower")
    ]
    for image, answer in zip(images, ("no", "yes", "no"), strict=True):
        image.findings.append(Finding(task="oral_cancer", answer=answer, performance=measured))
    (item,) = summarise(images)
    assert (item.answer, item.views, wording.remarks(item, say)) == ("yes", ["upper"], [])
    assert "Sensitivity 100%, specificity 99%" in say.performance(item.performance[0])


def test_the_docs_table_says_what_is_built_in():
    page = (Path(__file__).parents[2] / "docs" / "conditions.md").read_text("utf-8")
    covered = coverage()
    rows = {
        f"{c.dentvlm} (`{task}`)": [task, *c.members]
        for task, c in conditions().items()
        if c.dentvlm
    }
    photo_rows = {f"{key} {own.name}": own.conditions for key, own in photo_classes().items()}
    assert (len(rows), len(photo_rows)) == (36, 18)
    for name, (task, *members) in rows.items():
        kinds = covered.get(task, {})
        if members and set(members) <= covered.keys():
            kinds = covered[members[0]]
        assert f"| {name} | {status(kinds.values())} |" in page
    for name, tasks in photo_rows.items():
        weak = [covered[task]["photo"] for task in tasks if "photo" in covered.get(task, {})]
        assert f"| {name} | {status(weak)} |" in page


def status(weak):
    return "Needs a VLM" if not weak else "Experimental" if all(weak) else "Built in"


def test_a_drawing_of_a_mouth_is_unfamiliar(read, sample):
    flat = cv2.medianBlur(sample("item2982/front"), 15) // 64 * 64 + 32
    assert say("unfamiliar") in read(flat, view="front").images[0].warnings


@pytest.mark.parametrize("view", ["front", "histology"])
def test_a_radiograph_given_as_a_photo_gets_no_findings(view):
    (image,) = cuspid.read(PANORAMIC, view=view).images
    assert not image.findings and image.warnings == [say("not_as_stated")]
