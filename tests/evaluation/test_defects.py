"""Each known fault of the authors' scorers, by its number, with the right result."""

import json

import pytest

import cuspid
from benchmark_files import (
    OPTIONS,
    dentvlm_row,
    mmoral_row,
    score_dentvlm,
    score_metadent,
    score_mmoral,
    table,
    value,
    vqa_row,
    write,
)

ANGLE, MIDLINE, TYPES = "Angle's Classification", "Midline Deviation", "Types of Malocclusion"
UPPER_FRONT = "the anterior region of the upper dentition"


@pytest.mark.parametrize(
    ("task", "truth", "reply", "parsed", "score", "theirs"),
    [
        ("Caries", "No", "I cannot help with that.", None, 0, 1),  # D1
        ("Caries", "Yes", "Yes, caries is noted", "yes", 1, 0),  # D2
        ("Caries", "No", "Unknown", None, 0, 1),  # D3
        ("Caries", "否", "不是", "no", 1, 0),  # D4
        ("Caries", "否", "这是正常牙齿，未见龋坏", "no", 1, 0),
        ("Caries", "Yes", "Caries is present", "yes", 1, 0),  # D5
        ("Caries", "Yes", "是", "yes", 1, 0),
        (ANGLE, "Angle Class II", "It is Class II", "II", 1, 0),  # D6
        (ANGLE, "Angle Class I", "I cannot tell", None, 0, 1),
        (ANGLE, "Angle Class I", "Class IV", None, 0, 1),
        (ANGLE, "安氏II类", "安氏二类", "II", 1, 0),  # D7
        (MIDLINE, "Abnormal", "Not normal", "abnormal", 1, 0),  # D8
        (MIDLINE, "正常", "未见异常", "normal", 1, 0),
        (TYPES, "deep overbite", "no deep overbite", [], 0, 1),  # D9
        (TYPES, "deep overbite", "deep overbite, no open bite", ["deep_overbite"], 1, 0),
        ("Facial Profile", "normal", "abnormal", None, 0, 1),  # D10
        (TYPES, "dental crowding,open bite", "crowding", ["dental_crowding"], 0.5, 0),  # D11
        (TYPES, "深覆合", "深覆𬌗", ["deep_overbite"], 1, 0),
        (TYPES, "normal", "Normal", [], 1, 0),  # D12
        ("Caries", "Yes", None, None, 0, 0),  # D19
        ("Caries", "Yes", "\n```\nYes\n```", "yes", 1, 0),  # D20
    ],
)
def test_dentvlm_answers(tmp_path, task, truth, reply, parsed, score, theirs):
    row = dentvlm_row(1, truth, task, "en" if truth.isascii() else "zh")
    scores = score_dentvlm(tmp_path, [row], [reply], as_published=True, out=tmp_path / "out")
    assert (scores.items[0].parsed, scores.items[0].score) == (parsed, score)
    assert scores.answered == (parsed is not None)
    details = json.loads((tmp_path / "out/authors/answer_score.json").read_text("utf-8"))
    assert details[1]["ans_score"] == theirs


def test_d12_an_empty_area_is_named(tmp_path):
    scores = score_dentvlm(tmp_path, [dentvlm_row(1, "Yes", area="")], ["Yes"], as_published=True)
    assert scores.checks[0].ids == ["en_dis_panoramic_1_Caries"]
    assert "region_iou" not in scores.metrics


@pytest.mark.parametrize(
    ("area", "reply"),
    [
        (UPPER_FRONT, "Yes\nIn the upper anterior teeth."),
        ("上、下牙列的前牙区", "是\n位于上下牙列的前牙区。"),
        (UPPER_FRONT, f"Yes\nIt is in {UPPER_FRONT}. The lower left posterior region is healthy."),
    ],
)
def test_d14_regions_in_other_words(tmp_path, area, reply):
    assert (
        value(score_dentvlm(tmp_path, [dentvlm_row(1, "Yes", area=area)], [reply]), "region_iou")
        == 1
    )


def test_d15_a_missed_lesion_lowers_the_comparable_iou(tmp_path):
    rows = [dentvlm_row(n, "Yes", area=UPPER_FRONT) for n in range(2)]
    scores = score_dentvlm(tmp_path, rows, [f"Yes\n{UPPER_FRONT}", "No"])
    assert (value(scores, "region_iou"), value(scores, "region_iou_all")) == (1, 0.5)


