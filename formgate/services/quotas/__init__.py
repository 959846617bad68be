"""Managing quotas. `places` holds completions to them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from msgspec import UNSET

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.domain.audit import Action
from formgate.domain.errors import ConflictError, InvalidError, LimitExceededError, NotFoundError
from formgate.domain.quotas import MAX_QUOTAS, Quota, QuotaChanges, checked_condition, checked_limit
from formgate.domain.text import checked_name
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.batches import by_size
from formgate.services.directory import Directory
from formgate.services.forms import existing
from formgate.services.quotas.conditions import Conditions
from formgate.surveyjs import Checker, Finding, FindingCode
from formgate.surveyjs.checking.findings import despite

_UNDECIDABLE = "This uses a function or a name that the server doesn't know."
_BATCH_ROWS = 500


class QuotaService:
    def __init__(self, db: Database, conditions: Conditions, directory: Directory) -> None:
        self._directory = directory
        self._db = db
        self._conditions = conditions

    async def of_form(self, caller: Caller, form_id: int) -> list[tuple[Quota, str | None]]:
        """Each with what is wrong with its condition by now, if anything."""
        require_for_forms(caller, FormAction.VIEW_SUBMISSIONS)
        async with self._db.read(caller.tenant_id) as work:
            existing(await work.forms.get(form_id), "formId")
            quotas = await work.quotas.of_form(form_id)
        problems = await self._problems(caller, form_id, [q.when for q in quotas if q.when])
        return [(quota, _problem_with(quota.when, problems)) for quota in quotas]

    async def create(
        self, caller: Caller, form_id: int, name: str, limit: int, when: str | None
    ) -> Quota:
        require_for_forms(caller, FormAction.MANAGE_QUOTAS)
        name, limit, when = checked_name(name), checked_limit(limit), checked_condition(when)
        async with self._counted(caller, form_id, when) as (work, used):
            if len(await work.quotas.of_form(form_id)) >= MAX_QUOTAS:
                raise LimitExceededError(f"A form can have {MAX_QUOTAS} quotas.")
            quota = await _recounted(
                work, Quota(self._db.new_id(), form_id, name, limit, when), used
            )
            await work.quotas.add(quota)
        return quota

    async def update(
        self, caller: Caller, quota_id: int, revision: int, changes: QuotaChanges
    ) -> tuple[Quota, str | None]:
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
                return await save(work, used), None
        problems = await self._problems(caller, quota.form_id, [when] if when else [])
        async with self._alone(caller, quota.form_id) as work:
            return await save(work, None), _problem_with(when, problems)

    async def delete(self, caller: Caller, quota_id: int) -> None:
        quota = await self._get(caller, quota_id)
        async with self._alone(caller, quota.form_id) as work:
            await work.quotas.delete(_existing(await work.quotas.get(quota_id)))
            await work.audit.add(caller.actor, Action.QUOTA_DELETED, quota.id, quota.name)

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
        if problem := (await self._problems(caller, form_id, [when])).get(when):
            raise InvalidError(problem.cause or _wording(problem), ["when"])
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

    async def _problems(self, caller: Caller, form_id: int, texts: list[str]) -> dict[str, Finding]:
        """Against the active version or, before there is one, the draft."""
        if not texts:
            return {}
        async with self._db.read(caller.tenant_id) as work:
            version_id = existing(await work.forms.get(form_id), "formId").active_version_id
            drafts = {} if version_id else await work.forms.drafts([form_id])
            variables = await self._directory.variable_names(work, form_id)
        if version_id:
            checker = await self._conditions.checker(caller.tenant_id, version_id, texts)
        else:
            checker = await asyncio.to_thread(Checker, drafts[form_id].value, texts)
        return {
            text: found[0]
            for text, findings in zip(texts, checker.condition_findings, strict=True)
            if (found := despite(variables, findings))
        }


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


def _problem_with(when: str | None, problems: dict[str, Finding]) -> str | None:
    return _wording(problems[when]) if when in problems else None


def _wording(problem: Finding) -> str:
    return _UNDECIDABLE if problem.code is FindingCode.LEFT_TO_BROWSER else problem.message


def _existing(quota: Quota | None) -> Quota:
    if quota is None:
        raise NotFoundError("There is no such quota.", ["id"])
    return quota
