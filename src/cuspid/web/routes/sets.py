"""Sets of images to label: their images, suggestions and agreement."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Response, UploadFile

from cuspid.reading.reader import CaseReader
from cuspid.web.access import Admin, Annotator, Cursor, Dentist, Id, Jobs, Store, Worded, annotator
from cuspid.web.transfer import jpeg, staged
from cuspid.workspace import metadent, sets, suggestions
from cuspid.workspace.agreement import AnnotatorAgreement, agreement_in
from cuspid.workspace.background import Background
from cuspid.workspace.pictures import stored_jpeg
from cuspid.workspace.records import Line, WorkspaceModel
from cuspid.workspace.schema import SetImage
from cuspid.workspace.store import Workspace, fetch

router = APIRouter(tags=["labels"], dependencies=[Depends(annotator)])


class NewSet(WorkspaceModel):
    name: Line


class Switch(WorkspaceModel):
    on: bool


def start_suggesting(jobs: Background, store: Workspace, reader: CaseReader, set_id: int) -> None:
    jobs.start(f"set {set_id}", partial(suggestions.suggest_next, store, reader, set_id))


@router.get("/sets")
def list_sets(user: Annotator, store: Store) -> list[sets.SetSummary]:
    return sets.list_sets(store, user.name)


@router.post("/sets", status_code=201)
def add_set(new: NewSet, user: Dentist, store: Store) -> sets.SetSummary:
    return sets.describe_set(store, sets.add_set(store, new.name), user.name)


@router.get("/sets/{set_id}")
def get_set(set_id: Id, user: Annotator, store: Store) -> sets.SetSummary:
    return sets.describe_set(store, set_id, user.name)


@router.patch("/sets/{set_id}", status_code=204)
def rename_set(set_id: Id, new: NewSet, _: Dentist, store: Store) -> None:
    sets.rename_set(store, set_id, new.name)


@router.delete("/sets/{set_id}", status_code=204)
def delete_set(set_id: Id, _: Admin, store: Store) -> None:
    sets.delete_set(store, set_id)


@router.post("/sets/{set_id}/upload")
def upload_images(
    set_id: Id, files: list[UploadFile], user: Dentist, store: Store, reader: Worded, jobs: Jobs
) -> metadent.ImportedLabels:
    """Images, with any MetaDent files named as `STEM/label.json`."""
    sets.describe_set(store, set_id, user.name)
    with staged(store, files) as uploads:
        result = metadent.ImportedLabels()
        metadent.import_pairs(store, set_id, metadent.paired(uploads, result), result)
    start_suggesting(jobs, store, reader, set_id)
    return result


@router.put("/sets/{set_id}/suggesting", status_code=204)
def switch_suggestions(
    set_id: Id, switch: Switch, _: Dentist, store: Store, reader: Worded, jobs: Jobs
) -> None:
    suggestions.switch_suggestions(store, set_id, on=switch.on)
    start_suggesting(jobs, store, reader, set_id)


@router.get("/sets/{set_id}/images")
def list_images(
    set_id: Id,
    user: Annotator,
    store: Store,
    show: sets.Show = "all",
    order: sets.Order = "added",
    after: Cursor = None,
    backwards: bool = False,
    limit: Annotated[int, Query(ge=1, le=500)] = sets.PAGE,
) -> list[sets.Thumb]:
    if show in ("disputed", "settled") and not user.is_at_least("dentist"):
        raise HTTPException(403, "This needs an account with the role dentist.")
    return sets.page_of(
        store,
        set_id,
        user.name,
        show=show,
        order=order,
        after=after,
        backwards=backwards,
        limit=limit,
    )


@router.get("/sets/{set_id}/agreement")
def get_agreement(set_id: Id, user: Dentist, store: Store) -> AnnotatorAgreement:
    sets.describe_set(store, set_id, user.name)
    return agreement_in(store, set_id)


@router.get("/set-images/{image_id}", response_class=Response)
def get_pixels(image_id: Id, store: Store, small: bool = False) -> Response:
    with store.reading() as session:
        file = fetch(session, SetImage, image_id).file
    return jpeg(stored_jpeg(store, file, small=small))


@router.delete("/set-images/{image_id}", status_code=204)
def remove_image(image_id: Id, _: Dentist, store: Store) -> None:
    """With everyone's labels of it."""
    sets.remove_image(store, image_id)
