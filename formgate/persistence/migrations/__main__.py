"""Drafts the migration that brings the database from the last one to today's tables."""

import sys

import sqlalchemy as sa
from alembic import command
from alembic.script import ScriptDirectory

from formgate.persistence.migrations import config, upgrade

with sa.create_engine("sqlite://").begin() as connection:
    upgrade(connection)
    last = ScriptDirectory.from_config(config()).get_current_head() or "0"
    command.revision(
        config(connection), sys.argv[1], autogenerate=True, rev_id=f"{int(last) + 1:04}"
    )
