"""Carries notices to every process: by NOTIFY on PostgreSQL, and by a polled table elsewhere."""

import asyncio
from collections.abc import Callable, Collection
from typing import NoReturn

import msgspec
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from formgate.domain.clock import system_clock
from formgate.domain.events import Notice
from formgate.persistence.dialects import Engines, is_postgres, lasting_connection
from formgate.persistence.tables import notices

_CHANNEL = "formgate_notices"
# A NOTIFY payload must stay under 8,000 bytes, and a notice takes under 100.
_NOTICES_PER_PAYLOAD = 50
_POLL_SECONDS = 0.1
_HEARTBEAT_SECONDS = 5

Receiver = Callable[[Notice], None]


async def send(connection: AsyncConnection, batch: Collection[Notice]) -> None:
    """They arrive when, and only if, the transaction commits."""
    unique = list(dict.fromkeys(batch))
    if is_postgres(connection):
        for start in range(0, len(unique), _NOTICES_PER_PAYLOAD):
            payload = msgspec.json.encode(unique[start : start + _NOTICES_PER_PAYLOAD]).decode()
            await connection.execute(sa.select(sa.func.pg_notify(_CHANNEL, payload)))
    elif unique:
        now = system_clock()
        rows = [{"topic": n.topic, "subject_id": n.subject_id, "sent_at": now} for n in unique]
        await connection.execute(notices.insert(), rows)


async def listen(engines: Engines, receive: Receiver, ready: asyncio.Event) -> NoReturn:
    """Runs until the connection fails. `ready` is set once nothing sent later can be missed."""
    if engines.postgres_url:
        await _listen_to_postgres(engines.postgres_url, receive, ready)
    await _poll(engines.reader, receive, ready)


async def _listen_to_postgres(url: str, receive: Receiver, ready: asyncio.Event) -> NoReturn:
    def notified(_connection: object, _pid: int, _channel: str, payload: object) -> None:
        for notice in msgspec.json.decode(str(payload), type=list[Notice]):
            receive(notice)

    async with lasting_connection(url) as connection:
        await connection.add_listener(_CHANNEL, notified)
        ready.set()
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            # A connection that only listens never learns that the server has gone.
            await connection.execute("SELECT 1", timeout=_HEARTBEAT_SECONDS)


async def _poll(engine: AsyncEngine, receive: Receiver, ready: asyncio.Event) -> NoReturn:
    async with engine.connect() as connection:
        last_id = await connection.scalar(sa.select(sa.func.max(notices.c.id))) or 0
    ready.set()
    query = sa.select(notices).where(notices.c.id > sa.bindparam("last_id")).order_by(notices.c.id)
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        async with engine.connect() as connection:
            for row in await connection.execute(query, {"last_id": last_id}):
                receive(Notice(row.topic, row.subject_id))
                last_id = row.id
