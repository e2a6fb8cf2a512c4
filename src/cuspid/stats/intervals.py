"""95% intervals."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

RESAMPLES = 2000


class Estimate(BaseModel):
    value: float
    low: float
    high: float


def proportion(hits: int, total: int) -> Estimate:
    """A share of independent trials, with Wilson's interval."""
    z2, share = 1.959964**2, hits / total
    middle = (hits + z2 / 2) / (total + z2)
    half = math.sqrt(z2 * (total * share * (1 - share) + z2 / 4)) / (total + z2)
    return Estimate(value=share, low=max(middle - half, 0), high=min(middle + half, 1))


def bootstrap(
    counts: ArrayLike, statistic: Callable[..., NDArray[Any]], seed: int = 0
) -> Estimate | None:
    """A statistic of summed counts, resampling whole clusters such as images or patients.

    Args:
        counts: One row per cluster.
        statistic: Takes the sum of each column, as arrays over the resamples.

    Returns:
        None where the statistic is undefined, as for a share of nothing.
    """
    rows = np.asarray(counts, float)
    if not len(rows):
        return None
    rng = np.random.default_rng(seed)
    even = np.full(len(rows), 1 / len(rows))
    sums = rng.multinomial(len(rows), even, RESAMPLES) @ rows
    with np.errstate(divide="ignore", invalid="ignore"):
        value, resampled = float(statistic(*rows.sum(0))), statistic(*sums.T)
    if not math.isfinite(value):
        return None
    low, high = np.percentile(resampled[np.isfinite(resampled)], [2.5, 97.5])
    return Estimate(value=value, low=low, high=high)


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(top / bottom)


def f1(hits: NDArray[Any], predicted: NDArray[Any], true: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(2 * hits / (predicted + true))
