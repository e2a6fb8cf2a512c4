"""The importers beyond YOLO, CSV and class folders."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pycocotools import mask as coco_masks

from cuspid.datasets.format import Header
from cuspid.datasets.importers.coco import _unpacked
from cuspid.datasets.importers.masks import outlines_of
from cuspid.datasets.importing import import_dataset
from cuspid.dental.geometry import bounds
from cuspid.errors import CuspidError
from cuspid.tables import write_table
from helpers import save_image
from meta_labels import write_meta_label, write_meta_labels

BLANK = np.zeros((300, 400), np.uint8)


@pytest.fixture
def root(tmp_path):
    return save_image(tmp_path / "in" / "a.png", BLANK).parent


def bring(source, **options):
    return import_dataset(source, source.parent / "out", Header(name="x"), **options)


def coco(root, annotations, **image):
    images = [{"id": 7, "file_name": "a.png", "width": 400, "height": 300} | image]
    categories = [{"id": 1, "name": "Cavity"}, {"id": 2, "name": "odd"}]
    own = [{"image_id": 7, "category_id": 1} | fields for fields in annotations]
    content = {"images": images, "categories": categories, "annotations": own}
    (root / "instances_val2017.json").write_text(json.dumps(content))
    return root


def test_coco_boxes_polygons_and_runs(root):
    mask = np.zeros((300, 400), np.uint8, order="F")
    mask[20:50, 100:160] = 1
    runs = coco_masks.encode(mask)
    annotations = [
        {"bbox": [10, 20, 30, 40]},
        {"segmentation": [[1, 1, 9, 1, 9, 5]], "category_id": 2},
        {"segmentation": {"size": runs["size"], "counts": runs["counts"].decode()}},
        {"image_id": 99},
    ]
    result = bring(coco(root, annotations))
    (item,) = result.dataset.items
    assert [a.box for a in item.labels] == [(10, 20, 40, 60), (1, 1, 9, 5), (100, 20, 160, 50)]
    assert (item.split, result.unmapped, len(result.problems)) == ("val", {"odd": 1}, 1)


@given(st.integers(0, 10**6))
def test_packed_runs_and_outlines_agree_with_the_mask(seed):
    mask = np.asfortranarray(np.random.default_rng(seed).random((9, 40)) > 0.8, np.uint8)
    counts = _unpacked(coco_masks.encode(mask)["counts"].decode())
    assert np.repeat(np.arange(len(counts)) % 2, counts).tolist() == mask.T.ravel().tolist()
    rows, columns = np.nonzero(mask)
    corners = [point for outline in outlines_of(mask) for point in outline]
    assert bounds(corners) == (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)


def test_labels_drawn_before_a_phone_photo_was_turned_are_reported(root):
    exif = Image.Exif()
    exif[0x0112] = 6
    save_image(root / "b.jpg", BLANK, exif=exif)
    with pytest.raises(CuspidError, match=r"upright image is 300 x 400.*EXIF"):
        bring(coco(root, [{"bbox": [0, 0, 100, 50]}], file_name="b.jpg"))


def test_voc(root):
    box = "<bndbox><xmin>1,5</xmin><ymin>2</ymin><xmax>30</xmax><ymax>40</ymax></bndbox>"
    objects = f"<object><name>decay/cavity</name><difficult>1</difficult>{box}</object>"
    (root / "a.xml").write_text(f"<annotation><filename>old.jpg</filename>{objects}</annotation>")
    (root / "b.xml").write_text('<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>')
    result = bring(root)
    (item,) = result.dataset.items
    assert (item.labels[0].condition, item.labels[0].box) == ("caries", (1.5, 2, 30, 40))
    assert result.dataset.state(item, "caries") is None
    assert "b.xml: it cannot be read" in result.problems[0]


def test_labelme_with_its_image_inside(root):
    shapes = [
        {"label": "ulcer", "points": [[50, 60], [10, 20]], "shape_type": "rectangle"},
        {"label": "calculus", "points": [[100, 100], [103, 104]], "shape_type": "circle"},
        {"label": "Sella", "points": [[5, 6]], "shape_type": "point"},
    ]
    inside = base64.b64encode((root / "a.png").read_bytes()).decode()
    content = {"shapes": shapes, "imagePath": "..\\gone.png", "imageData": inside}
    (root / "b.json").write_text(json.dumps(content))
    dataset = bring(root).dataset
    (item,) = dataset.items
    assert [a.box for a in item.labels] == [(10, 20, 50, 60), (95, 95, 105, 105)]
    assert item.landmarks == {"Sella": (5, 6)} and dataset.path_of(item).is_file()


def test_masks_by_value(tmp_path):
    mask = BLANK.copy()
    mask[10:20, 30:50], mask[100:110, 5:6] = 1, 2
    for name in ("images/a.png", "images/b.png"):
        save_image(tmp_path / "in" / name, BLANK)
    save_image(tmp_path / "in" / "masks" / "a_mask.png", mask)
    result = bring(tmp_path / "in", renamed={"mask 1": "caries"})
    labels = [(a.condition, a.box) for a in result.dataset.items[0].labels]
    assert labels == [("caries", (30, 10, 50, 20)), (None, (5, 100, 6, 110))]
    assert result.unmapped == {"mask 2": 1} and "has no mask" in result.problems[0]


def test_excel_with_patients_and_classes(root):
    rows = [
        ["Clinic list"],
        ["File", "Patient ID", "Age", "Gender", "Angle class", "CVM", "Caries"],
    ]
    write_table(root / "labels.xlsx", [*rows, ["a", 12, 31.0, "F", 2, "CS4", "maybe"]])
    dataset = bring(root).dataset
    (item,) = dataset.items
    assert (item.patient, item.age, item.sex) == ("12", 31, "female")
    assert [a.answer for a in item.labels] == ["II", "S4", None]
    assert dataset.state(item, "caries") is None


def test_a_folder_rules_nothing_out_unless_it_is_healthy(tmp_path):
    for name in ("Caries", "Calculus", "Healthy"):
        save_image(tmp_path / "in" / name / "a.png", BLANK)
    dataset = bring(tmp_path / "in").dataset
    assert [dataset.state(item, "caries") for item in dataset.items] == [None, True, False]
    assert {dataset.state(item, "oral_ulcer") for item in dataset.items} == {None}


def test_meta_labels(tmp_path):
    root = write_meta_labels(tmp_path / "in")
    (write_meta_label(root, 6, []) / "skip.json").write_text("{}")
    write_meta_label(root, 7, [("Something odd on the palate", False, [])])
    result = bring(root)
    dataset, (first, unsure, empty, chinese, _, odd) = result.dataset, result.dataset.items
    assert [(a.condition, a.tooth) for a in first.labels] == [
        ("caries", "16"),
        *(("calculus", tooth) for tooth in ("31", "41", "42")),
    ]
    assert first.labels[0].box == (32, 48, 96, 144)
    assert (first.source, first.labelled_by, first.view) == ("DS1", "a1", "front")
    states = [dataset.state(item, "caries") for item in (first, unsure, empty, chinese, odd)]
    assert states == [True, None, False, True, None]
    assert (result.skipped, result.unmapped) == (1, {"Something odd on the palate": 1})


def test_conversations(root):
    turns = [
        {"from": "human", "value": "Where?"},
        {"from": "gpt", "value": "<box>[250, 500, 500, 1000]</box>"},
    ]
    rows = [
        {"conversations": turns, "images": ["a.png"]},
        {"messages": [{"role": "user", "content": "<image><image>"}], "images": ["a.png"]},
        {"conversations": [{"from": "tool"}]},
    ]
    (root / "talk.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = bring(root, family="qwen3-vl")
    (sample,) = result.dataset.samples
    assert [turn.text for turn in sample.turns] == [
        "<image>Where?",
        "<box>[100, 150, 200, 300]</box>",
    ]
    assert "2 <image> marks" in result.problems[0] and "row 3" in result.problems[1]


@pytest.mark.parametrize(
    ("name", "layout", "images", "condition"),
    [
        ("dc1000", "masks", 69, None),
        ("voc_sample", "voc", 12, "caries"),
        ("metadent", "metadent", 98, "caries"),
        ("dentvlm", "sharegpt", 59, None),
        ("singles", "folders", 2, None),
        ("angle_class", "yolo", 682, "angles_classification"),
    ],
)
def test_real_sets(data, tmp_path, name, layout, images, condition):
    result = import_dataset(data / name, tmp_path, Header(name=name))
    assert (result.layout, len(result.dataset.items)) == (layout, images)
    assert not condition or any(result.dataset.state(i, condition) for i in result.dataset.items)


def test_a_faulty_box_never_makes_a_negative(root):
    source = coco(root, [{"bbox": [500, 10, 20, 20]}, {"bbox": [0.1, 0.1, 0.2, 0.2]}])
    result = import_dataset(source, root.parent / "out", Header(name="x", exhaustive=["caries"]))
    assert result.dataset.state(result.dataset.items[0], "caries") is None
    assert len(result.problems) == 2


def test_files_of_one_name_are_not_mixed_up(tmp_path):
    for patient, rows in (("p1", 10), ("p2", 20)):
        save_image(tmp_path / "in" / patient / "images" / "1.png", BLANK)
        mask = np.where(np.arange(300)[:, None] < rows, 255, BLANK).astype(np.uint8)
        save_image(tmp_path / "in" / patient / "masks" / "1.png", mask)
    assert [[a.box[3] for a in i.labels] for i in bring(tmp_path / "in").dataset.items] == [
        [10],
        [20],
    ]
    save_image(tmp_path / "two" / "train" / "1.png", BLANK)
    (tmp_path / "two" / "t.csv").write_text("image,label\ntest/1.png,caries")
    with pytest.raises(CuspidError, match="no image"):
        bring(tmp_path / "two")


def test_a_row_for_each_tooth(root):
    (root / "t.csv").write_text("image,tooth,caries,calculus\na,16,yes,no\na,26,yes,no\na,36,no,no")
    (item,) = bring(root, notation="fdi").dataset.items
    assert ([(a.condition, a.tooth) for a in item.labels], item.absent) == (
        [("caries", "16"), ("caries", "26")],
        [],
    )


def test_class_folders_with_a_table_of_patients(tmp_path):
    for name in ("Test Set/caries/no/a.png", "train/caries/yes/b.png"):
        save_image(tmp_path / "in" / name, BLANK)
    (tmp_path / "in" / "people.csv").write_text("file,patient\na.png,1\nb.png,2")
    dataset = bring(tmp_path / "in").dataset
    read = [(i.patient, i.split, dataset.state(i, "caries")) for i in dataset.items]
    assert read == [("1", "test", False), ("2", "train", True)]

    save_image(tmp_path / "in/train/caries/yes/c.png", BLANK)
    assert len(bring(tmp_path / "in").dataset.items) == 3
    listed = bring(tmp_path / "in" / "people.csv").dataset
    assert [(i.patient, i.split, listed.state(i, "caries")) for i in listed.items] == read
