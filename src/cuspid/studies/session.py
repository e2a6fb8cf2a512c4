"""One reader's way through a study. All that a browser may know passes through `Screen`."""

import random
import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from cuspid.dental.conditions import Language
from cuspid.errors import CuspidError
from cuspid.studies.design import SCALE, Arm, BilingualText, Dimension, Name, StudyModel
from cuspid.studies.records import ReaderResponse, Slot, StudyItem
from cuspid.studies.store import IMAGES, Study, add_responses, keep_draft, stored_draft

MAX_COMMENT = 5000

Mark = Annotated[int, Field(ge=SCALE[0], le=SCALE[-1])]


class NotCurrentError(CuspidError):
    """The step is answered already, or has not been reached."""


class BlindedResponse(BaseModel):
    """A model's response, without its name."""

    answer: list[str] | None
    text: str | None


class Draft(StudyModel):
    """What a reader has filled in and not yet submitted. Only their own page reads it."""

    first: bool
    """Whether it is of the answer that comes before the help."""
    choices: dict[Name, Annotated[list[str], Field(max_length=200)]] = Field(max_length=200)
    """By the name of the form's field."""
    comments: list[Annotated[str, Field(max_length=MAX_COMMENT)]] = Field(max_length=8)


class ShownQuestion(BaseModel):
    images: int
    text: BilingualText
    options: list[tuple[str, BilingualText]]
    multiple: bool
    seconds: float
    """Already spent on it."""
    first_answer: list[str] | None
    wants_first_answer: bool
    responses: list[BlindedResponse]
    """The help, or what is to be rated."""
    dimensions: list[Dimension]
    draft: Draft | None


class Screen(BaseModel):
    """It holds no id, so a repeat looks like any other step."""

    reader: str
    language: Language
    instructions: BilingualText
    idle_seconds: int
    answer_first: bool
    done: int
    total: int
    parts: int
    """The number of arms in which the reader has items."""
    part: int | None = None
    step: int | None = None
    """None when all is done."""
    arm: Arm | None = None
    arm_done: int = 0
    arm_total: int = 0
    question: ShownQuestion | None = None


class Time(StudyModel):
    seconds: float = Field(ge=0, allow_inf_nan=False)
    """On this step so far, without pauses."""


class Interim(Time):
    draft: Draft | None = None


class FirstAnswer(Time):
    answer: list[str] = Field(max_length=200)


class Rating(StudyModel):
    marks: dict[str, int]
    comment: str = Field("", max_length=MAX_COMMENT)


class ReaderSubmission(Time):
    answer: list[str] | None = Field(None, max_length=200)
    confidence: Mark | None = None
    complexity: Mark | None = None
    ratings: list[Rating] = Field([], max_length=8)
    """In the order shown."""


@dataclass(frozen=True)
class _Step:
    number: int
    slot: Slot
    item: StudyItem
    opened: float | None
    spent: float
    given_first: str | None

    def seconds(self, claimed: float) -> float:
        """The browser knows of pauses. The server knows that no more time than this has passed."""
        return round(max(self.spent, min(claimed, time.time() - (self.opened or 0))), 3)


