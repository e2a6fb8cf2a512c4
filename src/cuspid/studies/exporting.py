"""A study's figures, responses and allocation as tidy tables.

Each has a column `simulated`, so that no row of a simulation can be taken for real.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, fields

from cuspid.stats.multireader import ReaderEstimate
from cuspid.studies.readings import Estimates, Key
from cuspid.studies.records import ReaderResponse, Slot
from cuspid.studies.store import Study
from cuspid.tables import Cell

Rows = Iterator[Sequence[Cell]]
Responses = dict[Slot, ReaderResponse]

_SLOT = ("reader", "level", "arm", "item", "repeat")
DESCRIPTIVE = ("case", "task", "shared_set", "truth", "right", "model_answer", "model_right")
"""Columns that an import has no use for."""


def _word(flag: object) -> str:
    return "yes" if flag else "no"


def marked(study: Study, rows: Rows) -> Rows:
    yield [*next(rows), "simulated"]
    mark = _word(study.simulated)
    yield from ([*row, mark] for row in rows)


def _named(study: Study, slot: Slot) -> list[Cell]:
    reader = study.readers[slot.reader]
    return [reader.name, reader.level, slot.arm, study.items[slot.item].id, _word(slot.repeat)]


def estimate_rows(estimates: Estimates) -> Rows:
    yield [*Key._fields, *(field.name for field in fields(ReaderEstimate))]
    for key, estimate in estimates.items():
        yield [*key, *(float(f"{n:.6g}") if isinstance(n, float) else n for n in astuple(estimate))]


def answer_rows(study: Study, responses: Responses) -> Rows:
    yield [
        *_SLOT,
        "answer",
        "first_answer",
        "confidence",
        "complexity",
        "seconds",
        *DESCRIPTIVE,
        "source",
    ]
    for slot, given in responses.items():
        if slot.arm != "rating":
            item = study.items[slot.item]
            reply = item.replies.get(study.design.assistant or "")
            yield [
                *_named(study, slot),
                *(given.answer, given.first_answer, given.confidence, given.complexity),
                *(given.seconds, item.case, item.task, study.shared_sets.get(slot.item)),
                *(item.truth, int(given.answer == item.truth)),
                *((reply.answer, int(reply.answer == item.truth)) if reply else (None, None)),
                given.source,
            ]


def rating_rows(study: Study, responses: Responses) -> Rows:
    yield [
        *_SLOT,
        "model",
        "dimension",
        "score",
        "comment",
        "confidence",
        "complexity",
        "seconds",
        "source",
    ]
    for slot, given in responses.items():
        for model, marks in given.ratings.items():
            for dimension, mark in marks.items():
                yield [
                    *_named(study, slot),
                    *(model, dimension, mark, given.comments.get(model)),
                    *(given.confidence, given.complexity, given.seconds, given.source),
                ]


def allocation_rows(study: Study) -> Rows:
    """Who reads what, with blank cells to fill in and import."""
    blank = ["answer", "confidence", "complexity", "seconds"]
    if dimensions := study.design.rated_dimensions:
        blank += [*(dimension.name for dimension in dimensions), "comment"]
    yield [*_SLOT, "step", "shared_set", "model", *blank]
    steps: Counter[int] = Counter()
    for slot in study.slots:
        steps[slot.reader] += 1
        known = steps[slot.reader], study.shared_sets.get(slot.item)
        for model in study.design.models if slot.arm == "rating" else [""]:
            yield [*_named(study, slot), *known, model, *[None] * len(blank)]


def judge_tables(study: Study, responses: Responses) -> Iterator[tuple[str, Rows]]:
    """For each model and dimension, what `--dentist-scores` reads: marks scaled from 0 to 1."""
    first = [
        (slot, given) for slot, given in responses.items() if given.ratings and not slot.repeat
    ]
    for model in study.design.models:
        for dimension in study.design.dimensions:
            worst, best = dimension.scale
            rows: list[Sequence[Cell]] = [
                [
                    study.items[slot.item].id,
                    study.readers[slot.reader].name,
                    (mark - worst) / (best - worst),
                ]
                for slot, given in first
                if (mark := given.ratings.get(model, {}).get(dimension.name)) is not None
            ]
            if rows:
                stem = "_".join(re.sub(r"[\W_]+", "-", part) for part in (model, dimension.name))
                yield stem, iter([["id", "dentist", "score"], *rows])
