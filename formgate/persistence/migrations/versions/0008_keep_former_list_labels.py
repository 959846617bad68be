"""Keep the labels that a data list's items used to have"""

import sqlalchemy as sa
from alembic import op

from formgate.persistence import types

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column(
        "data_lists", sa.Column("former_labels", types.Json, server_default="[]", nullable=False)
    )
