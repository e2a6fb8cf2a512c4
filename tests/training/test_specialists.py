"""Every recipe, for a few steps, on datasets made from the demo images."""

import cv2
import numpy as np
import pytest
import torch

import cuspid
from cuspid.datasets.format import Dataset, Header, Item, Label
from cuspid.dental.teeth import PERMANENT
from cuspid.training.specialists import loop
from cuspid.training.specialists.augment import bend, bend_points
from cuspid.training.specialists.export import export
from cuspid.training.specialists.networks import Classifier
from cuspid.training.specialists.recipe import Stage, load_recipe
from cuspid.training.specialists.run import train_specialist
from cuspid.training.specialists.tasks.teeth_samples import Panoramic, draw_sample
from helpers import CEPHALOGRAM, PANORAMIC, pixels_of, run, save_image


@pytest.fixture(scope="module")
def sets(demo, tmp_path_factory):
    root = tmp_path_factory.mktemp("sets")
    pan, head = demo.images
    teeth = [Label(name=t.fdi, tooth=t.fdi, box=t.box, outline=t.outline) for t in pan.teeth]
    impacted = Label(name="x", condition="impacted_tooth", box=pan.teeth[-1].box)
    both = [Label(name=c, condition=c) for c in ("mixed_dentition", "long_bridge")]
    photo = save_image(root / "photo.png", np.full((80, 90, 3), (200, 90, 90), np.uint8))
    panoramic = {"image": str(PANORAMIC), "width": 1400, "height": 700, "view": "panoramic"}
    lateral = {"image": str(CEPHALOGRAM), "width": head.width, "height": head.height}
    kinds = {
        "outlined": [{**panoramic, "labels": teeth}],
        "boxed": [{**panoramic, "labels": [impacted, *both]}, panoramic],
        "heads": [{**lateral, "view": "lateral", "landmarks": head.landmarks, "pixel_mm": 0.2}],
        "photos": [{"image": str(photo), "width": 90, "height": 80, "view": "photo"}],
    }
    for name, rows in kinds.items():
        exhaustive = ["impacted_tooth", "mixed_dentition", "long_bridge"] * (name == "boxed")
        items = [Item(**row, split=split) for row in rows for split in ("train", "val")]
        Dataset(root / name, Header(name=name, exhaustive=exhaustive), items).save()
    return [root / name for name in kinds]


@pytest.mark.parametrize("name", ["view", "teeth", "dentition", "landmarks"])
def test_a_recipe_gives_a_specialist_that_takes_the_shipped_ones_place(sets, tmp_path, name, demo):
    stages = load_recipe(name, {}).stages
    brief = {f"{stage}.{key}": "2" for stage in stages for key in ("steps", "batch")}
    metrics = train_specialist(load_recipe(name, brief), sets, tmp_path)
    card = (tmp_path / name / "card.md").read_text(encoding="utf-8")
    assert metrics[0].measure in card
    report = cuspid.read([PANORAMIC, CEPHALOGRAM], pixel_mm=0.2, specialists=tmp_path)
    assert name in report.warnings[-1] and len(report.images) == 2
    assert report.images != demo.images  # two steps leave the weights near to garbage
    with pytest.raises(cuspid.CuspidError, match="other settings"):
        train_specialist(load_recipe(name, brief | {"seed": "1"}), sets, tmp_path)


