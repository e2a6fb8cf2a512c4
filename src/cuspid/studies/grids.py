"""A study's figures as the tables of a paper."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from statistics import median

from cuspid.evaluation.records import Metric
from cuspid.evaluation.tables import Grid, Value
from cuspid.stats.multireader import ReaderEstimate
from cuspid.stats.significance import holm
from cuspid.studies.design import ALL_LEVELS, ARMS
from cuspid.studies.readings import Estimates, Key, Layout

Column = Callable[[Key], Value]

ARM_NAMES = {str(arm): name for arm, name in ARMS.items()}
_MISSING = ReaderEstimate(0)
_ARM: dict[str, Column] = {"Arm": lambda key: ARM_NAMES[key.arm]}
_LEVEL: dict[str, Column] = {"Level": lambda key: key.level}
_MODEL: dict[str, Column] = {"Model": lambda key: key.model}
_DIMENSION: dict[str, Column] = {"Dimension": lambda key: key.dimension}


def cell(estimate: ReaderEstimate | None) -> Value:
    if estimate is None:
        return None
    value = round(estimate.value, 3)
    if estimate.low is None or estimate.high is None:
        return value
    return Metric(value=value, low=round(estimate.low, 3), high=round(estimate.high, 3))


@dataclass(frozen=True)
class Tables:
    """Each method gives one section's tables. Some may have no rows."""

    estimates: Estimates
    layout: Layout

    def keys(self, *measures: str, by: str = "") -> list[Key]:
        """The cells that have any of these measures, named by the first, level by level."""
        found = (k for k in self.estimates if k.measure in measures and k.by == by)
        levels = ["", *self.layout.shown_levels]
        keys = dict.fromkeys(key._replace(measure=measures[0]) for key in found)
        return sorted(keys, key=lambda key: levels.index(key.level))

    def _value(self, **changes: str) -> Column:
        return lambda key: cell(self.estimates.get(key._replace(**changes)))

    def _p(self, **changes: str) -> Column:
        return lambda key: self.estimates.get(key._replace(**changes), _MISSING).p

    def _count(self, key: Key) -> Value:
        timed = key._replace(measure="seconds") if key.measure == "accuracy" else key
        estimate = self.estimates.get(key) or self.estimates.get(timed)
        return estimate.readings if estimate else None

    def _grid(
        self, name: str, title: str, keys: list[Key], columns: dict[str, Column], note: str = ""
    ) -> Grid:
        """A column that is blank in every row is left out."""
        cells = {heading: list(map(column, keys)) for heading, column in columns.items()}
        cells = {h: own for h, own in cells.items() if any(v not in (None, "") for v in own)}
        rows = [list(row) for row in zip(*cells.values(), strict=True)]
        return Grid(name, title, list(cells), rows, note, folded=len(rows) > 20)

    def _breakdown(self, by: str, heading: str, note: str = "") -> Grid:
        columns = _LEVEL | _ARM | {heading: lambda key: key.group, "Readings": self._count}
        columns |= {"Accuracy": self._value(), "Seconds": self._value(measure="seconds")}
        keys = self.keys("accuracy", "seconds", by=by)
        return self._grid(
            f"by-{by}".replace("_", "-"),
            f"Accuracy and time by {heading.lower()}",
            keys,
            columns,
            note,
        )

    def overall(self) -> Iterator[Grid]:
        columns = _LEVEL | _ARM | {"Readings": self._count, "Accuracy": self._value()}
        columns["Hit rate on lists"] = self._value(measure="hit_rate")
        columns["Mean seconds"] = self._value(measure="seconds")
        columns["Median seconds"] = self._value(measure="median_seconds")
        yield self._grid("accuracy", "Accuracy and time", self.keys("accuracy", "seconds"), columns)
        columns = _LEVEL | _ARM | {"Sensitivity": self._value()}
        columns["Specificity"] = self._value(measure="specificity")
        keys = self.keys("sensitivity", "specificity")
        yield self._grid("yes-or-no", "Questions of yes or no", keys, columns)
        columns = _LEVEL | _ARM | {"Against": lambda key: ARM_NAMES[key.versus]}
        columns |= {"Accuracy gained": self._value(), "p, accuracy": self._p()}
        columns["Change in time"] = self._value(measure="time_change")
        columns["p, time"] = self._p(measure="time_change")
        note = "A change in time of -0.2 is a fifth less. No p is adjusted for the number of tests."
        keys = self.keys("accuracy_change")
        yield self._grid("effect-of-help", "The effect of help", keys, columns, note)
        columns = _LEVEL | _ARM | {"Against, alone": lambda key: key.versus}
        columns |= {"Difference in accuracy": self._value(), "p": self._p()}
        yield self._grid("levels", "Level against level", self.keys("level_gap"), columns)

    def models(self) -> Iterator[Grid]:
        columns = _MODEL | {"Items": self._count, "Accuracy": self._value()}
        columns["Sensitivity"] = self._value(measure="model_sensitivity")
        columns["Specificity"] = self._value(measure="model_specificity")
        columns["Hit rate on lists"] = self._value(measure="model_hit_rate")
        note = "A reply that states no answer is wrong."
        yield self._grid("models", "Models", self.keys("model_accuracy"), columns, note)
        columns = _MODEL | _LEVEL | _ARM
        columns["Readers' accuracy"] = self._value(measure="accuracy", model="")
        columns |= {"Model's lead": self._value(), "p": self._p()}
        keys = sorted(self.keys("model_lead"), key=lambda key: key.model)
        note = "The lead is over the items that those readers read."
        yield self._grid("model-lead", "The model against each level", keys, columns, note)
        yield from self._leads_by_task()

    def _leads_by_task(self) -> Iterator[Grid]:
        keys = sorted(self.keys("model_lead", by="task"), key=lambda key: key.model)
        families: dict[tuple[str, str], list[Key]] = {}
        for key in keys:
            families.setdefault((key.model, key.level), []).append(key)
        adjusted: dict[Key, float] = {}
        rows: list[list[Value]] = []
        for (model, level), own in families.items():
            tested = {key: p for key in own if (p := self.estimates[key].p) is not None}
            adjusted |= zip(tested, holm(list(tested.values())), strict=True)
            leads = [(round(self.estimates[k].value, 9), adjusted.get(k, 1) < 0.05) for k in own]
            ahead, behind = [s for v, s in leads if v > 0], [s for v, s in leads if v < 0]
            rows.append([model, level, len(own), len(ahead), sum(ahead), len(behind), sum(behind)])
        headings = ["Model", "Level", "Tasks", "Ahead", "Clearly ahead", "Behind", "Clearly behind"]
        note = (
            "Against readers alone. Clearly: p below 0.05 after Holm's adjustment over the tasks."
        )
        yield Grid("tasks-won", "Tasks on which the model leads", headings, rows, note)
        columns = _MODEL | _LEVEL | {"Task": lambda key: key.group}
        columns["Model's accuracy"] = self._value(measure="model_accuracy", arm="", level="")
        columns["Readers' accuracy"] = self._value(measure="accuracy", model="")
        columns |= {"Model's lead": self._value(), "p": self._p(), "Holm p": adjusted.get}
        yield self._grid("model-lead-by-task", "The model's lead by task", keys, columns)

    def help(self) -> Iterator[Grid]:
        columns = _LEVEL | _ARM | {"Against": lambda key: key.versus}
        columns |= {"Wrong to right": self._value()}
        columns["Right to wrong"] = self._value(measure="right_to_wrong")
        columns["Pairs from wrong"] = self._count
        columns["Pairs from right"] = lambda k: self._count(k._replace(measure="right_to_wrong"))
        note = (
            "Of unaided answers that were wrong, the share that is right in this arm, and the "
            "reverse. Two readers also differ without any help: the rows of the unaided arm show "
            "by how much, and help's part is what goes beyond them."
        )
        keys = self.keys("wrong_to_right", "right_to_wrong")
        yield self._grid("turned", "Answers that turned", keys, columns, note)
        yield self._breakdown("model_answer", "Model's answer", "That of the model that helps.")

    def breakdowns(self) -> Iterator[Grid]:
        yield self._breakdown("confidence", "Confidence")
        yield self._breakdown("complexity", "Complexity")
        yield self._breakdown("task", "Task")
        yield self._breakdown("reader", "Reader", "These intervals are over cases only.")

    def consistency(self) -> Iterator[Grid]:
        each = self.keys("self_consistency", by="reader")

        def middle(key: Key) -> Value:
            wanted = (k for k in each if (k.arm, k.dimension) == (key.arm, key.dimension))
            own = [self.estimates[k].value for k in wanted if key.level in (k.level, ALL_LEVELS)]
            return median(own) if own else None

        columns = _LEVEL | _ARM | _DIMENSION | {"Self-consistency": self._value()}
        columns |= {"Median reader": middle}
        columns["Repeats"] = self._count
        columns["Group consistency"] = self._value(measure="group_consistency")
        note = (
            "Self-consistency is the share of repeats answered alike. Group consistency is the "
            "share of a level's readers who give an item's commonest answer; it runs higher in "
            "smaller groups. Neither is corrected for chance."
        )
        keys = self.keys("self_consistency", "group_consistency")
        answers, marks = [k for k in keys if not k.dimension], [k for k in keys if k.dimension]
        yield self._grid("consistency", "Consistency of answers", answers, columns, note)
        yield self._grid("rating-consistency", "Consistency of ratings", marks, columns)
        columns = _LEVEL | {"Reader": lambda key: key.group} | _ARM | _DIMENSION
        columns |= {"Repeats": self._count, "Self-consistency": self._value()}
        yield self._grid("consistency-by-reader", "Self-consistency by reader", each, columns)
        columns = _LEVEL | {"Readers": lambda key: key.group} | _ARM | _DIMENSION
        columns["Group consistency"] = self._value()
        keys = self.keys("group_consistency", by="parity")
        keys = [key for key in keys if key.level in self.layout.levels]
        yield self._grid("consistency-by-group", "Group consistency by group", keys, columns)

    def ratings(self) -> Iterator[Grid]:
        scales = {d.name: f"{d.scale[0]} to {d.scale[1]}" for d in self.layout.design.dimensions}
        columns = _LEVEL | _DIMENSION | {"Scale": lambda key: scales[key.dimension]} | _MODEL
        means = columns | {"Ratings": self._count, "Mean": self._value()}
        yield self._grid("ratings", "Mean ratings", self.keys("rating"), means)
        columns |= {"Against": lambda key: key.versus, "Lead": self._value(), "p": self._p()}
        yield self._grid("rating-lead", "Model against model", self.keys("rating_lead"), columns)

    def recovery(self, known: dict[Key, float]) -> Grid:
        def covered(key: Key) -> Value:
            estimate = self.estimates[key]
            if estimate.low is None or estimate.high is None:
                return None
            return "yes" if estimate.low <= known[key] <= estimate.high else "no"

        effects = ("accuracy_change", "time_change", "model_lead", "rating_lead")
        keys = [key for measure in effects for key in self.keys(measure) if key in known]
        columns: dict[str, Column] = {"Effect": lambda key: key.measure.replace("_", " ")}
        columns |= _LEVEL | _ARM | _MODEL | _DIMENSION | {"Against": lambda key: key.versus}
        columns |= {"True": known.get, "Found": self._value(), "Covered": covered}
        verdicts = list(filter(None, map(covered, keys)))
        note = (
            f"{verdicts.count('yes')} of {len(verdicts)} intervals cover the truth. One in twenty "
            "should miss, and misses come together, because these effects share their readers."
        )
        grid = self._grid("recovery", "Known effects, and what was found", keys, columns, note)
        return replace(grid, folded=False)
