"""The trash for forms. Only the form's own row is marked, so all that it has can come back."""

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.errors import NotFoundError
from formgate.domain.forms import Form, FormChanges
from formgate.domain.paging import Page, PageRequest
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.forms import existing


class FormDeletion:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def delete(self, caller: Caller, form_id: int) -> None:
        """Move a form to the trash. Nothing of it is then in reach, and nothing can be added."""
        require_for_forms(caller, FormAction.DELETE)
        async with self._db.write(caller.tenant_id) as work:
            await work.forms.lock(form_id, shared=False)
            form = existing(await work.forms.get_for_update(form_id))
            form.delete(self._clock())
            await work.forms.save(form)
            await work.audit.add(caller.actor, Action.FORM_DELETED, form.id, form.name)

    async def trash(self, caller: Caller, request: PageRequest) -> Page[Form]:
        require_for_forms(caller, FormAction.RESTORE)
        async with self._db.read(caller.tenant_id) as work:
            return await work.forms.trash(self._clock(), request)

    async def restore(self, caller: Caller, form_id: int) -> Form:
        """Take a form out of the trash. It is disabled if respondents would miss a data list."""
        require_for_forms(caller, FormAction.RESTORE)
        async with self._db.write(caller.tenant_id) as work:
            form = await self._trashed(work, form_id)
            form.restore(self._clock())
            version_id = form.active_version_id
            if version_id and await work.data_lists.any_missing(form.id, version_id):
                form.update(FormChanges(is_enabled=False), self._clock())
            await work.forms.save(form)
            await work.audit.add(caller.actor, Action.FORM_RESTORED, form.id, form.name)
        return form

    async def erase(self, caller: Caller, form_id: int) -> None:
        """End a form's time in the trash. The worker then erases its responses and audience."""
        require_for_forms(caller, FormAction.ERASE)
        async with self._db.write(caller.tenant_id) as work:
            form = await self._trashed(work, form_id)
            await work.forms.mark_erased(form.id, self._clock())
            await work.audit.add(caller.actor, Action.FORM_ERASED, form.id, form.name)

    async def _trashed(self, work: TenantWork, form_id: int) -> Form:
        await work.forms.lock(form_id, shared=False)
        await work.lock_library()
        if (form := await work.forms.trashed_for_update(form_id, self._clock())) is None:
            raise NotFoundError("There is no such form in the trash.", ["id"])
        return form