@dataclass(frozen=True)
class ReaderSession:
    study: Study
    reader: int

    def screen(self, *, opened: bool = False) -> Screen:
        """Where the reader stands; with `opened`, the item too, and its time starts."""
        design, reader = self.study.design, self.study.readers[self.reader]
        with self.study.database(writing=opened) as db:
            rows = db.execute(
                "SELECT arm, count(saved), count(*) FROM slots LEFT JOIN responses "
                "USING (reader, arm, item, repeat) WHERE reader = ? GROUP BY arm "
                "ORDER BY min(step)",
                (self.reader,),
            )
            counts = {arm: (done, total) for arm, done, total in rows}
            if (step := self._next(db)) and opened and step.opened is None:
                self._keep(db, step, "opened", time.time())
            draft = stored_draft(db, self.reader, step.number) if step and opened else None
        screen = Screen(
            reader=reader.name,
            language=reader.language,
            instructions=design.instructions,
            idle_seconds=design.idle_seconds,
            answer_first=design.answer_first,
            done=sum(done for done, _ in counts.values()),
            total=sum(total for _, total in counts.values()),
            parts=len(counts),
        )
        if step:
            screen.step, screen.arm = step.number, step.slot.arm
            screen.arm_done, screen.arm_total = counts[step.slot.arm]
            screen.part = list(counts).index(step.slot.arm) + 1
            screen.question = self._question(step, draft) if opened else None
        return screen

    def image(self, number: int, index: int) -> Path:
        with self.study.database() as db:
            images = self._current(db, number).item.images
        if not 0 <= index < len(images):
            raise CuspidError("This item has no such image.")
        return self.study.folder / IMAGES / images[index]

    def keep_interim(self, number: int, given: Interim) -> None:
        """Saves can overtake each other on their way. The reader's clock tells the later one."""
        with self.study.database(writing=True) as db:
            step = self._current(db, number)
            self._keep(db, step, "spent", step.seconds(given.seconds))
            if given.draft and round(given.seconds, 3) >= step.spent:
                keep_draft(db, self.reader, number, given.draft.model_dump_json())

    def give_first_answer(self, number: int, given: FirstAnswer) -> None:
        with self.study.database(writing=True) as db:
            step = self._current(db, number)
            if not self._wants_first_answer(step):
                raise NotCurrentError("This step takes no first answer now.")
            self._keep(db, step, "given_first", _chosen(step.item, given.answer))
            self._keep(db, step, "spent", step.seconds(given.seconds))

    def submit(self, number: int, given: ReaderSubmission) -> None:
        with self.study.database(writing=True) as db:
            step = self._current(db, number)
            if self._wants_first_answer(step):
                raise CuspidError("Give your own answer first.")
            response = (self._rated if step.slot.arm == "rating" else _answered)(step, given)
            add_responses(db, {step.slot: response})

    def _next(self, db: sqlite3.Connection) -> _Step | None:
        row = db.execute(
            "SELECT step, arm, item, repeat, opened, spent, given_first FROM slots LEFT JOIN "
            "responses USING (reader, arm, item, repeat) WHERE reader = ? AND saved IS NULL "
            "ORDER BY step LIMIT 1",
            (self.reader,),
        ).fetchone()
        if row is None:
            return None
        number, arm, item, repeat, *state = row
        (content,) = db.execute("SELECT content FROM items WHERE item = ?", (item,)).fetchone()
        slot = Slot(self.reader, arm, item, bool(repeat))
        return _Step(number, slot, StudyItem.model_validate_json(content), *state)

    def _current(self, db: sqlite3.Connection, number: int) -> _Step:
        step = self._next(db)
        if step is None or step.number != number or step.opened is None:
            raise NotCurrentError("This is not your current item. A submitted answer is final.")
        return step

    def _keep(self, db: sqlite3.Connection, step: _Step, column: str, value: float | str) -> None:
        db.execute(
            f"UPDATE slots SET {column} = ? WHERE reader = ? AND step = ?",
            (value, self.reader, step.number),
        )

    def _wants_first_answer(self, step: _Step) -> bool:
        helped = step.slot.arm in ("answer", "rationale")
        return self.study.design.answer_first and helped and step.given_first is None

    def _models(self, step: _Step) -> list[str]:
        """Those that the step shows. Rated ones take a new order at each step."""
        design = self.study.design
        models = list(design.models)
        if step.slot.arm == "rating":
            random.Random(f"{design.seed} {step.item.id} {self.reader} {step.number}").shuffle(
                models
            )
            return models
        return [] if step.slot.arm == "alone" or self._wants_first_answer(step) else models[:1]

    def _question(self, step: _Step, draft: str | None) -> ShownQuestion:
        item, arm = step.item, step.slot.arm
        return ShownQuestion(
            images=len(item.images),
            text=item.question,
            options=list(item.options.items()),
            multiple=item.multiple,
            seconds=step.spent,
            first_answer=None if step.given_first is None else item.keys_of(step.given_first),
            wants_first_answer=self._wants_first_answer(step),
            responses=[
                BlindedResponse(
                    answer=None if reply.answer is None else item.keys_of(reply.answer),
                    text=None if arm == "answer" else reply.text,
                )
                for reply in map(item.replies.__getitem__, self._models(step))
            ],
            dimensions=self.study.design.dimensions if arm == "rating" else [],
            draft=Draft.model_validate_json(draft) if draft else None,
        )

    def _rated(self, step: _Step, given: ReaderSubmission) -> ReaderResponse:
        models, dimensions = self._models(step), self.study.design.dimensions
        if len(given.ratings) != len(models) or not all(
            rating.marks.get(d.name) in d.marks for rating in given.ratings for d in dimensions
        ):
            raise CuspidError("Rate every response on every dimension.")
        ratings = dict(zip(models, given.ratings, strict=True))
        return ReaderResponse(
            confidence=given.confidence,
            complexity=given.complexity,
            seconds=step.seconds(given.seconds),
            ratings={m: {d.name: r.marks[d.name] for d in dimensions} for m, r in ratings.items()},
            comments={model: rating.comment for model, rating in ratings.items() if rating.comment},
        )


def _chosen(item: StudyItem, keys: list[str] | None) -> str:
    if keys is None or (answer := item.answer_of(keys)) is None:
        raise CuspidError("Choose from the options.")
    return answer


def _answered(step: _Step, given: ReaderSubmission) -> ReaderResponse:
    if given.confidence is None or given.complexity is None:
        raise CuspidError("Give your confidence and the complexity of the case.")
    return ReaderResponse(
        answer=_chosen(step.item, given.answer),
        first_answer=step.given_first,
        confidence=given.confidence,
        complexity=given.complexity,
        seconds=step.seconds(given.seconds),
    )
