"""Gives a completion its places in the form's quotas, or none at all."""

from collections.abc import Sequence
from dataclasses import dataclass

from formgate.domain.quotas import Quota
from formgate.persistence.work import TenantWork


class QuotasChangedError(Exception):
    """The conditions must be evaluated again."""


@dataclass(frozen=True, slots=True)
class Claim:
    """Worked out before the write begins, since conditions can be slow."""

    form_id: int
    among: Sequence[Quota]
    quota_ids: Sequence[int]

    async def hold(self, work: TenantWork) -> None:
        await work.quotas.lock(self.form_id, shared=True)
        if _conditions(await work.quotas.of_form(self.form_id)) != _conditions(self.among):
            raise QuotasChangedError

    async def has_room(self, work: TenantWork) -> bool:
        """It stays true until the transaction ends."""
        quotas = await work.quotas.for_update(self.quota_ids) if self.quota_ids else []
        return not any(quota.is_full for quota in quotas)

    async def take(self, work: TenantWork) -> None:
        if self.quota_ids:
            await work.quotas.count_one(self.quota_ids)


def _conditions(quotas: Sequence[Quota]) -> list[tuple[int, str | None]]:
    return [(quota.id, quota.when) for quota in quotas]
