"""Names that one process at a time may hold, and that free themselves when it dies."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.persistence.dialects import take_lock
from formgate.persistence.tables import leases


class Leases:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def take_one(
        self, names: list[str], holder: str, now: datetime, until: datetime
    ) -> str | None:
        """Takes the first of these names that nobody holds."""
        await take_lock(self._connection, "leases")
        await self._connection.execute(leases.delete().where(leases.c.expires_at <= now))
        held = set(await self._connection.scalars(sa.select(leases.c.name)))
        name = next((name for name in names if name not in held), None)
        if name is not None:
            row = {"name": name, "holder": holder, "expires_at": until}
            await self._connection.execute(leases.insert(), row)
        return name

    async def renew(self, holder: str, until: datetime) -> bool:
        statement = leases.update().where(leases.c.holder == holder).values(expires_at=until)
        return (await self._connection.execute(statement)).rowcount > 0

    async def release(self, holder: str) -> None:
        await self._connection.execute(leases.delete().where(leases.c.holder == holder))
