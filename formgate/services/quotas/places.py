"""Gives a completion its places in the form's quotas, or none at all."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from formgate.domain.quotas import Quota
from formgate.domain.submissions import Submission
from formgate.persistence.work import TenantWork
from formgate.services.quotas.conditions import Conditions


class QuotasChangedError(Exception):
    """The conditions must be evaluated again."""


@dataclass(frozen=True, slots=True)
class Claim:
    """Worked out before the write begins, since conditions can be slow."""

    form_id: int
    among: Sequence[Quota]
    quota_ids: Sequence[int]

    async def hold(self, work: TenantWork) -> None:
        await work.forms.lock(self.form_id, shared=True)
        if _conditions(await work.quotas.of_form(self.form_id)) != _conditions(self.among):
            raise QuotasChangedError

    async def has_room(self, work: TenantWork) -> bool:
        """It stays true until the transaction ends."""
        quotas = await work.quotas.for_update(self.quota_ids) if self.quota_ids else []
        return not any(quota.is_full for quota in quotas)

    async def take(self, work: TenantWork) -> None:
        if self.quota_ids:
            await work.quotas.count(self.quota_ids, 1)


@dataclass(frozen=True, slots=True)
class Places:
    """For a change to submissions that may have places. It needs the form's lock, shared."""

    work: TenantWork
    conditions: Conditions
    quotas: Sequence[Quota]

    @staticmethod
    async def of(work: TenantWork, conditions: Conditions, form_id: int) -> "Places":
        return Places(work, conditions, await work.quotas.of_form(form_id))

    async def held_by(self, submissions: Iterable[Submission]) -> Counter[int]:
        held: Counter[int] = Counter()
        for s in (s for s in submissions if s.fills_quotas):
            held.update(
                await self.conditions.met(self.work, self.quotas, s, s.answers, s.modified_at)
            )
        return held

    async def shift(self, before: Counter[int], after: Counter[int]) -> bool:
        """False, with nothing changed, if that would overfill a quota."""
        more = {
            key: after[key] - before[key] for key in before | after if after[key] != before[key]
        }
        quotas = await self.work.quotas.for_update(more) if more else []
        if any(more[q.id] > 0 and q.used + more[q.id] > q.limit for q in quotas):
            return False
        for quota in quotas:
            await self.work.quotas.count([quota.id], more[quota.id])
        return True


def _conditions(quotas: Sequence[Quota]) -> list[tuple[int, str | None]]:
    return [(quota.id, quota.when) for quota in quotas]
