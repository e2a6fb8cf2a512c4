import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import cuspid
from benchmark_files import dentvlm_file, dentvlm_row, mmoral_row, shade, table, vqa_row, write
from cuspid.errors import CuspidError
from cuspid.studies.answers import task_options, typed_answer
from cuspid.studies.creating import create_study
from cuspid.studies.design import BilingualText
from cuspid.studies.records import StudyItem
from helpers import pixels_of, save_image
from study_files import make_study, write_design


def created(folder, **keys):
    path = folder / "design.yaml"
    path.write_text(yaml.safe_dump({"readers": {"junior": 4}} | keys), encoding="utf-8")
    return create_study(path, folder / "study")


def test_images_are_copied_without_name_or_tags_and_masked(tmp_path):
    study = make_study(tmp_path, masks=[[0, 0, 1, 0.5]])
    for path in (study.folder / "images").iterdir():
        assert b"SECRET" not in path.read_bytes() and len(path.stem) == 16
    pixels = pixels_of(study.folder / "images" / study.items[11].images[0])
    assert pixels[:20].max() < 5 < 100 < pixels[30:].min()
    assert study.items[0].replies["ToothNet-7B"].text == "yes\nFIRST REASON 0, says […] <img src=x>"


def test_a_table_gives_every_kind_of_item_and_the_model_answers_too(tmp_path):
    (tmp_path / "items.csv").write_text(
        "Pilot study\n\nID;Patient;Task;Question;Options;Answer;Model answer\n"
        "1;p1;Tooth decay;;;Y;No, the enamel is sound.\n"
        "2;p1;Angle class;;;Class II;II\n"
        '3;p2;facial profile;;;"maxillary protrusion; 下颌后缩";maxillary protrusion\n'
        "4;p2;bone loss grade;How much?;Mild|Severe;severe;It is mild.\n"
        "5;p3;;Is it sharp?;;FALSE;I cannot tell.\n",
        encoding="utf-8",
    )
    study, warnings = created(
        tmp_path, items="items.csv", models={"m": "items.csv"}, arms=["alone", "answer"]
    )
    assert [(item.truth, item.replies["m"].answer) for item in study.items] == [
        ("yes", "no"),
        ("II", "II"),
        ("maxillary_protrusion|mandibular_retrognathism", "maxillary_protrusion"),
        ("Severe", "Mild"),
        ("no", None),
    ]
    assert [item.case for item in study.items] == ["p1", "p1", "p2", "p2", "p3"]
    assert "caries" in study.items[0].question.en and "龋" in study.items[0].question.zh
    assert warnings == [
        "5 items have no image.",
        "1 replies of m state no answer, and count as wrong.",
    ]


def test_the_truth_is_never_taken_for_the_models_answer(tmp_path):
    table(tmp_path / "items.csv", [{"id": 1, "task": "caries", "answer": "yes"}], ",")
    with pytest.raises(CuspidError, match="id and prediction"):
        created(tmp_path, items="items.csv", models={"m": "items.csv"})


def test_a_run_of_eval_gives_the_stored_answers(tmp_path, server):
    rows = [dentvlm_row(n, "Yes") for n in range(4)] + [dentvlm_row(9, "否", lang="zh")]
    data = dentvlm_file(tmp_path, rows)
    server.respond = lambda body: "<think>Dark spot, by gpt-9.</think><answer>Yes</answer>"
    cuspid.evaluate(
        "dentvlm", data, model="openai:gpt-9", base_url=server.url, out=tmp_path / "run"
    )
    study, _ = created(
        tmp_path,
        suite="dentvlm",
        items="test.json",
        only={"language": "en"},
        models={"ours": "run"},
    )
    assert [item.truth for item in study.items] == ["yes"] * 4
    reply = study.items[0].replies["ours"]
    assert (reply.answer, reply.text) == ("yes", "Dark spot, by […].\nYes")


@pytest.mark.parametrize(
    ("task", "truth", "result", "expected"),
    [
        ("vqa", [vqa_row(1)], [vqa_row(1) | {"AI_answer": "C"}], ("B", "C")),
        ("classification", [{"id": "C4"}, {"id": "C1"}], [], ("C1|C4", "none")),
        ("captioning", {"description": "Caries."}, {"description": "Sound."}, ("Caries.", None)),
    ],
)
def test_metadent_files(tmp_path, task, truth, result, expected):
    save_image(tmp_path / "images" / "a.jpg", shade(1))
    write(tmp_path / f"{task}.json", {"a": truth})
    write(tmp_path / "results.json", {"a": result})
    study, _ = created(
        tmp_path, suite=f"metadent-{task}", items=".", models={"m": "results.json"}, arms="rating"
    )
    (item,) = study.items
    assert (item.truth, item.replies["m"].answer) == expected and len(item.images) == 1


def test_open_questions_can_only_be_rated(tmp_path):
    table(tmp_path / "bench.tsv", [mmoral_row(n, "Caries of 16.") for n in range(3)])
    table(tmp_path / "m.tsv", [{"index": n, "prediction": "No caries."} for n in range(3)])
    with pytest.raises(CuspidError, match=r"3 items.*can only be rated"):
        created(tmp_path, suite="mmoral", items="bench.tsv", models={"m": "m.tsv"})


