"""Metrics over items that come in clusters, such as the questions about one patient."""

from array import array
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cuspid.stats.intervals import Clusters, Estimate

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Tally:
    clusters: Clusters
    statistic: Callable[..., NDArray[Any]]
    """Of the columns' sums."""

    def value(self) -> float | None:
        return self.clusters.value(self.statistic)

    def estimate(self) -> Estimate | None:
        return self.clusters.estimate(self.statistic)


def summed(entries: Iterable[tuple[str, K, *tuple[float, ...]]]) -> tuple[Clusters, list[K]]:
    """Add up each entry's numbers by its cluster and stratum.

    Returns:
        A row per cluster that holds one stratum's sums after another, and the strata.
    """
    clusters: dict[str, int] = {}
    strata: dict[K, int] = {}
    rows, columns, values = array("q"), array("q"), array("d")
    for cluster, stratum, *numbers in entries:
        rows.append(clusters.setdefault(cluster, len(clusters)))
        columns.append(strata.setdefault(stratum, len(strata)))
        values.extend(numbers)
    if not rows:
        return Clusters(np.zeros((0, 0))), []
    table = np.reshape(values, (len(rows), -1))
    counts = np.zeros((len(clusters), len(strata), table.shape[1]))
    np.add.at(counts, (np.array(rows), np.array(columns)), table)
    return Clusters(counts.reshape(len(clusters), -1)), list(strata)


def mean_of_ratios(entries: Iterable[tuple[str, Hashable, float, float]]) -> Tally:
    """Each stratum's summed top over its summed bottom, averaged over the strata that have one.

    Args:
        entries: Cluster, stratum, top and bottom.
    """

    def statistic(*sums: NDArray[Any]) -> NDArray[Any]:
        tops, bottoms = np.array(sums[::2]), np.array(sums[1::2])
        return np.asarray(np.where(bottoms > 0, tops / bottoms, 0).sum(0) / (bottoms > 0).sum(0))

    return Tally(summed(entries)[0], statistic)


def pooled(entries: Iterable[tuple[str, float, float]]) -> Tally:
    """The summed top over the summed bottom."""
    return mean_of_ratios((cluster, None, top, bottom) for cluster, top, bottom in entries)


def mean(entries: Iterable[tuple[str, float]]) -> Tally:
    return pooled((cluster, value, 1) for cluster, value in entries)
