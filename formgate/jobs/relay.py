"""Passes committed events on from the outbox."""

from collections.abc import Awaitable, Callable, Sequence

from formgate.domain.clock import Clock
from formgate.domain.events import Relayed
from formgate.persistence.database import Database
from formgate.persistence.work import PlatformWork

RELAY_EVERY_SECONDS = 0.2
_BATCH_SIZE = 500

# It runs in the relay's transaction, so it gets each event exactly once. It only notes work to do.
Subscriber = Callable[[PlatformWork, Sequence[Relayed]], Awaitable[None]]


async def relay_events(db: Database, clock: Clock, subscribers: Sequence[Subscriber]) -> None:
    # Look first: on SQLite even an empty write takes the lock that respondents need.
    async with db.platform(write=False) as work:
        more = await work.outbox.has_unrelayed()
    while more:
        async with db.platform(write=True) as work:
            events = await work.outbox.take(_BATCH_SIZE, clock())
            for subscriber in subscribers:
                await subscriber(work, events)
            await work.notify([event.notice for event in events])
        more = len(events) == _BATCH_SIZE
