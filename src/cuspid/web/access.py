"""What routes depend on: the workspace, the models, and the user with their role."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Query, Request

from cuspid.dental.conditions import Language
from cuspid.dental.teeth import Notation
from cuspid.reading.reader import CaseReader
from cuspid.workspace.accounts import Role, User
from cuspid.workspace.background import Background
from cuspid.workspace.chat_models import ChatModels
from cuspid.workspace.store import Workspace
from cuspid.workspace.wording import WorkspacePhrases


def _needing(role: Role) -> Callable[[Request], User]:
    def user(request: Request) -> User:
        found: User | None = getattr(request.state, "user", None)
        if found is None:
            raise HTTPException(401, "Sign in first.")
        if not found.is_at_least(role):
            raise HTTPException(403, f"This needs an account with the role {role}.")
        return found

    return user


annotator, dentist, admin = _needing("annotator"), _needing("dentist"), _needing("admin")


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


async def _reader(
    request: Request, lang: Language = "en", notation: Notation = "fdi"
) -> CaseReader:
    reader: CaseReader = request.app.state.reader
    return replace(reader, say=WorkspacePhrases(lang, notation))


async def _jobs(request: Request) -> Background:
    jobs: Background = request.app.state.jobs
    return jobs


async def _models(request: Request) -> ChatModels:
    models: ChatModels = request.app.state.models
    return models


Annotator = Annotated[User, Depends(annotator)]
Dentist = Annotated[User, Depends(dentist)]
Admin = Annotated[User, Depends(admin)]
Store = Annotated[Workspace, Depends(_workspace)]
Worded = Annotated[CaseReader, Depends(_reader)]
"""The built-in reader, in the request's language and notation."""
Jobs = Annotated[Background, Depends(_jobs)]
Models = Annotated[ChatModels, Depends(_models)]
Cursor = Annotated[int | None, Query(ge=0, lt=2**53, description="An id from the page before.")]
Id = Annotated[int, Path(ge=0, lt=2**53)]
