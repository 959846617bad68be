from formgate.domain.folders import Folder
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import folders, library_items


class Folders:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def all(self) -> dict[int, Folder]:
        rows = await self._scope.all(self._scope.select(folders, *columns_of(Folder, folders)))
        return {row.id: Folder(*row) for row in rows}

    async def add(self, folder: Folder) -> None:
        await self._scope.insert(folders, values_of(folder))

    async def save(self, folder: Folder) -> None:
        await self._scope.update(folders, values_of(folder), folders.c.id == folder.id)

    async def delete(self, folder: Folder) -> None:
        """Its templates and folders are left in none."""
        for table, key in ((folders, "parent_id"), (library_items, "folder_id")):
            detached = {key: None, "revision": table.c.revision + 1}
            await self._scope.update(table, detached, table.c[key] == folder.id)
        await self._scope.delete(folders, folders.c.id == folder.id)
