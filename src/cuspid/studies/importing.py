"""Answers and ratings that were collected elsewhere."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from cuspid.errors import CuspidError
from cuspid.evaluation.suites.mmoral.files import index_of
from cuspid.studies.answers import expected, typed_answer
from cuspid.studies.cells import ID_KEYS, READER_KEYS, Ids, is_ticked, mark_in
from cuspid.studies.design import ARMS, SCALE, Arm
from cuspid.studies.exporting import DESCRIPTIVE
from cuspid.studies.records import ReaderResponse, Slot, StudyItem
from cuspid.studies.store import Study, add_responses, stored_responses
from cuspid.tables import Row, as_text, column_key, read_table, unread_sheets

MAX_SECONDS = 24 * 3600

_SECONDS_KEYS = ("seconds", "timeseconds", "timeinseconds", "timesec", "times")


@dataclass
class ImportedResponses:
    added: int = 0
    known: int = 0
    """Stored before, with the same values."""
    blank_rows: int = 0
    unallocated: int = 0
    """Of those added, the ones that the study's own allocation does not have."""
    warnings: list[str] = field(default_factory=list)


def import_answers(study: Study, path: Path, encoding: str = "utf-8") -> ImportedResponses:
    """Store all of a table, or nothing. What is stored already never changes."""
    if study.simulated:
        raise CuspidError(f"{study.name} is simulated, and takes no real answers.")
    table = read_table(
        path,
        lambda keys: not (keys.isdisjoint(READER_KEYS) or keys.isdisjoint(ID_KEYS)),
        "reader and item",
        encoding,
    )
    sheet = _Sheet(study, "repeat" in table.headings)
    result = ImportedResponses(blank_rows=sum(not sheet.add(row) for row in table.rows))
    if not sheet.responses:
        raise CuspidError(f"{path} holds no answers: no row has an 'answer' or a rating.")
    with study.database(writing=True) as db:
        stored = stored_responses(db)
        for slot, response in sheet.responses.items():
            if stored.get(slot, response) != response:
                raise CuspidError(
                    f"{sheet.places[slot]}: {sheet.describe(slot)} is stored already, with other "
                    "values. Submitted answers cannot be changed; nothing was imported."
                )
            first = slot._replace(repeat=False)
            if first not in sheet.responses and first not in stored:
                raise CuspidError(f"{sheet.places[slot]}: this repeat has no first reading.")
        new = {slot: response for slot, response in sheet.responses.items() if slot not in stored}
        add_responses(db, new)
    result.added, result.known = len(new), len(sheet.responses) - len(new)
    result.unallocated = len(new.keys() - sheet.allocated)
    if sheets := unread_sheets(path):
        result.warnings.append(f"Only the first sheet was read, not: {', '.join(sheets)}.")
    if unknown := [name for key, name in table.headings.items() if key not in sheet.columns]:
        result.warnings.append(f"Columns that were not read: {', '.join(unknown)}.")
    return result


