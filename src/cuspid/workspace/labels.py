"""Saving each annotator's own labels, and finding the label that stands for an image."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, exists, func, select, tuple_
from sqlalchemy.orm import Session

from cuspid.errors import CuspidError
from cuspid.workspace.meta_labels import (
    SETTLED,
    Annotation,
    Claim,
    MetaLabel,
    agreed_content,
    as_stored,
    claims_in,
    gist,
)
from cuspid.workspace.schema import Json, LabelCount, SetImage, StoredLabel
from cuspid.workspace.store import ConflictError, Workspace, check_revision, fetch, now

ANYONE = ""
"""The annotator under whom the images that anybody has finished are counted."""


@dataclass(frozen=True)
class LabelOrSkip:
    """What stands for an image: a label, a skip, or both if it was skipped after labelling."""

    content: Json | None
    skip: Json | None


ImageStanding = Literal["labelled", "skipped", "disputed", "unlabelled"]


class SetTally(BaseModel):
    """A set's images, by what stands for each."""

    labelled: int = 0
    skipped: int = 0
    disputed: int = 0
    unlabelled: int = 0
    drafts: int = 0
    """Labels that are not finished, on any of them."""


def finished_by(annotator: str) -> ColumnElement[bool]:
    own = [] if annotator == ANYONE else [StoredLabel.annotator == annotator]
    return exists().where(StoredLabel.image_id == SetImage.id, StoredLabel.state != "draft", *own)


def labels_of(session: Session, image_id: int) -> list[StoredLabel]:
    own = select(StoredLabel).where(StoredLabel.image_id == image_id)
    return list(session.scalars(own.order_by(StoredLabel.annotator)))


def finished(labels: list[StoredLabel]) -> list[StoredLabel]:
    return [label for label in labels if label.state != "draft" and label.annotator != SETTLED]


def save_label(
    workspace: Workspace,
    image_id: int,
    by: str,
    revision: int,
    annotation: Annotation,
    *,
    settles: dict[str, int] | None = None,
) -> StoredLabel:
    """Save a person's own label; `revision` is 0 for their first.

    With `settles`, the revision of each annotator's label as it was seen, save the label that
    settles their disagreement instead.
    """
    content, skip = as_stored(annotation.content), None
    if annotation.state == "done" and content is None:
        raise CuspidError("A finished label needs its content, even if that lists no finding.")
    if annotation.state == "skipped":
        if not (annotation.skip and (annotation.skip.reason or "").strip()):
            raise CuspidError("Give a reason for skipping this image.")
        skip = {"skipTime": now().replace("+00:00", "Z")} | (as_stored(annotation.skip) or {})
    if content:
        names = [*(content.get("annotators") or []), *(settles or ()), by]
        content["annotators"] = list(dict.fromkeys(names))
    label = StoredLabel(
        annotator=by if settles is None else SETTLED,
        revision=revision + 1,
        state=annotation.state,
        content=content,
        skip=skip,
        dismissed=annotation.dismissed,
        claims=claims_in(content),
        changes=None,
    )
    with workspace.writing() as session:
        image = fetch(session, SetImage, image_id)
        old = session.get(StoredLabel, (image_id, label.annotator))
        check_revision(old.revision if old else 0, revision)
        if settles is not None:
            current = {
                own.annotator: own.revision for own in finished(labels_of(session, image_id))
            }
            if current != settles:
                raise ConflictError("An annotator has changed their label since you opened it.")
        return put_label(session, image, label)


def save_changes(
    workspace: Workspace,
    image_id: int,
    annotator: str,
    revision: int,
    content: MetaLabel | None,
    dismissed: list[str],
) -> StoredLabel:
    """Keep edits beside a finished label, which goes on counting as it is. None discards them."""
    with workspace.writing() as session:
        label = fetch(session, StoredLabel, (image_id, annotator))
        check_revision(label.revision, revision)
        if label.state == "draft":
            raise CuspidError("This label is a draft. Save it whole.")
        label.changes, label.dismissed, label.revision = as_stored(content), dismissed, revision + 1
    return label


def put_label(session: Session, image: SetImage, label: StoredLabel) -> StoredLabel:
    """Store a label, and keep the image's dispute and the set's counts in step."""

    def standing() -> tuple[dict[str, object], str | None, str | None]:
        labels = labels_of(session, image.id)
        gists: dict[str, object] = {a.annotator: gist(a.state, a.claims) for a in finished(labels)}
        own = next((a.state for a in labels if a.annotator == label.annotator), None)
        return gists, own, "done" if gists else None

    old_gists, old_state, old_overall = standing()
    label.image_id, label.set_id = image.id, image.set_id
    label = session.merge(label)
    gists, state, overall = standing()
    if label.annotator == SETTLED and state != "draft":
        image.dispute = "settled"
    elif label.annotator == SETTLED or gists != old_gists:
        image.dispute = "open" if len(set(gists.values())) > 1 else ""
    if label.annotator != SETTLED:
        _count(session, image, label.annotator, old_state, state)
        _count(session, image, ANYONE, old_overall, overall)
    return label


