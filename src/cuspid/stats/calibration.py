"""Calibrating scores into probabilities, and measuring their AUROC and calibration error."""

import math
from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from cuspid.stats.intervals import Estimate, cluster_draws, percentile_interval

Array = NDArray[Any]

_RESAMPLES = 500
_CAUGHT, _LEAST_YES = 0.9, 0.3


def platt(scores: Array, truth: Array) -> tuple[float, float]:
    """Slope and intercept from score to logit.

    As in Platt (1999), the targets stop short of 0 and 1, so that few cases cannot give certainty.
    """
    from scipy.optimize import minimize  # slow to import

    positives, negatives = truth.sum(), (~truth).sum()
    targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    mean, spread = scores.mean(), scores.std() + 1e-9
    design = np.column_stack([(scores - mean) / spread, np.ones(len(scores))])

    def loss(line: Array) -> tuple[float, Array]:
        logits = design @ line
        error = np.mean(np.logaddexp(0, logits) - targets * logits)
        return float(error), design.T @ (expit(logits) - targets) / len(logits)

    slope, intercept = minimize(loss, [1, 0], jac=True, bounds=[(1e-3, None), (None, None)]).x
    return float(slope / spread), float(intercept - slope * mean / spread)


def uncertain_band(probabilities: Array) -> tuple[float, float]:
    """The probabilities at which the answers "uncertain" and "yes" begin.

    Yes starts where the expected F1 is highest, between 0.3 and 0.5. The band reaches down until
    nine in ten true cases lie above, but only to between 0.5 and 0.6 of its top.
    """
    falling = np.sort(probabilities)[::-1]
    caught = falling.cumsum()
    f1 = 2 * caught / (np.arange(1, len(falling) + 1) + caught[-1])
    high = max(
        f1.max() / 2, _LEAST_YES
    )  # a case raises the F1 if its probability exceeds half of it
    low = falling[np.searchsorted(caught, _CAUGHT * caught[-1])]
    return float(np.clip(low, 0.5 * high, 0.6 * high)), float(high)


def calibration_error(probabilities: Array, truth: Array, weights: Array | float = 1.0) -> float:
    """The expected calibration error, over ten bins of equal width."""
    weights = np.broadcast_to(weights, probabilities.shape)
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, (probabilities - truth) * weights)).sum() / weights.sum())


def auroc(scores: Array, truth: Array, weights: Array | float = 1.0) -> float:
    """The area under the ROC curve. NaN without both a true and a false case."""
    from sklearn.metrics import roc_auc_score  # slow to import

    weights = np.broadcast_to(weights, scores.shape)
    if len(np.unique(truth[weights > 0])) < 2:
        return math.nan
    return float(roc_auc_score(truth, scores, sample_weight=weights))


def resampled(
    statistic: Callable[..., float], values: Array, truth: Array, clusters: Array
) -> Estimate | None:
    """`auroc` or `calibration_error`, with an interval from resampling whole clusters."""
    if not len(values) or np.isnan(value := statistic(values, truth)):
        return None
    names, index = np.unique(clusters, return_inverse=True)
    draws = chain.from_iterable(cluster_draws(np.ones(len(names)), _RESAMPLES))
    again = np.array([statistic(values, truth, draw[index]) for draw in draws])
    # Resampling inflates a calibration error, so the interval is corrected for that bias.
    low, high = (percentile_interval(again) + value - np.nanmean(again)).clip(0, 1)
    return Estimate(value=value, low=low, high=high)
