"""What belongs to the installation as a whole."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.users import Tenant
from formgate.persistence.dialects import take_lock
from formgate.persistence.scope import values_of
from formgate.persistence.tables import installation, jobs, notices, outbox, sessions, tenants

# Listeners poll several times a second, so one that is this far behind has stopped.
_NOTICE_RETENTION = timedelta(minutes=5)


class Installation:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def has_tenant(self) -> bool:
        return await self._connection.scalar(sa.select(tenants.c.id).limit(1)) is not None

    async def add_tenant(self, tenant: Tenant) -> None:
        await self._connection.execute(tenants.insert(), values_of(tenant))

    async def remember(self, name: str, value: str) -> str:
        """The value stored under this name, which is the given one if there was none."""
        await take_lock(self._connection, f"installation:{name}")
        stored: str | None = await self._connection.scalar(
            sa.select(installation.c.value).where(installation.c.name == name)
        )
        if stored is None:
            await self._connection.execute(installation.insert(), {"name": name, "value": value})
        return stored or value

    async def remove_expired(self, now: datetime, event_retention: timedelta) -> None:
        has_job = sa.exists().where(
            jobs.c.tenant_id == outbox.c.tenant_id, jobs.c.event_id == outbox.c.id
        )
        for statement in (
            notices.delete().where(notices.c.sent_at < now - _NOTICE_RETENTION),
            outbox.delete().where(outbox.c.relayed_at < now - event_retention, ~has_job),
            sessions.delete().where(sessions.c.expires_at < now),
        ):
            await self._connection.execute(statement)
