"""A workspace that a release stored keeps opening. tests/fixtures/workspace-1 is never regenerated."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from cuspid.errors import CuspidError
from cuspid.reading.reader import CaseReader
from cuspid.training.specialists.recipe import load_recipe
from cuspid.training.specialists.run import train_specialist
from cuspid.web.case_view import case_view
from cuspid.workspace import accounts, case_search, cases, metadent, questions, sets
from cuspid.workspace.agreement import agreement_in
from cuspid.workspace.case_reading import open_case
from cuspid.workspace.chat_models import ChatModels
from cuspid.workspace.datasets import export_datasets
from cuspid.workspace.labels import labelled_images
from cuspid.workspace.pictures import Upload
from cuspid.workspace.schema import Base
from cuspid.workspace.store import DATABASE, Workspace
from cuspid.workspace.wording import WorkspacePhrases
from helpers import FIXTURES

STORED = FIXTURES / "workspace-1"


@pytest.fixture
def workspace(tmp_path):
    opened = Workspace(shutil.copytree(STORED / "workspace", tmp_path / "workspace"))
    yield opened
    opened.close()


def test_its_case_opens_whole(workspace):
    case = open_case(workspace, CaseReader(say=WorkspacePhrases()), 1)
    note, (pan, head) = case_view(case, WorkspacePhrases()).note, case.report.images
    assert note.startswith("Synthetic · P-1 · 30 years · female · 2026-01-02")
    assert all(part in note for part in ("36 (Lost wall)", "备注", "Signed off by owner"))
    assert case.images[0].result.states["impacted_tooth"] == "rejected"
    assert "36 → 37" in " ".join(pan.warnings) and not case.images[0].picture().pixels[:9, :9].any()
    assert head.scale.pixel_mm == 0.4 and head.landmarks["Upper Incisor Apex"] == (330, 330)


def test_another_language_runs_no_model(workspace, monkeypatch):
    monkeypatch.delattr(CaseReader, "read_image")
    reader = CaseReader(say=WorkspacePhrases("zh", "palmer"))
    pan, head = open_case(workspace, reader, 1).report.images
    assert "旧版本" in pan.warnings[0] and "LL6 → LL7" in " ".join(pan.warnings)
    assert all("<Think>" in finding.rationale for finding in pan.findings + head.findings)


def test_its_accounts_models_and_verdicts_open(workspace):
    assert accounts.check_password(workspace, "second", "a stored password").role == "annotator"
    assert ChatModels(workspace).offered()[-1].name == "openai:stored"
    assert [own.errors for own in questions.queue_state(workspace, 1).questions] == [
        ["wrong_tooth"],
        None,
    ]


def test_its_verdict_stays_its_reviewers_and_its_queue_is_closed_to_annotators(workspace, tmp_path):
    questions.write_verdicts(workspace, 1, tmp_path / "review.csv")
    with (tmp_path / "review.csv").open(encoding="utf-8-sig") as table:
        first, second = csv.DictReader(table)
    assert (first["error"], first["reviewer"], second["error"]) == ("wrong_tooth", "owner", "")
    assert not questions.list_queues(workspace, accounts.User(name="second", role="annotator"))


def test_its_case_is_indexed_anew(workspace):
    assert cases.index_next(workspace) and not cases.index_next(workspace)
    (found,) = case_search.list_cases(workspace, "Case 1 synthetic")
    assert found.diagnosed == ["residual_crown"] and found.revision > 1


def test_its_labels_are_read_again_and_so_are_their_disputes(tmp_path):
    folder = shutil.copytree(STORED / "workspace", tmp_path / "workspace")
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        database.execute("DELETE FROM labels WHERE image_id = 3")
        for who, note in (("a", "open bite"), ("b", "deep bite")):
            row = (who, json.dumps({"items": [{"description": note}]}))
            columns = "image_id, annotator, set_id, revision, state, content, dismissed, claims"
            values = "3, ?, 1, 1, 'done', ?, '[]', '[]'"
            database.execute(f"INSERT INTO labels ({columns}) VALUES ({values})", row)
    images = list(labelled_images(Workspace(folder), 1))
    assert [image.dispute for image, _ in images] == ["settled", "", "open"]
    assert all(label.claims for label in images[2][1])


def test_its_labels_open_and_so_does_their_metadent_folder(workspace):
    files = [path for path in (STORED / "metadent").rglob("*") if path.is_file()]
    uploads = [Upload(path.relative_to(STORED).as_posix(), path) for path in sorted(files)]
    copy, result = sets.add_set(workspace, "Copy"), metadent.ImportedLabels()
    metadent.import_pairs(workspace, copy, metadent.paired(uploads, result), result)
    for set_id in (1, copy):
        states = [thumb.state for thumb in sets.page_of(workspace, set_id, "owner")]
        assert (
            states == ["done", "skipped", "draft"] and agreement_in(workspace, set_id).settled == 1
        )


def test_what_it_exports_trains_a_model(workspace, tmp_path):
    corrections, labels = (own.dataset for own in export_datasets(workspace, tmp_path / "out"))
    assert [(own.condition, own.tooth) for own in labels.items[0].labels] == [("caries", "16")]
    brief = {
        f"{stage}.{key}": "2"
        for stage in load_recipe("teeth", {}).stages
        for key in ("steps", "batch")
    }
    train_specialist(load_recipe("teeth", brief), [corrections.folder], tmp_path / "model")
    assert (tmp_path / "model/teeth/model.onnx").is_file()


def test_the_migrations_lead_to_the_schema(workspace):
    with workspace.reading() as session:
        assert not compare_metadata(MigrationContext.configure(session.connection()), Base.metadata)


def test_a_newer_or_damaged_workspace_is_refused(workspace):
    workspace.close()
    with closing(sqlite3.connect(workspace.folder / DATABASE)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = 'later'")
    with pytest.raises(CuspidError, match="newer Cuspid"):
        Workspace(workspace.folder)
    (workspace.folder / "other").mkdir()
    (workspace.folder / "other" / DATABASE).write_text("Not a database at all, but a text file.")
    with pytest.raises(CuspidError, match="not a database"):
        Workspace(workspace.folder / "other")
