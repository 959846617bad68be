"""Keep deleted forms whole, and quotas' places past retention"""

import sqlalchemy as sa
from alembic import op

from formgate.persistence import types

revision = "0004"
down_revision = "0003"

_forms = sa.table(
    "forms",
    sa.column("tenant_id"),
    sa.column("id"),
    sa.column("deleted_at"),
    sa.column("limit_one_per_person", sa.Boolean),
)
_submissions = sa.table(
    "submissions",
    sa.column("tenant_id"),
    sa.column("form_id"),
    sa.column("deleted_at"),
    sa.column("is_test", sa.Boolean),
    sa.column("personalization"),
    sa.column("submitter_key"),
    sa.column("sole_key"),
)


def upgrade() -> None:
    op.add_column("forms", sa.Column("erased_at", types.Timestamp, nullable=True))
    op.add_column(
        "forms", sa.Column("expired_count", sa.Integer(), server_default="0", nullable=False)
    )
    op.add_column("quotas", sa.Column("expired", sa.Integer(), server_default="0", nullable=False))
    op.execute(unmarking())


def unmarking() -> sa.Update:
    """Deleting a form used to mark each of its submissions. Those trashed before it stay so."""
    form, row = _forms.c, _submissions.c
    its_form = sa.exists().where(form.tenant_id == row.tenant_id, form.id == row.form_id)
    is_limited = row.personalization.is_not(None) | its_form.where(form.limit_one_per_person)
    return (
        _submissions.update()
        .where(row.deleted_at.is_not(None), its_form.where(form.deleted_at <= row.deleted_at))
        .values(
            deleted_at=sa.null(), sole_key=sa.case((is_limited & ~row.is_test, row.submitter_key))
        )
    )
