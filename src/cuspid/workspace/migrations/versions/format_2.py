"""Unfinished changes to a label, detected views, a verdict for each reviewer, and private queues.

What each label claims is read again, and the disputes that follow from it are found again.
"""

from itertools import groupby

import sqlalchemy as sa
from alembic import op

from cuspid.workspace.meta_labels import SETTLED, claims_in, gist

revision = "2"
down_revision = "1"

_BATCH = 500
_labels = sa.table(
    "labels",
    sa.column("image_id"),
    sa.column("annotator"),
    sa.column("state"),
    sa.column("content", sa.JSON),
    sa.column("claims", sa.JSON),
)
_images = sa.table("set_images", sa.column("id"), sa.column("dispute"))


def upgrade() -> None:
    op.add_column("labels", sa.Column("changes", sa.JSON()))
    op.add_column("set_images", sa.Column("view", sa.String()))
    op.add_column("cases", sa.Column("diagnosed", sa.JSON()))
    op.add_column("queues", sa.Column("shared", sa.Boolean(), nullable=False, server_default="0"))
    # A queue that was built from a set has the set's name.
    op.execute("UPDATE queues SET shared = name NOT IN (SELECT name FROM label_sets)")
    _move_verdicts()
    _read_labels_again(op.get_bind())


def _move_verdicts() -> None:
    op.create_table(
        "verdicts",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("reviewer", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("errors", sa.JSON(), nullable=False),
        sa.Column("comment", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["question_id"], ["questions.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("question_id", "reviewer"),
    )
    op.create_index("ix_verdicts_reviewer", "verdicts", ["reviewer"])
    op.execute(
        "INSERT INTO verdicts SELECT id, reviewer, revision, errors, comment "
        "FROM questions WHERE errors IS NOT NULL"
    )
    for column in ("revision", "errors", "comment", "reviewer"):
        op.drop_column("questions", column)


def _read_labels_again(connection: sa.Connection) -> None:
    ids = connection.scalars(sa.select(_labels.c.image_id).distinct()).all()
    for start in range(0, len(ids), _BATCH):
        batch = sa.select(_labels).where(_labels.c.image_id.in_(ids[start : start + _BATCH]))
        rows = connection.execute(batch.order_by(_labels.c.image_id)).all()
        for image_id, labels in groupby(rows, lambda row: row.image_id):
            gists = set()
            for label in labels:
                claims = claims_in(label.content)
                own = (_labels.c.image_id == image_id, _labels.c.annotator == label.annotator)
                connection.execute(_labels.update().where(*own).values(claims=claims))
                if label.state != "draft" and label.annotator != SETTLED:
                    gists.add(gist(label.state, claims))
            unsettled = _images.update().where(
                _images.c.id == image_id, _images.c.dispute != "settled"
            )
            connection.execute(unsettled.values(dispute="open" if len(gists) > 1 else ""))
