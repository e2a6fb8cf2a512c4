"""Every figure of a study. Repeats count towards self-consistency only."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from cuspid.stats.multireader import Array, Mean, ReaderEstimate, Scale, mean_of
from cuspid.studies.consistency import consistency
from cuspid.studies.design import ARMS, SCALE, Design
from cuspid.studies.readings import Entries, Estimates, Key, Layout, Readings, matching, sizes_of

BEFORE_HELP = "the same reader, just before the help"
SAME_READER = "the same reader, alone"
OTHER_READERS = "other readers of the level, alone"

MAX_TIME_FACTOR = 10
"""An interval of time that reaches more than this many times its estimate says nothing."""

_DIFFERENCES_OF_SHARES = ("accuracy_change", "level_gap", "model_lead")
_ON_TRUTH = {"sensitivity": "yes", "specificity": "no"}


def analyse(readings: Readings) -> Estimates:
    design = readings.layout.design
    arms: dict[str, Readings] = {arm: readings.in_arm(arm) for arm in ARMS if arm in design.arms}
    estimates = dict(_models(readings.layout))
    for arm, own in arms.items():
        estimates.update(_accuracy_and_time(arm, own))
        estimates.update(_by_reader(arm, own))
        estimates.update(consistency(arm, own, readings.in_arm(arm, repeats=True)))
        if arm == "rating":
            estimates.update(_ratings(own))
        else:
            estimates.update(_model_against_readers(arm, own))
            estimates.update(_turned(arm, own, readings.in_arm("alone")))
    estimates.update(_between({arm: own for arm, own in arms.items() if arm != "rating"}))
    return {key: _possible(key, estimate, design) for key, estimate in estimates.items()}


def _each(key: Key, means: dict[str, Mean], scale: Scale) -> Entries:
    return ((key._replace(level=level), mean.estimate(scale)) for level, mean in means.items())


def _tasks(layout: Layout, task: Array) -> Iterator[tuple[str, str, Array]]:
    """All rows, and then those of each task."""
    yield "", "", np.ones(len(task), bool)
    for place, name in enumerate(layout.tasks if len(layout.tasks) > 1 else []):
        yield "task", name, task == place


def _groups(own: Readings) -> Iterator[tuple[str, str, Array]]:
    yield from _tasks(own.layout, own.task)
    for by, marks in (("confidence", own.confidence), ("complexity", own.complexity)):
        yield from ((by, str(mark), marks == mark) for mark in SCALE)
    if own.layout.design.models:
        right = own.layout.model_right[own.item, 0]
        yield from (("model_answer", "right", right == 1), ("model_answer", "wrong", right == 0))


def _accuracy_and_time(arm: str, own: Readings) -> Entries:
    yield from _each(Key("hit_rate", arm), own.means(own.hit_rate), "share")
    for measure, truth in _ON_TRUTH.items():
        weights = own.weight * (own.layout.plain_truth[own.item] == truth)
        yield from _each(Key(measure, arm), own.means(own.right, weights), "share")
    for by, group, chosen in _groups(own):
        weights = own.weight * chosen
        key = Key("accuracy", arm, by=by, group=group)
        yield from _each(key, own.means(own.right, weights), "share")
        timed = key._replace(measure="seconds")
        yield from _each(timed, own.means(own.seconds, weights), "positive")
    for place, level in enumerate(own.layout.shown_levels):
        chosen = (own.level == place) | (place == len(own.layout.levels))
        if len(seconds := own.seconds[chosen & ~np.isnan(own.seconds)]):
            median = ReaderEstimate(float(np.median(seconds)), readings=len(seconds))
            yield Key("median_seconds", arm, level), median


def _by_reader(arm: str, own: Readings) -> Entries:
    """A single reader is not a sample, so these intervals are over cases."""
    layout = own.layout
    measures: list[tuple[str, Array, Scale]] = [
        ("accuracy", own.right, "share"),
        ("seconds", own.seconds, "positive"),
    ]
    for place, name in enumerate(layout.readers):
        level = layout.levels[layout.level_of_reader[place]]
        for measure, values, scale in measures:
            if (rows := (own.reader == place) & ~np.isnan(values)).any():
                mean = mean_of(values[rows], np.ones(rows.sum()), own.case[rows])
                yield Key(measure, arm, level, "reader", name), mean.estimate(scale)


def _between(arms: dict[str, Readings]) -> Entries:
    accuracy = {arm: own.means(own.right) for arm, own in arms.items()}
    seconds = {arm: own.means(own.seconds) for arm, own in arms.items()}
    for less, more in combinations(arms, 2):
        for level, mean in accuracy[more].items():
            if before := accuracy[less].get(level):
                key = Key("accuracy_change", more, level, versus=less)
                yield key, (mean - before).estimate("difference")
        for level, mean in seconds[more].items():
            if (before := seconds[less].get(level)) and before.value and mean.value:
                key = Key("time_change", more, level, versus=less)
                yield key, mean.log_ratio(before).estimate("log_ratio")
    for arm, own in arms.items():
        pairs = combinations if arm == "alone" else permutations
        for level, other in pairs(own.layout.levels, 2):
            if level in accuracy[arm] and (unaided := accuracy.get("alone", {}).get(other)):
                key = Key("level_gap", arm, level, versus=other)
                yield key, (accuracy[arm][level] - unaided).estimate("difference")


def _models(layout: Layout) -> Entries:
    for place, model in enumerate(layout.design.models):
        right = layout.model_right[:, place]
        parts = [
            (Key("model_accuracy", by=by, group=group, model=model), right, rows & ~np.isnan(right))
            for by, group, rows in _tasks(layout, layout.task_of_item)
        ]
        hit_rate = layout.model_hit_rate[:, place]
        parts.append((Key("model_hit_rate", model=model), hit_rate, layout.is_list))
        parts += [
            (Key(f"model_{measure}", model=model), right, layout.plain_truth == truth)
            for measure, truth in _ON_TRUTH.items()
        ]
        for key, values, rows in parts:
            if rows.any():
                mean = mean_of(values[rows], np.ones(rows.sum()), layout.case_of_item[rows])
                yield key, mean.estimate("share")


def _model_against_readers(arm: str, own: Readings) -> Entries:
    """On the very items that they read; by task too where they read alone."""
    for place, model in enumerate(own.layout.design.models):
        lead = own.layout.model_right[own.item, place] - own.right
        for by, group, chosen in _tasks(own.layout, own.task):
            if arm == "alone" or not by:
                key = Key("model_lead", arm, by=by, group=group, model=model)
                yield from _each(key, own.means(lead, own.weight * chosen), "difference")


def _turned(arm: str, own: Readings, alone: Readings) -> Entries:
    """Of unaided answers that were wrong, the share that is right in this arm, and the reverse.

    The allocation seldom gives a reader an item twice, so the unaided answer is mostly another
    reader's. The same comparison within the unaided arm shows what chance alone does.
    """

    def shares(basis: str, after: Readings, before: Array, partner: Array | None) -> Entries:
        weights = 1 / sizes_of(after.level_item)
        for measure, was, now in (
            ("wrong_to_right", 1 - before, after.right),
            ("right_to_wrong", before, 1 - after.right),
        ):
            means = after.means(now, weights * was, partner)
            yield from _each(Key(measure, arm, versus=basis), means, "share")

    asked = own.where(~np.isnan(own.first_right))
    yield from shares(BEFORE_HELP, asked, asked.first_right, None)
    later, earlier = matching(own.level_item, alone.level_item)
    same = own.reader[later] == alone.reader[earlier]
    if arm != "alone":
        yield from shares(SAME_READER, own.where(later[same]), alone.right[earlier[same]], None)
    later, earlier = later[~same], earlier[~same]
    yield from shares(OTHER_READERS, own.where(later), alone.right[earlier], alone.reader[earlier])


def _possible(key: Key, estimate: ReaderEstimate, design: Design) -> ReaderEstimate:
    """With few readers or cases, Student's t runs far past what a measure can be."""
    if estimate.low is None or estimate.high is None:
        return estimate
    if key.measure in ("seconds", "time_change"):
        base = 1 if key.measure == "time_change" else 0  # a change of -0.2 is a ratio of 0.8
        bounded = base + estimate.high <= MAX_TIME_FACTOR * (base + estimate.value)
        return estimate if bounded else replace(estimate, low=None, high=None)
    if key.measure in _DIFFERENCES_OF_SHARES:
        least, most = -1, 1
    elif key.measure in ("rating", "rating_lead"):
        least, most = next(own.scale for own in design.dimensions if own.name == key.dimension)
        if key.measure == "rating_lead":
            least, most = least - most, most - least
    else:
        return estimate
    low, high = max(estimate.low, float(least)), min(estimate.high, float(most))
    return replace(estimate, low=low, high=high)


def _ratings(own: Readings) -> Entries:
    design = own.layout.design
    for column, dimension in enumerate(design.dimensions):
        marks = {model: own.marks[:, place, column] for place, model in enumerate(design.models)}
        for model, given in marks.items():
            key = Key("rating", "rating", model=model, dimension=dimension.name)
            yield from _each(key, own.means(given), "plain")
        for first, second in combinations(marks, 2):
            key = Key("rating_lead", "rating", model=first, dimension=dimension.name, versus=second)
            yield from _each(key, own.means(marks[first] - marks[second]), "difference")
