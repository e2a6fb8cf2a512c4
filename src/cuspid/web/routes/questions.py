"""Reviewing built questions by type of error."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from cuspid.datasets.format import IMAGE_MARK, Sample, Turn
from cuspid.vlm.parsing.shapes import shapes_in
from cuspid.web.access import Annotator, Dentist, Id, Store, annotator
from cuspid.web.transfer import download, jpeg
from cuspid.workspace import questions
from cuspid.workspace.pictures import stored_jpeg
from cuspid.workspace.records import Line, Prose, WorkspaceModel
from cuspid.workspace.schema import QueueImage, StoredQuestion
from cuspid.workspace.store import fetch

router = APIRouter(tags=["questions"], dependencies=[Depends(annotator)])


class QuestionReview(WorkspaceModel):
    errors: list[Line] = Field(max_length=50)
    """Empty if the question is sound."""
    comment: Prose = ""


class QuestionImage(BaseModel):
    id: int
    width: int
    height: int
    labels: list[str]


class QuestionView(BaseModel):
    id: int
    revision: int
    builder: str
    turns: list[Turn]
    images: list[QuestionImage]
    shapes: list[list[float]]
    """The boxes and points in the text, on the first image."""
    errors: list[str] | None
    comment: str
    reviewer: str | None


@router.get("/queues")
def list_queues(store: Store) -> list[questions.QueueSummary]:
    return questions.list_queues(store)


@router.post("/sets/{set_id}/queue", status_code=201)
def build_queue(
    set_id: Id, _: Dentist, store: Store, count: Annotated[int, Query(ge=1, le=500)] = 100
) -> int:
    """Build questions from the set's labels, and queue a sample of them. Returns the queue's id."""
    return questions.build_queue(store, set_id, count)


@router.get("/queues/{queue_id}")
def get_queue(queue_id: Id, store: Store) -> questions.QueueState:
    return questions.queue_state(store, queue_id)


@router.delete("/queues/{queue_id}", status_code=204)
def delete_queue(queue_id: Id, _: Dentist, store: Store) -> None:
    questions.delete_queue(store, queue_id)


@router.get("/queues/{queue_id}/export", response_class=Response)
def export_verdicts(queue_id: Id, store: Store) -> Response:
    with store.scratch() as scratch:
        questions.write_verdicts(store, queue_id, table := scratch / "review.csv")
        return download(table.name, table.read_bytes())


@router.get("/questions/{question_id}")
def get_question(question_id: Id, store: Store) -> QuestionView:
    with store.reading() as session:
        row = fetch(session, StoredQuestion, question_id)
        images = [fetch(session, QueueImage, own) for own in row.images]
    sample = Sample.model_validate(row.sample)
    turns = sample.conversation() or [Turn(role="assistant", text=sample.text or "")]
    return QuestionView(
        id=row.id,
        revision=row.revision,
        builder=sample.kind,
        turns=[Turn(role=t.role, text=t.text.replace(IMAGE_MARK, "").strip()) for t in turns],
        images=[QuestionImage.model_validate(image, from_attributes=True) for image in images],
        shapes=[list(s.numbers) for s in shapes_in("\n".join(turn.text for turn in turns))],
        errors=row.errors,
        comment=row.comment,
        reviewer=row.reviewer,
    )


@router.put("/questions/{question_id}")
def put_verdict(
    question_id: Id, verdict: QuestionReview, revision: int, user: Annotator, store: Store
) -> QuestionView:
    questions.save_verdict(store, question_id, user.name, revision, verdict.errors, verdict.comment)
    return get_question(question_id, store)


@router.get("/queue-images/{image_id}", response_class=Response)
def get_pixels(image_id: Id, store: Store, small: bool = False) -> Response:
    with store.reading() as session:
        file = fetch(session, QueueImage, image_id).file
    return jpeg(stored_jpeg(store, file, small=small))
