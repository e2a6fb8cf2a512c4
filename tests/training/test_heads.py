"""The recipes that fit heads on the frozen backbone, on a few drawn images."""

import json

import cv2
import numpy as np
import pytest

import cuspid
from cuspid.datasets.format import Dataset, Header, Item, Label
from cuspid.specialists.runtime import Network
from cuspid.training.specialists.calibrating import cross_validated, estimates
from cuspid.training.specialists.export import export
from cuspid.training.specialists.heads import folds_of, solve
from cuspid.training.specialists.job import Case, Kernel
from cuspid.training.specialists.photo_samples import copy_of, from_afar
from cuspid.training.specialists.run import load_recipe, train_specialist
from helpers import PANORAMIC, pixels_of, save_image

SPOT = (40, 30, 80, 60)


def drawn(seed, spot):
    noise = np.random.default_rng(seed).normal((200, 100, 100), 25, (9, 12, 3))
    pixels = cv2.resize(noise, (160, 120)).clip(0, 255).astype(np.uint8)
    if spot:
        pixels[SPOT[1] : SPOT[3], SPOT[0] : SPOT[2]] = 20
    return pixels


def dataset(root, name, labels_of, splits, **fields):
    """Every other image has a spot, and the labels that go with it."""
    items = [
        Item(
            image=str(save_image(root / f"{name}{n}.png", drawn(n, n % 2))),
            width=160,
            height=120,
            split=split,
            **({"view": "photo"} | fields | labels_of(n % 2)),
        )
        for n, split in enumerate(splits)
    ]
    Dataset(root / name, Header(name=name), items).save()
    return root / name


def trained(name, sets, out, **settings):
    brief = {f"{head}.copies": "1" for head in load_recipe(name, {}).heads}
    return train_specialist(load_recipe(name, brief | settings), sets, out)


def test_held_out_scores_know_nothing_of_their_own_labels(tmp_path):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 384)).astype(np.float32)
    features[:, :40] += 2 * features[:, :1]
    targets = np.column_stack([features[:, 0] > 0, rng.random(200) > 0.5]).astype(float)
    targets[::3, 0] = np.nan
    kernel = Kernel(components=200, channels=384, ridge=0.05)
    solved = solve(features, targets, np.ones_like(targets), np.arange(200) % 5, kernel, 0)
    fitted = export(solved.head, (384,), tmp_path / "head.onnx")(features)
    assert np.corrcoef(solved.held_out[:, 0], features[:, 0])[0, 1] > 0.6
    assert np.corrcoef(fitted[:, 1], targets[:, 1])[0, 1] > 0.9
    assert abs(np.corrcoef(solved.held_out[:, 1], targets[:, 1])[0, 1]) < 0.2


def test_copies_of_an_image_share_a_fold():
    looks = np.random.default_rng(0).normal(size=(40, 64))
    folds = folds_of([*looks, *(looks + 0.1)], seed=0)
    assert (folds[:40] == folds[40:]).all() and len(set(folds)) == 5


def test_a_labelled_tooth_that_was_never_seen_is_a_miss():
    cases = [Case("caries", "x", str(n), n % 2 == 0, 1.0 - n % 2) for n in range(40)]
    cases += [Case("caries", "x", str(n), True, None) for n in range(20)]
    found = estimates(cross_validated(cases))
    assert (found["Sensitivity"].value, found["Specificity"].value) == (0.5, 1)


@pytest.mark.parametrize("number", [0, 1, 4])
def test_a_box_follows_its_altered_copy(number):
    copy = from_afar(copy_of(drawn(0, spot=True), number), np.random.default_rng(1))
    box = copy.follow(np.divide(SPOT, (160, 120, 160, 120)))
    x1, y1, x2, y2 = (box * np.tile(copy.pixels.shape[1::-1], 2)).astype(int)
    assert np.median(copy.pixels[y1:y2, x1:x2]) < 45 < copy.pixels[y1:y2, x2 + 3, 0].mean()


def test_photo_findings_learn_from_train_alone(tmp_path):
    def labels(box):
        return lambda spot: {"labels": [Label(name="x", condition="caries", box=box)] * spot}

    folders = dataset(tmp_path, "folders", labels(None), ["train"] * 8 + ["val"] * 4)
    boxes = dataset(tmp_path, "boxes", labels(SPOT), ["train"] * 4 + ["val"] * 2)
    wrong = dataset(
        tmp_path,
        "wrong",
        lambda spot: labels(None)(1 - spot) | {"absent": ["caries"] * spot},
        ["test"] * 2,
    )
    out = tmp_path / "models"
    figures = trained("photo-findings", [folders, boxes], out, conditions="caries")
    values = {figure.measure: figure.estimate.value for figure in figures}
    assert (
        values["caries: AUROC"] > 0.9
        and values["caries: the first box has IoU ≥ 0.3 with a labelled one (1 of 1)"]
    )
    stored = (out / "photo-findings.json").read_text()
    assert Network(out / "photo-findings.onnx").measured["caries"].performance.is_experimental

    trained("photo-findings", [folders, boxes, wrong], out, conditions="caries")
    assert (out / "photo-findings.json").read_text() == stored
    assert "| wrong test; 1 true of 2 | 0.00" in (out / "photo-findings.md").read_text("utf-8")
    with pytest.raises(cuspid.CuspidError, match="with and without calculus"):
        trained("photo-findings", [folders], out)


def test_the_view_and_bite_recipes(tmp_path):
    def labels(spot):
        molar, canine = (SPOT, (100, 30, 140, 60))[:: 1 if spot else -1]
        return {
            "labels": [
                Label(name="m", condition="angles_classification", answer="II", box=molar),
                Label(name="c", condition="canine_relationship", answer="I", box=canine),
            ]
        }

    sets = [dataset(tmp_path, "buccal", labels, ["train"] * 4 + ["val"])]
    assert "Right view" in trained("photo-view", sets, tmp_path)[0].measure
    assert "accuracy" in trained("bite", sets, tmp_path)[0].measure
    assert (tmp_path / "bite-sites.onnx").exists()
    plain = [dataset(tmp_path, "plain", lambda _: {}, ["train"])]
    for name, message in (("bite", "buccal photos with a box"), ("photo-view", "several views")):
        with pytest.raises(cuspid.CuspidError, match=message):
            trained(name, plain, tmp_path)


def test_a_tooth_head_reaches_the_report_and_is_experimental(demo, tmp_path):
    pixels, labels = pixels_of(PANORAMIC), []
    for tooth in (t for t in demo.images[0].teeth if t.fdi[1] in "46"):
        cv2.fillPoly(pixels, [np.array(tooth.outline, np.int32)], 255)
        labels.append(Label(name="x", condition="implant", box=tooth.box))
    path = save_image(tmp_path / "x.png", pixels)
    item = Item(image=str(path), width=1400, height=700, view="panoramic", labels=labels)
    Dataset(tmp_path / "set", Header(name="set"), [item]).save()
    trained("tooth-conditions", [tmp_path / "set"], tmp_path, conditions="implant")
    report = cuspid.read(path, specialists=tmp_path)
    ranked = sorted(report.images[0].teeth, key=lambda tooth: -tooth.probabilities["implant"])
    assert {tooth.fdi[1] for tooth in ranked[:6]} <= {"4", "6"}
    assert "implant" not in [item.task for item in report.summary]

    (tmp_path / "tooth-conditions.json").write_text(json.dumps({"format": 1, "weights": "0"}))
    with pytest.raises(cuspid.CuspidError, match="describes other weights"):
        cuspid.read(path, specialists=tmp_path)
