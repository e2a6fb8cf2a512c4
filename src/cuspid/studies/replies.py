"""The models' stored answers, made fit for blinded readers."""

import re
from collections.abc import Collection
from pathlib import Path

from cuspid.datasets.questions import Benchmark
from cuspid.errors import CuspidError
from cuspid.evaluation.scoring import load_submission
from cuspid.evaluation.suites import suite_named
from cuspid.evaluation.suites.metadent.suite import caption_of
from cuspid.evaluation.suites.mmoral.files import index_of
from cuspid.studies.answers import stated_answer
from cuspid.studies.cells import ID_KEYS, Ids
from cuspid.studies.design import Design
from cuspid.studies.records import ModelResponse, StudyItem
from cuspid.tables import read_table
from cuspid.vlm.parsing.sections import split_sections
from cuspid.vlm.protocol import MAX_REPLY

_REPLY_KEYS = ("modelanswer", "prediction", "response", "answer")
_RATIONALE_KEYS = ("modelrationale", "rationale", "reasoning")


def add_replies(
    design: Design, folder: Path, benchmark: Benchmark, items: list[StudyItem], encoding: str
) -> None:
    """An item that a model was not asked, or could not be asked, gets no reply from it."""
    stored = {
        name: _stored(design, folder / path, benchmark, encoding)
        for name, path in design.models.items()
    }
    names = _names_pattern([*design.models, *(label for label, _ in stored.values())], design.hide)
    for model, (_, texts) in stored.items():
        for item in items:
            if item.id in texts:
                said, rationale = texts[item.id]
                shown = "\n".join(filter(None, map(_flattened, (said, rationale))))
                item.replies[model] = ModelResponse(
                    answer=stated_answer(item, said[:MAX_REPLY]), text=names.sub("[…]", shown)
                )


def _stored(
    design: Design, path: Path, benchmark: Benchmark, encoding: str
) -> tuple[str, dict[str, tuple[str, str]]]:
    """The model's own name if it is stored, and by id the reply and any separate rationale."""
    if not (path.is_dir() or path.suffix.lower() in (".json", ".jsonl")):
        return "", _from_table(path, benchmark, encoding)
    if not design.suite:
        raise CuspidError(
            f"{path} holds answers to a benchmark. Give it as 'items', with its 'suite'."
        )
    submission = load_submission(suite_named(design.suite), benchmark, path)
    return re.split(r"[:/]", submission.model)[-1], {
        name: (prediction.text, "")
        for name, prediction in submission.predictions.items()
        if prediction.covered and not prediction.error
    }


def _from_table(path: Path, benchmark: Benchmark, encoding: str) -> dict[str, tuple[str, str]]:
    # In the items' own table, a column named "answer" may be the truth.
    keys = _REPLY_KEYS[:-1] if path.resolve() == benchmark.path.resolve() else _REPLY_KEYS
    table = read_table(
        path,
        lambda found: not (found.isdisjoint(ID_KEYS) or found.isdisjoint(keys)),
        "id and prediction",
        encoding,
    )
    column = next(key for key in keys if key in table.headings)
    ids = Ids(question.id for question in benchmark.questions)
    texts: dict[str, tuple[str, str]] = {}
    for row in table.rows:
        if (place := ids.find(index_of(row, *ID_KEYS))) is not None and row.text(column):
            reply = row.text(column), row.text(*_RATIONALE_KEYS)
            if texts.setdefault(name := benchmark.questions[place].id, reply) != reply:
                raise CuspidError(f"{row.place}: item {name} has a second, different answer.")
    if not texts:
        raise CuspidError(f"No row of {path} answers an item of {benchmark.path}. Check the ids.")
    return texts


def _flattened(reply: str) -> str:
    """Tags and JSON would tell which family of models wrote it."""
    sections = split_sections(reply[:MAX_REPLY])
    parts = (sections.caption, sections.think, caption_of(sections.answer))
    return "\n".join(filter(None, parts))


def _names_pattern(models: Collection[str], hidden: Collection[str]) -> re.Pattern[str]:
    """A name that could be a plain word, such as `base` or `large`, is hidden only on request."""
    telling = [name for name in models if re.search(r"[A-Za-z]{2}.*\d|[a-z][A-Z]|[A-Z]{3}", name)]
    names = "|".join(map(re.escape, sorted({*telling, *hidden}, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-z0-9])(?:{names or '(?!)'})(?![A-Za-z0-9])", re.IGNORECASE)
