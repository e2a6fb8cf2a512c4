"""Queues of built questions. Each reviewer gives their own verdict on the errors in one."""

from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import delete, distinct, func, select
from sqlalchemy.orm import Session

from cuspid.datasets.building.build import build_dataset
from cuspid.datasets.building.checks import ERRORS
from cuspid.datasets.building.context import Context
from cuspid.datasets.building.review import ErrorRates, draw_samples, rates_of
from cuspid.datasets.format import IMAGE_MARK, Dataset, Sample, Turn
from cuspid.errors import CuspidError
from cuspid.tables import write_table
from cuspid.workspace.accounts import User
from cuspid.workspace.datasets import labels_dataset
from cuspid.workspace.pictures import suffix_of
from cuspid.workspace.schema import Queue, QueueImage, StoredQuestion, StoredVerdict
from cuspid.workspace.store import ForbiddenError, Workspace, check_revision, fetch

_COLUMNS = ["number", "id", "builder", "error", "comment", "reviewer", "question", "answer"]


class QueueSummary(BaseModel):
    id: int
    name: str
    size: int
    reviewed: int
    """By anyone."""
    reviewed_by_you: int
    shared: bool
    """Whether annotators may review it."""


class ListedQuestion(BaseModel):
    id: int
    builder: str
    errors: list[str] | None
    """Those that any reviewer found, or for an annotator their own. Null if there is no verdict."""
    own: list[str] | None
    """Those that the asker found."""


class QueueState(BaseModel):
    name: str
    questions: list[ListedQuestion]
    rates: ErrorRates | None


def add_queue(
    workspace: Workspace, dataset: Dataset, count: int, name: str = "", *, shared: bool = True
) -> int:
    """Draw samples as `cuspid data review` does, and keep copies of their images."""
    samples, images = draw_samples(dataset, count, seed=0), {}
    for image in dict.fromkeys(image for sample in samples for image in sample.images):
        item = dataset.by_image[image]
        if not (path := dataset.path_of(item)).is_file():
            raise CuspidError(f"{path}, an image of the dataset, is missing.")
        labels = (label for label in item.labels if label.condition)
        names = (f"{label.name}?" if label.uncertain else label.name for label in labels)
        images[image] = QueueImage(
            file=workspace.keep(path, suffix_of(image)),
            name=path.name,
            width=item.width,
            height=item.height,
            labels=list(dict.fromkeys(names)),
        )
    with workspace.writing() as session:
        session.add(queue := Queue(name=name or dataset.header.name, shared=shared))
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
    """Build questions from a set's labels, without a model, and queue some of them.

    Their answers give the labels away, so annotators do not see the queue until it is shared.
    """
    with workspace.scratch() as scratch:
        labelled = labels_dataset(workspace, set_id, scratch / "labels", limit=count)
        if labelled is None:
            raise CuspidError("This set has no finished labels to build questions from.")
        built = build_dataset([labelled], Context(scratch / "built"))
        return add_queue(workspace, built.dataset, count, labelled.header.name, shared=False)


def share_queue(workspace: Workspace, queue_id: int, *, on: bool) -> None:
    with workspace.writing() as session:
        fetch(session, Queue, queue_id).shared = on


def _sees_all(user: User | None) -> bool:
    return user is None or user.is_at_least("dentist")


def queue_for(session: Session, queue_id: int, user: User | None) -> Queue:
    queue = fetch(session, Queue, queue_id)
    if not (queue.shared or _sees_all(user)):
        raise ForbiddenError("This queue is not open to annotators.")
    return queue


def list_queues(workspace: Workspace, user: User) -> list[QueueSummary]:
    query = (
        select(
            Queue,
            func.count(distinct(StoredQuestion.id)),
            func.count(distinct(StoredVerdict.question_id)),
            func.count().filter(StoredVerdict.reviewer == user.name),
        )
        .join(StoredQuestion, StoredQuestion.queue_id == Queue.id)
        .outerjoin(StoredVerdict, StoredVerdict.question_id == StoredQuestion.id)
        .group_by(Queue.id)
    )
    with workspace.reading() as session:
        return [
            QueueSummary(
                id=q.id, name=q.name, size=size, reviewed=done, reviewed_by_you=own, shared=q.shared
            )
            for q, size, done, own in session.execute(query)
            if q.shared or _sees_all(user)
        ]


