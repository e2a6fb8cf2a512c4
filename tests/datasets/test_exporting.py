import json

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

import cuspid
from cuspid.datasets.building.build import build_dataset
from cuspid.datasets.building.context import Context
from cuspid.datasets.exporting.export import export_dataset
from cuspid.datasets.format import Dataset, Header, Item, Label, Sample, Turn
from cuspid.datasets.importing import import_dataset
from cuspid.datasets.question_checks import check_benchmark
from cuspid.errors import CuspidError
from cuspid.evaluation.suites import suite_named
from cuspid.tables import write_table
from helpers import run, save_image
from meta_labels import write_meta_labels


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    header = Header(name="meta", licence="CC BY 4.0 | <b>")
    dataset = import_dataset(write_meta_labels(root / "in", 30), root / "set", header).dataset
    for item in dataset.items[20:]:
        item.split = "test"
    return build_dataset([dataset], Context(root / "built")).dataset


@pytest.fixture
def wide(tmp_path):
    exif = Image.Exif()
    exif[0x010E] = "Secret Name"
    save_image(tmp_path / "Secret Name.jpg", np.zeros((1400, 2800), np.uint8), exif=exif)
    labels = [
        Label(
            name="caries",
            condition="caries",
            tooth="26",
            box=(7, 3, 14, 9),
            outline=[(7, 3), (14, 3), (9, 9)],
        ),
        Label(name="odd", uncertain=True),
        Label(name="molar class II", condition="angles_classification", answer="II"),
    ]
    item = Item(
        image="Secret Name.jpg",
        width=2800,
        height=1400,
        labels=labels,
        landmarks={"Sella": (5, 6), "Nasion": (9, 8)},
    )
    turns = [
        Turn(role="user", text="<image>Where?"),
        Turn(role="assistant", text="<box>[700, 350, 1400, 700]</box>"),
    ]
    return Dataset(
        tmp_path,
        Header(name="wide"),
        [item],
        [Sample(id="a", kind="x", images=[item.image], turns=turns)],
    )


def again(folder, **options):
    result = import_dataset(folder, folder.with_name("again"), Header(name="again"), **options)
    assert not result.problems
    return result.dataset


@pytest.mark.parametrize(
    ("family", "box", "size"),
    [
        (None, "[700, 350, 1400, 700]", (2800, 1400)),
        ("qwen3-vl", "[250, 250, 500, 500]", (2800, 1400)),
        ("qwen2.5-vl", "[350, 175, 700, 350]", (1400, 700)),
    ],
)
def test_coordinates_suit_the_family_and_nothing_names_the_patient(
    wide, tmp_path, family, box, size
):
    out = tmp_path / "out"
    export_dataset(wide, "sharegpt", out, family=family)
    (row,) = json.loads((out / "sft_train.json").read_text())
    assert row["conversations"][1]["value"] == f"<box>{box}</box>"
    assert Image.open(out / row["images"][0]).size == size
    assert not any(b"Secret" in path.read_bytes() for path in out.rglob("*.*"))
    quarter = f"[{size[0] // 4}, {size[1] // 4}, {size[0] // 2}, {size[1] // 2}]"
    assert quarter in again(out, family=family).samples[0].turns[1].text


@pytest.mark.parametrize("target", ["sharegpt", "swift"])
def test_conversations_round_trip(built, tmp_path, target):
    export_dataset(built, target, tmp_path / "out")

    def content(dataset):
        return {
            s.id: (s.stage, s.split, s.text, s.conversation(), len(s.images), s.made_by)
            for s in dataset.samples
        }

    assert content(again(tmp_path / "out")) == content(built)
    card = (tmp_path / "out" / "README.md").read_text()
    assert r"| DS1 | CC BY 4.0 \| \<b\> | a1 | 30 |" in card and "model-written" in card