def test_d16_d17_d18_missing_rows_one_language_and_scoring_twice(tmp_path):
    rows = [dentvlm_row(n, "Yes") for n in range(4)]
    for _ in range(2):
        options = {"as_published": True, "out": tmp_path / "out"}
        scores = score_dentvlm(tmp_path, rows, ["Yes", ..., ..., ...], **options)
    assert (value(scores, "accuracy"), scores.statuses["missing"], scores.unscored) == (0.25, 3, 0)
    assert scores.published["en"]["acc"]["dis"]["average"] == 1
    assert "3 of 4 items have no prediction" in scores.warnings[0]


def test_d21_a_constant_answer_is_seen_to_be_trivial(tmp_path):
    rows = [dentvlm_row(n, "No" if n else "Yes") for n in range(10)]
    scores = score_dentvlm(tmp_path, rows, ["No"] * 10)
    assert value(scores, "accuracy") == scores.metrics["accuracy"].baseline == 0.9
    assert [value(scores, m) for m in ("sensitivity", "specificity", "balanced_accuracy")] == [
        0,
        1,
        0.5,
    ]


def test_patient_voting(tmp_path):
    views = [(p, v) for p in (1, 2, 3) for v in ("front", "left", "right")]
    rows = [dentvlm_row(0, "Yes", id=f"en_mal_item{p}_{v}_Open Bite") for p, v in views]
    scores = score_dentvlm(
        tmp_path, rows, ["Yes", "Yes", "No", "Yes", "No", "Sorry", "No", "No", "No"]
    )
    assert value(scores, "patient_majority") == pytest.approx(1 / 3)  # the tie is wrong
    assert value(scores, "patient_matching") == pytest.approx(2 / 3)
    assert {item.cluster for item in scores.items} == {"item1", "item2", "item3"}


def score_vqa(folder, answers, **options):
    rows = [vqa_row(n) for n in range(len(answers))]
    results = [row | {"AI_answer": answer} for row, answer in zip(rows, answers, strict=True)]
    return score_metadent(folder, "vqa", {"1": rows}, {"1": results}, **options)


def test_m1_m2_m6_unanswered_questions_are_wrong(tmp_path):
    scores = score_vqa(tmp_path, ["B"] + [None] * 9, as_published=True)
    assert (value(scores, "accuracy"), scores.published["total_acc"]) == (0.1, 1)
    assert "true_false_accuracy" not in scores.metrics and scores.published["judge_acc"] == 1
    assert value(score_vqa(tmp_path, [None], as_published=True), "accuracy") == 0


def test_m3_m7_m18_the_data_file_decides_what_is_asked_and_what_is_true(tmp_path):
    truth = {f"{n:09}": [vqa_row(1), vqa_row(2, "C")] for n in range(200)}
    results = {
        "000000150": [vqa_row(2, "A") | {"AI_answer": "A"}],
        "000000199": [vqa_row(2) | {"AI_answer": "C"}],
    }
    scores = score_metadent(tmp_path, "vqa", truth, results)
    assert (scores.n, scores.answered) == (400, 2)
    assert [item.id for item in scores.items if item.score] == ["000000199-2"]


def test_m4_m5_letters_in_any_dress(tmp_path):
    answers = ["b", "(B)", "Answer: (b)", "B. Implant", " B", '{"answer":"B"}']
    assert value(score_vqa(tmp_path, answers), "accuracy") == 1


@pytest.mark.parametrize(
    ("reply", "parsed"),
    [
        (["C14"], ["C14"]),  # M8
        ([{"category": "C14"}], ["C14"]),  # M9
        ([{"id": "c14"}], ["C14"]),  # M10
        ([{"id": 14}], ["C14"]),
        ({"findings": [{"id": "C14", "evidence": "Not C1."}]}, ["C14"]),
        (["I'm sorry, I can't"], None),  # M11
        ("I'm sorry, I can't find it in me to judge. No classes.", None),
        ({"failed": "timeout"}, None),
        (None, None),
        (["C19"], None),
        ([], []),
        ("None.", []),
        ({"C1": False, "C4": True}, ["C4"]),
        ([[{"1": "C6"}], {"name": "Oral ulcer"}], ["C6", "C17"]),
        ('```json\n[{"id": "C4", "name": "Gingival inflammation"}, {"id": "C6", "na', ["C4", "C6"]),
        ("I see C4 and C6, but no C1.", ["C4", "C6"]),
        ("[C1, C10]", ["C1", "C10"]),
        ("C2: Non-carious, unrestored tooth defect", ["C2"]),
        ("There is tartar and crowding, without decay.", ["C6", "C14"]),
        ("A photo of a mouth.", None),
    ],
)
def test_class_lists(tmp_path, reply, parsed):
    scores = score_metadent(
        tmp_path, "classification", {"1": parsed or []}, {"1": reply}, as_published=True
    )
    assert (scores.items[0].parsed, scores.items[0].score) == (parsed, parsed is not None)


