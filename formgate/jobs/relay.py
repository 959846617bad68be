"""Passes committed events on from the outbox."""

from formgate.domain.clock import Clock
from formgate.persistence.database import Database

RELAY_EVERY_SECONDS = 0.2
_BATCH_SIZE = 500


async def relay_events(db: Database, clock: Clock) -> None:
    # Look first: on SQLite even an empty write takes the lock that respondents need.
    async with db.platform(write=False) as work:
        more = await work.outbox.has_unrelayed()
    while more:
        async with db.platform(write=True) as work:
            notices = await work.outbox.take(_BATCH_SIZE, clock())
            await work.notify(notices)
        more = len(notices) == _BATCH_SIZE
