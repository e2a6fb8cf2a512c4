"""95% intervals."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

RESAMPLES = 2000
_BATCH = 50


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
        low, high = np.percentile(resampled[np.isfinite(resampled)], [2.5, 97.5])
        return Estimate(value=value, low=low, high=high)

    @cached_property
    def _sums(self) -> NDArray[Any]:
        return np.asarray(self.rows.sum(0))

    @cached_property
    def _resampled_sums(self) -> NDArray[Any]:
        """Drawn in batches to bound memory. Where most rows repeat, like ones go together."""
        rng, count = np.random.default_rng(self.seed), len(self.rows)
        repeats = Counter(row.tobytes() for row in self.rows)
        distinct = np.array([np.frombuffer(row) for row in repeats])
        shares, sums = np.array(list(repeats.values())) / count, []
        for _ in range(RESAMPLES // _BATCH):
            if count <= 100 or len(repeats) < count / 10:
                sums.append(rng.multinomial(count, shares, _BATCH) @ distinct)
            else:
                picks = rng.integers(count, size=(_BATCH, count))
                sums.append(
                    np.array([np.bincount(p, None, count) for p in picks], float) @ self.rows
                )
        return np.concatenate(sums)


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(top / bottom)


def f1(hits: NDArray[Any], predicted: NDArray[Any], true: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(2 * hits / (predicted + true))
