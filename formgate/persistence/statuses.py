from formgate.domain.statuses import Status
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import collection_statuses as statuses


class CustomStatuses:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def all(self) -> list[Status]:
        rows = await self._scope.all(self._scope.select(statuses, *columns_of(Status, statuses)))
        return sorted((Status(*row) for row in rows), key=lambda status: status.code)

    async def add(self, status: Status) -> None:
        await self._scope.insert(statuses, values_of(status))

    async def delete(self, status: Status) -> None:
        await self._scope.delete(statuses, statuses.c.code == status.code)
