"""Each annotator's label of an image, and the label that settles their disagreement."""

from dataclasses import replace
from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from cuspid.datasets.notes import renumbered
from cuspid.dental.teeth import Notation
from cuspid.dental.views import View
from cuspid.web.access import Annotator, Dentist, Id, Store, Worded, annotator
from cuspid.workspace.labels import finished, labels_of, save_changes, save_label
from cuspid.workspace.meta_labels import (
    SETTLED,
    Annotation,
    Claim,
    LabelState,
    MetaLabel,
    ReadAs,
    labelled_item,
    read_as,
)
from cuspid.workspace.records import Line, WorkspaceModel
from cuspid.workspace.schema import Json, LabelSet, SetImage, StoredLabel
from cuspid.workspace.set_views import detected_view
from cuspid.workspace.store import fetch
from cuspid.workspace.suggestions import Suggested, Suggestion

router = APIRouter(tags=["labels"], dependencies=[Depends(annotator)])

Revision = Annotated[int, Query(description="Of the label as last seen; 0 if there was none.")]
_NOTATIONS: tuple[Notation, ...] = get_args(Notation)


class Settlement(Annotation):
    seen: dict[Line, int]
    """The revision of each annotator's label that the decision rests on."""


class LabelChanges(WorkspaceModel):
    content: MetaLabel | None
    """Null discards the changes."""
    dismissed: list[Line] = Field(default=[], max_length=200)


class LabelView(BaseModel):
    annotator: str
    revision: int = 0
    state: LabelState = "draft"
    content: Json | None = None
    skip: Json | None = None
    dismissed: list[str] = []
    claims: list[Claim] = []
    """The condition, tooth and doubt that Cuspid reads in the free text."""


class OwnLabelView(LabelView):
    changes: Json | None = None
    """The content as edited since it was finished or skipped. It counts nowhere."""
    read_as: ReadAs
    detected_view: View
    """The view that holds unless the content names one. These two follow the changes, if any."""


class OtherLabelView(LabelView):
    contents: dict[Notation, Json]
    """The content with its teeth in each notation, for taking over."""


class SuggestionView(Suggestion):
    description: str
    """With FDI numbers."""
    descriptions: dict[Notation, str]


class LabelImageView(BaseModel):
    id: int
    name: str
    width: int
    height: int
    label: OwnLabelView
    suggestions: list[SuggestionView] = []
    others: list[OtherLabelView] = []
    """Only for settling: annotators never see each other's labels."""


class LabelledImage:
    """The image that a request is about, and its labels as a page shows them."""

    def __init__(self, image_id: Id, store: Store, reader: Worded) -> None:
        with store.reading() as session:
            self.row, self.labels = fetch(session, SetImage, image_id), labels_of(session, image_id)
        self._store, self._say = store, reader.say
        self._detected = detected_view(store, reader.specialists, self.row)

    def own(self, label: StoredLabel) -> OwnLabelView:
        return self._own(_stored(label), label.changes)

    def page(self, who: str) -> LabelImageView:
        row, label = self.row, next((own for own in self.labels if own.annotator == who), None)
        own = self.own(label) if label else self._own(LabelView(annotator=who), None)
        return LabelImageView(
            id=row.id, name=row.name, width=row.width, height=row.height, label=own
        )

    def suggestions(self) -> list[SuggestionView]:
        with self._store.reading() as session:
            if not fetch(session, LabelSet, self.row.set_id).suggesting:
                return []
            reading = fetch(session, SetImage, self.row.id).reading
        views = []
        for own in Suggested.model_validate(reading or {}).suggestions:
            texts = {name: own.text(replace(self._say, notation=name)) for name in _NOTATIONS}
            views.append(
                SuggestionView(**own.model_dump(), description=texts["fdi"], descriptions=texts)
            )
        return views

    def _own(self, label: LabelView, changes: Json | None) -> OwnLabelView:
        latest = changes or label.content or {}
        described: Json = {"items": [], "overallDescription": latest.get("overallDescription")}
        return OwnLabelView(
            **label.model_dump(),
            changes=changes,
            read_as=read_as(latest, self._say.lang),
            detected_view=labelled_item(described, "", (1, 1), self._detected).view or "photo",
        )


Labelled = Annotated[LabelledImage, Depends()]


def _stored(label: StoredLabel) -> LabelView:
    return LabelView.model_validate(label, from_attributes=True)


def _in_notation(content: Json, notation: Notation) -> Json:
    source: Notation = content.get("notation") or "fdi"
    if source == notation:
        return content
    overall = renumbered(content.get("overallDescription") or "", source, notation)
    items = [
        item | {"description": renumbered(item["description"], source, notation)}
        for item in content["items"]
    ]
    return content | {"notation": notation, "overallDescription": overall, "items": items}


def _other(label: StoredLabel) -> OtherLabelView:
    content = label.content
    contents = {name: _in_notation(content, name) for name in _NOTATIONS} if content else {}
    return OtherLabelView(**_stored(label).model_dump(), contents=contents)


@router.get("/set-images/{image_id}/label")
def get_label(image: Labelled, user: Annotator) -> LabelImageView:
    view = image.page(user.name)
    view.suggestions = image.suggestions()
    return view


@router.put("/set-images/{image_id}/label")
def put_label(
    image: Labelled, annotation: Annotation, revision: Revision, user: Annotator, store: Store
) -> OwnLabelView:
    return image.own(save_label(store, image.row.id, user.name, revision, annotation))


@router.put("/set-images/{image_id}/label/changes")
def put_label_changes(
    image: Labelled, changes: LabelChanges, revision: Revision, user: Annotator, store: Store
) -> OwnLabelView:
    """Edits to a finished or skipped label, which stays as it is until it is put again."""
    content, dismissed = changes.content, changes.dismissed
    return image.own(save_changes(store, image.row.id, user.name, revision, content, dismissed))


@router.get("/set-images/{image_id}/settlement")
def get_settlement(_: Dentist, image: Labelled) -> LabelImageView:
    view = image.page(SETTLED)
    view.others = list(map(_other, finished(image.labels)))
    if image.row.dispute != "settled":
        view.label.state, view.label.skip = "draft", None
    return view


@router.put("/set-images/{image_id}/settlement")
def put_settlement(
    user: Dentist, image: Labelled, decision: Settlement, revision: Revision, store: Store
) -> OwnLabelView:
    saved = save_label(store, image.row.id, user.name, revision, decision, settles=decision.seen)
    return image.own(saved)


@router.put("/set-images/{image_id}/settlement/changes")
def put_settlement_changes(
    _: Dentist, image: Labelled, changes: LabelChanges, revision: Revision, store: Store
) -> OwnLabelView:
    """Edits to a settlement, which stays as it is until it is put again."""
    content, dismissed = changes.content, changes.dismissed
    return image.own(save_changes(store, image.row.id, SETTLED, revision, content, dismissed))
