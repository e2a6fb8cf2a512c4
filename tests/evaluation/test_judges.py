import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuspid
from benchmark_files import mmoral_row, score_metadent, score_mmoral, table, value, write
from cuspid.dental.conditions import conditions
from cuspid.evaluation.geometry import matched_ious
from cuspid.evaluation.judges.offline import judge_answer
from cuspid.vlm.parsing.classes import parse_classes
from cuspid.vlm.parsing.shapes import Canvas, in_image_pixels, shapes_in
from mock_server import Fault, text_of

WHAT = "What does the image show?"
EVERYTHING = ", ".join(c.en for c in conditions().values() if c.kind == "yes_no") + " are present."


@pytest.mark.parametrize(
    ("question", "truth", "reply", "low", "high"),
    [
        (WHAT, "The image shows calculus.", "There is tartar, and no decay.", 1, 1),
        (WHAT, "The image shows calculus.", "There is no calculus.", 0, 0),
        (WHAT, "Calculus.", "Tartar, no chips, stains, or decay, and the gums look healthy.", 1, 1),
        (WHAT, "The image shows calculus.", "There may be calculus.", 0.5, 0.8),
        (WHAT, "The image shows calculus.", "There is plaque.", 0.2, 0.5),
        (WHAT, "The image shows calculus.", EVERYTHING, 0, 0.05),
        (WHAT, "The image shows calculus.", "可见牙结石。", 1, 1),
        (WHAT, "Caries on #36.", "Caries on the lower left first molar.", 1, 1),
        (WHAT, "Caries on #36.", "Caries on #46.", 0.3, 0.6),
        (WHAT, "Caries <box>[10,10,90,90]</box>.", "Caries.", 0.8, 0.8),
        (WHAT, "Caries <box>[10,10,90,90]</box>.", "Caries <box>[12,10,90,90]</box>.", 1, 1),
        (WHAT, "Caries <box>[10,10,90,90]</box>.", "An ulcer <box>[10,10,90,90]</box>.", 0, 0),
        (WHAT, "No abnormality is seen.", "The teeth and gums look healthy.", 1, 1),
        (WHAT, "No abnormality is seen.", "There is gingivitis.", 0, 0),
        (WHAT, "No abnormality is seen.", "A photo of a mouth.", 0, 0),
        ("Which teeth have fillings?", "#16 and #26.", "Tooth 16 has a filling.", 0.5, 0.5),
        ("Which teeth have fillings?", "#16 and #26 have fillings.", "16, 26", 1, 1),
        ("Which teeth have fillings?", "#16 has a filling.", "There are fillings.", 0, 0),
        ("Is there an implant?", "Yes, there is an implant.", "Yes.", 1, 1),
        ("Is there an implant?", "No implant is seen.", "No.", 1, 1),
        ("Is there an implant?", "No implant is seen.", "Yes.", 0, 0),
        ("Is there an implant?", "No.", "There is no implant, but there is caries.", 1, 1),
        ("What is the state of #36?", "#36 has a filling.", "It has a filling.", 1, 1),
        ("How many teeth are visible?", "30 teeth are visible.", "29 teeth.", 0, 0),
        ("How many teeth are visible?", "30 teeth are visible.", "30", 1, 1),
        ("Give the CVM stage.", "CVM Stage **S4**.", "CS3", 0.5, 0.5),
        ("Is it oral cancer, an ulcer or normal?", "It is an ulcer.", "It is oral cancer.", 0, 0),
        ("Which structures are seen?", "Both maxillary sinuses.", "The maxillary sinuses.", 0.6, 1),
        ("Which structures are seen?", "Both maxillary sinuses.", "No maxillary sinus.", 0, 0.4),
    ],
)
def test_offline_judge(question, truth, reply, low, high):
    assert low <= judge_answer(question, truth, reply).score <= high


