"""Connects the job runner to pgqueuer, which decides when and where each job runs."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta

import pgqueuer

from formgate.jobs.leases import Lease
from formgate.jobs.runner import Runner
from formgate.jobs.tasks import in_background
from formgate.persistence.database import Database
from formgate.persistence.queue import Queue, Ticket

log = logging.getLogger(__name__)

# Of each kind, across all workers. Exports are bound by the processor, so more would only share it.
_CONCURRENCY = 2
# A job whose worker has been silent this long goes to another.
_HEARTBEAT_TIMEOUT = timedelta(seconds=10)
_DEQUEUE_TIMEOUT = timedelta(seconds=2)
_FEED_EVERY_SECONDS = 0.2
_CLEAR_LOG_EVERY_SECONDS = 600
_UNRECORDED_RETRY = timedelta(seconds=5)


class Worker:
    def __init__(self, db: Database, runner: Runner) -> None:
        self._db = db
        self._runner = runner

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with in_background("The job queue", self._serve, every=1):
            try:
                yield
            finally:
                # Running jobs hand themselves back at their next report, and pgqueuer waits for it.
                self._runner.is_stopping = True

    async def _serve(self) -> None:
        async with AsyncExitStack() as stack:
            queue = await stack.enter_async_context(self._db.open_queue())
            if isinstance(queue, pgqueuer.InMemoryQueries):
                await stack.enter_async_context(self._feeding(queue))
            await stack.enter_async_context(
                in_background(
                    "Clearing the queue's log",
                    lambda: _clear_log(queue),
                    every=_CLEAR_LOG_EVERY_SECONDS,
                )
            )
            manager = pgqueuer.QueueManager(queue)
            for kind in self._runner.handlers:
                manager.entrypoint(kind.value, concurrency_limit=_CONCURRENCY)(self._dispatch)
            await manager.run(
                dequeue_timeout=_DEQUEUE_TIMEOUT,
                heartbeat_timeout=_HEARTBEAT_TIMEOUT,
                log_aggregation_interval=timedelta(0),
                shutdown_on_listener_failure=True,
            )

    @asynccontextmanager
    async def _feeding(self, queue: Queue) -> AsyncIterator[None]:
        """Fills an in-memory queue from the job rows, in one process at a time."""
        lease = Lease(self._db, ["worker"])

        async def feed() -> None:
            if lease.is_held:
                async with self._db.platform(write=False) as work:
                    tickets = await work.unfinished_jobs()
                for ticket in tickets:
                    await ticket.put_in(queue)

        async with (
            lease.holding(),
            in_background("Feeding the job queue", feed, every=_FEED_EVERY_SECONDS),
        ):
            yield

    async def _dispatch(self, entry: pgqueuer.Job) -> None:
        ticket = Ticket.read(entry.payload or b"")
        try:
            delay = await self._runner.run(ticket)
        except Exception:
            # Dropping the entry would leave a row that nothing ever runs.
            log.exception("Could not record the state of job %d", ticket.job_id)
            delay = _UNRECORDED_RETRY
        if delay is not None:
            raise pgqueuer.RetryRequested(delay=delay)


async def _clear_log(queue: Queue) -> None:
    """The job rows are the record, so pgqueuer's own log would only grow."""
    await queue.clear_queue_log()
