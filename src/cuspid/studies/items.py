"""A study's items, from a benchmark or a table."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cuspid.datasets.questions import Benchmark, ImageFiles, Question
from cuspid.dental.conditions import condition_named, conditions, plain
from cuspid.dental.photo_classes import photo_classes
from cuspid.errors import CuspidError
from cuspid.evaluation.suites import SUITES, suite_named
from cuspid.evaluation.suites.mmoral.files import index_of
from cuspid.studies.answers import expected, stated_answer, task_options, typed_answer, worded
from cuspid.studies.cells import ID_KEYS, is_ticked
from cuspid.studies.design import BilingualText, Design
from cuspid.studies.records import SEPARATOR, StudyItem
from cuspid.tables import Row, read_table
from cuspid.vlm import questions as wordings

_TRUTH_KEYS = ("truth", "groundtruth", "reference", "gtans", "answer")
_IMAGE_KEYS = ("image", "images", "file")
_CLASSIFY = BilingualText(en="Which findings does this photo show?", zh="这张照片中有哪些表现？")
_DESCRIBE = BilingualText(en="Describe this photo.", zh="请描述这张照片。")


@dataclass(frozen=True)
class ItemSource:
    benchmark: Benchmark
    """All of the file, as stored answers refer to it."""
    chosen: list[tuple[StudyItem, Question]]


def load_items(design: Design, folder: Path, encoding: str) -> ItemSource:
    """Paths in the design start from `folder`."""
    path = folder / design.items
    if design.suite:
        benchmark = suite_named(design.suite).load(path, None)
        pairs = [(_from_benchmark(question), question) for question in benchmark.questions]
    elif path.is_dir() or path.suffix.lower() in (".json", ".jsonl"):
        raise CuspidError(f"For {path}, add 'suite:' to the design: one of {', '.join(SUITES)}.")
    else:
        rows = read_table(
            path,
            lambda keys: not (keys.isdisjoint(ID_KEYS) or keys.isdisjoint(_TRUTH_KEYS)),
            "id and truth",
            encoding,
        ).rows
        pairs = [_from_row(row, path.absolute().parent) for row in rows]
        benchmark = Benchmark(path, [question for _, question in pairs])
    for grouping, names in design.only.items():
        pairs = _within(pairs, grouping, names)
    return ItemSource(benchmark, pairs)


def sampled(items: list[StudyItem], count: int | None, seed: int) -> list[StudyItem]:
    if count and count > len(items):
        raise CuspidError(f"The design samples {count} items, but there are only {len(items)}.")
    places = np.random.default_rng(seed).permutation(len(items))[:count]
    return [items[place] for place in sorted(places)]


def _within(
    pairs: list[tuple[StudyItem, Question]], grouping: str, names: list[str]
) -> list[tuple[StudyItem, Question]]:
    def groups(item: StudyItem, question: Question) -> tuple[str, ...]:
        own = {"task": (item.task,), "kind": ("closed" if item.options else "open",)}
        return (question.groups | own).get(plain(grouping), question.groups.get(grouping, ()))

    present = {group for pair in pairs for group in groups(*pair)}
    wanted = {plain(_task_named(name) if grouping == "task" else name) for name in names}
    if lacking := wanted - set(map(plain, present)):
        raise CuspidError(
            f"only: no item has the {grouping} '{min(lacking)}'. "
            f"They have: {', '.join(sorted(present)[:40]) or 'no ' + grouping}."
        )
    return [pair for pair in pairs if not wanted.isdisjoint(map(plain, groups(*pair)))]


def _task_named(name: str) -> str:
    return name if name in conditions() else condition_named(name) or name


def _is_list(task: str) -> bool:
    return task in conditions() and bool(conditions()[task].members)


def _usual_question(task: str) -> BilingualText:
    return BilingualText(en=wordings.question(task, "en"), zh=wordings.question(task, "zh"))


def _from_benchmark(question: Question) -> StudyItem:
    groups = question.groups
    item = StudyItem(
        id=question.id,
        case=question.cluster,
        task=question.task or (groups.get("category") or groups.get("type") or ("all",))[0],
        question=BilingualText.of(question.text) if question.text else _DESCRIBE,
        options={
            letter: BilingualText.of(text) for letter, text in question.options.items() if text
        },
        truth=str(question.truth),
    )
    if isinstance(question.truth, list):
        item.question, item.multiple = _CLASSIFY, True
        item.options = {key: BilingualText.of(known.name) for key, known in photo_classes().items()}
        item.truth = str(item.answer_of(question.truth))
    elif question.task:
        item.options = task_options(question.task)
        item.multiple = _is_list(question.task)
        item.question = _usual_question(question.task).model_copy(
            update={question.lang: question.text}
        )
        item.truth = str(stated_answer(item, item.truth))
    elif item.options:
        item.truth = _truth(item, f"Item {item.id}")
    return item


def _from_row(row: Row, folder: Path) -> tuple[StudyItem, Question]:
    name, truth = index_of(row, *ID_KEYS), row.text(*_TRUTH_KEYS)
    if not (name and truth):
        raise CuspidError(f"{row.place}: the {'truth' if name else 'id'} is blank.")
    task = _task_named(row.text("task")) if row.text("task") else "all"
    if not ((asked := row.text("question")) or task in conditions()):
        raise CuspidError(f"{row.place}: give a question, or a task that 'cuspid tasks' lists.")
    images = tuple(_parts(row.text(*_IMAGE_KEYS)))
    item = StudyItem(
        id=name,
        case=index_of(row, "case", "caseid", "patient", "patientid") or "|".join(images) or name,
        task=task,
        question=BilingualText.of(asked) if asked else _usual_question(task),
        options=_own_options(row),
        multiple=is_ticked(row, "multiple"),
        truth=truth,
    )
    if not item.options and (task_options(task) or not truth.isdigit()):
        options = task_options(task) or worded(("yes", "no"))
        closed = item.model_copy(update={"options": options, "multiple": _is_list(task)})
        if typed_answer(closed, truth) or (task_options(task) and not asked):
            item = closed
    if item.options:
        item.truth = _truth(item, row.place)
    files = ImageFiles(folder, images) if images else None
    groups: dict[str, tuple[str, ...]] = {key: (cell,) for key, cell in row.cells.items() if cell}
    return item, Question(name, item.question.en, truth, item.case, files, groups=groups)


def _parts(cell: str) -> list[str]:
    return [
        part.strip() for part in re.split(r"\|" if "|" in cell else "[;；\n]", cell) if part.strip()
    ]


def _own_options(row: Row) -> dict[str, BilingualText]:
    """From one cell that lists them, or from the columns A to H."""
    listed = {text: text for text in _parts(row.text("options", "choices"))}
    options = listed or {x: row.text(x.lower()) for x in "ABCDEFGH" if row.text(x.lower())}
    if len(options) == 1:
        raise CuspidError(f"{row.place}: give two options or more, with {SEPARATOR} between them.")
    return {key: BilingualText.of(text) for key, text in options.items()}


def _truth(item: StudyItem, place: str) -> str:
    if (truth := typed_answer(item, item.truth)) is None:
        raise CuspidError(f"{place}: the truth '{item.truth[:60]}' should be {expected(item)}.")
    return truth