def _reviewed(
    session: Session, queue_id: int, user: User | None
) -> list[tuple[StoredQuestion, list[StoredVerdict]]]:
    """A queue's questions, each with the verdicts that the user may see."""
    in_queue = StoredQuestion.queue_id == queue_id
    query = select(StoredVerdict).join(StoredQuestion).where(in_queue)
    if user and not _sees_all(user):
        query = query.where(StoredVerdict.reviewer == user.name)
    verdicts = defaultdict(list)
    for verdict in session.scalars(query.order_by(StoredVerdict.reviewer)):
        verdicts[verdict.question_id].append(verdict)
    rows = session.scalars(select(StoredQuestion).where(in_queue).order_by(StoredQuestion.id))
    return [(row, verdicts[row.id]) for row in rows]


def queue_state(workspace: Workspace, queue_id: int, user: User | None = None) -> QueueState:
    """A question has an error if any reviewer found it, as in `cuspid data review`."""
    with workspace.reading() as session:
        queue, reviewed = queue_for(session, queue_id, user), _reviewed(session, queue_id, user)
    listed = [
        ListedQuestion(
            id=row.id,
            builder=row.sample["kind"],
            errors=[e for e in ERRORS if any(e in v.errors for v in own)] if own else None,
            own=next((v.errors for v in own if user and v.reviewer == user.name), None),
        )
        for row, own in reviewed
    ]
    found = {str(own.id): set(own.errors) for own in listed if own.errors is not None}
    rates = rates_of(found, {str(own.id): own.builder for own in listed}) if found else None
    return QueueState(name=queue.name, questions=listed, rates=rates)


def turns_of(question: StoredQuestion) -> list[Turn]:
    sample = Sample.model_validate(question.sample)
    turns = sample.conversation() or [Turn(role="assistant", text=sample.text or "")]
    return [Turn(role=turn.role, text=turn.text.replace(IMAGE_MARK, "").strip()) for turn in turns]


def save_verdict(
    workspace: Workspace, question_id: int, by: User, revision: int, errors: list[str], comment: str
) -> None:
    """`revision` is that of the reviewer's own verdict; 0 for their first."""
    if not set(errors) <= set(ERRORS):
        raise CuspidError(f"The types of error are: {', '.join(ERRORS)}.")
    verdict = StoredVerdict(
        question_id=question_id,
        reviewer=by.name,
        revision=revision + 1,
        errors=[error for error in ERRORS if error in errors],
        comment=comment,
    )
    with workspace.writing() as session:
        queue_for(session, fetch(session, StoredQuestion, question_id).queue_id, by)
        old = session.get(StoredVerdict, (question_id, by.name))
        check_revision(old.revision if old else 0, revision)
        session.merge(verdict)


def write_verdicts(workspace: Workspace, queue_id: int, path: Path) -> None:
    """The table that `cuspid data review` reads: a row for each verdict, or else a blank one."""
    with workspace.reading() as session:
        fetch(session, Queue, queue_id)
        reviewed = _reviewed(session, queue_id, None)
    rows: list[list[str | int]] = []
    for number, (question, verdicts) in enumerate(reviewed, 1):
        turns = turns_of(question)
        texts = ["\n".join(t.text for t in turns if t.role == who) for who in ("user", "assistant")]
        given = [[", ".join(own.errors) or "ok", own.comment, own.reviewer] for own in verdicts]
        for verdict in given or [["", "", ""]]:
            rows.append([number, question.sample["id"], question.sample["kind"], *verdict, *texts])
    write_table(path, [_COLUMNS, *rows])


def delete_queue(workspace: Workspace, queue_id: int) -> None:
    with workspace.writing() as session:
        fetch(session, Queue, queue_id)
        files = list(
            session.scalars(select(QueueImage.file).where(QueueImage.queue_id == queue_id))
        )
        session.execute(delete(Queue).where(Queue.id == queue_id))
    workspace.purge(files)
