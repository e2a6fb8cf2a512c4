"""Saying no: with a page to a person who opened an address, and with JSON to a program."""

from html import escape
from pathlib import Path
from string import Template

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException

from cuspid.errors import CuspidError
from cuspid.workspace.store import ConflictError, ForbiddenError, NotFoundError

_PAGE = Template((Path(__file__).parent / "static" / "refused.html").read_text(encoding="utf-8"))
_STATUSES: dict[type, int] = {ForbiddenError: 403, NotFoundError: 404, ConflictError: 409}


def refusal(request: Request, status: int, detail: str) -> Response:
    detail = detail.encode(errors="replace").decode()
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(_PAGE.substitute(status=status, message=escape(detail)), status)
    return JSONResponse({"detail": detail}, status)


def handle_errors(app: FastAPI) -> None:
    app.exception_handler(HTTPException)(_http_error)
    app.exception_handler(CuspidError)(_cuspid_error)
    app.exception_handler(RequestValidationError)(_bad_request)


async def _http_error(request: Request, error: HTTPException) -> Response:
    response = refusal(request, error.status_code, str(error.detail))
    response.headers.update(error.headers or {})
    return response


async def _cuspid_error(request: Request, error: CuspidError) -> Response:
    return refusal(request, _STATUSES.get(type(error), 400), str(error))


async def _bad_request(request: Request, error: RequestValidationError) -> Response:
    fault = error.errors()[0]
    field, message = ".".join(map(str, fault["loc"][1:])), fault["msg"]
    message = message.removeprefix("Value error, ")
    return refusal(request, 422, f"{field}: {message}" if field else message)
