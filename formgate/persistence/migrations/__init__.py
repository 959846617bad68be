"""Alembic migrations. `python -m formgate.persistence.migrations MESSAGE` drafts the next one."""

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from formgate.domain.errors import StartupError


def config(connection: sa.Connection | None = None) -> Config:
    settings = Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "formgate.persistence:migrations")
    return settings


def upgrade(connection: sa.Connection) -> None:
    settings = config(connection)
    known = {script.revision for script in ScriptDirectory.from_config(settings).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise StartupError(
            f"The database is at migration {current}, which this release doesn't know. "
            "Run the newer release of Formgate that last opened it."
        )
    command.upgrade(settings, "head")
