import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from formgate.adapters import list_files
from formgate.adapters.list_tables import ListFileError
from formgate.auth.callers import Caller
from formgate.auth.form_rules import EditAction, check_data_list
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.data_lists import (
    DEFAULT,
    MAX_LISTS,
    ChoiceSearch,
    DataList,
    ListChanges,
    ListItem,
    checked_key,
)
from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError, InvalidError, LimitExceededError, NotFoundError
from formgate.domain.forms import Form
from formgate.domain.list_history import with_replaced
from formgate.domain.list_layouts import Layout, LayoutChoice
from formgate.domain.permissions import Permission
from formgate.domain.text import alphabetical, fold, slug_of
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.library.choices import ListChoices
from formgate.services.uploads.reading import UploadService

# 50,000 items with ten labels of 20 characters.
MAX_FILE_BYTES = 12 * 2**20
_UNSURE = (
    "The file's headings don't say what its columns hold. Give `headerRow` and `columns`, for "
    "which `layout` has a proposal. Nothing was imported."
)


@dataclass(frozen=True, slots=True)
class ListImport:
    """One of the first three."""

    items: object | None
    text: str | None
    upload_id: int | None
    encoding: str | None
    adds_locales: bool
    is_dry_run: bool
    layout: LayoutChoice


class RefusedFileError(InvalidError):
    """It has the file's layout, if that was found, so that the importer can choose another."""

    def __init__(self, message: str, path: Sequence[str], layout: Layout | None) -> None:
        super().__init__(message, path)
        self.layout = layout


@dataclass(frozen=True, slots=True)
class Imported:
    data_list: DataList
    items: Sequence[ListItem]
    added_count: int
    changed_count: int
    removed_count: int
    layout: Layout | None


