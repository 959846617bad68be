from collections.abc import Collection
from datetime import datetime

from formgate.domain.saves import Receipt
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import receipts

_RECEIPT_COLUMNS = columns_of(Receipt, receipts)


class Receipts:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def get(self, form_id: int, key_hash: str) -> Receipt | None:
        row = await self._scope.first(
            self._scope.select(receipts, *_RECEIPT_COLUMNS).where(
                receipts.c.form_id == form_id, receipts.c.key_hash == key_hash
            )
        )
        return Receipt(*row) if row else None

    async def add(self, form_id: int, key_hash: str, receipt: Receipt, now: datetime) -> None:
        key = {"form_id": form_id, "key_hash": key_hash}
        await self._scope.insert(receipts, key | values_of(receipt) | {"created_at": now})

    async def remove(self, submission_ids: Collection[int]) -> None:
        await self._scope.delete(receipts, receipts.c.submission_id.in_(submission_ids))
