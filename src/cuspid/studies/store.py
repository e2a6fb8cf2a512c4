"""A study's folder: one SQLite file, and clean copies of its images."""

import json
import secrets
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from cuspid.errors import CuspidError
from cuspid.files import write_text
from cuspid.studies.allocation import Allocation
from cuspid.studies.design import Arm, Design
from cuspid.studies.records import ReaderResponse, Slot, StudyItem, StudyReader

STUDY_FORMAT = 1
STUDY_FILE = "study.sqlite"
IMAGES = "images"
_CLOSED = "closed"

_SCHEMA = f"""
PRAGMA page_size = 1024;
PRAGMA user_version = {STUDY_FORMAT};
CREATE TABLE study (design TEXT NOT NULL, simulated TEXT);
CREATE TABLE items (item INTEGER PRIMARY KEY, shared_set INTEGER, content TEXT NOT NULL);
CREATE TABLE readers (
    reader INTEGER PRIMARY KEY, name TEXT NOT NULL, level TEXT NOT NULL, language TEXT NOT NULL,
    token TEXT NOT NULL UNIQUE);
CREATE TABLE slots (
    reader INTEGER, step INTEGER, arm TEXT NOT NULL, item INTEGER NOT NULL, repeat INTEGER NOT NULL,
    opened REAL, spent REAL NOT NULL DEFAULT 0, given_first TEXT,
    PRIMARY KEY (reader, step)) WITHOUT ROWID;
CREATE TABLE responses (
    reader INTEGER, arm TEXT, item INTEGER, repeat INTEGER, content TEXT NOT NULL,
    saved TEXT NOT NULL, PRIMARY KEY (reader, arm, item, repeat)) WITHOUT ROWID;
CREATE TRIGGER never_changed BEFORE UPDATE ON responses
    BEGIN SELECT RAISE(ABORT, 'a submitted answer cannot be changed'); END;
CREATE TRIGGER never_removed BEFORE DELETE ON responses
    BEGIN SELECT RAISE(ABORT, 'a submitted answer cannot be removed'); END;
"""
# It is made at its first use, since a study of this format need not have it.
_DRAFTS = """
CREATE TABLE IF NOT EXISTS drafts (
    reader INTEGER PRIMARY KEY, step INTEGER NOT NULL, content TEXT NOT NULL)
"""


@dataclass(frozen=True)
class Standing:
    """How far one reader has got."""

    reader: StudyReader
    token: str
    arms: dict[Arm, tuple[int, int]]
    """The showings done and in all."""
    last_saved: str


def _token() -> str:
    return secrets.token_hex(16)


def write_study(
    folder: Path,
    design: Design,
    items: Sequence[StudyItem],
    readers: Sequence[StudyReader],
    allocation: Allocation,
    simulated: str | None = None,
) -> None:
    """`simulated` holds the settings of the simulation that the answers will come from."""
    sets = {item: n for n, own in enumerate(allocation.shared, 1) for item in own}
    steps = [0] * len(readers)
    with closing(sqlite3.connect(folder / STUDY_FILE)) as db, db:
        db.executescript(_SCHEMA)
        db.execute("INSERT INTO study VALUES (?, ?)", (design.model_dump_json(), simulated))
        db.executemany(
            "INSERT INTO items VALUES (?, ?, ?)",
            ((n, sets.get(n), item.model_dump_json()) for n, item in enumerate(items)),
        )
        db.executemany(
            "INSERT INTO readers VALUES (?, ?, ?, ?, ?)",
            ((n, r.name, r.level, r.language, _token()) for n, r in enumerate(readers)),
        )
        for slot in allocation.slots:
            steps[slot.reader] += 1
            db.execute(
                "INSERT INTO slots (reader, arm, item, repeat, step) VALUES (?, ?, ?, ?, ?)",
                (*slot, steps[slot.reader]),
            )


def studies_in(folder: Path) -> list["Study"]:
    """A hidden folder is a study that is still being made."""
    return [Study(file.parent) for file in sorted(folder.glob(f"[!.]*/{STUDY_FILE}"))]


