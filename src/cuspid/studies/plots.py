"""Estimates as dots with their intervals."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from cuspid.stats.multireader import ReaderEstimate
from cuspid.studies.grids import ARM_NAMES, Tables
from cuspid.studies.readings import Key

Unit = Literal["share", "seconds", "marks"]
Dot = tuple[str, str, ReaderEstimate]
"""Its row, its series and what it shows."""

WIDTH, LEFT, RIGHT = 540, 170, 520
MAX_ROWS = 80
TIME_AXIS_FACTOR = 2
"""An axis of time ends by this many times the longest estimate, so that the dots stay apart."""


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    rows: dict[str, list[tuple[str, ReaderEstimate]]]
    """By label, each dot with the name of its series."""
    series: dict[str, int]
    """Each with the number of its colour."""
    ticks: list[float]
    percent: bool

    def x(self, value: float) -> float:
        share = min((value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)
        return round(LEFT + share * (RIGHT - LEFT), 1)

    def written(self, value: float) -> str:
        return f"{value * 100:.3g}%" if self.percent else f"{round(value, 2):,g}"


def _ticks(low: float, high: float) -> list[float]:
    span = high - low
    unit = 10 ** math.floor(math.log10(span / 6))
    step = next(unit * n for n in (1, 2, 5, 10) if span / (unit * n) <= 6)
    first = math.floor(low / step + 1e-9)
    last = math.ceil(high / step - 1e-9)
    return [round(n * step, 9) for n in range(first, last + 1)]


def _axis(estimates: list[ReaderEstimate], unit: Unit, scale: tuple[int, int]) -> list[float]:
    """The ticks. Marks get their whole scale, and nothing else starts below what is possible."""
    if unit == "marks":
        span = scale[1] - scale[0]
        step = next(n for n in range(1, span + 1) if span % n == 0 and span / n <= 10)
        return list(map(float, range(scale[0], scale[1] + 1, step)))
    ends = [end for own in estimates for end in (own.value, own.low, own.high) if end is not None]
    if unit == "seconds":
        longest = max(own.value for own in estimates)
        return _ticks(0, max(min(max(ends), TIME_AXIS_FACTOR * longest), 1))
    low, high = min(ends), max(ends)
    if high - low < 0.05:
        low, high = max(low - 0.05, -1 if low < 0 else 0), min(high + 0.05, 1)
    return _ticks(low, high)


def _plot(
    name: str,
    title: str,
    dots: Iterable[Dot],
    unit: Unit = "share",
    scale: tuple[int, int] = (0, 1),
) -> Iterator[Plot]:
    """Nothing if there are no dots, or too many rows to read."""
    rows: dict[str, list[tuple[str, ReaderEstimate]]] = {}
    for row, name, estimate in dots:
        rows.setdefault(row, []).append((name, estimate))
    named = dict.fromkeys(name for own in rows.values() for name, _ in own)
    arms = list(ARM_NAMES.values())
    # An arm has one colour in every plot, whichever others the plot has.
    order = dict.fromkeys([*arms, *named] if named.keys() & arms else named)
    series = {name: colour for colour, name in enumerate(order) if name in named}
    if 0 < len(rows) <= MAX_ROWS:
        ticks = _axis([estimate for own in rows.values() for _, estimate in own], unit, scale)
        yield Plot(name, title, rows, series, ticks, percent=unit == "share")


def _arm(key: Key) -> str:
    return ARM_NAMES[key.arm]


def _level(key: Key) -> str:
    return key.level


def _group(key: Key) -> str:
    return key.group


@dataclass(frozen=True)
class Plots:
    """Each method gives the plots of the section that `Tables` names alike."""

    tables: Tables

    def _dots(
        self, measure: str, row: Callable[[Key], str], series: Callable[[Key], str], by: str = ""
    ) -> list[Dot]:
        """A key for which `row` or `series` gives nothing has no dot."""
        keys = self.tables.keys(measure, by=by)
        dots = ((row(key), series(key), self.tables.estimates[key]) for key in keys)
        return [dot for dot in dots if dot[0] and dot[1]]

    def _answering(self, key: Key) -> str:
        return "" if key.arm == "rating" else _arm(key)

    def _overall(self, key: Key) -> str:
        """The arm, for the figures of all readers together."""
        return self._answering(key) if key.level == self.tables.layout.shown_levels[-1] else ""

    def overall(self) -> Iterator[Plot]:
        dots = self._dots("accuracy", _level, _arm)
        dots += self._dots("model_accuracy", lambda key: key.model, lambda _: "Model")
        yield from _plot("accuracy", "Accuracy", dots)
        dots = self._dots("seconds", _level, self._answering)
        yield from _plot("time", "Mean seconds for an item", dots, "seconds")

    def models(self) -> Iterator[Plot]:
        layout = self.tables.layout
        for place, model in enumerate(layout.design.models, 1):
            dots = [
                (key.group, key.level, self.tables.estimates[key])
                for key in self.tables.keys("model_lead", by="task")
                if key.model == model and key.level in layout.levels
            ]
            yield from _plot(f"lead-{place}", f"Lead of {model} over readers alone", dots)

    def help(self) -> Iterator[Plot]:
        def row(key: Key) -> str:
            return f"{key.level}, {'same reader' if 'same' in key.versus else 'other readers'}"

        for measure, title in (
            ("wrong_to_right", "Wrong to right"),
            ("right_to_wrong", "Right to wrong"),
        ):
            yield from _plot(measure.replace("_", "-"), title, self._dots(measure, row, _arm))
        dots = self._dots("accuracy", lambda k: f"model {k.group}", self._overall, "model_answer")
        yield from _plot("model-answer", "Accuracy of all readers, by the model's answer", dots)

    def breakdowns(self) -> Iterator[Plot]:
        for by in ("confidence", "complexity", "task"):
            for measure, name in (("accuracy", "Accuracy"), ("seconds", "Mean seconds")):
                dots = sorted(self._dots(measure, _group, self._overall, by), key=lambda d: d[0])
                title = f"{name} of all readers, by {by}"
                yield from _plot(
                    f"{measure}-by-{by}",
                    title,
                    dots,
                    "share" if measure == "accuracy" else "seconds",
                )

    def consistency(self) -> Iterator[Plot]:
        for kind, title in (("self", "Self-consistency"), ("group", "Group consistency")):
            dots = self._dots(
                f"{kind}_consistency",
                lambda k: f"Rating: {k.dimension}" if k.dimension else _arm(k),
                _level,
            )
            yield from _plot(f"{kind}-consistency", title, dots)

    def ratings(self) -> Iterator[Plot]:
        everyone = self.tables.layout.shown_levels[-1]
        dots = self._dots(
            "rating", lambda k: k.dimension if k.level == everyone else "", lambda k: k.model
        )
        ends = [end for own in self.tables.layout.design.dimensions for end in own.scale]
        scale = min(ends), max(ends)
        yield from _plot("ratings", "Mean rating by all readers", dots, "marks", scale)
