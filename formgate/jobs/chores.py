"""Periodic work that one worker does each time, however many there are."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from typing import NamedTuple

from formgate.domain.clock import Clock
from formgate.persistence.database import Database

CHORES_EVERY_SECONDS = 0.5


class Chore(NamedTuple):
    name: str
    every: timedelta
    # A run that fails or is cut off isn't repeated, so each does all that has become due.
    run: Callable[[], Awaitable[object]]


async def do_due_chores(db: Database, clock: Clock, chores: Sequence[Chore]) -> None:
    by_name = {chore.name: chore for chore in chores}
    # Look first: on SQLite even an empty write takes the lock that respondents need.
    async with db.platform(write=False) as work:
        due = await work.agenda.due_chores(by_name, clock())
    for chore in map(by_name.__getitem__, due):
        async with db.platform(write=True) as work:
            is_ours = await work.agenda.take_chore(chore.name, clock(), clock() + chore.every)
        if is_ours:
            await chore.run()