def test_a_trained_tooth_classifier_finds_what_it_was_taught(demo, tmp_path):
    def film(name, positions):
        pixels, labels = pixels_of(PANORAMIC), []
        for tooth in (tooth for tooth in demo.images[0].teeth if tooth.fdi[1] in positions):
            x, y = np.mean(tooth.outline, 0).astype(int).tolist()
            cv2.circle(pixels, (x, y), 14, 255, -1)
            labels.append(Label(name="x", condition="pulpitis", box=tooth.box))
        path = save_image(tmp_path / name, pixels)
        return Item(image=str(path), width=1400, height=700, view="panoramic", labels=labels)

    header = Header(name="set")
    Dataset(tmp_path / "set", header, [film("a.png", "246"), film("b.png", "357")]).save()
    settings = {"conditions": "pulpitis", "main.steps": "30", "main.batch": "8"}
    train_specialist(load_recipe("tooth-findings", settings), [tmp_path / "set"], tmp_path / "out")
    report = cuspid.read(film("unseen.png", "47").image, specialists=tmp_path / "out")
    ranked = sorted(report.images[0].teeth, key=lambda tooth: -tooth.probabilities["pulpitis"])
    assert {tooth.fdi[1] for tooth in ranked[:6]} <= {"4", "7"}
    assert "pulpitis" not in [item.task for item in report.summary]  # it was never measured
    assert "fillings" in ranked[0].probabilities


def test_workers_give_the_same_batches():
    def draw(rng):
        return (rng.random(3),)

    alone, shared = (list(loop.batches(draw, 2, 0, range(1, 5), workers)) for workers in (0, 2))
    torch.testing.assert_close(alone, shared)


def test_a_recipe_file_of_format_1_still_loads(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "trains: mucosa\nconditions: [oral_cancer]\nheads: {main: {gamma: 1, ridge: 2}}"
    )
    recipe = load_recipe(str(path), {"main.centres": "9"})
    assert (recipe.kind, recipe.heads["main"].ridge) == ("image_head", 2)


def test_wrong_data_and_settings_are_explained(sets, tmp_path):
    assert "numbered outlines" in run("train", "teeth", sets[2], "--out", tmp_path).stderr
    for overrides, message in (
        ({"x.steps": "1"}, "No stage 'x'"),
        ({"main.steps": "a"}, "integer"),
    ):
        with pytest.raises(cuspid.CuspidError, match=message):
            load_recipe("view", overrides)


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 2)
    stage = Stage(steps=4, batch=2, learning_rate=0.01)

    def trained(checkpoint, samples=99):
        budget = iter(range(samples))

        def draw(rng):
            if next(budget, None) is None:
                raise KeyboardInterrupt
            return (rng.standard_normal((1, 32, 32), np.float32),)

        torch.manual_seed(0)
        network = Classifier(1, colour=False)
        loop.fit(network, draw, lambda output: output.square().mean(), stage, checkpoint, 0)
        return network

    whole = trained(tmp_path / "a.pt")
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "b.pt", samples=5)
    torch.testing.assert_close(
        trained(tmp_path / "b.pt", samples=4).state_dict(), whole.state_dict()
    )

    image = torch.randn(3, 1, 32, 32)
    packed = export(whole, (image[:2],), tmp_path / "m.onnx")(image.numpy())
    assert b"networks.py" not in (tmp_path / "m.onnx").read_bytes()
    assert packed == pytest.approx(whole(image).detach().numpy(), rel=0.05, abs=0.02)


def test_a_flip_swaps_16_and_26(demo):
    teeth = demo.images[0].teeth
    case = Panoramic(pixels_of(PANORAMIC), [np.array(t.outline) for t in teeth], list(PERMANENT))
    for seed in range(12):
        numbers = draw_sample(case, np.random.default_rng(seed), break_crowns=True)[3]
        right, left = (np.nonzero(numbers == PERMANENT.index(n))[1].mean() for n in ("16", "26"))
        assert right < left


def test_bending_moves_pixels_and_points_alike():
    canvas = np.zeros((192, 448), np.uint8)
    canvas[98:103, 118:123] = 255
    ys, xs = np.nonzero(bend(canvas, 20, 0.2) > 127)
    moved = bend_points(np.array([[120.5, 100.5]]), 448, 20, 0.2)[0]
    assert (xs.mean() + 0.5, ys.mean() + 0.5) == pytest.approx(moved, abs=0.6)
