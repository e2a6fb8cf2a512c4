"""Accounts, their roles, and the tokens that stand for a signed-in browser or an API client."""

import hashlib
import re
import secrets
import unicodedata
from datetime import timedelta
from typing import Literal, get_args

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import BaseModel
from sqlalchemy import delete, select, union
from sqlalchemy.orm import Session

from cuspid.errors import CuspidError
from cuspid.workspace.schema import Account, LabelCount, StoredVerdict, Token
from cuspid.workspace.store import NotFoundError, Workspace, now

Role = Literal["annotator", "dentist", "admin"]
"""Each may do all that the one before may."""

MAX_NAME = 60
PASSWORD_LENGTHS = range(10, 201)
SESSION = timedelta(hours=12)

_hasher = PasswordHasher()


class User(BaseModel):
    name: str
    role: Role

    def is_at_least(self, role: Role) -> bool:
        return get_args(Role).index(self.role) >= get_args(Role).index(role)


def clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not (len(name) <= MAX_NAME and name.isprintable() and any(map(str.isalnum, name))):
        raise CuspidError(f"A name needs a letter or a digit, and at most {MAX_NAME} characters.")
    return name


def name_key(name: str) -> str:
    """Equal for "dr li", "Dr Li" and "Dr. Li"."""
    return " ".join(re.split(r"[\s.,]+", unicodedata.normalize("NFKC", name).casefold())).strip()


def spelling_in(session: Session, name: str) -> str:
    """As the person's earlier labels and verdicts spell their name, so that they stay one."""
    name, key = clean_name(name), name_key(name)
    columns = (Account.name, LabelCount.annotator, StoredVerdict.reviewer)
    known: list[str] = sorted(session.scalars(union(*map(select, columns))))
    return name if name in known else next((own for own in known if name_key(own) == key), name)


def usual_spelling(workspace: Workspace, name: str) -> str:
    with workspace.reading() as session:
        return spelling_in(session, name)


def any_accounts(workspace: Workspace) -> bool:
    with workspace.reading() as session:
        return session.scalar(select(Account.name).limit(1)) is not None


def list_accounts(workspace: Workspace) -> list[User]:
    with workspace.reading() as session:
        return [_user(a) for a in session.scalars(select(Account).order_by(Account.name))]


def add_account(workspace: Workspace, name: str, password: str, role: Role) -> User:
    account = Account(
        name=usual_spelling(workspace, name), password_hash=_hashed(password), role=role
    )
    with workspace.writing() as session:
        if _named(session, name):
            raise CuspidError(f"There is already an account named '{account.name}'.")
        session.add(account)
        _require_an_admin(session)
    return _user(account)


def change_account(
    workspace: Workspace, name: str, *, password: str | None = None, role: Role | None = None
) -> None:
    """A new password signs the account out everywhere, and ends its API token."""
    hashed = None if password is None else _hashed(password)
    with workspace.writing() as session:
        account = _existing(session, name)
        account.role = role or account.role
        if hashed:
            account.password_hash = hashed
            session.execute(delete(Token).where(Token.account == account.name))
        _require_an_admin(session)


def remove_account(workspace: Workspace, name: str) -> None:
    """The person's labels and corrections stay."""
    with workspace.writing() as session:
        session.delete(_existing(session, name))
        _require_an_admin(session)


def check_password(workspace: Workspace, name: str, password: str) -> User | None:
    with workspace.reading() as session:
        account = _named(session, name)
    if account is None:
        _hasher.hash(password)  # takes as long as a wrong password does
        return None
    try:
        _hasher.verify(account.password_hash, password)
    except VerificationError:
        return None
    return _user(account)


def issue_token(workspace: Workspace, name: str, *, lasting: bool = False) -> str:
    """A lasting token is for API clients, and replaces the account's earlier one."""
    token = secrets.token_urlsafe(32)
    with workspace.writing() as session:
        name = _existing(session, name).name
        session.execute(delete(Token).where(Token.expires < now()))
        if lasting:
            session.execute(delete(Token).where(Token.account == name, Token.expires.is_(None)))
        expires = None if lasting else now(SESSION)
        session.add(Token(digest=_digest(token), account=name, expires=expires))
    return token


def holder_of(workspace: Workspace, token: str) -> User | None:
    valid = Token.expires.is_(None) | (Token.expires > now())
    with workspace.reading() as session:
        account = session.scalar(
            select(Account).join(Token).where(Token.digest == _digest(token), valid)
        )
        return _user(account) if account else None


def revoke_token(workspace: Workspace, token: str) -> None:
    with workspace.writing() as session:
        session.execute(delete(Token).where(Token.digest == _digest(token)))


def _user(account: Account) -> User:
    return User.model_validate(account, from_attributes=True)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _hashed(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS:
        low, high = PASSWORD_LENGTHS[0], PASSWORD_LENGTHS[-1]
        raise CuspidError(f"A password needs {low} to {high} characters.")
    return _hasher.hash(password)


def _named(session: Session, name: str) -> Account | None:
    name = clean_name(name)
    alike = [a for a in session.scalars(select(Account)) if name_key(a.name) == name_key(name)]
    return min(alike, key=lambda account: account.name.casefold() != name.casefold(), default=None)


def _existing(session: Session, name: str) -> Account:
    if (account := _named(session, name)) is None:
        raise NotFoundError(f"There is no account named '{name}'.")
    return account


def _require_an_admin(session: Session) -> None:
    if session.scalar(select(Account.name).where(Account.role == "admin").limit(1)) is None:
        raise CuspidError("A workspace with accounts needs at least one with the role admin.")