def _count(session: Session, image: SetImage, who: str, old: str | None, new: str | None) -> None:
    if old == new:
        return
    count = session.get(LabelCount, (image.set_id, who))
    if count is None:
        count = LabelCount(set_id=image.set_id, annotator=who)
        session.add(count)
        session.flush()
    count.done += (new == "done") - (old == "done")
    count.skipped += (new == "skipped") - (old == "skipped")
    later = (SetImage.set_id == image.set_id, SetImage.id > min(count.frontier, image.id - 1))
    ids = select(SetImage.id).where(*later)
    if first_open := session.scalar(ids.where(~finished_by(who)).order_by(SetImage.id).limit(1)):
        count.frontier = first_open - 1
    else:
        count.frontier = session.scalar(select(func.max(SetImage.id)).where(*later)) or image.id
    pull_front(count, image)
    keys, front = (SetImage.certainty, SetImage.id), (count.front_certainty, count.front_id)
    ahead = select(*keys).where(
        SetImage.set_id == image.set_id, tuple_(*keys) >= front, ~finished_by(who)
    )
    if first := session.execute(ahead.order_by(*keys).limit(1)).first():
        count.front_certainty, count.front_id = first


def uncount(session: Session, image: SetImage) -> None:
    """Take an image that is about to be deleted out of its set's counts."""
    states = {label.annotator: label.state for label in finished(labels_of(session, image.id))}
    if states:
        states[ANYONE] = "done"
    for who, state in states.items():
        count = fetch(session, LabelCount, (image.set_id, who))
        count.done -= state == "done"
        count.skipped -= state == "skipped"


def pull_front(count: LabelCount, image: SetImage) -> None:
    """For an image that may now be unfinished, or that has moved in the order of certainty."""
    front = min((count.front_certainty, count.front_id), (image.certainty, image.id))
    count.front_certainty, count.front_id = front


def outcome_of(image: SetImage, labels: list[StoredLabel]) -> LabelOrSkip | None:
    """None if nobody has finished the image, or while its annotators disagree."""
    if image.dispute == "settled":
        settled = next(label for label in labels if label.annotator == SETTLED)
        return LabelOrSkip(settled.content, settled.skip)
    if image.dispute or not (agreeing := finished(labels)):
        return None
    contents = [label.content for label in agreeing if label.content]
    if len(contents) < 2:
        return LabelOrSkip(next(iter(contents), None), agreeing[0].skip)
    names = [label.annotator for label in agreeing]
    return LabelOrSkip(agreed_content(contents) | {"annotators": names}, agreeing[0].skip)


def standing_of(image: SetImage, labels: list[StoredLabel]) -> ImageStanding:
    if image.dispute == "open":
        return "disputed"
    settling = [label for label in labels if label.annotator == SETTLED]
    if not (standing := settling if image.dispute == "settled" else finished(labels)):
        return "unlabelled"
    return "skipped" if standing[0].state == "skipped" else "labelled"


def tally_of(workspace: Workspace, set_id: int) -> SetTally:
    counts = Counter[str]()
    for image, labels in labelled_images(workspace, set_id):
        counts[standing_of(image, labels)] += 1
        counts["drafts"] += sum(label.state == "draft" for label in labels)
    return SetTally(**counts)


def claims_of(label: StoredLabel) -> list[Claim]:
    return [Claim(*claim) for claim in label.claims]


def labelled_images(
    workspace: Workspace, set_id: int
) -> Iterator[tuple[SetImage, list[StoredLabel]]]:
    """Every image of a set with its labels, a batch at a time."""
    after = 0
    while True:
        with workspace.reading() as session:
            own = select(SetImage).where(SetImage.set_id == set_id, SetImage.id > after)
            images = {i.id: i for i in session.scalars(own.order_by(SetImage.id).limit(500))}
            labels: dict[int, list[StoredLabel]] = {key: [] for key in images}
            batch = (
                select(StoredLabel)
                .where(StoredLabel.image_id.in_(images))
                .order_by(StoredLabel.annotator)
            )
            for label in session.scalars(batch):
                labels[label.image_id].append(label)
        if not images:
            return
        yield from zip(images.values(), labels.values(), strict=True)
        after = max(images)
