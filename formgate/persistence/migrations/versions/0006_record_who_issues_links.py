"""Record who issued each link to a response, and which audience properties are shared"""

import sqlalchemy as sa
from alembic import op

from formgate.persistence import types

revision = "0006"
down_revision = "0005"

_links = sa.table(
    "submission_links",
    *(sa.column(name, sa.BigInteger) for name in ("tenant_id", "id", "submission_id")),
    sa.column("issuer", types.Record),
)
_audit = sa.table(
    "audit_entries",
    *(sa.column(name, sa.BigInteger) for name in ("tenant_id", "id", "subject_id", "user_id")),
    sa.column("action", sa.String),
    sa.column("api_key_name", sa.Unicode),
    sa.column("is_visitor", sa.Boolean),
)
_keys = sa.table(
    "api_keys",
    *(sa.column(name, sa.BigInteger) for name in ("tenant_id", "id", "user_id")),
    sa.column("name", sa.Unicode),
)


def upgrade() -> None:
    op.add_column("submission_links", sa.Column("issuer", types.Words, nullable=True))
    for table, name in (("submission_links", "is_for_test"), ("audience_properties", "is_shared")):
        op.add_column(table, sa.Column(name, sa.Boolean, server_default=sa.false(), nullable=False))
    if not op.get_context().as_sql:
        fill_in_issuers(op.get_bind())


def fill_in_issuers(connection: sa.Connection) -> None:
    """From the audit log. Ids sort by age, so a link's entry is the first that follows it."""
    link, entry, key = _links.c, _audit.c, _keys.c
    links = sa.select(link.tenant_id, link.id, link.submission_id)
    for tenant_id, link_id, submission_id in connection.execute(links).all():
        entries = sa.select(entry.user_id, entry.api_key_name, entry.is_visitor).where(
            entry.tenant_id == tenant_id,
            entry.subject_id == submission_id,
            entry.action == "submission_link.created",
            entry.id > link_id,
        )
        if (made := connection.execute(entries.order_by(entry.id).limit(1)).first()) is None:
            continue
        issuer = {"kind": "v" if made.is_visitor else "m", "id": made.user_id}
        if made.api_key_name:
            theirs = (key.tenant_id == tenant_id, key.user_id == made.user_id)
            named = sa.select(key.id).where(*theirs, key.name == made.api_key_name)
            # A key that has been renamed, or shares its name, is stood in for by its owner.
            if len(ids := connection.scalars(named).all()) == 1:
                issuer = {"kind": "k", "id": ids[0]}
        is_it = (link.tenant_id == tenant_id, link.id == link_id)
        connection.execute(_links.update().where(*is_it).values(issuer=issuer))
