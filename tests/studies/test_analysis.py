"""Small cases whose figures can be worked out on paper."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.stats.sandwich_covariance import cov_cluster_2groups

from benchmark_files import table
from cuspid.stats.multireader import mean_of
from cuspid.studies.analysis import BEFORE_HELP, OTHER_READERS, SAME_READER
from cuspid.studies.importing import import_answers
from cuspid.studies.readings import Key
from cuspid.studies.report import StudyReport
from cuspid.studies.simulation import Simulation, simulate_study
from cuspid.studies.store import Study
from study_files import MODELS, make_study, truth_of


def figures_of(folder, rows):
    """A row is a junior's number, an item's, the arm, whether it was right, and other cells."""
    study = make_study(folder, readers={"junior": 4})
    blank = dict.fromkeys(key for *_, cells in rows for key in cells)
    records = [
        {"reader": f"junior-{reader}", "item": f"SECRET-{item}", "arm": arm}
        | {"answer": None if right is None else truth_of(item + (not right))}
        | blank
        | cells
        for reader, item, arm, right, cells in rows
    ]
    import_answers(study, table(folder / "given.tsv", records))
    report = StudyReport(study)
    assert "<svg" in report.page()
    return {key: estimate.value for key, estimate in report.estimates.items()}


def test_each_item_counts_once_and_repeats_count_only_for_self_consistency(tmp_path):
    shared = [(r, 0, "alone", r < 4, {"seconds": 10, "confidence": 5}) for r in (1, 2, 3, 4)]
    shared += [(r, 1, "alone", r < 3, {"seconds": 10, "confidence": 5}) for r in (1, 2, 3, 4)]
    own = [(1, n, "alone", False, {"seconds": 40, "confidence": 1}) for n in (7, 8)]
    again = [(1, 7, "alone", False), (1, 8, "alone", True), (2, 0, "alone", True)]
    repeats = [(*row, {"repeat": "yes", "seconds": 1}) for row in again]
    found = figures_of(tmp_path, shared + own + repeats)
    key = Key("accuracy", "alone", "junior")
    assert found[key] == approx((3 / 4 + 1 / 2) / 4)
    assert found[key._replace(by="task", group="caries")] == approx(5 / 8)
    assert found[key._replace(by="confidence", group="1")] == 0
    assert found[key._replace(measure="seconds")] == approx(25)
    assert found[key._replace(measure="self_consistency")] == approx((1 / 2 + 1) / 2)
    assert found[key._replace(measure="group_consistency")] == approx((3 / 4 + 2 / 4) / 2)
    assert not [key for key in found if key.by == "parity"]  # odd and even read the same items
    assert found[key._replace(measure="model_lead", model=MODELS[0])] == approx(3 / 4 - 5 / 16)
    assert found[Key("model_accuracy", model=MODELS[0])] == approx(8 / 12)
    assert found[key._replace(measure="sensitivity")] == approx((1 / 2 + 0) / 2)
    assert found[key._replace(measure="specificity")] == approx((3 / 4 + 0) / 2)
    assert found[Key("model_sensitivity", model=MODELS[1])] == 0
    assert found[Key("model_specificity", model=MODELS[1])] == approx(1)


def test_a_list_gets_part_credit_and_a_rating_gets_none(tmp_path):
    truth = "maxillary protrusion|mandibular retrognathism"
    item = {"id": 1, "task": "facial profile", "truth": truth, "prediction": "none"}
    table(tmp_path / "list.tsv", [item])
    study = make_study(
        tmp_path, items="list.tsv", models={"m": "list.tsv"}, arms=["alone", "rating"]
    )
    (tmp_path / "given.csv").write_text(
        "reader,item,answer,clarity\njunior-1,1,Maxillary protrusion,\njunior-2,1,,2\n"
    )
    import_answers(study, tmp_path / "given.csv")
    found = {k: f.value for k, f in StudyReport(study).estimates.items() if k.level == "junior"}
    assert found[Key("accuracy", "alone", "junior")] == 0
    assert {k.arm: value for k, value in found.items() if k.measure == "hit_rate"} == {"alone": 0.5}


def test_group_consistency_of_the_odd_and_the_even_readers(tmp_path):
    rows = [(r, r % 2, "alone", r != 4, {"accuracy": 0}) for r in (1, 2, 3, 4)]
    found, key = figures_of(tmp_path, rows), Key("group_consistency", "alone", "junior")
    assert [found[key._replace(by="parity", group=name)] for name in ("odd", "even")] == [1, 0.5]
    assert found[key] == 0.75


def test_answers_that_help_turned(tmp_path):
    alone = [(1, n, "alone", n >= 4, {}) for n in range(6)]
    helped = [(2, n, "answer", n in (0, 1, 2, 4), {}) for n in range(6)]
    same = [(1, n, "rationale", n != 5, {"first answer": truth_of(n + 1)}) for n in range(6)]
    found = figures_of(tmp_path, alone + helped + same)
    assert {key: value for key, value in found.items() if "_to_" in key.measure} == approx(
        {
            Key("wrong_to_right", "answer", "junior", versus=OTHER_READERS): 3 / 4,
            Key("right_to_wrong", "answer", "junior", versus=OTHER_READERS): 1 / 2,
            Key("wrong_to_right", "rationale", "junior", versus=SAME_READER): 1,
            Key("right_to_wrong", "rationale", "junior", versus=SAME_READER): 1 / 2,
            Key("wrong_to_right", "rationale", "junior", versus=BEFORE_HELP): 5 / 6,
        }
    )
    assert found[Key("accuracy_change", "answer", "junior", versus="alone")] == approx(2 / 6)


def test_consistency_of_each_rating_dimension(tmp_path):
    def rated(reader, accuracy, clarity, repeat=""):
        cells = {"model": MODELS[0], "accuracy": accuracy, "clarity": clarity, "repeat": repeat}
        return reader, 0, "rating", None, cells

    found = figures_of(
        tmp_path, [rated(1, 5, 0), rated(2, 5, 1), rated(3, 2, 2), rated(1, 5, 2, "yes")]
    )
    for dimension, own, group, mean in (("accuracy", 1, 2 / 3, 4), ("clarity", 0, 1 / 3, 1)):
        key = Key("self_consistency", "rating", "junior", dimension=dimension)
        assert found[key] == own
        assert found[key._replace(measure="group_consistency")] == approx(group)
        assert found[key._replace(measure="rating", model=MODELS[0])] == approx(mean)


def test_the_interval_of_a_rating_stays_on_its_scale(tmp_path):
    rows = [(n + 1, n, "rating", None, {"model": MODELS[0], "clarity": n}) for n in range(3)]
    figures_of(tmp_path, rows)
    key = Key("rating", "rating", "junior", model=MODELS[0], dimension="clarity")
    estimate = StudyReport(Study(tmp_path / "pilot")).estimates[key]
    assert (estimate.low, estimate.value, estimate.high) == approx((0, 1, 2))


def test_the_variance_is_that_of_two_way_clustering_in_statsmodels():
    rng = np.random.default_rng(0)
    readers, cases = (grid.ravel() for grid in np.indices((30, 80)))
    values = rng.normal(size=30)[readers] + 2 * rng.normal(size=80)[cases] + rng.normal(size=2400)
    both, by_reader, by_case = cov_cluster_2groups(
        sm.OLS(values, np.ones(2400)).fit(), readers, cases
    )
    df = both.item() ** 2 / (by_reader.item() ** 2 / 29 + by_case.item() ** 2 / 79)
    estimate = mean_of(values, np.ones(2400), cases, readers).estimate("plain")
    assert estimate.high - estimate.value == approx(stats.t.ppf(0.975, df) * both.item() ** 0.5)
    assert (estimate.readings, estimate.readers, estimate.cases) == (2400, 30, 80)


def test_a_mean_of_readers_own_figures_is_a_t_interval_over_readers():
    values = np.random.default_rng(2).normal(size=(9, 20))
    values -= 0.7 * values.mean(1, keepdims=True)  # readers differ less than their cases suggest
    mean = mean_of(values.ravel(), np.ones(180), np.arange(180), np.arange(180) // 20)
    estimate = mean.estimate("plain", of_readers=True)
    expected = stats.ttest_1samp(values.mean(1), 0).confidence_interval()
    assert (estimate.low, estimate.high) == approx(tuple(expected))


def test_without_readers_a_difference_is_a_paired_t_test():
    first, second = np.random.default_rng(1).normal(size=(2, 15))
    one, two = (mean_of(values, np.ones(15), np.arange(15)) for values in (first, second))
    estimate, test = (one - two).estimate("difference"), stats.ttest_rel(first, second)
    assert (estimate.low, estimate.high, estimate.p) == approx(
        (*test.confidence_interval(), test.pvalue)
    )


@pytest.mark.parametrize("readers", [np.zeros(20, int), np.arange(20) % 4])
def test_a_perfect_score_has_a_wide_interval_and_one_reader_has_none(readers):
    estimate = mean_of(np.ones(20), np.ones(20), np.arange(20), readers).estimate("share")
    assert (estimate.low, estimate.high) == (
        approx((0.82, 1), abs=0.01) if readers.any() else (None, None)
    )


@pytest.mark.parametrize("options", ["Yes|No", "No|Yes|Cannot tell", "是|否", "Present|Absent"])
def test_yes_and_no_count_for_sensitivity_however_they_are_spelt(tmp_path, options):
    items = [
        {
            "id": n,
            "question": "Caries?",
            "options": options,
            "truth": truth_of(n),
            "prediction": "y",
        }
        for n in range(4)
    ]
    items.append(items[0] | {"id": 9, "options": "Left|Right", "truth": "Left"})
    table(tmp_path / "own.tsv", items)
    study = make_study(tmp_path, items="own.tsv", models={"m": "own.tsv"}, arms=["alone"])
    given = [{"reader": "junior-1", "item": n, "answer": truth_of(n == 1)} for n in range(4)]
    import_answers(study, table(tmp_path / "given.tsv", given))
    report = StudyReport(study)
    found = {key: estimate.value for key, estimate in report.estimates.items()}
    assert [found[Key(name, "alone", "junior")] for name in ("sensitivity", "specificity")] == [
        0.5,
        1,
    ]
    assert found[Key("model_sensitivity", model="m")] == 1
    assert any("leave out 1 items" in warning for warning in report.warnings())


@pytest.mark.parametrize("seed", range(2))
def test_a_pilot_has_only_possible_intervals_and_axes(tmp_path, seed):
    study = simulate_study(Simulation(juniors=4, seniors=4, items=16, seed=seed), tmp_path / "s")
    report = StudyReport(study)
    longest = max(response.seconds for response in report.responses.values())
    limits = {"rating": (1, 5), "rating_lead": (-4, 4), "seconds": (0, 10 * longest)}
    limits["time_change"] = (-1, 100)
    for key, estimate in report.estimates.items():
        least, most = limits.get(key.measure, (-1, 1))
        assert estimate.low is None or least <= estimate.low <= estimate.high <= most, key
    ticks = re.findall(r'fill="#4c5867">([^<]+)</text>', report.page())
    shares = [float(tick[:-1]) for tick in ticks if tick.endswith("%")]
    assert (min(shares), max(shares)) == (-100, 100)
    assert max(float(tick) for tick in ticks if not tick.endswith("%")) < 3 * longest
