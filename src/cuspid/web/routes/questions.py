"""Reviewing built questions by type of error."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field
from sqlalchemy import select

from cuspid.datasets.format import Turn
from cuspid.vlm.parsing.shapes import shapes_in
from cuspid.web.access import Annotator, Dentist, Id, Store, annotator
from cuspid.web.routes.sets import Switch
from cuspid.web.transfer import download, jpeg
from cuspid.workspace import questions
from cuspid.workspace.pictures import stored_jpeg
from cuspid.workspace.records import Line, Prose, WorkspaceModel
from cuspid.workspace.schema import QueueImage, StoredQuestion, StoredVerdict
from cuspid.workspace.store import fetch

router = APIRouter(tags=["questions"], dependencies=[Depends(annotator)])


class QuestionReview(WorkspaceModel):
    errors: list[Line] = Field(max_length=50)
    """Empty if the question is sound."""
    comment: Prose = ""


class VerdictView(WorkspaceModel):
    revision: int = 0
    errors: list[str] | None = None
    comment: str = ""
    reviewer: str | None = None


class QuestionImage(BaseModel):
    id: int
    width: int
    height: int
    labels: list[str]
    """Empty for an annotator, who never sees another's label."""


class QuestionView(VerdictView):
    """With the asker's own verdict."""

    id: int
    builder: str
    turns: list[Turn]
    images: list[QuestionImage]
    shapes: list[list[float]]
    """The boxes and points in the text, on the first image."""
    others: list[VerdictView]
    """The other reviewers' verdicts. Empty for an annotator."""


@router.get("/queues")
def list_queues(user: Annotator, store: Store) -> list[questions.QueueSummary]:
    return questions.list_queues(store, user)


@router.post("/sets/{set_id}/queue", status_code=201)
def build_queue(
    set_id: Id, _: Dentist, store: Store, count: Annotated[int, Query(ge=1, le=500)] = 100
) -> int:
    """Build questions from the set's labels, and queue a sample of them. Returns the queue's id."""
    return questions.build_queue(store, set_id, count)


@router.get("/queues/{queue_id}")
def get_queue(queue_id: Id, user: Annotator, store: Store) -> questions.QueueState:
    return questions.queue_state(store, queue_id, user)


@router.put("/queues/{queue_id}/shared", status_code=204)
def share_queue(queue_id: Id, switch: Switch, _: Dentist, store: Store) -> None:
    """Open the queue to annotators, or close it."""
    questions.share_queue(store, queue_id, on=switch.on)


@router.delete("/queues/{queue_id}", status_code=204)
def delete_queue(queue_id: Id, _: Dentist, store: Store) -> None:
    questions.delete_queue(store, queue_id)


@router.get("/queues/{queue_id}/export", response_class=Response)
def export_verdicts(queue_id: Id, _: Dentist, store: Store) -> Response:
    with store.scratch() as scratch:
        questions.write_verdicts(store, queue_id, table := scratch / "review.csv")
        return download(table.name, table.read_bytes())


@router.get("/questions/{question_id}")
def get_question(question_id: Id, user: Annotator, store: Store) -> QuestionView:
    with store.reading() as session:
        row = fetch(session, StoredQuestion, question_id)
        questions.queue_for(session, row.queue_id, user)
        images = [fetch(session, QueueImage, own) for own in row.images]
        given = session.scalars(select(StoredVerdict).filter_by(question_id=question_id))
        verdicts = {v.reviewer: VerdictView.model_validate(v, from_attributes=True) for v in given}
    turns, sees_all = questions.turns_of(row), user.is_at_least("dentist")
    return QuestionView(
        **verdicts.pop(user.name, VerdictView()).model_dump(),
        id=row.id,
        builder=row.sample["kind"],
        turns=turns,
        images=[
            QuestionImage(
                id=own.id, width=own.width, height=own.height, labels=own.labels if sees_all else []
            )
            for own in images
        ],
        shapes=[list(s.numbers) for s in shapes_in("\n".join(turn.text for turn in turns))],
        others=list(verdicts.values()) if sees_all else [],
    )


@router.put("/questions/{question_id}")
def put_verdict(
    question_id: Id, verdict: QuestionReview, revision: int, user: Annotator, store: Store
) -> QuestionView:
    questions.save_verdict(store, question_id, user, revision, verdict.errors, verdict.comment)
    return get_question(question_id, user, store)


@router.get("/queue-images/{image_id}", response_class=Response)
def get_pixels(image_id: Id, user: Annotator, store: Store, small: bool = False) -> Response:
    with store.reading() as session:
        image = fetch(session, QueueImage, image_id)
        questions.queue_for(session, image.queue_id, user)
    return jpeg(stored_jpeg(store, image.file, small=small))
