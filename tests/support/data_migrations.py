"""Runs a migration's change to rows again, on rows that a test has put back as they were."""

from alembic.script import ScriptDirectory

from formgate.persistence import migrations


async def run_again(site, step):
    scripts = ScriptDirectory.from_config(migrations.config()).walk_revisions()
    (function,) = (getattr(each.module, step) for each in scripts if hasattr(each.module, step))
    async with site.runtime.db.engines.writer.begin() as connection:
        await connection.run_sync(function)
