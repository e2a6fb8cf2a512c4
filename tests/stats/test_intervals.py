import numpy as np
import pytest

from cuspid.stats.intervals import bootstrap, proportion, ratio


def test_wilson_matches_the_textbook():
    estimate = proportion(81, 263)  # Newcombe 1998, the first example
    assert (estimate.low, estimate.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_clusters_widen_the_interval():
    together = bootstrap([(10, 10), (0, 10)] * 10, ratio)
    apart = bootstrap([(1, 1), (0, 1)] * 100, ratio)
    assert together.value == apart.value == 0.5
    assert together.high - together.low > 2.5 * (apart.high - apart.low)


def test_a_share_of_nothing_is_undefined():
    assert bootstrap([], ratio) is None
    assert bootstrap(np.zeros((3, 2)), ratio) is None