class _Sheet:
    """Gathers a table's rows. The ratings of one showing may take several."""

    def __init__(self, study: Study, marks_repeats: bool) -> None:
        self.study, self.marks_repeats = study, marks_repeats
        self.responses: dict[Slot, ReaderResponse] = {}
        self.places: dict[Slot, str] = {}
        self.allocated = set(study.slots)
        self.dimensions = {column_key(d.name): d for d in study.design.rated_dimensions}
        self.columns = {*READER_KEYS, *ID_KEYS, *self.dimensions, "arm", "repeat", "answer"}
        self.columns |= {"firstanswer", "confidence", "complexity", *_SECONDS_KEYS, "model"}
        self.columns |= {"dimension", "score", "comment", "simulated", "level", "step"}
        self.columns |= {*map(column_key, DESCRIPTIVE), "source"}
        self._readers = Ids(reader.name for reader in study.readers)
        self._items = Ids(item.id for item in study.items)
        self._models = Ids(study.design.models)
        self._seen: Counter[tuple[Slot, str, tuple[str, ...]]] = Counter()

    def describe(self, slot: Slot) -> str:
        reader, item = self.study.readers[slot.reader], self.study.items[slot.item]
        return f"{reader.name}'s reading of {item.id} in the arm '{slot.arm}'"

    def add(self, row: Row) -> bool:
        """False for a row that has not been filled in."""
        if is_ticked(row, "simulated"):
            raise CuspidError(f"{row.place} is simulated, and cannot join a real study.")
        marks = {} if _arm_named(row) in self.study.design.diagnostic_arms else self._marks(row)
        if not (marks or row.text("answer")):
            return False
        if marks and row.text("answer") and not row.text("arm"):
            raise CuspidError(f"{row.place} has both an answer and a rating. Give its arm.")
        arm = self._arm(row, rated=bool(marks))
        slot = Slot(
            _found(row, "reader", self._readers, index_of(row, *READER_KEYS)),
            arm,
            _found(row, "item", self._items, index_of(row, *ID_KEYS)),
            False,
        )
        reader = self.study.readers[slot.reader]
        if (level := row.text("level")) and column_key(level) != column_key(reader.level):
            raise CuspidError(
                f"{row.place}: the design has {reader.name} as {reader.level}, not '{level[:40]}'."
            )
        seconds = row.number(*_SECONDS_KEYS)
        if seconds is not None and not 0 <= seconds <= MAX_SECONDS:
            raise CuspidError(f"{row.place}: seconds should be from 0 to {MAX_SECONDS}.")
        response = ReaderResponse(
            confidence=mark_in(row, "confidence", SCALE),
            complexity=mark_in(row, "complexity", SCALE),
            seconds=seconds,
            source="imported",
        )
        if arm == "rating":
            model = self._model(row)
            slot = self._showing(row, slot, model, tuple(marks))
            response = self.responses.setdefault(slot, response)
            if not response.ratings.setdefault(model, {}).keys().isdisjoint(marks):
                raise CuspidError(f"{row.place}: {self.describe(slot)} is rated twice.")
            response.ratings[model] |= marks
            if comment := row.text("comment"):
                escaped = as_text(comment[1:]) == comment  # as our own export writes it
                response.comments[model] = comment[1:] if escaped else comment
        else:
            slot, item = self._showing(row, slot, "", ()), self.study.items[slot.item]
            self.responses[slot] = replace(
                response,
                answer=_answer(row, "answer", item),
                first_answer=_answer(row, "firstanswer", item),
            )
        self.places[slot] = row.place
        return True

    def _arm(self, row: Row, *, rated: bool) -> Arm:
        design, written = self.study.design, row.text("arm")
        arms = [arm for arm in design.arms if (arm == "rating") == rated]
        if len(fitting := [arm for arm in arms if not written or arm == _arm_named(row)]) != 1:
            raise CuspidError(
                f"{row.place}: for {'a rating' if rated else 'an answer'}, the arm should be "
                f"{' or '.join(arms) or 'in the design'}, not '{written[:40]}'."
            )
        return fitting[0]

    def _model(self, row: Row) -> str:
        models = list(self.study.design.models)
        if len(models) == 1 and not row.text("model"):
            return models[0]
        return models[_found(row, "model", self._models, row.text("model"))]

    def _marks(self, row: Row) -> dict[str, int]:
        """From a column for each dimension, or from `dimension` and `score`."""
        columns = self.dimensions
        if columns and row.text("score") and "score" not in columns:
            named = columns.get(column_key(row.text("dimension")))
            if named is None and (row.text("dimension") or len(columns) > 1):
                names = ", ".join(d.name for d in columns.values())
                raise CuspidError(f"{row.place}: the dimension should be one of {names}.")
            columns = {"score": named or next(iter(columns.values()))}
        marks = {d.name: mark_in(row, key, d.marks) for key, d in columns.items()}
        return {name: mark for name, mark in marks.items() if mark is not None}

    def _showing(self, row: Row, slot: Slot, model: str, dimensions: tuple[str, ...]) -> Slot:
        """Without a `repeat` column, a second row is the repeat if one was allocated."""
        again = slot._replace(repeat=True)
        if self.marks_repeats:
            slot = again if is_ticked(row, "repeat") else slot
        elif self._seen[slot, model, dimensions] and again in self.allocated:
            slot = again
        self._seen[slot, model, dimensions] += 1
        if self._seen[slot, model, dimensions] > 1:
            raise CuspidError(
                f"{row.place}: {self.describe(slot)} is there twice. If it is a repeat, write "
                "'yes' in a column named 'repeat'."
            )
        return slot


def _arm_named(row: Row) -> Arm | None:
    written = column_key(row.text("arm"))
    return next((arm for arm, name in ARMS.items() if written in (arm, column_key(name))), None)


def _found(row: Row, what: str, ids: Ids, name: str) -> int:
    if not name:
        raise CuspidError(f"{row.place}: the {what} is blank.")
    if (place := ids.find(name)) is None:
        raise CuspidError(f"{row.place}: the study has no {what} '{name[:80]}'.")
    return place


def _answer(row: Row, key: str, item: StudyItem) -> str | None:
    if not (cell := row.text(key)):
        return None
    if (answer := typed_answer(item, cell[:2000])) is None:
        raise CuspidError(f"{row.place}: the answer '{cell[:60]}' should be {expected(item)}.")
    return answer
