"""A study's responses as columns of numbers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cuspid.stats.multireader import Array, Mean, ReaderEstimate, mean_of, pooled
from cuspid.studies.answers import yes_no_keys
from cuspid.studies.design import ALL_LEVELS, Design
from cuspid.studies.records import ReaderResponse, Slot, StudyItem, StudyReader
from cuspid.studies.store import Study


class Key(NamedTuple):
    """Names a figure. docs/study.md lists the measures."""

    measure: str
    arm: str = ""
    level: str = ""
    by: str = ""
    group: str = ""
    """One value of `by`."""
    model: str = ""
    dimension: str = ""
    versus: str = ""


Estimates = dict[Key, ReaderEstimate]
Entries = Iterator[tuple[Key, ReaderEstimate]]


def _yes_or_no(item: StudyItem) -> str:
    return next((answer for answer, key in yes_no_keys(item).items() if key == item.truth), "")


def _coded(names: Iterable[str | None]) -> Array:
    codes: dict[str | None, int] = {}
    return np.array([codes.setdefault(name, len(codes)) for name in names], int)


@dataclass(frozen=True)
class Layout:
    """What is known before anyone reads."""

    design: Design
    readers: list[str]
    levels: list[str]
    level_of_reader: Array
    tasks: list[str]
    task_of_item: Array
    case_of_item: Array
    is_list: Array
    plain_truth: Array
    """`yes` or `no`; blank for an item with other options."""
    model_right: Array
    """Items x models; NaN for an open item."""
    model_hit_rate: Array

    @classmethod
    def of(
        cls, design: Design, items: Sequence[StudyItem], readers: Sequence[StudyReader]
    ) -> "Layout":
        tasks = sorted({item.task for item in items})
        places = {task: place for place, task in enumerate(tasks)}
        answers = [[item.replies[model].answer for model in design.models] for item in items]
        pairs = list(zip(items, answers, strict=True))
        return cls(
            design,
            [reader.name for reader in readers],
            list(dict.fromkeys(reader.level for reader in readers)),
            _coded(reader.level for reader in readers),
            tasks,
            np.array([places[item.task] for item in items]),
            _coded(item.case for item in items),
            np.array([item.multiple for item in items]),
            np.array(list(map(_yes_or_no, items))),
            np.array(
                [[a == i.truth if i.options else None for a in own] for i, own in pairs], float
            ),
            np.array([list(map(item.hit_rate, own)) for item, own in pairs], float),
        )

    @property
    def number_of_reader(self) -> Array:
        """Within the level, from 0."""
        levels = self.level_of_reader
        return np.array([(levels[:n] == level).sum() for n, level in enumerate(levels)])

    @property
    def shown_levels(self) -> list[str]:
        return [*self.levels, ALL_LEVELS] if len(self.levels) > 1 else self.levels


@dataclass(frozen=True)
class Readings:
    """A row for each response. What a reader did not give is NaN."""

    layout: Layout
    reader: Array
    arm: Array
    """Its place in the design."""
    item: Array
    repeat: Array
    answer: Array
    """Equal numbers are equal answers."""
    right: Array
    hit_rate: Array
    first_right: Array
    confidence: Array
    complexity: Array
    seconds: Array
    marks: Array
    """Rows x models x dimensions."""

    @classmethod
    def of(cls, study: Study, responses: Mapping[Slot, ReaderResponse]) -> "Readings":
        design = study.design
        rows = [(study.items[slot.item], response) for slot, response in responses.items()]
        marks = np.full((len(rows), len(design.models), len(design.dimensions)), np.nan)
        for n, (_, response) in enumerate(rows):
            if given := response.ratings:
                marks[n] = [
                    [given.get(model, {}).get(d.name, np.nan) for d in design.dimensions]
                    for model in design.models
                ]
        return cls(
            Layout.of(design, study.items, study.readers),
            reader=np.array([slot.reader for slot in responses], int),
            arm=np.array([design.arms.index(slot.arm) for slot in responses], int),
            item=np.array([slot.item for slot in responses], int),
            repeat=np.array([slot.repeat for slot in responses], bool),
            answer=_coded(r.answer for _, r in rows),
            right=np.array([r.answer and r.answer == i.truth for i, r in rows], float),
            hit_rate=np.array(
                [i.hit_rate(r.answer) if i.multiple and r.answer else None for i, r in rows], float
            ),
            first_right=np.array(
                [r.first_answer and r.first_answer == i.truth for i, r in rows], float
            ),
            confidence=np.array([r.confidence for _, r in rows], float),
            complexity=np.array([r.complexity for _, r in rows], float),
            seconds=np.array([r.seconds for _, r in rows], float),
            marks=marks,
        )

    def __len__(self) -> int:
        return len(self.reader)

    def where(self, chosen: Array) -> "Readings":
        return replace(self, **{f.name: getattr(self, f.name)[chosen] for f in fields(self)[1:]})

    def in_arm(self, arm: str, *, repeats: bool = False) -> "Readings":
        """Its first showings, or else its repeats."""
        arms: list[str] = list(self.layout.design.arms)
        place = arms.index(arm) if arm in arms else -1
        return self.where((self.arm == place) & (self.repeat == repeats))

    @cached_property
    def level(self) -> Array:
        return np.asarray(self.layout.level_of_reader[self.reader])

    @cached_property
    def case(self) -> Array:
        return np.asarray(self.layout.case_of_item[self.item])

    @cached_property
    def task(self) -> Array:
        return np.asarray(self.layout.task_of_item[self.item])

    @cached_property
    def level_item(self) -> Array:
        """Equal where both level and item are."""
        return np.asarray(self.item * len(self.layout.levels) + self.level)

    @cached_property
    def reader_item(self) -> Array:
        return np.asarray(self.item * len(self.layout.readers) + self.reader)

    @cached_property
    def weight(self) -> Array:
        """Within a level each item counts once, however many read it."""
        return np.asarray(1 / sizes_of(self.level_item))

    def means(
        self, values: Array, weights: Array | None = None, partner: Array | None = None
    ) -> dict[str, Mean]:
        """By level, and over all levels. Rows without a value or a weight are left out.

        Args:
            partner: The second reader, where each value compares two.
        """
        weights = self.weight if weights is None else weights
        usable, means = ~np.isnan(values) & (weights > 0), {}
        for place, level in enumerate(self.layout.levels):
            if len(rows := np.flatnonzero(usable & (self.level == place))):
                readers = [who[rows] for who in (self.reader, partner) if who is not None]
                means[level] = mean_of(
                    values[rows], weights[rows], self.case[rows], *readers, stratum=level
                )
        if means and len(self.layout.levels) > 1:
            means[ALL_LEVELS] = pooled(list(means.values()))
        return means


def sizes_of(groups: Array) -> Array:
    """For each row, how many share its group."""
    _, places, counts = np.unique(groups, return_inverse=True, return_counts=True)
    return np.asarray(counts[places])


def matching(first: Array, second: Array) -> tuple[Array, Array]:
    """The places of every pair of equal values."""
    order = np.argsort(second, kind="stable")
    starts, ends = (np.searchsorted(second[order], first, side) for side in ("left", "right"))
    counts = ends - starts
    offsets = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return np.repeat(np.arange(len(first)), counts), order[offsets + np.arange(counts.sum())]
