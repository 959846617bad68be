"""The pgqueuer queue that stands behind the job rows."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import msgspec
from pgqueuer import InMemoryDriver, InMemoryQueries, Queries
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.jobs import JobKind
from formgate.persistence.dialects import Engines, connect_postgres, is_postgres

Queue = Queries | InMemoryQueries


@dataclass(frozen=True, slots=True)
class Ticket:
    """A queue entry. It only points at the job's row, which is the record."""

    tenant_id: int
    job_id: int
    kind: JobKind

    @staticmethod
    def read(payload: bytes) -> "Ticket":
        return msgspec.json.decode(payload, type=Ticket)

    async def put_in(self, queue: Queue) -> None:
        await queue.enqueue(
            self.kind.value,
            msgspec.json.encode(self),
            dedupe_key=str(self.job_id),
            on_conflict="skip",
        )


async def enqueue(connection: AsyncConnection, ticket: Ticket) -> None:
    """Commits with the transaction on PostgreSQL. Elsewhere the worker finds the row itself.

    SQLAlchemy sends BEGIN with its first statement, so the job's row must be written before this.
    """
    if is_postgres(connection):
        await ticket.put_in(await _on(connection))


async def install(connection: AsyncConnection) -> None:
    """pgqueuer keeps its own tables, and brings them up to its version."""
    if is_postgres(connection):
        queue = await _on(connection)
        await (queue.upgrade() if await queue.schema_is_installed() else queue.install())


@asynccontextmanager
async def open_queue(engines: Engines) -> AsyncIterator[Queue]:
    if engines.postgres_url is None:
        yield InMemoryQueries(InMemoryDriver())
        return
    connection = await connect_postgres(engines.postgres_url)
    try:
        yield Queries.from_asyncpg_connection(connection)
    finally:
        connection.terminate()


async def _on(connection: AsyncConnection) -> Queries:
    driver = (await connection.get_raw_connection()).driver_connection
    assert driver is not None
    return Queries.from_asyncpg_connection(driver)
