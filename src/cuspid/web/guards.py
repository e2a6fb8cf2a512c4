"""What every request passes before any route sees it: host, origin, sign-in and size."""

import getpass
import ipaddress
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cuspid.errors import CuspidError
from cuspid.web.refusals import refusal
from cuspid.workspace.accounts import User, any_accounts, holder_of, name_key, usual_spelling
from cuspid.workspace.store import Workspace, log_failure

SESSION_COOKIE = "cuspid_session"
NAME_COOKIE = "cuspid_name"
USER_HEADER = "Cuspid-User"
"""Whom a page takes to be working. Another tab may have changed that since."""
MAX_JSON_BYTES = 4 * 2**20
MAX_COMPLETION_BYTES = 100 * 2**20

_PUBLIC_PATHS = ("/", "/api/session")
_PUBLIC_PREFIXES = ("/static/", "/study/")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",  # a deleted image must not live on in a browser's cache
}


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or bool((ip := _address(host)) and ip.is_loopback)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    return None


@dataclass(frozen=True)
class Exposure:
    """Who can reach the server."""

    address: str = "127.0.0.1"
    names: tuple[str, ...] = ()
    """Further host names that browsers may use for it."""
    max_upload_bytes: int = 1024 * 2**20

    @property
    def is_shared(self) -> bool:
        return not all(map(is_loopback, (self.address, *self.names)))

    def answers_to(self, host: str) -> bool:
        """Another site can point its name at this machine, but it cannot pose as an address."""
        own = host in (name.lower() for name in (self.address, *self.names))
        return own or is_loopback(host) or bool(_address(host) and not is_loopback(self.address))


def needs_accounts(workspace: Workspace, exposure: Exposure) -> bool:
    return exposure.is_shared or any_accounts(workspace)


def _check_same_user(request: Request) -> None:
    expected, user = request.headers.get(USER_HEADER), request.state.user
    if expected and user and name_key(unquote(expected)) != name_key(user.name):
        raise HTTPException(412, "Someone else is now working in this browser.")


class Guard:
    def __init__(self, app: ASGIApp, workspace: Workspace, exposure: Exposure) -> None:
        self.app, self.workspace, self.exposure = app, workspace, exposure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, path, started = Request(scope), scope["path"], False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                if path.startswith("/static/"):
                    headers["Cache-Control"] = "no-cache"
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check_source(request)
            if not path.startswith(_PUBLIC_PREFIXES):
                request.state.user = await run_in_threadpool(self._identify, request)
                if request.state.user is None and path not in _PUBLIC_PATHS:
                    raise HTTPException(401, "Sign in first.")
                _check_same_user(request)
            await self.app(scope, self._limited(request, receive), send_with_headers)
            return
        except ClientDisconnect:
            return
        except HTTPException as error:
            status, detail = error.status_code, error.detail
        except Exception as error:
            log_failure(error)
            status, detail = 500, "Something went wrong in Cuspid. Its log says where."
        if not started:
            await refusal(request, status, detail)(scope, receive, send_with_headers)

    def _check_source(self, request: Request) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        try:
            known = "@" not in host and self.exposure.answers_to(
                urlsplit(f"//{host}").hostname or ""
            )
        except ValueError:
            known = False
        if not known:
            raise HTTPException(
                400, "Cuspid does not answer to this host name. Allow it with --allow-host."
            )
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        followed_link = request.method == "GET" and not request.scope["path"].startswith("/api/")
        from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (from_elsewhere and not followed_link):
            raise HTTPException(403, "Cuspid refuses requests from other sites' pages.")

    def _identify(self, request: Request) -> User | None:
        """Without accounts, whoever sits at this machine is an admin under a name they choose."""
        if needs_accounts(self.workspace, self.exposure):
            scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
            token = bearer if scheme.lower() == "bearer" else request.cookies.get(SESSION_COOKIE)
            return holder_of(self.workspace, token.strip()) if token else None
        try:
            chosen = unquote(request.cookies.get(NAME_COOKIE, "")) or getpass.getuser()
            name = usual_spelling(self.workspace, chosen)
        except (CuspidError, KeyError, OSError):
            name = "user"
        return User(name=name, role="admin")

    def _limited(self, request: Request, receive: Receive) -> Receive:
        path, limit = request.scope["path"], MAX_JSON_BYTES
        if path.startswith("/v1/"):
            limit = MAX_COMPLETION_BYTES
        elif path.startswith("/api/") and path.endswith("/upload"):
            limit = self.exposure.max_upload_bytes
        too_large = HTTPException(413, f"Too large: the limit is {limit // 2**20} MB at a time.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        return counting
