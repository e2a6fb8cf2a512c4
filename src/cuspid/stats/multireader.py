"""Means of readings, with 95% intervals that treat both readers and cases as samples.

Readings by one reader are related, and so are readings of one case, in any pattern of who read
what. The variance is that of clustering by case, plus what clustering by reader adds to it
(two-way clustering, with Bell and McCaffrey's correction for few clusters). Degrees of freedom are
Satterthwaite's, much as in Hillis's form of the Obuchowski-Rockette method.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

Array = NDArray[Any]
Scale = Literal["share", "positive", "plain", "difference", "log_ratio"]

_PAIR = 2**32


@dataclass(frozen=True, slots=True)
class ReaderEstimate:
    value: float
    low: float | None = None
    """None where the readings cannot give an interval, as with one reader."""
    high: float | None = None
    p: float | None = None
    """For a difference or ratio: two-sided, against none."""
    readings: int = 0
    readers: int = 0
    cases: int = 0


def _places(ids: Array) -> Array:
    """Numbers that are small enough to index an array. Most are already, which spares a sort."""
    return ids if ids.max(initial=0) < 2**14 else np.unique(ids, return_inverse=True)[1]


@dataclass(frozen=True)
class _Clusters:
    """Each reading's cluster, its part in the error of a mean, and its weight."""

    ids: Array
    errors: Array
    weights: Array

    @classmethod
    def of(cls, ids: Array, errors: Array, weights: Array) -> "_Clusters":
        """A cluster pulls the mean towards itself, which hides part of its error."""
        places = _places(ids)
        rest = 1 - np.bincount(places, weights)[places]
        return cls(ids, errors / np.sqrt(np.where(rest > 1e-9, rest, np.nan)), weights)

    @classmethod
    def joined(cls, parts: Sequence[tuple[float, "_Clusters"]]) -> "_Clusters":
        return cls(
            np.concatenate([part.ids for _, part in parts]),
            np.concatenate([factor * part.errors for factor, part in parts]),
            np.concatenate([abs(factor) * part.weights for factor, part in parts]),
        )

    def spread(self) -> tuple[float, float, int]:
        """The variance, and the effective and the real number of clusters."""
        if not len(self.ids):
            return 0.0, math.inf, 0
        places = _places(self.ids)
        errors, weights = np.bincount(places, self.errors), np.bincount(places, self.weights)
        effective = float(weights.sum() ** 2 / (weights @ weights))
        return float(errors @ errors), effective, int(np.count_nonzero(weights))


@dataclass(frozen=True)
class Mean:
    """A weighted mean, or a linear combination of such means."""

    value: float
    weight: float
    strata: frozenset[Hashable]
    cases: _Clusters
    readers: _Clusters
    cells: _Clusters
    """Of one reader and one case."""

    def __sub__(self, other: "Mean") -> "Mean":
        return _combined(self.value - other.value, [(1, self), (-1, other)])

    def log_ratio(self, other: "Mean") -> "Mean":
        parts = [(1 / self.value, self), (-1 / other.value, other)]
        return _combined(math.log(self.value / other.value), parts)

    def estimate(self, scale: Scale, *, of_readers: bool = False) -> ReaderEstimate:
        """A `log_ratio` is given as a relative change: -0.2 is a fifth less.

        Args:
            of_readers: It is a mean of readers' own values, each on cases that few others have.
                Their spread then holds the error of the cases too, and is the base.
        """
        by_case, case_count, cases = self.cases.spread()
        by_reader, reader_count, readers = self.readers.spread()
        counts = len(self.cases.ids), readers, cases
        value = math.expm1(self.value) if scale == "log_ratio" else self.value
        base, other = (by_reader, by_case) if of_readers else (by_case, by_reader)
        added = other - self.cells.spread()[0]
        if math.isnan(base + added):
            return ReaderEstimate(value, None, None, None, *counts)
        variance = base + max(added, 0)
        case_df = max(case_count - 1, 1)
        reader_df = max(reader_count - len(self.strata), 1)
        doubt = by_case**2 / case_df + by_reader**2 / reader_df
        varies = (error := math.sqrt(variance)) > 1e-9
        df = max(variance**2 / doubt, min(case_df, reader_df)) if varies else case_df
        t = float(special.stdtrit(df, 0.975))
        if scale == "share":
            value = min(max(value, 0), 1)
            most = math.inf if of_readers else counts[0]
            size = min(value * (1 - value) / variance, most) if varies else case_count
            return ReaderEstimate(value, *_wilson(value, size, t), None, *counts)
        if not varies:
            return ReaderEstimate(value, None, None, None, *counts)
        low, high = self.value - t * error, self.value + t * error
        if scale == "positive":
            low, high = (value * math.exp(sign * t * error / value) for sign in (-1, 1))
        elif scale == "log_ratio":
            low, high = math.expm1(low), math.expm1(high)
        tested = scale in ("difference", "log_ratio")
        p = 2 * float(special.stdtr(df, -abs(self.value) / error)) if tested else None
        return ReaderEstimate(value, low, high, p, *counts)


def _wilson(share: float, size: float, t: float) -> tuple[float, float]:
    """Wilson's interval at an effective sample size and a t quantile, which SciPy's cannot take."""
    middle = (share * size + t**2 / 2) / (size + t**2)
    half = t * math.sqrt(max(size * share * (1 - share), 0) + t**2 / 4) / (size + t**2)
    return max(middle - half, 0), min(middle + half, 1)


def mean_of(
    values: Array, weights: Array, cases: Array, *readers: Array, stratum: Hashable = None
) -> Mean:
    """The mean of readings by one group of like readers, such as a level.

    Args:
        cases: Each reading's case, as a number from 0.
        readers: The same for its reader. Give none for a model, which is not a sample, and two
            where each value compares two readers.
        stratum: Names the group.
    """
    total = float(weights.sum())
    shares = weights / total
    value = float(shares @ values)
    errors, times = shares * (values - value), len(readers)
    who = np.array(readers, np.int64).ravel()
    again = np.tile(errors, times), np.tile(shares, times) / max(times, 1)
    return Mean(
        value,
        total,
        frozenset([stratum]),
        _Clusters.of(cases, errors, shares),
        _Clusters.of(who, *again),
        _Clusters.of(who * _PAIR + np.tile(cases, times), *again),
    )


def pooled(means: Sequence[Mean]) -> Mean:
    """Over groups that the design fixes, so that the gaps between them are not error."""
    total = sum(mean.weight for mean in means)
    parts = [(mean.weight / total, mean) for mean in means]
    return _combined(sum(factor * mean.value for factor, mean in parts), parts)


def _combined(value: float, parts: Sequence[tuple[float, Mean]]) -> Mean:
    return Mean(
        value,
        sum(mean.weight for _, mean in parts),
        frozenset().union(*(mean.strata for _, mean in parts)),
        _Clusters.joined([(factor, mean.cases) for factor, mean in parts]),
        _Clusters.joined([(factor, mean.readers) for factor, mean in parts]),
        _Clusters.joined([(factor, mean.cells) for factor, mean in parts]),
    )
