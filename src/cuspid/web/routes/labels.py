"""Sets of images, each annotator's labels, agreement and settling."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response, UploadFile
from pydantic import BaseModel

from cuspid.reading.reader import CaseReader
from cuspid.web.access import Admin, Annotator, Cursor, Dentist, Id, Jobs, Store, Worded, annotator
from cuspid.web.transfer import jpeg, staged
from cuspid.workspace import metadent, sets, suggestions
from cuspid.workspace.agreement import AnnotatorAgreement, agreement_in
from cuspid.workspace.background import Background
from cuspid.workspace.labels import finished, labels_of, save_label
from cuspid.workspace.meta_labels import SETTLED, Annotation, Claim, LabelState
from cuspid.workspace.pictures import stored_jpeg
from cuspid.workspace.records import Line, WorkspaceModel
from cuspid.workspace.schema import Json, LabelSet, SetImage, StoredLabel
from cuspid.workspace.store import Workspace, fetch

router = APIRouter(tags=["labels"], dependencies=[Depends(annotator)])

Revision = Annotated[int, Query(description="Of the label as last seen; 0 if there was none.")]


class NewSet(WorkspaceModel):
    name: Line


class Switch(WorkspaceModel):
    on: bool


class Settlement(Annotation):
    seen: dict[Line, int]
    """The revision of each annotator's label that the decision rests on."""


class LabelView(BaseModel):
    annotator: str
    revision: int = 0
    state: LabelState = "draft"
    content: Json | None = None
    skip: Json | None = None
    dismissed: list[str] = []
    claims: list[Claim] = []
    """The condition, tooth and doubt that Cuspid reads in the free text."""


class SuggestionView(suggestions.Suggestion):
    description: str


class LabelImageView(BaseModel):
    id: int
    name: str
    width: int
    height: int
    label: LabelView
    suggestions: list[SuggestionView] = []
    others: list[LabelView] = []
    """Only for settling: annotators never see each other's labels."""


def start_suggesting(jobs: Background, store: Workspace, reader: CaseReader, set_id: int) -> None:
    jobs.start(f"set {set_id}", partial(suggestions.suggest_next, store, reader, set_id))


def _label_view(label: StoredLabel) -> LabelView:
    return LabelView.model_validate(label, from_attributes=True)


def _image_view(image: SetImage, labels: list[StoredLabel], who: str) -> LabelImageView:
    own = next((_label_view(a) for a in labels if a.annotator == who), LabelView(annotator=who))
    return LabelImageView(
        id=image.id, name=image.name, width=image.width, height=image.height, label=own
    )


@router.get("/sets")
def list_sets(user: Annotator, store: Store) -> list[sets.SetSummary]:
    return sets.list_sets(store, user.name)


@router.post("/sets", status_code=201)
def add_set(new: NewSet, user: Dentist, store: Store) -> sets.SetSummary:
    return sets.describe_set(store, sets.add_set(store, new.name), user.name)


@router.get("/sets/{set_id}")
def get_set(set_id: Id, user: Annotator, store: Store) -> sets.SetSummary:
    return sets.describe_set(store, set_id, user.name)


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


@router.get("/set-images/{image_id}/label")
def get_label(image_id: Id, user: Annotator, store: Store, reader: Worded) -> LabelImageView:
    with store.reading() as session:
        image = fetch(session, SetImage, image_id)
        view = _image_view(image, labels_of(session, image_id), user.name)
        if fetch(session, LabelSet, image.set_id).suggesting:
            view.suggestions = [
                SuggestionView(**own.model_dump(), description=own.text(reader.say))
                for own in suggestions.Suggested.model_validate(image.reading or {}).suggestions
            ]
    return view


@router.put("/set-images/{image_id}/label")
def put_label(
    image_id: Id, annotation: Annotation, revision: Revision, user: Annotator, store: Store
) -> LabelView:
    return _label_view(save_label(store, image_id, user.name, revision, annotation))


@router.get("/set-images/{image_id}/settlement")
def get_settlement(image_id: Id, _: Dentist, store: Store) -> LabelImageView:
    with store.reading() as session:
        image, labels = fetch(session, SetImage, image_id), labels_of(session, image_id)
    view = _image_view(image, labels, SETTLED)
    view.others = list(map(_label_view, finished(labels)))
    if image.dispute == "open":
        view.label.state = "draft"
    return view


@router.put("/set-images/{image_id}/settlement")
def put_settlement(
    image_id: Id, decision: Settlement, revision: Revision, user: Dentist, store: Store
) -> LabelView:
    saved = save_label(store, image_id, user.name, revision, decision, settles=decision.seen)
    return _label_view(saved)