class DataListService:
    def __init__(
        self, db: Database, choices: ListChoices, uploads: UploadService, clock: Clock
    ) -> None:
        self._db = db
        self._choices = choices
        self._uploads = uploads
        self._clock = clock

    async def all(self, caller: Caller) -> list[DataList]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return sorted(await work.data_lists.all(), key=lambda each: alphabetical(each.name))

    async def get(self, caller: Caller, list_id: int) -> DataList | None:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.data_lists.get(list_id)

    async def users(self, caller: Caller, key: str) -> list[Form]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.data_lists.users(key)

    async def items(self, tenant_id: int, data_list: DataList) -> Sequence[ListItem]:
        """For a list that has been shown to the caller."""
        return (await self._choices.of(tenant_id, data_list)).items

    async def as_csv(self, tenant_id: int, data_list: DataList) -> str:
        items = await self.items(tenant_id, data_list)
        return await asyncio.to_thread(list_files.as_csv, items, data_list.locales)

    async def search(
        self, tenant_id: int, data_list: DataList, search: ChoiceSearch
    ) -> list[ListItem]:
        return await asyncio.to_thread((await self._choices.of(tenant_id, data_list)).find, search)

    async def create(self, caller: Caller, key: str | None, changes: ListChanges) -> DataList:
        caller.require(Permission.FORMS_CREATE)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            return await self.add(work, key, changes, [])

    async def add(
        self, work: TenantWork, key: str | None, changes: ListChanges, items: Sequence[ListItem]
    ) -> DataList:
        """For whoever holds the library's lock."""
        others = await work.data_lists.all()
        taken = {other.key for other in others}
        new = DataList(self._db.new_id(), "", self._clock(), revision=1).changed(changes)
        key = checked_key(key) if key else slug_of(new.name, taken)
        if key in taken:
            raise ConflictError("Another list has this key.", ["key"])
        if len(others) >= MAX_LISTS:
            raise LimitExceededError(f"A workspace can have {MAX_LISTS} data lists.")
        new = replace(new, key=key, item_count=len(items))
        _check_name(new, others)
        await work.data_lists.add(new, _stored(new, items))
        return new

    async def update(
        self, caller: Caller, list_id: int, revision: int, changes: ListChanges
    ) -> DataList:
        before = await self._to_edit(caller, list_id, revision)
        if (new := before.changed(changes)) == before:
            return before
        items = await self.items(caller.tenant_id, before)
        return await self._save(caller, new, await asyncio.to_thread(new.relabelled, before, items))

    async def import_items(
        self, caller: Caller, list_id: int, revision: int, given: ListImport
    ) -> Imported:
        before = await self._to_edit(caller, list_id, revision)
        items, layout = await self._read(caller, given, before)
        used = dict.fromkeys(locale for item in items for locale in item.labels)
        missing = [locale for locale in used if locale not in (DEFAULT, *before.locales)]
        if missing and not given.adds_locales:
            message = f"The list lacks these locales: {', '.join(missing)}. Add them first."
            raise InvalidError(message, ["addsLocales"])
        new = before.changed(ListChanges(locales=(*before.locales, *missing)))
        old_items = await self.items(caller.tenant_id, before)
        if not given.is_dry_run and items != old_items:
            former = await self._choices.former_labels(caller.tenant_id, before)
            former = await asyncio.to_thread(with_replaced, former, old_items, items, self._clock())
            new = await self._save(caller, new, items, await asyncio.to_thread(Document.of, former))
        old = {item.value: item for item in old_items}
        kept = [item for item in items if item.value in old]
        changed = sum(item != old[item.value] for item in kept)
        shown = before if given.is_dry_run else new
        return Imported(shown, items, len(items) - len(kept), changed, len(old) - len(kept), layout)

    async def delete(self, caller: Caller, list_id: int) -> None:
        check_data_list(caller, EditAction.DELETE)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            data_list = _existing(await work.data_lists.get(list_id))
            if forms := await work.data_lists.users(data_list.key):
                more = f" and {len(forms) - 1:,} more" if forms[1:] else ""
                raise ConflictError(f'This list is in use by "{forms[0].name}"{more}.', ["id"])
            await work.data_lists.delete(data_list)
            await work.audit.add(caller.actor, Action.LIST_DELETED, data_list.id, data_list.name)

    async def _to_edit(self, caller: Caller, list_id: int, revision: int) -> DataList:
        check_data_list(caller, EditAction.EDIT)
        data_list = _existing(await self.get(caller, list_id))
        data_list.expect_revision(revision)
        return data_list

    async def _read(
        self, caller: Caller, given: ListImport, data_list: DataList
    ) -> tuple[list[ListItem], Layout | None]:
        sources = {"items": given.items, "text": given.text, "uploadId": given.upload_id}
        named = [name for name, source in sources.items() if source is not None]
        if len(named) != 1:
            raise InvalidError("Give one of `items`, `text` and `uploadId`.")
        layout, locale = None, data_list.default_locale
        try:
            if given.items is not None:
                return await asyncio.to_thread(list_files.items_of, given.items, locale), None
            text = given.text or ""
            if given.upload_id is not None:
                data = await self._uploads.own_content(caller, given.upload_id, MAX_FILE_BYTES)
                text = await asyncio.to_thread(list_files.decoded, data, given.encoding)
            layout = await asyncio.to_thread(list_files.layout_for, text, data_list, given.layout)
            items = await asyncio.to_thread(list_files.read_items, text, layout, locale)
        except ListFileError as error:
            raise RefusedFileError(error.message, named, layout) from error
        if layout and layout.is_guessed and not given.is_dry_run:
            raise RefusedFileError(_UNSURE, ["columns"], layout)
        return items, layout

    async def _save(
        self,
        caller: Caller,
        new: DataList,
        items: Sequence[ListItem],
        former_labels: Document | None = None,
    ) -> DataList:
        stored = await asyncio.to_thread(_stored, new, items)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            _existing(await work.data_lists.get(new.id)).expect_revision(new.revision)
            _check_name(new, await work.data_lists.all())
            revision, now = new.revision + 1, self._clock()
            new = replace(new, item_count=len(items), revision=revision, modified_at=now)
            await work.data_lists.save(new, stored)
            if former_labels:
                await work.data_lists.save_former_labels(new.id, former_labels)
        return new


def _stored(data_list: DataList, items: Sequence[ListItem]) -> Document:
    return Document(msgspec.json.encode(data_list.within_locales(items)).decode())


def _check_name(data_list: DataList, among: Sequence[DataList]) -> None:
    if any(fold(o.name) == fold(data_list.name) and o.id != data_list.id for o in among):
        raise ConflictError("Another list has this name.", ["name"])


def _existing(data_list: DataList | None) -> DataList:
    if data_list is None:
        raise NotFoundError("There is no such list.", ["id"])
    return data_list