def test_m12_m13_false_positives_count_and_absent_classes_do_not(tmp_path):
    every = [{"id": f"C{n}"} for n in range(1, 19)]
    scores = score_metadent(
        tmp_path, "classification", {"1": ["C1"], "2": []}, {"1": every, "2": every}
    )
    first = {name: metric.value for name, metric in scores.classes["all"]["C1"].items()}
    assert (first["specificity"], first["true_prevalence"], first["predicted_prevalence"]) == (
        0,
        0.5,
        1,
    )
    assert value(scores, "macro_f1") == pytest.approx(2 / 3)
    assert value(scores, "micro_f1") == pytest.approx(2 / 37)


def test_m15_m17_a_healthy_caption_is_right_and_needs_no_server(tmp_path):
    truth = {
        "1": {"description": "Healthy teeth, with no caries."},
        "2": {"description": "Teeth are intact."},
    }
    results = {
        "1": {"description": "A normal mouth."},
        "2": {"description": "Sorry, I can't help."},
    }
    scores = score_metadent(tmp_path, "captioning", truth, results, as_published=True)
    assert [(item.score, item.status) for item in scores.items] == [(1, "answered"), (0, "refused")]
    assert (scores.published["Avg_F1"], scores.judge) == (0, "offline-1")


def test_m16_counts_as_strings_and_a_failed_verdict(tmp_path):
    captions = {stem: {"description": "Caries."} for stem in "12"}
    verdicts = write(
        tmp_path / "judge.json", {"1": {"TP": "2", "FP": 0, "FN": 2}, "2": {"failed": "x"}}
    )
    scores = score_metadent(tmp_path, "captioning", captions, captions, verdicts=verdicts)
    assert (value(scores, "findings_recall"), scores.unscored) == (0.5, 1)


def test_m20_an_uncertain_finding_counts_neither_way(tmp_path):
    items = [
        {"description": "Calculus on 31"},
        {"description": "Caries on 36", "lowConfidence": True},
    ]
    write(tmp_path / "meta/1/label.json", {"items": items})
    for classes, caption in ((["C6"], "Tartar."), (["C1", "C6"], "Tartar and decay are seen.")):
        scores = score_metadent(tmp_path, "classification", {"1": ["C6"]}, {"1": classes})
        assert value(scores, "exact_match") == 1
        scores = score_metadent(
            tmp_path, "captioning", {"1": "Calculus and caries."}, {"1": caption}
        )
        assert value(scores, "findings_f1") == 1


def test_o1_o2_o3_options_are_never_guessed(tmp_path):
    right = [
        "The answer is B. It is dense.",
        "**B**",
        "<Answer>B</Answer>",
        "答案是B",
        "No Caries; Implant",
    ]
    right += ["A radiopaque screw is seen, so the answer is B", "Not (A); the answer is (B)"]
    replies = right + ["I cannot analyze images"] * 60
    rows = [mmoral_row(n, "B", options=OPTIONS) for n in range(len(replies))]
    first, second = (score_mmoral(tmp_path, rows, replies, as_published=True) for _ in range(2))
    assert [item.parsed for item in first.items] == ["B"] * 7 + [None] * 60
    assert first.statuses["refused"] == 60
    assert first.published == second.published and 15 < first.published["Overall"]["acc"] < 40


def test_o4_o5_o10_numbers_categories_and_rescoring(tmp_path):
    options = ["3", "32", "None", "NA"]
    rows = [mmoral_row(0, "B", options=options), mmoral_row(1, "C", "Teeth,Patho", options=options)]
    scores = score_mmoral(tmp_path, rows, ["There are 32 teeth", "A"], out=tmp_path / "out")
    teeth = scores.groups["category"]["Teeth"]
    assert (teeth.n, teeth.metrics["score"].value, scores.checks) == (2, 0.5, [])
    scores = score_mmoral(tmp_path, rows, ["B", "A"], as_published=True)
    assert scores.published["Teeth"] == {"tot": 4, "acc": 75}
    assert value(score_mmoral(tmp_path, rows, ["B", "None"], out=tmp_path / "out"), "accuracy") == 1


