import csv
import json

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import cochrans_q, mcnemar
from statsmodels.stats.multitest import multipletests

import cuspid
from benchmark_files import dentvlm_file, dentvlm_row, mmoral_row, score_dentvlm, score_mmoral
from helpers import run


def scored(folder, name, right, truth="Yes", wrong="No"):
    rows = [dentvlm_row(n, truth) for n in range(len(right))]
    dentvlm_file(folder, rows)
    out = folder / f"run-{len(list(folder.glob('run-*')))}"
    score_dentvlm(folder, rows, [truth if ok else wrong for ok in right], name=name, out=out)
    return out


def test_the_tests_agree_with_statsmodels(tmp_path):
    right = np.random.default_rng(0).random((60, 3)) < (0.85, 0.6, 0.4)
    runs = [scored(tmp_path, f"m{n}", right[:, n]) for n in (2, 0, 1)]
    (board,) = cuspid.compare(runs).boards
    assert [(entry.rank, entry.label) for entry in board.entries] == [
        (1, "m0"),
        (2, "m1"),
        (3, "m2"),
    ]
    theirs = cochrans_q(right)
    assert (board.cochran.q, board.cochran.p) == pytest.approx((theirs.statistic, theirs.pvalue))
    p_values = []
    for pair in board.pairs:
        a, b = right[:, int(pair.first[1])], right[:, int(pair.second[1])]
        p_values.append(mcnemar([[0, (a & ~b).sum()], [(b & ~a).sum(), 0]], exact=True).pvalue)
        assert pair.difference.low < pair.difference.value == pytest.approx(a.mean() - b.mean())
    assert [pair.p for pair in board.pairs] == pytest.approx(p_values)
    assert [pair.p_holm for pair in board.pairs] == pytest.approx(
        multipletests(p_values, method="holm")[1]
    )


def test_equal_runs_do_not_differ(tmp_path):
    (board,) = cuspid.compare([scored(tmp_path, "m", [1, 0]) for _ in range(2)]).boards
    assert (board.cochran.p, board.pairs[0].p_holm, [e.rank for e in board.entries]) == (
        1,
        1,
        [1, 1],
    )
    assert board.entries[0].label != board.entries[1].label


def test_questions_about_one_patient_widen_the_interval(tmp_path):
    def width(patients):
        rows = [
            dentvlm_row(0, "Yes", id=f"en_mal_item{n % patients}_v{n}_Open Bite")
            for n in range(600)
        ]
        accuracy = score_dentvlm(tmp_path, rows, ["Yes", "No"] * 300).metrics["accuracy"]
        return accuracy.high - accuracy.low

    assert width(600) == pytest.approx(2 * 1.96 * (0.25 / 600) ** 0.5, rel=0.1)
    assert width(20) > 4 * width(600)


def test_a_ranking_on_two_builds(tmp_path):
    runs = [scored(tmp_path, "a", [1, 1]), scored(tmp_path, "b", [1, 0])]
    runs += [scored(tmp_path, "a", [1, 0, 0]), scored(tmp_path, "b", [1, 1, 0])]
    done = run("compare", *runs, "--json", cwd=tmp_path)
    (change,) = json.loads(done.stdout)["rank_changes"]
    assert (change["ranks"], change["spearman"]) == ({"a": [1, 2], "b": [2, 1]}, pytest.approx(-1))
    assert "The data differ" in done.stderr
    assert "Places gained" in (tmp_path / "cuspid-comparison/report.html").read_text("utf-8")


def test_other_judges_are_warned_of(tmp_path):
    for name, whole in (("a", False), ("b", True)):
        score_mmoral(
            tmp_path,
            [mmoral_row(0, "Caries.")],
            ["Caries."],
            judge_reasoning=whole,
            out=tmp_path / name,
        )
    assert "The judges differ" in cuspid.compare([tmp_path / "a", tmp_path / "b"]).warnings[0]


def test_the_page_and_the_tables_keep_text_as_text(tmp_path, browser):
    name, markup = "=cmd_1&<b>", "No <img src=x onerror=\"document.title='hit'\">"
    runs = [
        scored(tmp_path, name, [1, 0, 0], wrong=markup),
        scored(tmp_path, "b", [0, 0, 0], wrong="Sorry"),
    ]
    cuspid.compare(runs, out=tmp_path / "out")
    rows = list(csv.DictReader((tmp_path / "out/tables/leaderboard.csv").read_text().splitlines()))
    assert [row["Model"] for row in rows] == [f"'{name}", "b", "Majority answer"]
    assert float(rows[0]["Accuracy"]) == pytest.approx(1 / 3) and rows[0]["Accuracy high"]
    assert r"=cmd\_1\&\textless{}b" in (tmp_path / "out/tables/leaderboard.tex").read_text()
    page = browser.new_page()
    page.goto((tmp_path / "out/report.html").as_uri())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [64] * 3
    assert page.locator(".reply:visible").count() == 5 and page.locator("td.heat").count()
    page.select_option("[name=model]", name)
    assert page.locator(".reply:visible .text").all_inner_texts() == [markup] * 2
    page.fill("[name=words]", "question 2")
    assert page.locator("article:visible").count() == 1
    page.select_option("[name=status]", "refused")
    assert page.locator("article:visible").count() == 0 and page.title() != "hit"
