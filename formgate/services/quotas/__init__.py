"""Managing quotas. `places` holds completions to them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from msgspec import UNSET

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.domain.audit import Action
from formgate.domain.errors import ConflictError, LimitExceededError, NotFoundError
from formgate.domain.permissions import Permission
from formgate.domain.quotas import MAX_QUOTAS, Quota, QuotaChanges, checked_condition, checked_limit
from formgate.domain.text import checked_name
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.batches import by_size
from formgate.services.directory import Directory
from formgate.services.forms import existing
from formgate.services.quotas.conditions import Conditions
from formgate.services.quotas.problems import QuotaProblems, ReviewedQuota

_BATCH_ROWS = 500


class QuotaService:
    def __init__(self, db: Database, conditions: Conditions, directory: Directory) -> None:
        self._problems = QuotaProblems(db, conditions, directory)
        self._db = db
        self._conditions = conditions

    async def of_form(self, caller: Caller, form_id: int) -> list[ReviewedQuota]:
        require_for_forms(caller, FormAction.VIEW_SUBMISSIONS)
        return await self._reviewed(caller, form_id)

    async def draft_problems(self, caller: Caller, form_id: int) -> list[ReviewedQuota]:
        """The quotas that wouldn't fit the draft."""
        caller.require(Permission.FORMS_VIEW)
        return [each for each in await self._reviewed(caller, form_id) if each.draft_problem]

    async def create(
        self, caller: Caller, form_id: int, name: str, limit: int, when: str | None
    ) -> ReviewedQuota:
        require_for_forms(caller, FormAction.MANAGE_QUOTAS)
        name, limit, when = checked_name(name), checked_limit(limit), checked_condition(when)
        async with self._counted(caller, form_id, when) as (work, used):
            if len(await work.quotas.of_form(form_id)) >= MAX_QUOTAS:
                raise LimitExceededError(f"A form can have {MAX_QUOTAS} quotas.")
            quota = await _recounted(
                work, Quota(self._db.new_id(), form_id, name, limit, when), used
            )
            await work.quotas.add(quota)
        return await self._review(caller, quota)

    async def update(
        self, caller: Caller, quota_id: int, revision: int, changes: QuotaChanges
    ) -> ReviewedQuota:
        quota = await self._get(caller, quota_id)
        name = quota.name if changes.name is UNSET else checked_name(changes.name)
        limit = quota.limit if changes.limit is UNSET else checked_limit(changes.limit)
        when = quota.when if changes.when is UNSET else checked_condition(changes.when)

        async def save(work: TenantWork, used: int | None) -> Quota:
            current = _existing(await work.quotas.get(quota_id))
            if not revision == quota.revision == current.revision:
                raise ConflictError("Someone has changed this quota meanwhile.", ["revision"])
            changed = replace(current, name=name, limit=limit, when=when)
            if changed != current:
                changed = changed if used is None else await _recounted(work, changed, used)
                changed = replace(changed, revision=revision + 1)
                await work.quotas.save(changed)
            return changed

        if when != quota.when:
            async with self._counted(caller, quota.form_id, when) as (work, used):
                saved = await save(work, used)
        else:
            async with self._alone(caller, quota.form_id) as work:
                saved = await save(work, None)
        return await self._review(caller, saved)

    async def delete(self, caller: Caller, quota_id: int) -> None:
        quota = await self._get(caller, quota_id)
        async with self._alone(caller, quota.form_id) as work:
            await work.quotas.delete(_existing(await work.quotas.get(quota_id)))
            await work.audit.add(caller.actor, Action.QUOTA_DELETED, quota.id, quota.name)

    async def _reviewed(self, caller: Caller, form_id: int) -> list[ReviewedQuota]:
        async with self._db.read(caller.tenant_id) as work:
            existing(await work.forms.get(form_id), "formId")
            quotas = await work.quotas.of_form(form_id)
        return await self._problems.review(caller.tenant_id, form_id, quotas)

    async def _review(self, caller: Caller, quota: Quota) -> ReviewedQuota:
        [reviewed] = await self._problems.review(caller.tenant_id, quota.form_id, [quota])
        return reviewed

    async def _get(self, caller: Caller, quota_id: int) -> Quota:
        require_for_forms(caller, FormAction.MANAGE_QUOTAS)
        async with self._db.read(caller.tenant_id) as work:
            return _existing(await work.quotas.get(quota_id))

    @asynccontextmanager
    async def _alone(self, caller: Caller, form_id: int) -> AsyncIterator[TenantWork]:
        async with self._db.write(caller.tenant_id) as work:
            existing(await work.forms.get(form_id), "formId")
            await work.forms.lock(form_id, shared=False)
            yield work

    @asynccontextmanager
    async def _counted(
        self, caller: Caller, form_id: int, when: str | None
    ) -> AsyncIterator[tuple[TenantWork, int]]:
        """Completions wait only for those to be counted that arrived or changed meanwhile."""
        if when is None:
            async with self._alone(caller, form_id) as work:
                yield work, (await work.submissions.counts([form_id]))[form_id].completed
            return
        await self._problems.refuse(caller.tenant_id, form_id, when)
        tenant_id, meets = caller.tenant_id, dict[tuple[int, int], bool]()
        async with self._db.read(tenant_id) as work:
            stubs = await work.submissions.completed(form_id)
        for some in by_size(stubs, _BATCH_ROWS):
            async with self._db.read(tenant_id) as work:
                batch = await work.submissions.by_id([stub.id for stub in some])
            meets |= await self._conditions.count(tenant_id, when, batch)
        async with self._alone(caller, form_id) as work:
            stubs = await work.submissions.completed(form_id)
            for some in by_size((s for s in stubs if (s.id, s.revision) not in meets), _BATCH_ROWS):
                batch = await work.submissions.by_id([stub.id for stub in some])
                meets |= await self._conditions.count(work, when, batch)
            yield work, sum(meets[stub.id, stub.revision] for stub in stubs)


async def _recounted(work: TenantWork, quota: Quota, found: int) -> Quota:
    """Add the places of responses that retention has erased to those that a count found.

    Their answers are gone, so a condition that has never judged them can't. The quota then keeps
    the places that it had, since to free them could let a full sample fill up again.
    """
    if quota.when is None:
        expired = await work.forms.expired_count(quota.form_id)
    else:
        alike = [
            q.expired for q in await work.quotas.of_form(quota.form_id) if q.when == quota.when
        ]
        expired = max([quota.expired, *alike])
    return replace(quota, used=found + expired, expired=expired)


def _existing(quota: Quota | None) -> Quota:
    if quota is None:
        raise NotFoundError("There is no such quota.", ["id"])
    return quota