def test_the_authors_count_a_bare_key_twice_in_open_questions(tmp_path):
    rows = [mmoral_row(0, "Caries."), mmoral_row(1, "A cyst.", "Teeth,Patho")]
    marks = [{"index": 0, "score": 1, "log": "très bien"}, {"index": 1, "score": 0, "log": "no"}]
    verdicts = table(tmp_path / "verdicts.csv", marks)
    verdicts.write_bytes(verdicts.read_text("utf-8").encode("cp1252"))
    scores = score_mmoral(
        tmp_path, rows, ["Caries."] * 2, as_published=True, verdicts=verdicts, encoding="cp1252"
    )
    assert scores.published["Teeth"] == {"tot": 3, "acc": pytest.approx(66.7, abs=0.05)}
    assert scores.published["Overall"] == {"tot": 2, "acc": 50}


@pytest.mark.parametrize("cell", ["", "nan", "NaN", "['nan']"])
def test_an_image_cell_of_nan_is_a_text_only_question(tmp_path, server, cell):
    data = table(tmp_path / "b.tsv", [mmoral_row(0, "B", options=OPTIONS, image=cell)])
    server.respond = lambda _: "B"
    scores = cuspid.evaluate(
        "mmoral", data, model="openai:m", base_url=server.url, out=tmp_path / "o"
    )
    assert (value(scores, "score"), scores.unscored, scores.checks) == (1, 0, [])


def test_o6_o9_whole_keys_within_their_modality(tmp_path):
    categories = ["PA,Apical Periodontitis", "PA,Caries", "II_Dx-I, Caries"]
    rows = [mmoral_row(n, "Caries.", category) for n, category in enumerate(categories)]
    scores = score_mmoral(tmp_path, rows, ["Caries."] * 3, as_published=True)
    assert list(scores.groups["subcategory"]) == [
        "II_Dx-I: Caries",
        "PA: Apical Periodontitis",
        "PA: Caries",
    ]
    assert (scores.published["Periodontitis"]["tot"], scores.published["Caries"]["tot"]) == (1, 2)


def test_o11_o16_geometry_is_computed(tmp_path):
    points = "<points x='100' y='100' alt='Sella'></points>, <points x='900' y='100' alt='Nasion'></points>"
    rows = [
        mmoral_row(0, "Caries <box>[0,0,100,100]</box> and <box>[200,0,300,100]</box>."),
        mmoral_row(
            1, f"{points}\\nThe patient is at CVM Stage S4.", "CE", "Landmarks and CVM stage?"
        ),
        mmoral_row(2, "There are 28 teeth.", "II_Loc", "How many teeth are there?"),
    ]
    replies = [
        'Caries: {"box_2d": [0, 0, 100, 50]}',
        "<points>(x='103', y='104', alt='Sella')</points> CS5",
        "26 teeth",
    ]
    scores = score_mmoral(tmp_path, rows, replies)
    wanted = {
        "box_iou": 0.25,
        "landmark_error_px": 5,
        "landmarks_placed": 0.5,
        "tooth_count_error": 2,
    }
    wanted |= {"cvm_exact": 0, "cvm_within_one": 1, "tooth_count_exact": 0}
    assert {name: value(scores, name) for name in wanted} == wanted


def test_o13_only_the_answer_is_judged_unless_asked(tmp_path):
    rows, reply = (
        [mmoral_row(0, "Calculus.")],
        "<Think>There is caries.</Think><Answer>Tartar.</Answer>",
    )
    assert value(score_mmoral(tmp_path, rows, [reply]), "score") == 1
    whole = score_mmoral(tmp_path, rows, [reply], judge_reasoning=True)
    assert value(whole, "score") < 1 and whole.judge == "offline-1, with reasoning"


def test_a_blank_right_option_is_flagged(tmp_path):
    scores = score_mmoral(tmp_path, [mmoral_row(7, "D", options=["#15", "#16", "#17", ""])], ["A"])
    assert (scores.checks[0].kind, scores.checks[0].ids, scores.n) == ("blank_answer", ["7"], 1)


def test_the_wrong_prediction_file_is_refused(tmp_path):
    data = table(tmp_path / "bench.tsv", [mmoral_row(1, "Caries.")])
    with pytest.raises(cuspid.CuspidError, match="No row of"):
        cuspid.score(
            "mmoral", data, table(tmp_path / "p.csv", [{"index": 9, "prediction": "x"}], ";")
        )


def test_a_class_marked_zero_is_not_listed(tmp_path):
    scores = score_metadent(
        tmp_path, "classification", {"a": ["C2"]}, {"a": "C1: 0\nC2: 1\nC3 = false"}
    )
    assert scores.items[0].parsed == ["C2"]