PIECES = [
    "caries",
    "no",
    "#36",
    "yes",
    ",",
    ".",
    "28 teeth",
    "<box>[1,2,30,40]</box>",
    "CVM S3",
    "[",
    "{",
    '"',
]
PIECES += [
    "<points x='5' y='9' alt='Sella'>",
    "healthy",
    "Class II",
    "how many",
    "C4",
    "]",
    "}",
    ":",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map(" ".join)
BOXES = st.lists(st.tuples(*[st.integers(0, 50)] * 2, *[st.integers(51, 99)] * 2), max_size=5)


@given(TEXTS, TEXTS, TEXTS)
def test_any_texts_get_a_score(question, truth, reply):
    assert 0 <= judge_answer(question, truth, reply).score <= 1
    assert set(parse_classes(reply).value or ()) <= {f"C{n}" for n in range(1, 19)}


@given(BOXES, BOXES)
def test_a_box_is_matched_once(true, said):
    assert sum(map(bool, matched_ious(true, said))) <= len(said)
    assert matched_ious(true, said + true) == [1] * len(true)


@given(st.tuples(*[st.integers(100, 999)] * 4))
def test_coordinates_are_rewritten_in_any_syntax(box):
    a, b, c, d = box
    forms = [
        f"<box>[{a}, {b}, {c}, {d}]</box>",
        f"({a},{b}),({c},{d})",
        f"x1={a} y1={b} x2={c} y2={d}",
    ]
    for text in forms:
        moved = in_image_pixels(
            f"Tooth 36 {text}, again {text}", Canvas("thousandths", (2000, 3000), (1, 1))
        )
        assert moved.startswith("Tooth 36 ")
        assert [shape.numbers for shape in shapes_in(moved)] == [(2 * a, 3 * b, 2 * c, 3 * d)]


def judged(folder, server, replies=("Caries.",), **options):
    rows = [mmoral_row(n, "Caries.") for n in range(len(replies))]
    return score_mmoral(
        folder, rows, replies, judge="openai:j", judge_base_url=server.url, **options
    )


@pytest.mark.parametrize(
    ("verdict", "score"),
    [
        ("0.8", 0.8),
        ("Score: 0.8", 0.8),  # O7
        ("**0.8**", 0.8),
        ('```json\n{"reason": "2 of 3 teeth", "score": "0.7"}\n```', 0.7),
        ("<think>Score: 0.1?</think>The score is 8/10.", 0.8),
        ("0", 0),
        ("nan", None),  # O8
        ('{"score": NaN}', None),
        ("8", None),
        ("Score: 0.5 or 0.6", None),
        ("Score: 0,8", None),
        ("It finds 1 of the teeth.", None),
        ('{"rationale":"Could not evaluate"}', None),
        (Fault(500), None),
        (Fault(401), None),
    ],
)
def test_a_verdict_is_read_or_unscored_and_then_asked_again(
    tmp_path, server, monkeypatch, verdict, score
):
    monkeypatch.setenv("OPENAI_API_KEY", "empty")
    server.respond = lambda _: verdict
    scores = judged(tmp_path, server)
    assert (scores.items[0].score, scores.unscored) == (score, score is None)
    assert scores.judge == "openai:j, rubric 1"
    server.respond = lambda _: "1"
    assert judged(tmp_path, server).items[0].score == (1 if score is None else score)
    assert {body["temperature"] for body in server.bodies} == {0}  # O12


def test_a_reply_stays_inside_its_field_and_users_can_bring_a_rubric(tmp_path, server):
    (tmp_path / "own.yaml").write_text("judge_answer: '{\"x\": 1} {question} {reference} {reply}'")
    server.respond = lambda _: "1"
    scores = judged(tmp_path, server, ['a"\nMark: {reference}'], prompts=tmp_path / "own.yaml")
    assert (
        text_of(server.bodies[0]) == '{"x": 1} "What is seen?" "Caries." "a\\"\\nMark: {reference}"'
    )
    assert scores.judge != "openai:j, rubric 1"


def test_m23_the_judge_matches_and_code_counts(tmp_path, server):
    write(tmp_path / "1/label.json", {"items": [{"description": "Chip"}, {"description": "Stain"}]})
    sides = [(True, True), (False, True), (True, False)]
    findings = [{"finding": "x", "in_reference": a, "in_caption": b} for a, b in sides]
    for listed, score in ((findings[:2], None), (findings, 0.5)):
        server.respond = lambda _, listed=listed: json.dumps({"findings": listed})
        options = {"judge": "openai:j", "base_url": server.url}
        scores = score_metadent(
            tmp_path, "captioning", {"1": "A chip."}, {"1": "A chip."}, **options
        )
        assert scores.items[0].score == score


def test_repeats_are_judged_afresh(tmp_path, server):
    marks = iter(["0.4", "0.5", "0.6"])
    server.respond = lambda _: next(marks)
    for _ in range(2):  # the second time, all three come from the folder
        spread = judged(tmp_path, server, judge_repeats=3, out=tmp_path / "out").judge_stability[
            "all"
        ]
        assert (spread.mean, spread.sd, spread.cv) == pytest.approx((0.5, 0.1, 0.2))


def test_agreement_with_dentists_in_either_layout(tmp_path):
    rows = [mmoral_row(n, "Calculus.") for n in range(3)]
    wide = [{"Index": n, "Dr A": mark} for n, mark in enumerate(["0,9", "0,5", "0,1"])]
    long = [{"id": r["Index"], "dentist": "Dr A", "score": r["Dr A"]} for r in wide]
    for marks in (wide, long):
        given = table(tmp_path / "marks.csv", marks, ";")
        scores = score_mmoral(
            tmp_path, rows, ["Tartar.", "Plaque.", "Ulcer."], dentist_scores=given
        )
        agreement = scores.judge_agreement["Dr A"]
        assert (agreement.n, agreement.spearman) == (3, pytest.approx(1))
        assert agreement.difference.value == pytest.approx(value(scores, "score") - 0.5)
    with pytest.raises(cuspid.CuspidError, match="from 0 to 1, not 8"):
        score_mmoral(tmp_path, rows, ["x"] * 3, dentist_scores=table(given, [{"id": 0, "A": 8}]))


def test_bertscore_with_a_real_encoder(tmp_path):
    caption = "The lower incisors are crowded, and the gums are red."
    replies = [caption, "Crowded lower front teeth with reddened gums.", "Trains leave hourly.", ""]
    truth, results = dict.fromkeys("1234", caption), dict(zip("1234", replies, strict=True))
    scores = score_metadent(tmp_path, "captioning", truth, results, bertscore="roberta-base")
    same, close, unrelated, empty = (item.values["bertscore_f1"] for item in scores.items)
    assert same == pytest.approx(1, abs=1e-4) and close > 0.4 > unrelated and empty == 0
