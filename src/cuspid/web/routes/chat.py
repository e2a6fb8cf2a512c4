"""Choosing a vision-language model, and asking it about an image."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import Field

from cuspid.errors import CuspidError
from cuspid.reading.conversation import Response
from cuspid.web.access import Admin, Annotator, Dentist, Id, Models, Store, Worded
from cuspid.workspace.assistant import Exchange, NewModel, Offered, case_material, label_material
from cuspid.workspace.case_reading import open_case
from cuspid.workspace.records import Line, Mask, Prose, WorkspaceModel
from cuspid.workspace.schema import SetImage
from cuspid.workspace.store import NotFoundError, fetch, log_failure

router = APIRouter(tags=["chat"])

Asking = Callable[[Callable[[str], None]], Response]
_STREAM = 'JSON Lines: `{"text"}` as the reply is written, then one `{"response"}` or `{"error"}`.'


class ChatQuestion(WorkspaceModel):
    model: Line
    question: Prose
    history: list[Exchange] = Field(default=[], max_length=100)


class LocateRequest(WorkspaceModel):
    model: Line
    region: Mask | None = None
    """As fractions of the image. Without one, the whole image is described."""


class _AbandonedError(Exception):
    """The browser has stopped listening."""


def _streamed(ask: Asking) -> StreamingResponse:
    """The model runs in a thread of its own, so a slow one takes none of the server's."""

    async def lines() -> AsyncIterator[str]:
        loop, events, gone = asyncio.get_running_loop(), asyncio.Queue[dict[str, object]](), False

        def emit(**event: object) -> None:
            if gone:
                raise _AbandonedError
            loop.call_soon_threadsafe(events.put_nowait, event)

        def run() -> None:
            with suppress(_AbandonedError):
                try:
                    emit(response=ask(lambda text: emit(text=text)).model_dump(mode="json"))
                except CuspidError as error:
                    emit(error=str(error))
                except Exception as error:
                    if not gone:
                        log_failure(error)
                    emit(error="The model failed. Cuspid's log says where.")

        threading.Thread(target=run, daemon=True).start()
        try:
            while "text" in (event := await events.get()):
                yield json.dumps(event) + "\n"
            yield json.dumps(event) + "\n"
        finally:
            gone = True

    return StreamingResponse(lines(), media_type="application/x-ndjson")


@router.get("/models")
def list_models(_: Annotator, models: Models) -> list[Offered]:
    return models.offered()


@router.post("/models", status_code=204)
def add_model(new: NewModel, _: Admin, models: Models) -> None:
    """Only an admin decides where images may be sent."""
    models.add(new)


@router.delete("/models/{name:path}", status_code=204)
def remove_model(name: str, _: Admin, models: Models) -> None:
    models.remove(name)


@router.post("/cases/{case_id}/chat/{image_id}", response_description=_STREAM)
def ask_about_case(
    case_id: Id,
    image_id: Id,
    asked: ChatQuestion,
    _: Dentist,
    store: Store,
    reader: Worded,
    models: Models,
) -> StreamingResponse:
    images = open_case(store, reader, case_id).images
    if (image := next((own for own in images if own.row.id == image_id), None)) is None:
        raise NotFoundError("This image is not in the case.")
    material, evidence = case_material(image, reader)
    return _streamed(
        lambda on_text: models.ask(
            asked.model,
            reader,
            material,
            asked.question,
            evidence=evidence,
            history=asked.history,
            on_text=on_text,
        )
    )


@router.post("/set-images/{image_id}/description", response_description=_STREAM)
def suggest_description(
    image_id: Id, asked: LocateRequest, _: Annotator, store: Store, reader: Worded, models: Models
) -> StreamingResponse:
    """Nothing is saved: the text enters a label only if its annotator confirms it."""
    with store.reading() as session:
        image = fetch(session, SetImage, image_id)
    material = label_material(store, image, asked.region)
    question = reader.say("describe_region" if asked.region else "describe_image")
    return _streamed(lambda on: models.ask(asked.model, reader, material, question, on_text=on))
