"""Templates, themes and question types."""

from collections.abc import Collection
from functools import cache
from importlib.resources import files

from msgspec import UNSET

from formgate.auth.callers import Caller
from formgate.auth.form_rules import EditAction, check_library_item, require_to_create
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError, InvalidError, LimitExceededError, NotFoundError
from formgate.domain.folders import check_move
from formgate.domain.forms import FormChanges
from formgate.domain.library import MAX_LIBRARY_ITEMS, LibraryChanges, LibraryItem, LibraryKind
from formgate.domain.permissions import Permission
from formgate.domain.text import alphabetical, fold
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.checking import Checking
from formgate.services.library.question_types import hand_over, library_types, self_contained
from formgate.surveyjs.custom_types import checked_type, with_types

# Each save of a form reads all of its tenant's types.
_MAX_TYPE_LENGTH = 200_000
# Room for a background picture.
_MAX_THEME_LENGTH = 3_000_000


class LibraryService:
    def __init__(self, db: Database, checking: Checking, clock: Clock) -> None:
        self._db = db
        self._checking = checking
        self._clock = clock

    async def of_kind(self, caller: Caller, kind: LibraryKind) -> list[LibraryItem]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return sorted(await work.library.of_kind(kind), key=lambda i: alphabetical(i.name))

    async def get(self, caller: Caller, item_id: int) -> LibraryItem | None:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.library.get(item_id)

    async def contents(self, caller: Caller, ids: Collection[int]) -> dict[int, Document]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.library.contents(ids)

    def built_in_templates(self, caller: Caller) -> dict[str, Document]:
        caller.require(Permission.FORMS_VIEW)
        return _built_in_templates()

    async def create(
        self, caller: Caller, kind: LibraryKind, changes: LibraryChanges, content: Document
    ) -> LibraryItem:
        require_to_create(caller, kind)
        blank = LibraryItem(self._db.new_id(), kind, self._clock())
        name = blank.changed(0, changes, None, self._clock()).name
        content = await self._checked(caller, kind, name, content)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            return await self.add(work, kind, changes, content)

    async def add(
        self, work: TenantWork, kind: LibraryKind, changes: LibraryChanges, content: Document
    ) -> LibraryItem:
        """For whoever holds the library's lock."""
        blank = LibraryItem(self._db.new_id(), kind, self._clock())
        item = blank.changed(0, changes, content, self._clock())
        await _check_place(work, blank, item)
        await work.library.add(item, content)
        return item

    async def update(
        self,
        caller: Caller,
        item_id: int,
        revision: int,
        changes: LibraryChanges,
        content: Document | None,
    ) -> LibraryItem:
        item = _existing(await self.get(caller, item_id))
        check_library_item(caller, EditAction.EDIT, item.kind)
        if item.kind is LibraryKind.QUESTION_TYPE and changes.name not in (UNSET, item.name):
            raise ConflictError("Forms know a question type by its name, so it stays.", ["name"])
        content = content and await self._checked(caller, item.kind, item.name, content)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            before = _existing(await work.library.get(item_id))
            item = before.changed(revision, changes, content, self._clock())
            await _check_place(work, before, item)
            await work.library.save(item, content)
        return item

    async def delete(self, caller: Caller, item_id: int) -> None:
        kind = _existing(await self.get(caller, item_id)).kind
        check_library_item(caller, EditAction.DELETE, kind)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            item = _existing(await work.library.get(item_id))
            for form in await work.forms.referring_to(item.id):
                form.update(FormChanges(theme_id=None), self._clock())
                await work.forms.save(form)
            if item.kind is LibraryKind.QUESTION_TYPE:
                await hand_over(work, item.name, self._clock())
            await work.library.delete(item)
            action, detail = Action.LIBRARY_ITEM_DELETED, f"A {kind.noun}."
            await work.audit.add(caller.actor, action, item.id, item.name, detail)

    async def _checked(
        self, caller: Caller, kind: LibraryKind, name: str, content: Document
    ) -> Document:
        if kind is LibraryKind.THEME:
            return checked_theme(content)
        async with self._db.read(caller.tenant_id) as work:
            if kind is LibraryKind.TEMPLATE:
                form = await self_contained(work, content)
            else:
                content = Document.of(checked_type(name, content.value))
                _check_length(content, kind, _MAX_TYPE_LENGTH)
                types = await library_types(work) | {name: content.value}
                form = Document.of(with_types({"elements": [{"type": name, "name": "q"}]}, types))
        try:
            await self._checking.compile(form)
        except InvalidError as error:
            place = error.path[1:] if kind is LibraryKind.TEMPLATE else []
            raise InvalidError(error.message, ["content", *place]) from error
        return content


def checked_theme(content: Document) -> Document:
    theme = content.value
    variables = theme.get("cssVariables", {}) if type(theme) is dict else None
    if type(variables) is not dict or theme.keys() & {"pages", "elements"}:
        raise InvalidError('A theme is a JSON object such as {"cssVariables": {}}.', ["content"])
    _check_length(content, LibraryKind.THEME, _MAX_THEME_LENGTH)
    return content


def _check_length(content: Document, kind: LibraryKind, most: int) -> None:
    if len(content.text) > most:
        raise InvalidError(f"A {kind.noun} has at most {most:,} characters.", ["content"])


async def _check_place(work: TenantWork, before: LibraryItem, item: LibraryItem) -> None:
    others = [other for other in await work.library.of_kind(item.kind) if other.id != item.id]
    if any(fold(other.name) == fold(item.name) for other in others):
        raise ConflictError(f"Another {item.kind.noun} has this name.", ["name"])
    if len(others) >= MAX_LIBRARY_ITEMS:
        raise LimitExceededError(f"A workspace can have {MAX_LIBRARY_ITEMS} {item.kind.noun}s.")
    if item.folder_id != before.folder_id:
        if item.kind is not LibraryKind.TEMPLATE:
            raise InvalidError("Only templates go into folders.", ["folderId"])
        check_move(await work.folders.all(), before.folder_id, item.folder_id)


def _existing(item: LibraryItem | None) -> LibraryItem:
    if item is None:
        raise NotFoundError("The library has no such item.", ["id"])
    return item


@cache
def _built_in_templates() -> dict[str, Document]:
    found = sorted(files(__package__).joinpath("templates").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".json"): Document(file.read_text("utf-8")) for file in found}
