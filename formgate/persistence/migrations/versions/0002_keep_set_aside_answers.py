"""Keep set-aside answers, and which keys of the metadata are staff's"""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from formgate.persistence import types

revision = "0002"
down_revision = "0001"

_submissions = sa.table(
    "submissions",
    sa.column("tenant_id", sa.BigInteger),
    sa.column("id", sa.BigInteger),
    sa.column("metadata", types.Json),
    sa.column("staff_metadata_keys", types.Texts),
)
_history = sa.table(
    "submission_history",
    sa.column("tenant_id", sa.BigInteger),
    sa.column("submission_id", sa.BigInteger),
    sa.column("kind", sa.String),
    sa.column("editor_kind", sa.String),
    sa.column("before", types.Json),
    sa.column("after", types.Json),
)


def upgrade() -> None:
    op.add_column(
        "submissions",
        sa.Column("set_aside_answers", types.Json, server_default="{}", nullable=False),
    )
    op.add_column(
        "submissions",
        sa.Column("staff_metadata_keys", types.Texts, server_default="[]", nullable=False),
    )
    if not op.get_context().as_sql:
        _mark_staff_keys(op.get_bind())


def _mark_staff_keys(connection: sa.Connection) -> None:
    entry, row = _history.c, _submissions.c
    edits = sa.select(row.tenant_id, row.id, row.metadata, entry.kind, entry.before, entry.after)
    edits = edits.where(
        entry.tenant_id == row.tenant_id,
        entry.submission_id == row.id,
        entry.editor_kind == "MEMBER",
        entry.kind.in_(["CREATED", "METADATA"]),
    )
    keys: dict[tuple[int, int], set[str]] = defaultdict(set)
    for tenant_id, row_id, metadata, kind, before, after in connection.execute(edits):
        # The history doesn't say which keys a response was entered with, so all of them count.
        for side in [metadata] if kind == "CREATED" else [before, after]:
            keys[tenant_id, row_id].update(side.value)
    marks = [
        {"its_tenant": tenant_id, "its_id": row_id, "staff_metadata_keys": tuple(sorted(names))}
        for (tenant_id, row_id), names in keys.items()
        if names
    ]
    if marks:
        is_it = (row.tenant_id == sa.bindparam("its_tenant")) & (row.id == sa.bindparam("its_id"))
        connection.execute(_submissions.update().where(is_it), marks)
