"""95% intervals."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

RESAMPLES = 2000
_BATCH = 50
_FEW_CLUSTERS = 100


class Estimate(BaseModel):
    value: float
    low: float
    high: float


def proportion(hits: int, total: int) -> Estimate:
    """A share of independent trials, with Wilson's interval."""
    from scipy.stats import binomtest  # slow to import

    low, high = binomtest(int(hits), int(total)).proportion_ci(method="wilson")
    return Estimate(value=hits / total, low=low, high=high)


def cluster_draws(repeats: NDArray[Any], resamples: int, seed: int = 0) -> Iterator[NDArray[Any]]:
    """How often each cluster is drawn, as resamples x clusters, in batches that bound memory.

    Args:
        repeats: For each distinct cluster, how many of the sample's clusters are equal to it.
    """
    rng, count = np.random.default_rng(seed), int(repeats.sum())
    for _ in range(resamples // _BATCH):
        if count <= _FEW_CLUSTERS or len(repeats) < count:
            yield rng.multinomial(count, repeats / count, _BATCH)
        else:  # the same distribution, drawn faster
            picks = rng.integers(count, size=(_BATCH, count))
            yield np.array([np.bincount(own, minlength=count) for own in picks], float)


def percentile_interval(resampled: NDArray[Any]) -> NDArray[Any]:
    """Over the resamples in which the statistic is defined."""
    return np.asarray(np.percentile(resampled[np.isfinite(resampled)], [2.5, 97.5]))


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
    return Clusters(np.asarray(counts, float), seed).estimate(statistic)


@dataclass(frozen=True)
class Clusters:
    """Counts by cluster, resampled once for any number of statistics."""

    rows: NDArray[Any]
    seed: int = 0

    def value(self, statistic: Callable[..., NDArray[Any]]) -> float | None:
        if not len(self.rows):
            return None
        with np.errstate(divide="ignore", invalid="ignore"):
            value = float(statistic(*self._sums))
        return value if math.isfinite(value) else None

    def estimate(self, statistic: Callable[..., NDArray[Any]]) -> Estimate | None:
        if (value := self.value(statistic)) is None:
            return None
        with np.errstate(divide="ignore", invalid="ignore"):
            resampled = statistic(*self._resampled_sums.T)
        low, high = percentile_interval(resampled)
        return Estimate(value=value, low=low, high=high)

    @cached_property
    def _sums(self) -> NDArray[Any]:
        return np.asarray(self.rows.sum(0))

    @cached_property
    def _resampled_sums(self) -> NDArray[Any]:
        """Where most rows repeat, equal ones are drawn together, which is faster."""
        rows, repeats = self.rows, np.ones(len(self.rows))
        distinct = Counter(row.tobytes() for row in rows)
        if len(rows) <= _FEW_CLUSTERS or len(distinct) < len(rows) / 10:
            rows = np.array([np.frombuffer(row) for row in distinct])
            repeats = np.array(list(distinct.values()))
        draws = cluster_draws(repeats, RESAMPLES, self.seed)
        return np.concatenate([batch @ rows for batch in draws])


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(top / bottom)


def f1(hits: NDArray[Any], predicted: NDArray[Any], true: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(2 * hits / (predicted + true))
