"""Take the accents out of the text that is searched, and sort Ł beside L"""

from typing import Any

import sqlalchemy as sa
from alembic import op

from formgate.domain.answer_index import plain_facts
from formgate.domain.documents import Document
from formgate.domain.text import alphabetical, searchable
from formgate.persistence import types
from formgate.persistence.dialects import for_update

revision = "0007"
down_revision = "0006"

_WITH_NAMES = ("tenants", "users", "forms", "participants")
_WITHOUT_NAMES = ("submissions", "jobs", "audit_entries")
_BATCH_SIZE = 1_000


def upgrade() -> None:
    if not op.get_context().as_sql:
        remove_accents(op.get_bind())


def remove_accents(connection: sa.Connection) -> None:
    """The new text follows from the folded text alone, so no answers are read."""
    tenant_ids = connection.scalars(sa.select(sa.table("tenants", sa.column("id")).c.id)).all()
    for name in (*_WITH_NAMES, *_WITHOUT_NAMES):
        texts = [sa.Column[Any]("search_text", types.Words)]
        texts += [sa.Column("sort_name", types.SortKey)] if name in _WITH_NAMES else []
        texts += [sa.Column("facts", types.QueryableJson)] if name == "submissions" else []
        keys = ["id"] if name == "tenants" else ["tenant_id", "id"]
        table = sa.Table(
            name, sa.MetaData(), *(sa.Column(key, sa.BigInteger) for key in keys), *texts
        )
        for tenant_id in tenant_ids:
            _rewrite(connection, table, table.c[keys[0]] == tenant_id)


def _rewrite(connection: sa.Connection, table: sa.Table, own: sa.ColumnElement[bool]) -> None:
    batch, last = sa.select(table).where(own).order_by(table.c.id).limit(_BATCH_SIZE), 0
    update = table.update().where(own, table.c.id == sa.bindparam("its"))
    # Locked, or the previous release could save newer answers under this older text.
    while (
        rows := connection.execute(for_update(batch.where(table.c.id > last), table))
        .mappings()
        .all()
    ):
        changes = []
        for row in rows:
            new: dict[str, Any] = {"search_text": searchable(row["search_text"])}
            if "sort_name" in row:
                new["sort_name"] = alphabetical(row["sort_name"])[: types.SORT_KEY_LENGTH]
            if "facts" in row:
                plain = plain_facts(facts := row["facts"].value)
                new["facts"] = Document.of(facts | plain) if plain else row["facts"]
            if any(row[column] != text for column, text in new.items()):
                changes.append({"its": row["id"], **new})
        if changes:
            connection.execute(update, changes)
        last = rows[-1]["id"]
