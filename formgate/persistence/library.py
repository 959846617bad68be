from collections.abc import Collection

import sqlalchemy as sa

from formgate.domain.documents import Document
from formgate.domain.library import LibraryItem, LibraryKind
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import library_items as items

_COLUMNS = columns_of(LibraryItem, items)


class LibraryItems:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def get(self, item_id: int) -> LibraryItem | None:
        return next(iter(await self._list(items.c.id == item_id)), None)

    async def of_kind(self, kind: LibraryKind) -> list[LibraryItem]:
        return await self._list(items.c.kind == kind)

    async def contents(self, item_ids: Collection[int]) -> dict[int, Document]:
        query = self._scope.select(items, items.c.id, items.c.content)
        rows = await self._scope.all(query.where(items.c.id.in_(item_ids)))
        return {row.id: row.content for row in rows}

    async def question_types(self) -> dict[str, Document]:
        query = self._scope.select(items, items.c.name, items.c.content)
        rows = await self._scope.all(query.where(items.c.kind == LibraryKind.QUESTION_TYPE))
        return {row.name: row.content for row in rows}

    async def add(self, item: LibraryItem, content: Document) -> None:
        await self._scope.insert(items, values_of(item) | {"content": content})

    async def save(self, item: LibraryItem, content: Document | None) -> None:
        values = values_of(item) | ({"content": content} if content else {})
        await self._scope.update(items, values, items.c.id == item.id)

    async def delete(self, item: LibraryItem) -> None:
        await self._scope.delete(items, items.c.id == item.id)

    async def _list(self, where: sa.ColumnElement[bool]) -> list[LibraryItem]:
        rows = await self._scope.all(self._scope.select(items, *_COLUMNS).where(where))
        return [LibraryItem(*row) for row in rows]
