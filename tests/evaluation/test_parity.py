"""The authors' scorers, on stored predictions for their samples."""

import csv
import json

import pytest

import cuspid
from benchmark_files import value


@pytest.fixture
def parity(data):
    if not (data.parent / "parity").is_dir():
        pytest.skip("no parity folder beside CUSPID_DATA")
    return data.parent / "parity"


def loaded(path):
    if path.suffix == ".json":
        return json.loads(path.read_text(encoding="utf-8"))
    rows = csv.reader(path.read_text().splitlines())
    return [[float(c) if c[0].isdigit() else set(c.split("#")) for c in row] for row in rows]


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            assert_same(ours[key], theirs[key])
    elif isinstance(theirs, list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(theirs, float | int):
        assert ours == pytest.approx(theirs, abs=1e-9, rel=0)
    else:
        assert ours == theirs


def test_dentvlm(data, parity, tmp_path):
    test_set, folder = data / "dentvlm/data/test_set.json", parity / "dentvlm"
    scores = cuspid.score(
        "dentvlm", test_set, folder / "answer.json", as_published=True, out=tmp_path
    )
    assert_same(scores.published, loaded(folder / "scores.json"))
    assert_same(
        loaded(tmp_path / "authors/answer_score.json"), loaded(folder / "answer_score.json")
    )
    assert (scores.n, scores.answered) == (144, 144)


@pytest.mark.parametrize("task", ["vqa", "classification", "captioning"])
def test_metadent(data, parity, tmp_path, task):
    folder, options = parity / "metadent" / task, {}
    results = folder / "results.json"
    if task == "captioning":
        results, options = (
            data / "metadent/captioning.json",
            {"verdicts": folder / "judge_results.json"},
        )
    options |= {
        "sources": folder.parent / "distribution.json",
        "name": "synthetic",
        "out": tmp_path,
    }
    scores = cuspid.score(
        f"metadent-{task}", data / "metadent", results, as_published=True, **options
    )
    for expected in (folder / "expected").iterdir():
        assert_same(loaded(tmp_path / "authors/metric" / expected.name), loaded(expected))
    summary = loaded(folder.parent / "scores.json")[
        task.replace("captioning", "captioning_findings")
    ]
    assert_same({key: scores.published[key] for key in summary}, summary)
    assert list(scores.groups["source"]) == ["DS1", "DS2", "DS3"]


def test_perfect_answers_on_the_samples(data, tmp_path):
    """D13 and M13: the authors' averages count what the samples lack."""
    test_set = data / "dentvlm/data/test_set.json"
    rows = [r | {"pred_response": f"{r['gt_ans']}\n{r.get('area', '')}"} for r in loaded(test_set)]
    (tmp_path / "answer.json").write_text(json.dumps(rows))
    scores = cuspid.score("dentvlm", test_set, tmp_path, as_published=True)
    assert {metric.value for metric in scores.metrics.values()} == {1}
    assert scores.published["en"]["area_iou"]["average"] == pytest.approx(8 / 17)
    folder = data / "metadent"
    scores = cuspid.score("metadent-classification", folder, folder / "classification.json")
    assert value(scores, "macro_f1") == value(scores, "image_f1") == 1
    assert scores.metrics["image_f1"].baseline == pytest.approx(21 / 71)  # M14


def test_the_samples_own_faults_are_found(data, parity):
    """M22."""
    scores = cuspid.score("metadent-vqa", data / "metadent", parity / "metadent/vqa")
    found = {check.kind: len(check.ids) for check in scores.checks}
    assert (found["cites_description"], found["few_options"], found["skewed_keys"]) == (6, 5, 0)
    assert scores.metrics["accuracy"].baseline == pytest.approx(0.412, abs=0.001)
