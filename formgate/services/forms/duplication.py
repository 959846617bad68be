"""Copies a form within its tenant."""

from dataclasses import replace

from msgspec import UNSET, UnsetType

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, form_actions, require_for_forms
from formgate.domain.clock import Clock
from formgate.domain.forms import Form
from formgate.domain.quotas import Quota
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.forms import FormService, existing


class FormDuplication:
    def __init__(self, db: Database, forms: FormService, clock: Clock) -> None:
        self._db = db
        self._forms = forms
        self._clock = clock

    async def duplicate(
        self, caller: Caller, form_id: int, name: str | None, folder_id: int | UnsetType | None
    ) -> Form:
        """Make an unpublished form with this one's draft and settings, and none of its data."""
        require_for_forms(caller, FormAction.DUPLICATE)
        async with self._db.read(caller.tenant_id) as work:
            existing(await work.forms.get(form_id))
            draft = (await work.forms.drafts([form_id]))[form_id]
        list_keys = await self._forms.list_keys(caller, draft)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            original = existing(await work.forms.get(form_id))
            changes = replace(
                original.settings,
                draft=draft,
                name=f"Copy of {original.name}"[:100] if name is None else name,
                folder_id=original.folder_id if folder_id is UNSET else folder_id,
            )
            copy = await self._forms.add(work, caller, changes, list_keys)
            await self._copy_quotas(work, form_id, copy.id)
            await self._copy_audience_properties(work, form_id, copy.id)
            if FormAction.MANAGE_NOTIFICATIONS in form_actions(caller):
                await self._copy_notifications(work, form_id, copy.id)
        return copy

    async def _copy_quotas(self, work: TenantWork, form_id: int, copy_id: int) -> None:
        for each in await work.quotas.of_form(form_id):
            await work.quotas.add(
                Quota(self._db.new_id(), copy_id, each.name, each.limit, each.when)
            )

    async def _copy_audience_properties(self, work: TenantWork, form_id: int, copy_id: int) -> None:
        """The draft's texts and conditions, and the quotas, may name them."""
        audience = await work.audiences.get(form_id)
        copies = [
            replace(
                each,
                id=self._db.new_id(),
                form_id=copy_id,
                created_at=self._clock(),
                filled_real=0,
                filled_test=0,
            )
            for each in (audience.properties if audience else ())
        ]
        await work.audiences.add(*copies)

    async def _copy_notifications(self, work: TenantWork, form_id: int, copy_id: int) -> None:
        for stored in (await work.notifications.stored([form_id])).values():
            await work.notifications.save(stored.copied_to(copy_id, self._clock()))
