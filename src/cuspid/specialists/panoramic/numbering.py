"""Numbering the teeth of one jaw so that the numbers follow the order of the arch."""

from dataclasses import dataclass

import numpy as np

from cuspid.specialists.frames import Array


@dataclass(frozen=True)
class Numbering:
    slots: list[int | None]
    """For each candidate, its place in the arch; None if it is left out."""
    posterior: Array
    """Candidates x places: the probability of each pairing, over all orderly numberings."""


def number_in_order(fit: Array, leave_out: Array) -> Numbering:
    """Give candidates, sorted along the arch, strictly increasing places.

    Args:
        fit: Candidates x places; how well each candidate suits each place. All positive.
        leave_out: For each candidate, the weight of its being no tooth of the arch.
    """
    count, places = fit.shape
    before = _paths(fit, leave_out, np.add)
    after = _paths(fit[::-1, ::-1], leave_out[::-1], np.add)[::-1, ::-1]
    # Ways for the candidates before i to stay below place j, and those after it above.
    below = np.cumsum(before[:-1], axis=1)[:, :-1]
    above = np.cumsum(after[1:, ::-1], axis=1)[:, ::-1][:, 1:]
    posterior = below * fit * above / before[-1].sum()

    best = _paths(fit, leave_out, np.maximum)
    slots: list[int | None] = [None] * count
    last = int(best[-1].argmax())
    for i in reversed(range(count)):
        if last and best[i, :last].max() * fit[i, last - 1] >= best[i, last] * leave_out[i]:
            slots[i] = last - 1
            last = int(best[i, :last].argmax())
    return Numbering(slots, posterior.reshape(count, places))


def _paths(fit: Array, leave_out: Array, combine: np.ufunc) -> Array:
    """Entry i, j weighs the numberings of i candidates whose last used place is j - 1."""
    table = np.zeros((fit.shape[0] + 1, fit.shape[1] + 1))
    table[0, 0] = 1
    for i, row in enumerate(fit):
        table[i + 1] = table[i] * leave_out[i]
        table[i + 1, 1:] = combine(table[i + 1, 1:], combine.accumulate(table[i])[:-1] * row)
    return table
