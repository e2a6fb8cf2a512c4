"""The true value of each figure in a simulation.

They are plain means over many trials, each with a case and readers of its own. None of the
allocation, weighting or estimation that they check has a part in them.
"""

from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np

from cuspid.stats.multireader import Array
from cuspid.studies.analysis import OTHER_READERS
from cuspid.studies.design import ALL_LEVELS, ARMS, SCALE
from cuspid.studies.population import (
    DIMENSIONS,
    LEVELS,
    MODELS,
    RATING,
    TASKS,
    Draw,
    Population,
    SimulatedResponses,
)
from cuspid.studies.readings import Key
from cuspid.studies.simulation import Simulation, task_name

Sums = Iterator[tuple[Key, Array, Array]]
"""A figure is the mean of its values over the trials that are chosen."""

_DIAGNOSTIC = list(ARMS)[:RATING]
_LARGEST_GROUP = 25


def true_values(simulation: Simulation, trials: int = 100_000) -> dict[Key, float]:
    population = Population(simulation.effects, np.random.default_rng([simulation.seed, 1]))
    task = np.arange(trials) % min(TASKS, simulation.items)
    items = population.items(task, np.arange(trials))
    sums: dict[Key, Array] = {}
    for level, count in enumerate((simulation.juniors, simulation.seniors)):
        trial = _Trials(population, items, task, level)
        for key, values, chosen in (*trial.single(), *trial.grouped(count)):
            weight = count if key.measure == "self_consistency" else 1
            own = weight * np.array([values[chosen].sum(), chosen.sum()])
            for name in (LEVELS[level], ALL_LEVELS) if key.arm else ("",):
                sums[key._replace(level=name)] = sums.get(key._replace(level=name), 0) + own
    known = {key: float(top / bottom) for key, (top, bottom) in sums.items() if bottom}
    return known | dict(_contrasts(known))


class _Trials:
    def __init__(self, population: Population, items: Draw, task: Array, level: int) -> None:
        self.population, self.items, self.task = population, items, task
        self.levels = np.full(len(task), level)
        self.all = np.ones(len(task), bool)

    def _new_readers(self) -> tuple[Draw, Draw, Array]:
        population = self.population
        return population.readers(self.levels), self.items, population.quirks(len(self.task))

    def _answers(self, readers: tuple[Draw, Draw, Array], arm: int) -> SimulatedResponses:
        return self.population.answers(*readers, np.full(len(self.task), arm))

    def single(self) -> Sums:
        readers, other = self._new_readers(), self._answers(self._new_readers(), 0).right
        model_right = self.items.traits["model_right"]
        tasks = [("", "", self.all)] + [
            ("task", task_name(n), self.task == n) for n in range(TASKS)
        ]
        for n, model in enumerate(MODELS):
            for by, group, chosen in tasks:
                yield (
                    Key("model_accuracy", by=by, group=group, model=model),
                    model_right[:, n],
                    chosen,
                )
        for place, arm in enumerate(_DIAGNOSTIC):
            seen, again = self._answers(readers, place), self._answers(readers, place)
            groups = tasks + [("confidence", str(mark), seen.confidence == mark) for mark in SCALE]
            groups += [("complexity", str(mark), seen.complexity == mark) for mark in SCALE]
            groups += [("model_answer", "right", model_right[:, 0])]
            groups += [("model_answer", "wrong", ~model_right[:, 0])]
            for by, group, chosen in groups:
                yield Key("accuracy", arm, by=by, group=group), seen.right, chosen
                yield Key("seconds", arm, by=by, group=group), seen.seconds, chosen
            for model, lead in zip(MODELS, model_right.T - seen.right, strict=True):
                for by, group, chosen in tasks:
                    yield Key("model_lead", arm, by=by, group=group, model=model), lead, chosen
            yield Key("self_consistency", arm), seen.right == again.right, self.all
            yield Key("wrong_to_right", arm, versus=OTHER_READERS), seen.right, other == 0
            yield Key("right_to_wrong", arm, versus=OTHER_READERS), 1 - seen.right, other == 1
        marks, later = self.population.marks(*readers), self.population.marks(*readers)
        for column, name in enumerate(DIMENSIONS):
            alike = (marks == later)[:, :, column].mean(1)
            yield Key("self_consistency", "rating", dimension=name), alike, self.all
            for n, model in enumerate(MODELS):
                yield (
                    Key("rating", "rating", model=model, dimension=name),
                    marks[:, n, column],
                    self.all,
                )

    def grouped(self, count: int) -> Sums:
        """Odd and even readers form two groups, and a group's consistency depends on its size."""
        sizes = [size for size in (count // 2, count - count // 2) if size > 1]
        if not sizes or sizes[-1] > _LARGEST_GROUP:
            return
        size = np.resize(sizes, len(self.task))
        right = np.zeros((RATING, len(size)))
        votes = np.zeros((len(SCALE), len(size), len(MODELS), len(DIMENSIONS)), np.int8)
        for member in range(sizes[-1]):
            readers, there = self._new_readers(), member < size
            right += np.array([self._answers(readers, arm).right for arm in range(RATING)]) * there
            votes += np.equal.outer(SCALE, self.population.marks(*readers)) & there[:, None, None]
        for arm, share in zip(_DIAGNOSTIC, right / size, strict=True):
            yield Key("group_consistency", arm), np.maximum(share, 1 - share), self.all
        for name, share in zip(DIMENSIONS, votes.max(0).mean(1).T / size, strict=True):
            yield Key("group_consistency", "rating", dimension=name), share, self.all


def _contrasts(known: dict[Key, float]) -> Iterator[tuple[Key, float]]:
    for level in (*LEVELS, ALL_LEVELS):
        for less, more in combinations(_DIAGNOSTIC, 2):
            gain = known[Key("accuracy", more, level)] - known[Key("accuracy", less, level)]
            ratio = known[Key("seconds", more, level)] / known[Key("seconds", less, level)]
            yield Key("accuracy_change", more, level, versus=less), gain
            yield Key("time_change", more, level, versus=less), ratio - 1
        for name in DIMENSIONS:
            first, second = (
                Key("rating", "rating", level, model=m, dimension=name) for m in MODELS
            )
            yield (
                first._replace(measure="rating_lead", versus=second.model),
                known[first] - known[second],
            )
    for arm in _DIAGNOSTIC:
        for level, other in permutations(LEVELS):
            gap = known[Key("accuracy", arm, level)] - known[Key("accuracy", "alone", other)]
            yield Key("level_gap", arm, level, versus=other), gap