class Study:
    def __init__(self, folder: Path) -> None:
        if not (folder / STUDY_FILE).is_file():
            raise CuspidError(
                f"{folder} holds no study. 'cuspid study list' names those there are."
            )
        self.folder = folder

    @contextmanager
    def database(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. What it writes is on disk when the block ends."""
        try:
            with closing(sqlite3.connect(self.folder / STUDY_FILE, timeout=30)) as db, db:
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                if db.execute("PRAGMA user_version").fetchone()[0] > STUDY_FORMAT:
                    raise CuspidError(f"{self.folder} was made by a later version of Cuspid.")
                yield db
        except sqlite3.DatabaseError as error:
            raise CuspidError(f"Cannot use {self.folder / STUDY_FILE}: {error}.") from None

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @cached_property
    def design(self) -> Design:
        with self.database() as db:
            return Design.model_validate_json(db.execute("SELECT design FROM study").fetchone()[0])

    @cached_property
    def simulated(self) -> str | None:
        """The settings of its simulation, as JSON; None for a real study."""
        with self.database() as db:
            settings: str | None = db.execute("SELECT simulated FROM study").fetchone()[0]
        return settings

    @cached_property
    def items(self) -> list[StudyItem]:
        with self.database() as db:
            rows = db.execute("SELECT content FROM items ORDER BY item")
            return [StudyItem.model_validate_json(content) for (content,) in rows]

    @cached_property
    def shared_sets(self) -> dict[int, int]:
        """From an item to the number of its shared set, if it is in one."""
        with self.database() as db:
            return dict(db.execute("SELECT item, shared_set FROM items WHERE shared_set"))

    @cached_property
    def readers(self) -> list[StudyReader]:
        with self.database() as db:
            rows = db.execute("SELECT name, level, language FROM readers ORDER BY reader")
            return [StudyReader(*row) for row in rows]

    @cached_property
    def slots(self) -> list[Slot]:
        with self.database() as db:
            rows = db.execute("SELECT reader, arm, item, repeat FROM slots ORDER BY reader, step")
            return [Slot(reader, arm, item, bool(repeat)) for reader, arm, item, repeat in rows]

    @property
    def is_open(self) -> bool:
        """Whether readers' links work."""
        return not (self.folder / _CLOSED).exists()

    def close(self) -> None:
        write_text(self.folder / _CLOSED, "Readers' links are off while this file exists.\n")

    def reopen(self) -> None:
        if self.simulated:
            raise CuspidError(f"{self.name} is simulated, and takes no real answers.")
        (self.folder / _CLOSED).unlink(missing_ok=True)

    def reader_with(self, token: str) -> int | None:
        with self.database() as db:
            row = db.execute("SELECT reader FROM readers WHERE token = ?", (token,)).fetchone()
        return row[0] if row else None

    def renew_link(self, reader: int) -> None:
        with self.database(writing=True) as db:
            db.execute("UPDATE readers SET token = ? WHERE reader = ?", (_token(), reader))

    def standings(self) -> list[Standing]:
        with self.database() as db:
            tokens = dict(db.execute("SELECT reader, token FROM readers"))
            last = dict(db.execute("SELECT reader, max(saved) FROM responses GROUP BY reader"))
            rows = db.execute(
                "SELECT reader, arm, count(saved), count(*) FROM slots LEFT JOIN responses "
                "USING (reader, arm, item, repeat) GROUP BY reader, arm"
            )
            counts = {(reader, arm): (done, total) for reader, arm, done, total in rows}
        return [
            Standing(
                reader,
                tokens[n],
                {arm: counts.get((n, arm), (0, 0)) for arm in self.design.arms},
                last.get(n, ""),
            )
            for n, reader in enumerate(self.readers)
        ]

    def responses(self) -> dict[Slot, ReaderResponse]:
        with self.database() as db:
            return stored_responses(db)


def stored_responses(db: sqlite3.Connection) -> dict[Slot, ReaderResponse]:
    rows = db.execute("SELECT reader, arm, item, repeat, content FROM responses")
    return {
        Slot(reader, arm, item, bool(repeat)): ReaderResponse(**json.loads(content))
        for reader, arm, item, repeat, content in rows
    }


def add_responses(db: sqlite3.Connection, responses: Mapping[Slot, ReaderResponse]) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    names = [field.name for field in fields(ReaderResponse)]
    db.executemany(
        "INSERT INTO responses VALUES (?, ?, ?, ?, ?, ?)",
        (
            (*slot, json.dumps({name: getattr(response, name) for name in names}), now)
            for slot, response in responses.items()
        ),
    )


def keep_draft(db: sqlite3.Connection, reader: int, step: int, content: str) -> None:
    db.execute(_DRAFTS)
    db.execute("REPLACE INTO drafts VALUES (?, ?, ?)", (reader, step, content))


def stored_draft(db: sqlite3.Connection, reader: int, step: int) -> str | None:
    """`db` must be open for writing."""
    db.execute(_DRAFTS)
    rows = db.execute("SELECT content FROM drafts WHERE reader = ? AND step = ?", (reader, step))
    return next((str(content) for (content,) in rows), None)
