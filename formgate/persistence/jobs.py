from dataclasses import replace
from datetime import datetime
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.documents import Document
from formgate.domain.jobs import UNFINISHED, Job, JobFile, JobKind, JobStatus, job_notice
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.persistence import notices, queue
from formgate.persistence.forms import has_live_form
from formgate.persistence.paging import Pager
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import jobs

_COLUMNS = columns_of(Job, jobs)
_IS_UNFINISHED = jobs.c.status.in_(UNFINISHED)


class Jobs:
    """Every change is one conditional statement, and answers whether it took effect."""

    def __init__(self, scope: TenantScope, pager: Pager) -> None:
        self._scope = scope
        self._pager = pager

    async def get(self, job_id: int) -> Job | None:
        return await self._find(jobs.c.id == job_id, jobs.c.form_id.is_(None) | has_live_form(jobs))

    async def page(
        self, form_id: int, kind: JobKind, now: datetime, request: PageRequest
    ) -> Page[Job]:
        query = self._scope.select(jobs, *_COLUMNS).where(
            jobs.c.form_id == form_id, jobs.c.kind == kind, jobs.c.expires_at > now
        )
        newest_first = Sort(kind, descending=True)
        return await self._pager.page(query, _job, jobs.c.created_at, newest_first, request)

    async def delete(self, job_id: int) -> None:
        await self._scope.delete(jobs, jobs.c.id == job_id)

    async def add(self, job: Job) -> None:
        await self._scope.insert(jobs, values_of(job))
        await queue.enqueue(self._scope.connection, queue.Ticket(job.tenant_id, job.id, job.kind))

    async def cancel(self, job_id: int) -> bool:
        return await self._change(job_id, {"status": JobStatus.CANCELED}, _IS_UNFINISHED)

    async def claim(self, job_id: int) -> Job | None:
        """Starts the next attempt. A job in PROCESSING is being taken over from a dead worker."""
        start = {
            "status": JobStatus.PROCESSING,
            "attempt_count": jobs.c.attempt_count + 1,
            "progress": 0.0,
        }
        claimed = await self._change(job_id, start, _IS_UNFINISHED)
        return await self._find(jobs.c.id == job_id) if claimed else None

    async def report_progress(self, attempt: Job, progress: float) -> bool:
        return await self._change(attempt.id, {"progress": progress}, *_is_current(attempt))

    async def complete(self, attempt: Job, file: JobFile | None) -> bool:
        outcome = {
            "status": JobStatus.COMPLETED,
            "progress": 1.0,
            "error": None,
            "file": file and Document.of(msgspec.to_builtins(file)),
        }
        return await self._change(attempt.id, outcome, *_is_current(attempt))

    async def fail(self, attempt: Job, status: JobStatus, error: str) -> bool:
        outcome = {"status": status, "error": error}
        return await self._change(attempt.id, outcome, *_is_current(attempt))

    async def _find(self, *where: sa.ColumnElement[bool]) -> Job | None:
        row = await self._scope.first(self._scope.select(jobs, *_COLUMNS).where(*where))
        return _job(*row) if row else None

    async def _change(
        self, job_id: int, values: dict[str, Any], *where: sa.ColumnElement[bool]
    ) -> bool:
        changed = await self._scope.update(jobs, values, jobs.c.id == job_id, *where)
        if changed:
            await notices.send(self._scope.connection, [job_notice(job_id)])
        return changed


def _job(*row: Any) -> Job:
    *fields, file = row
    return replace(Job(*fields), file=file and msgspec.convert(file.value, JobFile))


def _is_current(attempt: Job) -> list[sa.ColumnElement[bool]]:
    """The fence: an attempt that was cancelled or taken over can write nothing more."""
    return [jobs.c.status == JobStatus.PROCESSING, jobs.c.attempt_count == attempt.attempt_count]


async def unfinished_tickets(connection: AsyncConnection) -> list[queue.Ticket]:
    return await _tickets(connection, _IS_UNFINISHED)


async def expired_tickets(connection: AsyncConnection, now: datetime) -> list[queue.Ticket]:
    return await _tickets(connection, jobs.c.expires_at <= now)


async def _tickets(
    connection: AsyncConnection, where: sa.ColumnElement[bool]
) -> list[queue.Ticket]:
    query = sa.select(jobs.c.tenant_id, jobs.c.id, jobs.c.kind).where(where)
    return [queue.Ticket(*row) for row in await connection.execute(query.order_by(jobs.c.id))]
