"""Note which responses began with an open, for the form's time limit"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column(
        "submissions",
        sa.Column("was_opened", sa.Boolean, server_default=sa.false(), nullable=False),
    )
