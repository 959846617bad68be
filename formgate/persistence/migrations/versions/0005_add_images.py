"""Add images"""

import sqlalchemy as sa
from alembic import op

from formgate.persistence import types

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "images",
        sa.Column("tenant_id", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.String(length=70), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("sweep_at", types.Timestamp, nullable=False),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], name=op.f("fk_images_tenants")),
        sa.PrimaryKeyConstraint("tenant_id", "id", name=op.f("pk_images")),
        sa.UniqueConstraint("name", "tenant_id", name=op.f("uq_images_name_tenant_id")),
    )
    op.create_index(op.f("ix_images_sweep_at"), "images", ["sweep_at"], unique=False)
