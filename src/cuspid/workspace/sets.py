"""Sets of images to label: making, renaming, listing, paging through and deleting them."""

from typing import Literal

from pydantic import BaseModel
from sqlalchemy import delete, select, tuple_
from sqlalchemy.orm import Session

from cuspid.errors import CuspidError
from cuspid.workspace.accounts import clean_name
from cuspid.workspace.labels import ANYONE, finished_by, uncount
from cuspid.workspace.meta_labels import SETTLED
from cuspid.workspace.schema import LabelCount, LabelSet, SetImage, StoredLabel
from cuspid.workspace.store import NotFoundError, Workspace, fetch
from cuspid.workspace.suggestions import UNREAD

PAGE = 48

Show = Literal["all", "todo", "untouched", "done", "skipped", "disputed", "settled"]
"""`todo` is what the annotator has not finished; `untouched` what nobody has."""
Order = Literal["added", "uncertain"]
"""`uncertain` chooses what to label next, so lists of finished images do not follow it."""


class SetSummary(BaseModel):
    id: int
    name: str
    size: int
    finished: int
    """By anyone."""
    done: int
    skipped: int
    """These two are the asker's own."""
    suggesting: bool
    suggested: int


class Thumb(BaseModel):
    id: int
    name: str
    state: str | None
    """Of the asker's own label."""
    changed: bool = False
    """Whether that has unfinished changes."""
    others: int
    """How many other annotators have finished it."""
    uncertainty: float | None


def add_set(workspace: Workspace, name: str, *, reuse: bool = False) -> int:
    name = clean_name(name)
    with workspace.writing() as session:
        if row := session.scalar(select(LabelSet).where(LabelSet.name == name)):
            if not reuse:
                raise CuspidError(f"There is already a set named '{name}'.")
        else:
            session.add(row := LabelSet(name=name))
    return row.id


def rename_set(workspace: Workspace, set_id: int, name: str) -> None:
    name = clean_name(name)
    with workspace.writing() as session:
        if session.scalar(select(LabelSet).where(LabelSet.name == name, LabelSet.id != set_id)):
            raise CuspidError(f"There is already a set named '{name}'.")
        fetch(session, LabelSet, set_id).name = name


def set_named(workspace: Workspace, name: str | None) -> int:
    """Without a name, the only set."""
    known = {own.name: own.id for own in list_sets(workspace, ANYONE)}
    if name is None and len(known) == 1:
        return known.popitem()[1]
    if name not in known:
        raise NotFoundError(f"Name a set with --set. There are: {', '.join(known) or 'none'}.")
    return known[name]


def list_sets(workspace: Workspace, annotator: str) -> list[SetSummary]:
    with workspace.reading() as session:
        rows = session.scalars(select(LabelSet).order_by(LabelSet.id)).all()
        return [_summary(session, row, annotator) for row in rows]


def describe_set(workspace: Workspace, set_id: int, annotator: str) -> SetSummary:
    with workspace.reading() as session:
        return _summary(session, fetch(session, LabelSet, set_id), annotator)


def _summary(session: Session, row: LabelSet, annotator: str) -> SetSummary:
    own, overall = (session.get(LabelCount, (row.id, who)) for who in (annotator, ANYONE))
    return SetSummary(
        id=row.id,
        name=row.name,
        size=row.size,
        finished=overall.done if overall else 0,
        done=own.done if own else 0,
        skipped=own.skipped if own else 0,
        suggesting=row.suggesting,
        suggested=row.suggested,
    )


def page_of(
    workspace: Workspace,
    set_id: int,
    annotator: str,
    *,
    show: Show = "all",
    order: Order = "added",
    after: int | None = None,
    backwards: bool = False,
    limit: int = PAGE,
) -> list[Thumb]:
    """The images that follow the image `after`. Each query walks an index from that place."""
    uncertain = order == "uncertain" and show in ("all", "todo", "untouched")
    keys = [SetImage.certainty, SetImage.id] if uncertain else [SetImage.id]
    with workspace.reading() as session:
        fetch(session, LabelSet, set_id)
        query = select(SetImage).where(SetImage.set_id == set_id)
        place: tuple[float, ...] = () if after is None else (after,)
        if uncertain and after is not None:  # if that image has been removed, start again
            last = session.get(SetImage, after)
            place = (last.certainty, last.id) if last else ()
        if show in ("todo", "untouched"):
            who = annotator if show == "todo" else ANYONE
            query = query.where(~finished_by(who))
            if count := session.get(LabelCount, (set_id, who)):
                front = (count.front_certainty, count.front_id) if uncertain else (count.frontier,)
                if backwards or place < front:  # SQLite seeks to one lower bound only
                    query = query.where(tuple_(*keys) >= front)
                    place = place if backwards else ()
        elif show in ("done", "skipped"):
            own = (
                StoredLabel.set_id == set_id,
                StoredLabel.annotator == annotator,
                StoredLabel.state == show,
            )
            query, keys = query.join(StoredLabel).where(*own), [StoredLabel.image_id]
        elif show != "all":
            query = query.where(SetImage.dispute == ("open" if show == "disputed" else show))
        if place:
            query = query.where(tuple_(*keys) < place if backwards else tuple_(*keys) > place)
        query = query.order_by(*(k.desc() if backwards else k for k in keys)).limit(limit)
        return _thumbs(session, list(session.scalars(query)), annotator)


def _thumbs(session: Session, images: list[SetImage], annotator: str) -> list[Thumb]:
    thumbs = {
        image.id: Thumb(
            id=image.id,
            name=image.name,
            state=None,
            others=0,
            uncertainty=1 - image.certainty if image.certainty <= 1 else None,
        )
        for image in images
    }
    columns = (StoredLabel.image_id, StoredLabel.annotator, StoredLabel.state)
    states = select(*columns, StoredLabel.changes.is_not(None)).where(
        StoredLabel.image_id.in_(thumbs)
    )
    for image_id, who, state, changed in session.execute(states):
        if who == annotator:
            thumbs[image_id].state, thumbs[image_id].changed = state, changed
        elif who != SETTLED and state != "draft":
            thumbs[image_id].others += 1
    return list(thumbs.values())


def remove_image(workspace: Workspace, image_id: int) -> None:
    """With everyone's labels of it."""
    with workspace.writing() as session:
        image = fetch(session, SetImage, image_id)
        uncount(session, image)
        row = fetch(session, LabelSet, image.set_id)
        row.size -= 1
        row.suggested -= image.certainty != UNREAD
        session.delete(image)
    workspace.purge([image.file])


def delete_set(workspace: Workspace, set_id: int) -> None:
    with workspace.writing() as session:
        fetch(session, LabelSet, set_id)
        files = list(session.scalars(select(SetImage.file).where(SetImage.set_id == set_id)))
        session.execute(delete(LabelSet).where(LabelSet.id == set_id))
    workspace.purge(files)
