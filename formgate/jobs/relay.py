"""Passes committed events on from the outbox."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from operator import attrgetter

from formgate.domain.clock import Clock
from formgate.domain.events import Relayed
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork

RELAY_EVERY_SECONDS = 0.2
_BATCH_SIZE = 500
_TENANT = attrgetter("tenant_id")

# It gets one tenant's events, each exactly once, since it runs in the relay's transaction. So it
# only notes work to do: whatever can fail or take long belongs in a job.
Subscriber = Callable[[TenantWork, Sequence[Relayed]], Awaitable[None]]


async def relay_events(db: Database, clock: Clock, subscribers: Sequence[Subscriber]) -> None:
    # Look first: on SQLite even an empty write takes the lock that respondents need.
    async with db.platform(write=False) as work:
        more = await work.outbox.has_unrelayed()
    while more:
        async with db.platform(write=True) as work:
            events = await work.outbox.take(_BATCH_SIZE, clock())
            # In one order, so that two relays can't each hold the lock that the other waits for.
            for tenant_id, group in groupby(sorted(events, key=_TENANT), _TENANT):
                tenant, its_events = work.tenant(tenant_id), list(group)
                for subscriber in subscribers:
                    await subscriber(tenant, its_events)
            await work.notify([event.notice for event in events])
        more = len(events) == _BATCH_SIZE
