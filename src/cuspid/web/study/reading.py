"""What a reader's browser can ask for. Its token travels in a header, not in these addresses."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException
from fastapi.responses import FileResponse, Response

from cuspid.errors import CuspidError
from cuspid.studies.session import (
    FirstAnswer,
    Interim,
    NotCurrentError,
    ReaderSession,
    ReaderSubmission,
    Screen,
)
from cuspid.studies.store import studies_in
from cuspid.web.guards import SESSION_COOKIE

STATIC = Path(__file__).parent / "static"


def _session_of(studies: Path, token: str) -> ReaderSession:
    for study in studies_in(studies):
        with suppress(CuspidError):  # one damaged study must not stop the others
            if (reader := study.reader_with(token)) is not None:
                if not study.is_open:
                    raise HTTPException(410, "This study is closed.")
                return ReaderSession(study, reader)
    raise HTTPException(404, "This link does not work. Ask the organiser for yours.")


def reader_routes(studies: Path) -> APIRouter:
    routes = APIRouter(prefix="/study")

    def session(x_reader_token: Annotated[str, Header()] = "") -> Iterator[ReaderSession]:
        try:
            yield _session_of(studies, x_reader_token)
        except NotCurrentError as error:
            raise HTTPException(409, str(error)) from None

    Own = Annotated[ReaderSession, Depends(session)]

    @routes.get("/api/screen")
    def standing(own: Own) -> Screen:
        """Where the reader stands, without the item."""
        return own.screen()

    @routes.post("/api/screen")
    def open_item(own: Own) -> Screen:
        """The reader's next item. Its time starts."""
        return own.screen(opened=True)

    @routes.get("/api/steps/{step}/images/{index}", response_class=Response)
    def image(own: Own, step: int, index: int) -> Response:
        """Without a name, date or tag that would tell one file from another."""
        path = own.image(step, index)
        kind = "image/png" if path.suffix == ".png" else "image/jpeg"
        return Response(path.read_bytes(), media_type=kind)

    @routes.post("/api/steps/{step}/time")
    def keep_time(own: Own, step: int, given: Interim) -> None:
        """The time so far, and with it what has been filled in."""
        own.keep_interim(step, given)

    @routes.post("/api/steps/{step}/first-answer")
    def give_first_answer(own: Own, step: int, given: FirstAnswer) -> Screen:
        """The item again, now with its help."""
        own.give_first_answer(step, given)
        return own.screen(opened=True)

    @routes.post("/api/steps/{step}/response")
    def submit(own: Own, step: int, given: ReaderSubmission) -> Screen:
        own.submit(step, given)
        return own.screen()

    @routes.get("/static/{name}", include_in_schema=False)
    def static(name: str) -> FileResponse:
        if name not in {path.name for path in STATIC.iterdir()}:
            raise HTTPException(404)
        return FileResponse(STATIC / name)

    @routes.get("/{token}", include_in_schema=False)
    def page() -> FileResponse:
        """It signs the browser out, in case the organiser has handed theirs to a reader."""
        page = FileResponse(STATIC / "reader.html", headers={"Referrer-Policy": "strict-origin"})
        page.delete_cookie(SESSION_COOKIE)
        return page

    return routes
