from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from formgate.auth.callers import Caller
from formgate.domain.clock import Clock
from formgate.domain.errors import UnauthenticatedError
from formgate.jobs.bus import Bus
from formgate.persistence.database import Database

# How often a quiet subscription wakes, to notice an expired token or a notice that it missed.
_WAKE_SECONDS = 5


class Live:
    """Subscriptions that last as long as the caller's token and session."""

    def __init__(self, db: Database, bus: Bus, clock: Clock) -> None:
        self._db = db
        self._bus = bus
        self._clock = clock

    @contextmanager
    def follow(self, caller: Caller, topic: str) -> Iterator[Callable[[], Awaitable[list[int]]]]:
        """Gives a function that waits a while for subjects to change, and returns their ids."""
        with self._bus.subscribe(topic) as mailbox:

            async def changes() -> list[int]:
                subject_ids = await mailbox.take(_WAKE_SECONDS)
                await self.require_signed_in(caller)
                return subject_ids

            yield changes

    async def require_signed_in(self, caller: Caller) -> None:
        if caller.expires_at is None or caller.expires_at <= self._clock():
            raise UnauthenticatedError("The access token has expired. Refresh it and resubscribe.")
        async with self._db.read(caller.tenant_id) as work:
            if await work.users.of_session(caller.session_id) is None:
                raise UnauthenticatedError("The session has ended. Sign in again.")
