from collections.abc import Collection, Mapping

from formgate.auth.callers import Caller
from formgate.auth.form_rules import EditAction, check_folder
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.errors import ConflictError, NotFoundError
from formgate.domain.folders import Folder, FolderChanges
from formgate.domain.forms import FormChanges
from formgate.domain.permissions import Permission
from formgate.domain.text import alphabetical
from formgate.persistence.database import Database


class FolderService:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def all(self, caller: Caller) -> list[Folder]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            folders = await work.folders.all()
        return sorted(folders.values(), key=lambda folder: alphabetical(folder.name))

    async def form_counts(self, caller: Caller, ids: Collection[int]) -> dict[int, int]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            counts = await work.forms.counts_by_folder()
        return {folder_id: counts.get(folder_id, 0) for folder_id in ids}

    async def create(self, caller: Caller, changes: FolderChanges) -> Folder:
        caller.require(Permission.FOLDERS_MANAGE)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            folder = Folder(self._db.new_id()).changed(changes, await work.folders.all())
            await work.folders.add(folder)
        return folder

    async def update(
        self, caller: Caller, folder_id: int, revision: int, changes: FolderChanges
    ) -> Folder:
        caller.require(Permission.FOLDERS_MANAGE)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            folders = await work.folders.all()
            folder = _among(folders, folder_id)
            if revision != folder.revision:
                raise ConflictError("Someone has changed this folder meanwhile.", ["revision"])
            folder = folder.changed(changes, folders)
            await work.folders.save(folder)
        return folder

    async def delete(self, caller: Caller, folder_id: int) -> None:
        caller.require(Permission.FOLDERS_MANAGE)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            folder = _among(await work.folders.all(), folder_id)
            check_folder(caller, EditAction.DELETE, folder)
            for form in await work.forms.referring_to(folder.id):
                form.update(FormChanges(folder_id=None), self._clock())
                await work.forms.save(form)
            await work.folders.delete(folder)
            await work.audit.add(caller.actor, Action.FOLDER_DELETED, folder.id, folder.name)


def _among(folders: Mapping[int, Folder], folder_id: int) -> Folder:
    if folder_id not in folders:
        raise NotFoundError("There is no such folder.", ["id"])
    return folders[folder_id]
