from collections.abc import Collection

from formgate.domain.notifications import Notifications
from formgate.persistence.dialects import take_lock
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import notifications

_COLUMNS = columns_of(Notifications, notifications)


class FormNotifications:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def get(self, form_id: int) -> Notifications:
        return (await self.stored([form_id])).get(form_id) or Notifications(form_id)

    async def get_for_update(self, form_id: int) -> Notifications:
        """A named lock, since there may be no row yet."""
        await take_lock(self._scope.connection, f"notifications:{form_id}")
        return await self.get(form_id)

    async def stored(self, form_ids: Collection[int]) -> dict[int, Notifications]:
        query = self._scope.select(notifications, *_COLUMNS)
        rows = await self._scope.all(query.where(notifications.c.form_id.in_(form_ids)))
        return {row.form_id: Notifications(*row) for row in rows}

    async def forms_mailing(self, email: str) -> list[int]:
        query = self._scope.select(notifications, *notifications.c["form_id", "recipients"])
        rows = await self._scope.all(query.order_by(notifications.c.form_id))
        return [row.form_id for row in rows if email in row.recipients]

    async def save(self, settings: Notifications) -> None:
        row, its = values_of(settings), notifications.c.form_id == settings.form_id
        if not await self._scope.update(notifications, row, its):
            await self._scope.insert(notifications, row)