def test_lists_may_lack_their_brackets(tmp_path):
    readers = {"junior": "Ada, Li", "senior": "2"}
    study = make_study(tmp_path, readers=readers, arms="Alone, rating", dimensions="tone, depth")
    assert [reader.name for reader in study.readers] == ["Ada", "Li", "senior-1", "senior-2"]
    assert study.design.arms == ["alone", "rating"] and len(study.design.dimensions) == 2


def test_readers_from_a_table_and_a_seeded_sample(tmp_path):
    (tmp_path / "readers.csv").write_text(
        "Name,Level,Language\nAda,Junior,\n王,junior ,中文\n", encoding="utf-8"
    )
    study = make_study(tmp_path, readers="readers.csv", sample=5, arms=["alone", "answer"])
    assert [(r.level, r.language) for r in study.readers] == [("Junior", "en"), ("Junior", "zh")]
    assert len(study.items) == 5


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"reader": 3}, "reader: Extra inputs"),
        ({"readers": 3}, "give each level a number"),
        ({"readers": {"junior": 0}}, "give each level a number"),
        ({"readers": {"junior": 2000}}, "give each level a number"),
        ({"dimensions": ["Confidence"]}, "a column 'Confidence' already"),
        ({"dimensions": [{"name": "x", "scale": "1-5"}]}, "worst mark and the best"),
        ({"readers": {"a": ["Li"], "b": ["li"]}}, "'Li' is there twice"),
        ({"arms": ["rating", "alone"]}, "it comes last"),
        ({"models": {}}, "needs a model's stored answers"),
        ({"only": {"task": "implant"}}, "They have: calculus, caries"),
        ({"sample": 99}, "only 12"),
        ({"dimensions": [{"name": "x", "scale": [5, 1]}]}, "worst mark and the best"),
        ({"readers": {"a": 1}, "arms": ["answer", "alone"]}, "later read it with less"),
        ({"items": "lost.csv"}, "Cannot read"),
    ],
)
def test_a_faulty_design_is_named_and_leaves_nothing(tmp_path, keys, message):
    with pytest.raises(CuspidError, match=message):
        make_study(tmp_path, **keys)
    assert not (tmp_path / "pilot").exists()


def test_a_lost_image_or_answer_stops_it_and_a_study_is_never_overwritten(tmp_path):
    design, studies = write_design(tmp_path), tmp_path / "studies"
    (tmp_path / "SECRET-yes" / "9.jpg").write_text("damaged")
    with pytest.raises(CuspidError, match=r"SECRET-9.*Not a JPEG"):
        create_study(design, studies / "pilot")
    assert not list(studies.iterdir())
    (tmp_path / "SECRET-yes" / "9.jpg").unlink()
    answers = tmp_path / "RivalVLM.csv"
    answers.write_text("".join(answers.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(CuspidError, match=r"1 of 12.*RivalVLM.*no image file.*SECRET-9"):
        create_study(design, studies / "pilot")
    design.write_text(design.read_text() + "drop_incomplete: true\n")
    study, warnings = create_study(design, studies / "pilot")
    assert len(study.items) == 10 and [w[:10] for w in warnings] == ["Left out 1"] * 2
    with pytest.raises(CuspidError, match="is not empty"):
        create_study(design, studies / "pilot")


def test_the_real_dentvlm_sample(tmp_path, data):
    path = data / "dentvlm" / "data" / "test_set.json"
    rows = json.loads(path.read_text(encoding="utf-8"))
    write(tmp_path / "answer.json", [row | {"pred_response": row["gt_ans"]} for row in rows])
    keys = {"models": {"m": "answer.json"}, "arms": ["alone", "answer"], "only": {"family": "mal"}}
    study, warnings = created(tmp_path, suite="dentvlm", items=str(path), **keys)
    assert all(item.replies["m"].answer == item.truth for item in study.items)
    assert any(item.multiple for item in study.items) and "translations" in warnings[0]


def item_with(options, multiple=False):
    return StudyItem(
        id="1",
        case="1",
        task="",
        question=BilingualText.of(""),
        options=options,
        multiple=multiple,
        truth="",
    )


MALOCCLUSIONS = task_options("types_of_malocclusion")


@given(
    st.lists(st.sampled_from(list(MALOCCLUSIONS)), unique=True), st.sampled_from([", ", ";", "、"])
)
def test_a_typed_list_in_any_order_and_language(keys, separator):
    item = item_with(MALOCCLUSIONS, multiple=True)
    for lang in ("en", "zh"):
        text = separator.join(getattr(MALOCCLUSIONS[key], lang).upper() for key in keys)
        assert typed_answer(item, text or "None") == item.answer_of(keys)
        assert typed_answer(item, f"{text}{separator}hiccups") is None


def test_grades_that_differ_only_in_signs_stay_apart():
    item = item_with({key: BilingualText.of(key) for key in ("-", "+", "1.5", "15", "A+", "A-")})
    texts = ("'-", "+", "1.5", "15.0", "a-", "a", "2")
    assert [typed_answer(item, text) for text in texts] == ["-", "+", "1.5", "15", "A-", None, None]