def test_hugging_face_opens_each_stage(built, tmp_path):
    import datasets

    export_dataset(built, "hf", tmp_path / "out")
    loaded = datasets.load_dataset(str(tmp_path / "out"), "sft", cache_dir=tmp_path / "cache")
    own = [s for s in built.samples if (s.stage, s.split) == ("sft", "test")]
    assert list(loaded["test"]["id"]) == [sample.id for sample in own]
    assert loaded["test"][0]["messages"][-1]["content"] == own[0].conversation()[-1].text
    assert loaded["test"][0]["images"][0].size == (320, 240)


def test_coco_round_trip(wide, tmp_path):
    export_dataset(wide, "coco", tmp_path / "out")
    assert len(COCO(tmp_path / "out" / "train.json").getAnnIds(imgIds=[1])) == 4
    (item,) = again(tmp_path / "out", notation="fdi").items
    assert (item.labels, item.landmarks) == (wide.items[0].labels, wide.items[0].landmarks)


@pytest.mark.parametrize(
    ("target", "suite", "file", "stage"),
    [
        ("dentvlm", "dentvlm", "test_set.json", "labels"),
        ("dentvlm", "dentvlm", "", "labels"),
        ("metadent", "metadent-vqa", "", "sft"),
        ("metadent", "metadent-classification", "", "sft"),
        ("metadent", "metadent-captioning", "", "alignment"),
        ("mmoral", "mmoral", "open.tsv", "sft"),
        ("mmoral", "mmoral", "closed.tsv", "sft"),
    ],
)
def test_eval_runs_each_benchmark_and_its_own_answers_score_full_marks(
    built, tmp_path, target, suite, file, stage
):
    data = tmp_path / "out" / file
    export_dataset(built, target, tmp_path / "out", stages=[stage])
    questions = suite_named(suite).load(data, None).questions
    assert len(questions) >= 10 and all(q.images.load() for q in questions)
    answers = {
        q.id: q.truth if isinstance(q.truth, str) else json.dumps(q.truth) for q in questions
    }
    assert check_benchmark(suite_named(suite).load(data, None), images=True) == []
    predictions = tmp_path / ("p.xlsx" if target == "mmoral" else "p.json")
    if target == "mmoral":
        write_table(predictions, [("index", "prediction"), *answers.items()])
    elif target == "dentvlm":
        predictions.write_text(json.dumps([q.row | {"pred_response": q.truth} for q in questions]))
    elif suite == "metadent-vqa":
        rows = json.loads((data / "vqa.json").read_text())
        filled = {
            stem: [row | {"AI_answer": row["answer"]} for row in own] for stem, own in rows.items()
        }
        predictions.write_text(json.dumps(filled))
    else:
        predictions.write_text(json.dumps(answers))
    assert {item.score for item in cuspid.score(suite, data, predictions).items} == {1}


def test_a_built_benchmark_goes_through_the_commands(built, tmp_path, server):
    assert (
        run(
            "data", "export", built.folder, "--format", "metadent", "--out", tmp_path / "b"
        ).returncode
        == 0
    )
    server.respond = lambda body: "A"
    scores = cuspid.evaluate(
        "metadent-vqa", tmp_path / "b", model="openai:m", base_url=server.url, out=tmp_path / "r"
    )
    assert scores.metrics["choice_accuracy"].value == pytest.approx(0.25, abs=0.04)


def test_a_failed_export_leaves_nothing_and_an_old_one_is_kept(wide, tmp_path):
    with pytest.raises(CuspidError, match="nothing for the mmoral format"):
        export_dataset(wide, "mmoral", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["Secret Name.jpg"]
    with pytest.raises(CuspidError, match="not empty"):
        export_dataset(wide, "coco", tmp_path)


@pytest.mark.parametrize("target", ["sharegpt", "coco", "mmoral"])
def test_each_image_is_decoded_once_and_nothing_staged_is_left(
    built, tmp_path, monkeypatch, target
):
    decoded, picture = [], Dataset.picture
    monkeypatch.setattr(Dataset, "picture", lambda d, i: decoded.append(i.image) or picture(d, i))
    shipment = export_dataset(built, target, tmp_path / "out")
    assert sorted(decoded) == sorted(shipment.items) != []
    assert {path.name for path in tmp_path.glob("out/*/")} <= {"images"}
