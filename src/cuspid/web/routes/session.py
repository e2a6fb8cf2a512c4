"""Signing in and out, and managing accounts."""

import threading
import time
from collections import defaultdict
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from cuspid.web.access import Admin, Annotator, Store
from cuspid.web.guards import NAME_COOKIE, SESSION_COOKIE, needs_accounts
from cuspid.workspace import accounts
from cuspid.workspace.accounts import Role, User

router = APIRouter(tags=["accounts"])

MAX_FAILURES = 10
FAILURE_SECONDS = 300

Text = Annotated[str, Field(max_length=1000)]


class Login(BaseModel):
    name: Text
    password: Text = ""


class NewAccount(Login):
    role: Role


class AccountChange(BaseModel):
    password: Text | None = None
    role: Role | None = None


class PasswordChange(BaseModel):
    old: Text
    new: Text


class SessionState(BaseModel):
    user: User | None
    accounts: bool


class Attempts:
    """Wrong passwords by client and name, to slow down guessing."""

    def __init__(self) -> None:
        self._failures: dict[tuple[str, str], list[float]] = defaultdict(list)
        self._one_at_a_time = threading.Lock()  # each check takes 64 MB

    def check(self, request: Request, name: str, password: str) -> User:
        key = (request.client.host if request.client else "", accounts.name_key(name))
        with self._one_at_a_time:
            recent = time.monotonic() - FAILURE_SECONDS
            for stale in [k for k, times in self._failures.items() if times[-1] < recent]:
                del self._failures[stale]
            if len(self._failures.get(key, [])) >= MAX_FAILURES:
                raise HTTPException(429, "Too many wrong passwords. Try again in five minutes.")
            if user := accounts.check_password(request.app.state.workspace, name, password):
                self._failures.pop(key, None)
                return user
            self._failures[key].append(time.monotonic())
        raise HTTPException(403, "Wrong name or password.")


def _open_session(request: Request, response: Response, user: User) -> None:
    token = accounts.issue_token(request.app.state.workspace, user.name)
    secure = request.url.scheme == "https"
    response.set_cookie(SESSION_COOKIE, token, httponly=True, samesite="strict", secure=secure)


@router.get("/session")
def who_am_i(request: Request, store: Store) -> SessionState:
    needed = needs_accounts(store, request.app.state.exposure)
    return SessionState(user=request.state.user, accounts=needed)


@router.post("/session")
def sign_in(login: Login, request: Request, response: Response, store: Store) -> User:
    """Without accounts, this only sets the name that labels and corrections are saved under."""
    if not needs_accounts(store, request.app.state.exposure):
        name = accounts.usual_spelling(store, login.name)
        response.set_cookie(NAME_COOKIE, quote(name), 400 * 86400, httponly=True, samesite="strict")
        return User(name=name, role="admin")
    user: User = request.app.state.attempts.check(request, login.name, login.password)
    _open_session(request, response, user)
    return user


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, store: Store) -> None:
    accounts.revoke_token(store, request.cookies.get(SESSION_COOKIE, ""))
    response.delete_cookie(SESSION_COOKIE)


@router.put("/session/password", status_code=204)
def change_own_password(
    change: PasswordChange, request: Request, response: Response, user: Annotator, store: Store
) -> None:
    request.app.state.attempts.check(request, user.name, change.old)
    accounts.change_account(store, user.name, password=change.new)
    _open_session(request, response, user)


@router.post("/session/token")
def make_api_token(user: Annotator, store: Store) -> dict[str, str]:
    """A bearer token for programs. It replaces the earlier one, and is shown only once."""
    return {"token": accounts.issue_token(store, user.name, lasting=True)}


@router.get("/accounts")
def list_accounts(_: Admin, store: Store) -> list[User]:
    return accounts.list_accounts(store)


@router.post("/accounts", status_code=201)
def add_account(new: NewAccount, _: Admin, store: Store) -> User:
    """Once there is an account, everyone has to sign in."""
    return accounts.add_account(store, new.name, new.password, new.role)


@router.patch("/accounts/{name:path}", status_code=204)
def change_account(name: str, change: AccountChange, _: Admin, store: Store) -> None:
    accounts.change_account(store, name, password=change.password, role=change.role)


@router.delete("/accounts/{name:path}", status_code=204)
def remove_account(name: str, _: Admin, store: Store) -> None:
    accounts.remove_account(store, name)
