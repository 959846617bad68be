"""Lets the responses that were left unfinished lapse."""

from formgate.domain.clock import Clock
from formgate.persistence.database import Database
from formgate.services.batches import by_size

_LAPSED_AT_ONCE = 100


class Lapsing:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def run(self) -> None:
        while True:
            async with self._db.platform(write=False) as platform:
                due = await platform.agenda.lapsing(self._clock(), _LAPSED_AT_ONCE)
            if not due:
                return
            for tenant_id, ids in due.items():
                async with self._db.read(tenant_id) as work:
                    stubs = await work.submissions.stubs(ids)
                for batch in by_size(stubs, _LAPSED_AT_ONCE):
                    await self._lapse(tenant_id, [stub.id for stub in batch])

    async def _lapse(self, tenant_id: int, ids: list[int]) -> None:
        async with self._db.write(tenant_id) as work:
            for submission in await work.submissions.by_id(ids, to_change=True):
                submission.lapse(self._clock())
                if submission.events:
                    await work.submissions.save(submission)
