import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NoReturn, TypeVar

import asyncpg
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.errors import BusyError, StartupError
from formgate.domain.ids import IdGenerator
from formgate.persistence import dialects, migrations, notices, queue
from formgate.persistence.lookup import Lookup
from formgate.persistence.scope import Query, TenantScope
from formgate.persistence.work import PlatformWork, TenantWork

Work = TypeVar("Work")


class Database:
    """Opens units of work. A writing one commits when its block ends, unless the block raises."""

    def __init__(self, location: str | Path) -> None:
        """`location` is a PostgreSQL URL, or the path of a SQLite file."""
        self.engines = (
            dialects.sqlite_engines(location)
            if isinstance(location, Path)
            else dialects.postgres_engines(location)
        )
        # The node number is leased once the database is open, and before any id is made.
        self.new_id = IdGenerator(node=0)

    def read(self, tenant_id: int) -> AbstractAsyncContextManager[TenantWork]:
        return self._open(lambda c: self._tenant_work(TenantScope(c, tenant_id)), write=False)

    def write(self, tenant_id: int) -> AbstractAsyncContextManager[TenantWork]:
        return self._open(lambda c: self._tenant_work(TenantScope(c, tenant_id)), write=True)

    def lookup(self) -> AbstractAsyncContextManager[Lookup]:
        return self._open(Lookup, write=False)

    def platform(self, *, write: bool) -> AbstractAsyncContextManager[PlatformWork]:
        return self._open(lambda c: PlatformWork(c, self._tenant_work), write=write)

    def open_queue(self) -> AbstractAsyncContextManager[queue.Queue]:
        return queue.open_queue(self.engines)

    async def listen(self, receive: notices.Receiver, ready: asyncio.Event) -> NoReturn:
        await notices.listen(self.engines, receive, ready)

    async def migrate(self) -> None:
        try:
            connection = await self.engines.writer.connect()
        except (OSError, ValueError, asyncpg.PostgresError, sa.exc.DBAPIError) as error:
            cause = getattr(error, "orig", error)
            raise StartupError(
                f"Can't open the database: {str(cause) or 'no answer'}. "
                "Check FORMGATE_DATABASE_URL, or for SQLite the data directory."
            ) from error
        try:
            async with connection.begin():
                await dialects.take_lock(connection, "migrations", patient=True)
                await connection.run_sync(migrations.upgrade)
                await queue.install(connection)
        finally:
            await connection.close()

    async def ping(self) -> None:
        await self._count(sa.select(sa.literal(1)))

    async def close(self) -> None:
        await self.engines.reader.dispose()
        await self.engines.writer.dispose()

    def _tenant_work(self, scope: TenantScope) -> TenantWork:
        return TenantWork(scope, self.new_id, self._count)

    async def _count(self, query: Query) -> int:
        async with self._open(lambda connection: connection, write=False) as connection:
            return int((await connection.execute(query)).scalar_one())

    @asynccontextmanager
    async def _open(
        self, work: Callable[[AsyncConnection], Work], *, write: bool
    ) -> AsyncIterator[Work]:
        opening = self.engines.writer.begin() if write else self.engines.reader.connect()
        try:
            async with AsyncExitStack() as stack:
                try:
                    connection = await stack.enter_async_context(opening)
                except dialects.UNREACHABLE as error:
                    raise BusyError from error
                yield work(connection)
        except sa.exc.SQLAlchemyError as error:
            if dialects.is_busy(error):
                raise BusyError from error
            raise
