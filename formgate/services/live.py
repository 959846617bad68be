from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from formgate.auth.callers import Caller
from formgate.domain.clock import Clock
from formgate.domain.errors import UnauthenticatedError
from formgate.jobs.bus import Bus

# How often a quiet subscription wakes, to notice an expired token or a notice that it missed.
_WAKE_SECONDS = 5


class Live:
    """Subscriptions that last as long as the caller's token."""

    def __init__(self, bus: Bus, clock: Clock) -> None:
        self._bus = bus
        self._clock = clock

    @contextmanager
    def follow(self, caller: Caller, topic: str) -> Iterator[Callable[[], Awaitable[list[int]]]]:
        """Gives a function that waits a while for subjects to change, and returns their ids."""
        with self._bus.subscribe(topic) as mailbox:

            async def changes() -> list[int]:
                subject_ids = await mailbox.take(_WAKE_SECONDS)
                self.require_unexpired(caller)
                return subject_ids

            yield changes

    def require_unexpired(self, caller: Caller) -> None:
        if caller.expires_at is None or caller.expires_at <= self._clock():
            raise UnauthenticatedError("The access token has expired. Refresh it and resubscribe.")
