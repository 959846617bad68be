"""Runs one attempt of a job: claim its row, call its handler, write the outcome."""

import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import timedelta

from formgate.domain.errors import UserError
from formgate.domain.jobs import Job, JobFile, JobKind, JobStatus
from formgate.persistence.database import Database
from formgate.persistence.queue import Ticket

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_FIRST_RETRY = timedelta(seconds=2)
# Often enough for a smooth bar and a prompt cancel, without a write for every batch.
_REPORT_EVERY_SECONDS = 0.2

# A handler reports the fraction done between batches. The call raises when the job should stop.
Report = Callable[[float], Awaitable[None]]
# A handler may run more than once. It raises a UserError for what another attempt wouldn't mend.
Handler = Callable[[Job, Report], Awaitable[JobFile | None]]


class _Attempt:
    def __init__(self, db: Database, job: Job, is_stopping: Callable[[], bool]) -> None:
        self._db = db
        self._job = job
        self._is_stopping = is_stopping
        self._next_report = 0.0
        # A flag, since a library between us and the handler may wrap the exception in its own.
        self.interrupted = False

    async def report(self, fraction: float) -> None:
        if time.monotonic() < self._next_report:
            return
        async with self._db.write(self._job.tenant_id) as work:
            still_ours = await work.jobs.report_progress(self._job, min(fraction, 1.0))
        self._next_report = time.monotonic() + _REPORT_EVERY_SECONDS
        if self._is_stopping() or not still_ours:
            self.interrupted = True
            raise InterruptedError


class Runner:
    def __init__(self, db: Database, handlers: Mapping[JobKind, Handler]) -> None:
        self._db = db
        self.handlers = handlers
        self.is_stopping = False

    async def run(self, ticket: Ticket) -> timedelta | None:
        """Returns how long to wait before the next attempt, or None if none is due."""
        async with self._db.write(ticket.tenant_id) as work:
            job = await work.jobs.claim(ticket.job_id)
        if job is None:
            return None
        if job.attempt_count > MAX_ATTEMPTS:
            return await self._fail(job, JobStatus.DEAD_LETTERED, "The job was stopped too often.")

        attempt = _Attempt(self._db, job, lambda: self.is_stopping)
        try:
            file = await self.handlers[job.kind](job, attempt.report)
        except UserError as error:
            return await self._fail(job, JobStatus.FAILED, error.message)
        except Exception:
            if attempt.interrupted:
                # After a cancel or a takeover, the fence turns this write away.
                return await self._fail(job, JobStatus.RETRYING, "The server was stopped.")
            log.exception("Job %d failed in attempt %d", job.id, job.attempt_count)
            spent = job.attempt_count >= MAX_ATTEMPTS
            return await self._fail(
                job,
                JobStatus.DEAD_LETTERED if spent else JobStatus.RETRYING,
                f"The job failed. The server's log has the cause, under job {job.id}.",
            )
        async with self._db.write(job.tenant_id) as work:
            await work.jobs.complete(job, file)
        return None

    async def _fail(self, job: Job, status: JobStatus, message: str) -> timedelta | None:
        async with self._db.write(job.tenant_id) as work:
            written = await work.jobs.fail(job, status, message)
        if written and status is JobStatus.RETRYING:
            return _FIRST_RETRY * (1 << job.attempt_count - 1)
        return None
