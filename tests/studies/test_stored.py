"""A study that a release stored keeps opening. tests/fixtures/study-1 is never regenerated."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from cuspid.errors import CuspidError
from cuspid.studies.creating import create_study
from cuspid.studies.readings import Key
from cuspid.studies.records import ReaderResponse, Slot
from cuspid.studies.report import StudyReport
from cuspid.studies.session import ReaderSession, ReaderSubmission
from cuspid.studies.store import STUDY_FILE, STUDY_FORMAT, Study
from helpers import FIXTURES


@pytest.fixture
def study(tmp_path):
    return Study(shutil.copytree(FIXTURES / "study-1" / "study", tmp_path / "study"))


def test_its_answers_and_ratings_are_reported(study):
    stored = study.responses()
    assert len(stored) == 11
    assert stored[Slot(0, "rationale", 3, False)] == ReaderResponse("Mild", "Severe", 4, 2, 0.025)
    report = StudyReport(study)
    assert report.estimates[Key("accuracy", "alone", "junior")].value == 0.75
    rating = Key("rating", "rating", "junior", model="second", dimension="accuracy")
    assert report.estimates[rating].value == 4
    assert "Too short." in report.page()


def test_a_reader_resumes_in_the_middle_of_an_item(study):
    session = ReaderSession(study, study.reader_with("953125a80f41c0f320a75447fcac6868"))
    screen = session.screen(opened=True)
    assert (screen.step, screen.question.seconds) == (3, 0.02)
    assert session.image(3, 0).is_file()
    session.submit(3, ReaderSubmission(answer=[], confidence=1, complexity=5, seconds=7))
    given = study.responses()[Slot(1, "answer", 2, False)]
    assert given == ReaderResponse("none", "maxillary_hypoplasia", 1, 5, 7)


def test_its_design_still_gives_the_same_allocation(study, tmp_path):
    again, _ = create_study(FIXTURES / "study-1" / "design.yaml", tmp_path / "again")
    assert again.slots == study.slots
    assert [item.truth for item in again.items] == [item.truth for item in study.items]


def test_a_later_format_and_a_damaged_file_are_named(study):
    with closing(sqlite3.connect(study.folder / STUDY_FILE)) as db:
        db.execute(f"PRAGMA user_version = {STUDY_FORMAT + 1}")
    with pytest.raises(CuspidError, match="later version"):
        study.responses()
    (study.folder / STUDY_FILE).write_text("not a database")
    with pytest.raises(CuspidError, match="Cannot use"):
        study.responses()
