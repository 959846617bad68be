from collections.abc import Callable
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.events import Event, Notice, Relayed
from formgate.persistence.dialects import for_update
from formgate.persistence.scope import TenantScope
from formgate.persistence.tables import outbox

_UNRELAYED = outbox.c.relayed_at.is_(None)


class Outbox:
    def __init__(self, scope: TenantScope, new_id: Callable[[], int]) -> None:
        self._scope = scope
        self._new_id = new_id

    async def add(self, events: list[Event]) -> None:
        """Writes an entity's events and empties its list, so that none is written twice."""
        rows = [
            {
                "id": self._new_id(),
                "name": event.name,
                "topic": event.notice.topic,
                "subject_id": event.notice.subject_id,
                "occurred_at": event.occurred_at,
                "data": event.data,
            }
            for event in events
        ]
        events.clear()
        if rows:
            await self._scope.insert(outbox, *rows)


class RelayedOutbox:
    """The outbox of every tenant, as the relay sees it."""

    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def has_unrelayed(self) -> bool:
        query = sa.select(outbox.c.id).where(_UNRELAYED).limit(1)
        return await self._connection.scalar(query) is not None

    async def take(self, limit: int, now: datetime) -> list[Relayed]:
        """Marks the oldest events as relayed, passing over those that another relay holds."""
        query = sa.select(*outbox.c["id", "tenant_id", "name", "topic", "subject_id"])
        query = query.where(_UNRELAYED)
        query = query.order_by(outbox.c.relayed_at, outbox.c.id).limit(limit)
        rows = (await self._connection.execute(for_update(query, outbox, skip_locked=True))).all()
        await self._connection.execute(
            outbox.update()
            .where(_UNRELAYED, outbox.c.id.in_([row.id for row in rows]))
            .values(relayed_at=now)
        )
        return [Relayed(row.tenant_id, row.name, Notice(row.topic, row.subject_id)) for row in rows]
