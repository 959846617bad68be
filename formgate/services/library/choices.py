"""Keeps data lists' items in memory, for searching and for checking."""

from collections.abc import Collection

import msgspec

from formgate.domain.data_lists import Choices, DataList, ListItem
from formgate.domain.documents import Document
from formgate.persistence.database import Database
from formgate.services.compiled import Compiled
from formgate.surveyjs.columns import ListLabels


class ListChoices:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache = Compiled(lambda items: Choices(msgspec.convert(items, list[ListItem])))

    async def of(self, tenant_id: int, data_list: DataList) -> Choices:
        async def load() -> Document:
            async with self._db.read(tenant_id) as work:
                return await work.data_lists.items(data_list.id)

        return await self._cache.get((data_list.id, data_list.revision), load)

    async def labels(self, tenant_id: int, keys: Collection[str]) -> ListLabels:
        """An inactive list offers nothing, but what was chosen from it stays valid."""
        if not keys:
            return {}
        async with self._db.read(tenant_id) as work:
            found = await work.data_lists.by_key(list(keys))
        return {key: (await self.of(tenant_id, each)).labels for key, each in found.items()}
