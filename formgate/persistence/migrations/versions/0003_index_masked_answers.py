"""Index masked answers by their values, and make the flat rows again"""

import sqlalchemy as sa
from alembic import op

from formgate.domain.answer_index import Unmaskers
from formgate.persistence import types
from formgate.persistence.dialects import for_update
from formgate.persistence.indexing import index_columns, unmaskers_of

revision = "0003"
down_revision = "0002"

# Few, since one response can hold files.
_ROWS_AT_ONCE = 100

_versions = sa.Table(
    "form_versions",
    sa.MetaData(),
    sa.Column("tenant_id", sa.BigInteger),
    sa.Column("id", sa.BigInteger),
    sa.Column("form_id", sa.BigInteger),
    sa.Column("definition", types.Json),
)
_submissions = sa.Table(
    "submissions",
    sa.MetaData(),
    sa.Column("tenant_id", sa.BigInteger),
    sa.Column("id", sa.BigInteger),
    sa.Column("form_id", sa.BigInteger),
    sa.Column("version_id", sa.BigInteger),
    sa.Column("answers", types.Json),
    sa.Column("search_text", types.Words),
    sa.Column("facts", types.QueryableJson),
)


def upgrade() -> None:
    # Workers flatten them in the background. Until then, whoever reads one flattens it.
    op.execute("UPDATE flat_rows SET state = 'PENDING' WHERE state = 'PROCESSED'")
    if op.get_context().as_sql:
        return
    connection, version = op.get_bind(), _versions.c
    may_have_masks = sa.cast(version.definition, types.Words).like("%saveMaskedValue%")
    keys = sa.select(version.tenant_id, version.form_id, version.id).where(may_have_masks)
    for tenant_id, form_id, version_id in connection.execute(keys).all():
        is_it = (version.tenant_id == tenant_id) & (version.id == version_id)
        definition = connection.execute(sa.select(version.definition).where(is_it)).scalar_one()
        if unmaskers := unmaskers_of(definition):
            _index_again(connection, tenant_id, form_id, version_id, unmaskers)


def _index_again(
    connection: sa.Connection, tenant_id: int, form_id: int, version_id: int, unmaskers: Unmaskers
) -> None:
    row = _submissions.c
    of_tenant = row.tenant_id == tenant_id
    of_version = (of_tenant, row.form_id == form_id, row.version_id == version_id)
    ids = connection.scalars(sa.select(row.id).where(*of_version).order_by(row.id)).all()
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        batch = row.id.in_(ids[start : start + _ROWS_AT_ONCE])
        # Locked, or the previous release could save newer answers under these older facts.
        query = for_update(sa.select(row.id, row.answers).where(of_tenant, batch), _submissions)
        indexes = [
            {"its_id": row_id, **index_columns(answers, unmaskers)}
            for row_id, answers in connection.execute(query).all()
        ]
        if indexes:
            is_it = row.id == sa.bindparam("its_id")
            connection.execute(_submissions.update().where(of_tenant, is_it), indexes)
