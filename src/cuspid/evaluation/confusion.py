"""Figures from present-or-absent calls. A call that was not made is right for neither class."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuspid.evaluation.records import Graded
from cuspid.stats.intervals import Clusters
from cuspid.stats.tally import Tally, summed

Sums = NDArray[Any]
Rate = Callable[[Sums, Sums, Sums, Sums, Sums], Sums]
"""Of the true positives, false positives, true negatives, positives and negatives."""

_WIDTH = 5
_RATES: dict[str, Rate] = {
    "f1": lambda tp, fp, tn, pos, neg: 2 * tp / (tp + fp + pos),
    "precision": lambda tp, fp, tn, pos, neg: tp / (tp + fp),
    "sensitivity": lambda tp, fp, tn, pos, neg: tp / pos,
    "specificity": lambda tp, fp, tn, pos, neg: tn / neg,
    "balanced_accuracy": lambda tp, fp, tn, pos, neg: (tp / pos + tn / neg) / 2,
    "true_prevalence": lambda tp, fp, tn, pos, neg: pos / (pos + neg),
    "predicted_prevalence": lambda tp, fp, tn, pos, neg: (tp + fp) / (pos + neg),
}
_AVERAGED = {"f1": "f1", "precision": "precision", "recall": "sensitivity"}


def _entries(items: Sequence[Graded]) -> Iterator[tuple[str, str, bool, bool, bool, bool, bool]]:
    for item in items:
        cluster = item.question.cluster
        for name, (true, said) in item.grade.calls.items():
            yes = said is True
            yield (
                cluster,
                name,
                true and yes,
                yes and not true,
                said is False and not true,
                true,
                not true,
            )


def _by_class(sums: tuple[Sums, ...]) -> list[Sums]:
    """Each of the five counts, as classes x resamples."""
    return [np.array(sums[n::_WIDTH]) for n in range(_WIDTH)]


def _pooled(counts: Clusters, rate: Rate) -> Tally:
    return Tally(counts, lambda *sums: rate(*(column.sum(0) for column in _by_class(sums))))


def pooled_rates(items: Sequence[Graded]) -> dict[str, Tally]:
    counts, _ = summed((cluster, None, *numbers) for cluster, _, *numbers in _entries(items))
    return {
        name: Tally(counts, _RATES[name])
        for name in ("balanced_accuracy", "sensitivity", "specificity")
    }


def class_averages(items: Sequence[Graded]) -> dict[str, Tally]:
    """A macro average leaves out the classes that no image has."""
    counts, _ = summed(_entries(items))

    def macro(rate: Rate) -> Tally:
        def statistic(*sums: Sums) -> Sums:
            columns = _by_class(sums)
            there = columns[3] > 0
            return np.asarray((np.nan_to_num(rate(*columns)) * there).sum(0) / there.sum(0))

        return Tally(counts, statistic)

    return {f"macro_{name}": macro(_RATES[rate]) for name, rate in _AVERAGED.items()} | {
        f"micro_{name}": _pooled(counts, _RATES[rate]) for name, rate in _AVERAGED.items()
    }


def class_rates(items: Sequence[Graded]) -> dict[str, dict[str, Tally]]:
    counts, names = summed(_entries(items))

    def of_class(n: int, rate: Rate) -> Tally:
        return Tally(counts, lambda *sums: rate(*sums[n * _WIDTH : (n + 1) * _WIDTH]))

    return {
        name: {key: of_class(n, rate) for key, rate in _RATES.items()}
        for n, name in enumerate(names)
    }
