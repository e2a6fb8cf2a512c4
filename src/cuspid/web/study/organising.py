"""The organiser's page: progress, links and the report."""

import shutil
import tempfile
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, HTMLResponse, Response
from pydantic import BaseModel

from cuspid.errors import CuspidError
from cuspid.studies.report import StudyReport
from cuspid.studies.store import Standing, Study, studies_in
from cuspid.web.study.reading import STATIC

_REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Overview(BaseModel):
    name: str
    title: str = ""
    open: bool = False
    simulated: bool = False
    readers: list[Standing] = []
    error: str = ""


class State(BaseModel):
    open: bool


def _overview(study: Study) -> Overview:
    try:
        return Overview(
            name=study.name,
            title=study.design.title,
            open=study.is_open,
            simulated=bool(study.simulated),
            readers=study.standings(),
        )
    except CuspidError as error:
        return Overview(name=study.name, error=str(error))


def organiser_routes(studies: Path) -> APIRouter:
    routes = APIRouter()

    def named(name: str) -> Study:
        if study := next((study for study in studies_in(studies) if study.name == name), None):
            return study
        raise HTTPException(404, "There is no such study.")

    @routes.get("/studies", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "organiser.html")

    @routes.get("/api/studies")
    def overviews() -> list[Overview]:
        return list(map(_overview, studies_in(studies)))

    @routes.put("/api/studies/{name}/state")
    def set_state(name: str, state: State) -> None:
        (named(name).reopen if state.open else named(name).close)()

    @routes.post("/api/studies/{name}/readers/{reader}/link")
    def renew_link(name: str, reader: int) -> None:
        """The reader's old link stops working. Readers are numbered from 0."""
        if reader not in range(len((study := named(name)).readers)):
            raise HTTPException(404, "There is no such reader.")
        study.renew_link(reader)

    @routes.get("/studies/{name}/report")
    def report(name: str) -> HTMLResponse:
        headers = {"Content-Security-Policy": _REPORT_POLICY}
        return HTMLResponse(StudyReport(named(name)).page(), headers=headers)

    @routes.get("/studies/{name}/results.zip", response_class=Response)
    def results(name: str) -> Response:
        """All that `cuspid study report` writes."""
        with tempfile.TemporaryDirectory() as scratch:
            StudyReport(named(name)).save(folder := Path(scratch, "results"))
            archive = Path(shutil.make_archive(str(folder), "zip", folder))
            return Response(archive.read_bytes(), media_type="application/zip")

    return routes
