"""The tables. A change here needs a new file in `migrations/versions`."""

from typing import Any, ClassVar

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Json = dict[str, Any]

# A page that is still open must never reach a new row through a deleted row's number.
_NO_REUSE = {"sqlite_autoincrement": True}


class Base(DeclarativeBase):
    type_annotation_map: ClassVar = {
        Json: JSON(none_as_null=True),
        list[Any]: JSON(none_as_null=True),
    }


def _part_of(column: str) -> ForeignKey:
    return ForeignKey(column, ondelete="CASCADE")


class Account(Base):
    __tablename__ = "accounts"

    name: Mapped[str] = mapped_column(primary_key=True)
    password_hash: Mapped[str]
    role: Mapped[str]


class Token(Base):
    __tablename__ = "tokens"

    digest: Mapped[str] = mapped_column(primary_key=True)
    account: Mapped[str] = mapped_column(_part_of("accounts.name"))
    expires: Mapped[str | None]
    """None for an API token."""


class ChatModel(Base):
    __tablename__ = "chat_models"

    name: Mapped[str] = mapped_column(primary_key=True)
    base_url: Mapped[str]
    api_key: Mapped[str]


class _StoredImage:
    file: Mapped[str] = mapped_column(index=True)
    """Our own name for it, below `files/`."""
    name: Mapped[str]
    """The user's name for it. Only ever shown."""
    width: Mapped[int]
    height: Mapped[int]


class StoredCase(Base):
    __tablename__ = "cases"
    __table_args__ = _NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    revision: Mapped[int] = mapped_column(default=1)
    """Counts people's changes, to the case or to any of its images."""
    details: Mapped[Json]
    synthetic: Mapped[bool] = mapped_column(default=False)
    notes: Mapped[list[Any]] = mapped_column(default=list)
    """Phrase keys of warnings."""
    problems: Mapped[list[Any]] = mapped_column(default=list)
    signed_by: Mapped[str | None]
    signed_at: Mapped[str | None]
    found: Mapped[list[Any]] = mapped_column(default=list)
    """The tasks answered yes, for the list of cases."""
    diagnosed: Mapped[list[Any] | None] = mapped_column(default=list)
    """Those of them that rest on the dentist. None until a migrated case has been indexed."""
    words: Mapped[str] = mapped_column(default="")
    """What a search looks through, in lower case."""


class CaseImage(_StoredImage, Base):
    __tablename__ = "case_images"
    __table_args__ = _NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(_part_of("cases.id"), index=True)
    setup: Mapped[Json] = mapped_column(default=dict)
    corrections: Mapped[Json] = mapped_column(default=dict)
    editors: Mapped[list[Any]] = mapped_column(default=list)
    reading: Mapped[Json | None]
    """The model's own report, never edited. None while it waits to be read."""
    wordings: Mapped[Json] = mapped_column(default=dict)
    """Of a reading that was stored without evidence: its sentences, by language and notation."""
    error: Mapped[str | None]


class LabelSet(Base):
    __tablename__ = "label_sets"
    __table_args__ = _NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    size: Mapped[int] = mapped_column(default=0)
    suggesting: Mapped[bool] = mapped_column(default=False)
    """Whether the built-in reader is to read the set's images."""
    suggested: Mapped[int] = mapped_column(default=0)


class SetImage(_StoredImage, Base):
    __tablename__ = "set_images"
    __table_args__ = (
        UniqueConstraint("set_id", "stem"),
        Index("set_images_in_order", "set_id", "id"),
        Index("set_images_by_certainty", "set_id", "certainty", "id"),
        Index("set_images_by_dispute", "set_id", "dispute", "id"),
        _NO_REUSE,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    set_id: Mapped[int] = mapped_column(_part_of("label_sets.id"))
    stem: Mapped[str]
    """MetaDent's id of the image."""
    digest: Mapped[str]
    origin: Mapped[Json] = mapped_column(default=dict)
    """Where its MetaDent files lay, and those of them that Cuspid does not interpret."""
    reading: Mapped[Json | None] = mapped_column(deferred=True)
    certainty: Mapped[float] = mapped_column(default=2.0)
    """The model's, from 0 to 1; 2 until it has read the image."""
    dispute: Mapped[str] = mapped_column(default="")
    """Empty, `open` or `settled`."""
    view: Mapped[str | None]
    """As detected; None until it is first needed. A label may name another."""


class StoredLabel(Base):
    __tablename__ = "labels"
    __table_args__ = (Index("labels_by_state", "set_id", "annotator", "state", "image_id"),)

    image_id: Mapped[int] = mapped_column(_part_of("set_images.id"), primary_key=True)
    annotator: Mapped[str] = mapped_column(primary_key=True)
    set_id: Mapped[int]
    revision: Mapped[int]
    state: Mapped[str]
    content: Mapped[Json | None]
    skip: Mapped[Json | None]
    """These two are MetaDent's `label.json` and `skip.json`."""
    dismissed: Mapped[list[Any]]
    claims: Mapped[list[Any]]
    """What the free text says, for agreement."""
    changes: Mapped[Json | None]
    """The content as edited since it was finished or skipped. It counts nowhere."""


class LabelCount(Base):
    """Kept up to date with each save, so that no page has to count."""

    __tablename__ = "label_counts"

    set_id: Mapped[int] = mapped_column(_part_of("label_sets.id"), primary_key=True)
    annotator: Mapped[str] = mapped_column(primary_key=True)
    done: Mapped[int] = mapped_column(default=0)
    skipped: Mapped[int] = mapped_column(default=0)
    frontier: Mapped[int] = mapped_column(default=0)
    """This annotator has finished every image of the set up to this id."""
    front_certainty: Mapped[float] = mapped_column(default=0.0)
    front_id: Mapped[int] = mapped_column(default=0)
    """And every image that comes before these two, in the order of certainty and id."""


class Queue(Base):
    __tablename__ = "queues"
    __table_args__ = _NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    shared: Mapped[bool] = mapped_column(server_default="0")
    """Whether annotators may review it."""


class QueueImage(_StoredImage, Base):
    __tablename__ = "queue_images"
    __table_args__ = _NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    queue_id: Mapped[int] = mapped_column(_part_of("queues.id"), index=True)
    labels: Mapped[list[Any]]


class StoredQuestion(Base):
    __tablename__ = "questions"
    __table_args__ = _NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    queue_id: Mapped[int] = mapped_column(_part_of("queues.id"), index=True)
    sample: Mapped[Json]
    images: Mapped[list[Any]]


class StoredVerdict(Base):
    __tablename__ = "verdicts"

    question_id: Mapped[int] = mapped_column(_part_of("questions.id"), primary_key=True)
    reviewer: Mapped[str] = mapped_column(primary_key=True, index=True)
    revision: Mapped[int]
    errors: Mapped[list[Any]]
    """Empty if the question is sound."""
    comment: Mapped[str]
