import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.datasets.format import Header, load_dataset
from cuspid.datasets.importing import import_dataset
from cuspid.errors import CuspidError
from helpers import run, save_image

BLANK = np.zeros((500, 1000), np.uint8)


def bring(source, **options):
    return import_dataset(source, source.parent / "out", Header(name="x"), **options)


@pytest.fixture
def yolo(tmp_path):
    def make(names, lines):
        root = tmp_path / "yolo"
        save_image(root / "images" / "valid" / "a.png", BLANK)
        (root / "labels" / "valid").mkdir(parents=True, exist_ok=True)
        (root / "labels" / "valid" / "a.txt").write_text(lines, encoding="utf-8")
        (root / "data.yaml").write_text(f"names: {names}", encoding="utf-8")
        return root

    return make


@pytest.fixture
def table(tmp_path):
    def make(text):
        save_image(tmp_path / "set" / "a.png", BLANK)
        (tmp_path / "set" / "t.csv").write_text(text, encoding="utf-8")
        return tmp_path / "set"

    return make


def test_yolo_boxes_and_polygons(yolo):
    result = bring(
        yolo(["Cavity", "odd"], "0 0.1 0.2 0.3 0.2 0.3 0.6\n\n1 .5 .5 .2 .2\n7 .5 .5 .1 .1")
    )
    (item,) = load_dataset(result.dataset.folder).items
    assert item.split == "val"
    assert [(a.condition, a.box) for a in item.labels] == [
        ("caries", (100, 100, 300, 300)),
        (None, (400, 200, 600, 300)),
    ]
    assert result.unmapped == {"odd": 1}
    assert "line 4" in result.problems[0]


def test_tooth_numbers_need_a_declared_notation(yolo):
    root = yolo(["14"], "0 .5 .5 .2 .2")
    with pytest.raises(CuspidError, match="--notation"):
        bring(root)
    assert bring(root, notation="universal").dataset.items[0].labels[0].tooth == "26"


def test_compound_class_names(yolo):
    result = bring(
        yolo(["1-çürük-26", "3-kanal-36"], "0 .5 .5 .2 .2\n1 .5 .5 .2 .2"), notation="fdi"
    )
    first = result.dataset.items[0].labels[0]
    assert (first.condition, first.tooth, result.unmapped) == ("caries", "26", {"3-kanal-36": 1})


@given(st.text("0123456789 .,-enaif\n", max_size=40))
def test_any_yolo_line_is_used_or_reported(yolo, text):
    result = bring(yolo(["caries"], text))
    lines = [line for line in text.splitlines() if line.strip()]
    sure = [label for label in result.dataset.items[0].labels if not label.uncertain]
    assert len(sure) + len(result.problems) == len(lines)


@pytest.mark.parametrize(
    "text",
    [
        "filename,class,xmin,ymin,xmax,ymax\na.png,Caries,10.5,20,30,40\n",
        "\ufeffMy labels\r\n\r\nFile Name;CLASS;X_min;Y_min;X_max;Y_max\r\n;;;;;\r\n"
        "a.png; caries ;10,5;20;30;40\r\n",
        "x2\ty2\tx1\ty1\tlabel\timage\n30\t40\t10.5\t20\ttooth decay\ta.png",
    ],
)
def test_tables_as_people_save_them(table, text):
    (label,) = bring(table(text)).dataset.items[0].labels
    assert (label.condition, label.box) == ("caries", (10.5, 20, 30, 40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row"),
        ("image,Sella_x,Sella_y\na.png,abc,2", "line 2: expected a number"),
        ('image,Sella_x,Sella_y\na.png,"1,234",2', "decimal comma or a thousands"),
        ("image,caries\na.png,yes\na.png,no", "both yes and no"),
        ("image,class,x1,y1,x2,y2\na.png,caries,.1,.2,.5,.6", "pixels, not fractions"),
        ("image,width,height,class\na.png,500,1000,caries", "labelled at 500 x 1000"),
        ("image,caries\na.png,often", "yes, no or blank"),
        ("image,label\nb.png,caries", "no image 'b.png'"),
        ("image,label\na.png,caries,extra", "3 cells"),
    ],
)
def test_faults_are_named(table, text, message):
    with pytest.raises(CuspidError, match=message):
        bring(table(text))


def test_unlabelled_is_not_absent(table):
    dataset = bring(table("image,caries,calculus,implant,S_x,S_y\na.png,yes,no,,5,6")).dataset
    (item,) = dataset.items
    assert [dataset.state(item, c) for c in ("caries", "calculus", "implant")] == [
        True,
        False,
        None,
    ]
    assert (item.landmarks, item.view) == ({"Sella": (5, 6)}, "lateral")


def test_a_bad_row_takes_its_image_out_and_leaves_the_rest(table):
    root = table("image,split,class\na.png,holdout,caries\nb.png,val,caries")
    save_image(root / "b.png", BLANK)
    result = bring(root)
    assert [item.split for item in result.dataset.items] == ["val"]
    assert "line 2" in result.problems[0]


def test_yolo_splits_come_from_its_yaml_and_no_label_is_lost_silently(yolo):
    root = yolo("[caries]\ntest: images/valid", "0 .5 .5 .2 .2")
    (root / "labels" / "orphan.txt").write_text("0 .5 .5 .2 .2")
    result = bring(root, renamed={"typo": "caries"})
    assert result.dataset.items[0].split == "test"
    assert "belong to no image" in result.problems[0] and "typo" in result.problems[1]
    with pytest.raises(CuspidError, match="already holds"):
        import_dataset(root, result.dataset.folder, Header(name="other"))
    (root / "data.yaml").unlink()
    with pytest.raises(CuspidError, match="holds YOLO labels"):
        bring(root)


def test_class_folders_by_command(tmp_path):
    save_image(tmp_path / "in" / "Training" / "Mouth Ulcer" / "a.png", BLANK)
    save_image(tmp_path / "in" / "test" / "bitewing" / "b.png", BLANK)
    save_image(tmp_path / "in" / "test" / "CoS" / "c.png", BLANK)
    (tmp_path / "in" / "test" / "CoS" / "broken.jpg").touch()
    done = run("data", "import", "in", "--out", "ds", "--view", "photo", "--json", cwd=tmp_path)
    counts = json.loads(done.stdout)
    assert done.returncode == 1
    assert counts["splits"] == {"train": 1, "test": 2}
    assert counts["views"] == {"photo": 2, "bitewing": 1}
    assert (counts["conditions"], counts["unmapped"]) == ({"oral_ulcer": 1}, {"CoS": 1})


def test_real_sets(data, tmp_path):
    heads = import_dataset(data / "isbi2015", tmp_path / "a", Header(name="a")).dataset.items
    assert [sum(item.split == s for item in heads) for s in ("train", "val")] == [150, 87]
    assert {len(item.landmarks) for item in heads} == {19}
    boxes = import_dataset(data / "dental_radiography", tmp_path / "b", Header(name="b"))
    assert (len(boxes.dataset.items), len(boxes.problems)) == (582, 1)
