"""Queues of built questions, each reviewed for the types of error that it has."""

from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import delete, func, select

from cuspid.datasets.building.build import build_dataset
from cuspid.datasets.building.checks import ERRORS
from cuspid.datasets.building.context import Context
from cuspid.datasets.building.review import ErrorRates, draw_samples, rates_of
from cuspid.datasets.format import Dataset
from cuspid.errors import CuspidError
from cuspid.tables import write_table
from cuspid.workspace.datasets import labels_dataset
from cuspid.workspace.pictures import suffix_of
from cuspid.workspace.schema import Queue, QueueImage, StoredQuestion
from cuspid.workspace.store import Workspace, check_revision, fetch


class QueueSummary(BaseModel):
    id: int
    name: str
    size: int
    reviewed: int


class ListedQuestion(BaseModel):
    id: int
    builder: str
    errors: list[str] | None


class QueueState(BaseModel):
    name: str
    questions: list[ListedQuestion]
    rates: ErrorRates | None


def add_queue(workspace: Workspace, dataset: Dataset, count: int, name: str = "") -> int:
    """Draw samples as `cuspid data review` does, and keep copies of their images."""
    samples, images = draw_samples(dataset, count, seed=0), {}
    for image in dict.fromkeys(image for sample in samples for image in sample.images):
        item = dataset.by_image[image]
        if not (path := dataset.path_of(item)).is_file():
            raise CuspidError(f"{path}, an image of the dataset, is missing.")
        names = (label.name + "?" * label.uncertain for label in item.labels if label.condition)
        images[image] = QueueImage(
            file=workspace.keep(path, suffix_of(image)),
            name=path.name,
            width=item.width,
            height=item.height,
            labels=list(dict.fromkeys(names)),
        )
    with workspace.writing() as session:
        session.add(queue := Queue(name=name or dataset.header.name))
        session.flush()
        for row in images.values():
            row.queue_id = queue.id
            session.add(row)
        session.flush()
        for sample in samples:
            shown = [images[image].id for image in sample.images]
            session.add(StoredQuestion(queue_id=queue.id, sample=sample.model_dump(), images=shown))
    return queue.id


def build_queue(workspace: Workspace, set_id: int, count: int) -> int:
    """Build questions from a set's labels, without a model, and queue some of them."""
    with workspace.scratch() as scratch:
        labelled = labels_dataset(workspace, set_id, scratch / "labels", limit=count)
        if labelled is None:
            raise CuspidError("This set has no finished labels to build questions from.")
        built = build_dataset([labelled], Context(scratch / "built"))
        return add_queue(workspace, built.dataset, count, labelled.header.name)


def list_queues(workspace: Workspace) -> list[QueueSummary]:
    counts = (func.count(StoredQuestion.id), func.count(StoredQuestion.errors))
    with workspace.reading() as session:
        rows = session.execute(select(Queue, *counts).join(StoredQuestion).group_by(Queue.id))
        return [QueueSummary(id=q.id, name=q.name, size=n, reviewed=done) for q, n, done in rows]


def _questions(workspace: Workspace, queue_id: int) -> tuple[Queue, list[StoredQuestion]]:
    with workspace.reading() as session:
        own = (
            select(StoredQuestion)
            .where(StoredQuestion.queue_id == queue_id)
            .order_by(StoredQuestion.id)
        )
        return fetch(session, Queue, queue_id), list(session.scalars(own))


def queue_state(workspace: Workspace, queue_id: int) -> QueueState:
    queue, rows = _questions(workspace, queue_id)
    verdicts = {str(row.id): set(row.errors) for row in rows if row.errors is not None}
    builders = {str(row.id): row.sample["kind"] for row in rows}
    return QueueState(
        name=queue.name,
        questions=[
            ListedQuestion(id=r.id, builder=r.sample["kind"], errors=r.errors) for r in rows
        ],
        rates=rates_of(verdicts, builders) if verdicts else None,
    )


def save_verdict(
    workspace: Workspace, question_id: int, by: str, revision: int, errors: list[str], comment: str
) -> None:
    if not set(errors) <= set(ERRORS):
        raise CuspidError(f"The types of error are: {', '.join(ERRORS)}.")
    with workspace.writing() as session:
        row = fetch(session, StoredQuestion, question_id)
        check_revision(row.revision, revision)
        row.errors = [error for error in ERRORS if error in errors]
        row.revision, row.comment, row.reviewer = revision + 1, comment, by


def write_verdicts(workspace: Workspace, queue_id: int, path: Path) -> None:
    """The table that `cuspid data review` reads."""
    rows = [
        [n, q.sample["id"], q.sample["kind"], _verdict(q.errors), q.comment, q.reviewer]
        for n, q in enumerate(_questions(workspace, queue_id)[1], 1)
    ]
    write_table(path, [["number", "id", "builder", "error", "comment", "reviewer"], *rows])


def _verdict(errors: list[str] | None) -> str | None:
    return None if errors is None else ", ".join(errors) or "ok"


def delete_queue(workspace: Workspace, queue_id: int) -> None:
    with workspace.writing() as session:
        fetch(session, Queue, queue_id)
        files = list(
            session.scalars(select(QueueImage.file).where(QueueImage.queue_id == queue_id))
        )
        session.execute(delete(Queue).where(Queue.id == queue_id))
    workspace.purge(files)
