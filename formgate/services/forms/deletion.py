"""Deletes a form while people may be answering it."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import count

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.errors import BusyError
from formgate.persistence.database import Database
from formgate.services.forms import existing

# Each is a transaction of its own, so that other forms' respondents get their turn.
BATCH_SIZE = 1_000
# The request does so many, and the worker the rest.
_BATCHES_AT_ONCE = 10


class FormDeletion:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def delete(self, caller: Caller, form_id: int) -> None:
        """Once the form is marked, nothing of it is in reach, and nothing can be added to it."""
        require_for_forms(caller, FormAction.DELETE)
        async with self._db.write(caller.tenant_id) as work:
            await work.forms.lock(form_id, shared=False)
            form = existing(await work.forms.get_for_update(form_id))
            form.delete(self._clock())
            await work.forms.save(form)
            await work.audit.add(caller.actor, Action.FORM_DELETED, form.id, form.name)
        with suppress(BusyError):
            await self._empty(caller.tenant_id, form.id, range(_BATCHES_AT_ONCE))

    async def finish_all(self) -> None:
        async with self._db.platform(write=False) as platform:
            due = await platform.agenda.forms_to_empty()
        for tenant_id, form_ids in due.items():
            for form_id in form_ids:
                await self._empty(tenant_id, form_id, count())

    async def _empty(self, tenant_id: int, form_id: int, rounds: Iterable[int]) -> None:
        last = None
        for _ in rounds:
            async with self._db.write(tenant_id) as work:
                batch = await work.submissions.delete_next(form_id, last, BATCH_SIZE, self._clock())
                if len(batch) < BATCH_SIZE:
                    return await work.forms.mark_emptied(form_id, self._clock())
            last = batch[-1]
        return None
