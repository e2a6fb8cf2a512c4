"""Tests of whether models differ on the same items, and correlations."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy import special


class CochranQ(BaseModel):
    q: float
    df: int
    p: float


def cochran_q(right: NDArray[Any]) -> CochranQ:
    """`right` is items x models, of booleans."""
    models, per_model, per_item = right.shape[1], right.sum(0, float), right.sum(1, float)
    spread = models * per_item.sum() - (per_item**2).sum()
    between = (models - 1) * (models * (per_model**2).sum() - per_model.sum() ** 2)
    q = between / spread if spread else 0.0
    return CochranQ(q=q, df=models - 1, p=special.chdtrc(models - 1, q))


def mcnemar_p(only_first: int, only_second: int) -> float:
    """The exact two-sided test, from the items that only one of two models got right."""
    from scipy.stats import binomtest  # slow to import

    if not (discordant := only_first + only_second):
        return 1.0
    return float(binomtest(only_first, discordant).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, adjusted for the number of tests by Holm's method, which SciPy lacks."""
    order, adjusted = np.argsort(p_values), np.ones(len(p_values))
    scaled = np.array(p_values, float)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(p) for p in adjusted]


def evenness_p(observed: Sequence[float], expected: Sequence[float]) -> float:
    """Pearson's test of counts against those expected."""
    statistic = sum((o - e) ** 2 / e for o, e in zip(observed, expected, strict=True))
    return float(special.chdtrc(len(observed) - 1, statistic))


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """None if either list is constant."""
    from scipy.stats import spearmanr  # slow to import

    if min(len(set(first)), len(set(second))) < 2:
        return None
    return float(spearmanr(first, second).statistic)
