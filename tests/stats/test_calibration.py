import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from cuspid.stats.calibration import auroc, calibration_error, platt, resampled, uncertain_band


@settings(deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans(), st.integers(1, 3)), max_size=30))
def test_auroc_is_the_weighted_share_of_pairs_in_the_right_order(rows):
    rows = [*rows, (1, True, 1), (2, False, 1)]
    pairs = [(np.sign(a - b) / 2 + 0.5, u * v) for a, t, u in rows for b, f, v in rows if t > f]
    wins, weights = zip(*pairs, strict=True)
    assert auroc(*map(np.array, zip(*rows, strict=True))) == pytest.approx(
        np.average(wins, weights=weights)
    )


def test_resamples_without_a_true_case_are_left_out():
    truth = np.arange(6) == 5
    estimate = resampled(auroc, np.arange(6.0), truth, np.arange(6))
    assert (estimate.low, estimate.value, estimate.high) == (1, 1, 1)


def test_one_kind_of_case_has_no_auroc():
    assert resampled(auroc, np.array([0.1, 0.9]), np.array([True, True]), np.arange(2)) is None


def test_platt_recovers_the_line_and_removes_the_error():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 1, 20_000)
    truth = rng.random(len(scores)) < expit(3 * scores - 2)
    slope, intercept = platt(scores, truth)
    assert (slope, intercept) == pytest.approx((3, -2), abs=0.1)
    assert calibration_error(expit(slope * scores + intercept), truth) < 0.01
    assert calibration_error(expit(scores), truth) > 0.15


def test_four_separable_cases_give_no_certainty():
    slope, intercept = platt(np.array([0.0, 0, 1, 1]), np.array([False, False, True, True]))
    assert expit(slope + intercept) == pytest.approx(0.75, abs=0.01)


def test_calibration_error_by_hand():
    chances, truth = np.array([0.05, 0.05, 0.95, 1.0]), np.array([False, True, True, True])
    assert calibration_error(chances, truth) == pytest.approx((0.9 + 0.05) / 4)


@given(st.lists(st.floats(0.001, 0.99), min_size=1, max_size=50))
def test_the_uncertain_band_is_never_empty(chances):
    low, high = uncertain_band(np.array(chances))
    assert 0 < low < high <= 0.5
