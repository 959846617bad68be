"""A form as one file, with what it draws from the library."""

import asyncio
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any

import msgspec

from formgate.adapters import list_files
from formgate.auth.callers import Caller
from formgate.auth.form_rules import require_to_create
from formgate.domain.data_lists import DEFAULT, ListChanges, ListItem, is_key
from formgate.domain.documents import Document
from formgate.domain.errors import InvalidError
from formgate.domain.forms import AnswerChecking, Form, FormChanges
from formgate.domain.library import LibraryChanges, LibraryKind
from formgate.domain.permissions import Permission
from formgate.domain.quotas import MAX_QUOTAS, Quota, checked_condition, checked_limit
from formgate.domain.text import checked_name, free_name, slug_of
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.forms import FormService, existing
from formgate.services.library.data_lists import DataListService
from formgate.services.library.images import ImageService
from formgate.services.library.items import LibraryService, checked_theme
from formgate.services.library.question_types import following_library, self_contained
from formgate.surveyjs.columns import wording
from formgate.surveyjs.data_lists import with_keys_changed

_FORMAT = "formgate.form"
_Instant = Annotated[datetime, msgspec.Meta(tz=True)]


class _Theme(msgspec.Struct, rename="camel"):
    name: str
    content: dict[str, Any]


class _List(msgspec.Struct, rename="camel"):
    key: str
    name: str
    items: Any
    description: str | None = None
    default_locale: str = "en"
    locales: tuple[str, ...] = ()


class _Quota(msgspec.Struct):
    name: str
    limit: int
    when: str | None = None


class _File(msgspec.Struct, rename="camel", kw_only=True):
    """Users keep these, so a new field needs a default."""

    format: str = _FORMAT
    format_version: int = 1
    name: str
    description: str | None = None
    answer_checking: AnswerChecking = AnswerChecking.ENFORCE
    limit_one_per_person: bool = False
    resume_hours: int | None = None
    lapse_hours: int | None = 24
    retention_days: int | None = None
    opens_at: _Instant | None = None
    closes_at: _Instant | None = None
    quotas: Annotated[tuple[_Quota, ...], msgspec.Meta(max_length=MAX_QUOTAS)] = ()
    metadata: dict[str, Any] = msgspec.field(default_factory=dict)
    definition: Any
    theme: _Theme | None = None
    data_lists: list[_List] = msgspec.field(default_factory=list)
    # By name, in base64.
    images: dict[str, bytes] = msgspec.field(default_factory=dict)


_SETTINGS = (
    "name",
    "description",
    "answer_checking",
    "limit_one_per_person",
    "resume_hours",
    "lapse_hours",
    "retention_days",
    "opens_at",
    "closes_at",
)


class PortableForms:
    def __init__(
        self,
        db: Database,
        forms: FormService,
        library: LibraryService,
        lists: DataListService,
        images: ImageService,
    ) -> None:
        self._db = db
        self._forms = forms
        self._library = library
        self._lists = lists
        self._images = images

    async def export(self, caller: Caller, form_id: int) -> Document:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            form = existing(await work.forms.get(form_id))
            definition = await self_contained(work, (await work.forms.drafts([form.id]))[form.id])
        keys = (await self._forms.compile(caller, definition)).data_lists
        async with self._db.read(caller.tenant_id) as work:
            theme = await work.library.get(form.theme_id) if form.theme_id else None
            content = await work.library.contents([theme.id]) if theme else {}
            quotas = await work.quotas.of_form(form.id)
            lists = [
                _List(
                    each.key,
                    each.name,
                    await work.data_lists.items(each.id),
                    each.description,
                    each.default_locale,
                    each.locales,
                )
                for each in await work.data_lists.all()
                if each.key in keys
            ]
        file = _File(
            **{name: getattr(form, name) for name in _SETTINGS},
            quotas=tuple(_Quota(each.name, each.limit, each.when) for each in quotas),
            metadata=form.metadata.value,
            definition=definition,
            theme=_Theme(theme.name, content[theme.id].value) if theme else None,
            data_lists=lists,
            images=await self._images.named_in(
                "".join(d.text for d in (definition, *content.values()))
            ),
        )
        return Document.of(file)

    async def import_(
        self, caller: Caller, given: Any, name: str | None, folder_id: int | None
    ) -> Form:
        """All of it, or nothing. What the library has just so is shared, and the rest is added."""
        caller.require(Permission.FORMS_CREATE)
        file = _read(given)
        keys = (await self._forms.compile(caller, Document.of(file.definition))).data_lists
        lists = [(each, await _items(each)) for each in file.data_lists if each.key in keys]
        # If the rest is refused, nothing shows these, and they are swept.
        for content in file.images.values():
            await self._add_image(caller, content)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            new_keys = {each.key: await self._list_key(work, each, items) for each, items in lists}
            draft = Document.of(with_keys_changed(file.definition, new_keys))
            changes = FormChanges(
                **{name: getattr(file, name) for name in _SETTINGS},
                metadata=Document.of(file.metadata),
                draft=await following_library(work, draft),
                folder_id=folder_id,
                theme_id=await self._theme_id(work, caller, file.theme) if file.theme else None,
            )
            used = {new_keys.get(key, key) for key in keys if is_key(key)}
            changes = replace(changes, name=name or file.name)
            form = await self._forms.add(work, caller, changes, used)
            for quota in file.quotas:
                await work.quotas.add(self._quota(form.id, quota))
        return form

    async def _add_image(self, caller: Caller, content: bytes) -> None:
        try:
            await self._images.add(caller.tenant_id, content)
        except InvalidError as error:
            raise InvalidError(f"This form file is damaged. {error.message}", ["file"]) from error

    def _quota(self, form_id: int, given: _Quota) -> Quota:
        try:
            name, limit = checked_name(given.name), checked_limit(given.limit)
            return Quota(self._db.new_id(), form_id, name, limit, checked_condition(given.when))
        except InvalidError as error:
            message = f'In the quota "{given.name[:100]}": {error.message}'
            raise InvalidError(message, ["file"]) from error

    async def _list_key(self, work: TenantWork, given: _List, items: list[ListItem]) -> str:
        others, content = await work.data_lists.all(), Document.of(msgspec.to_builtins(items))
        # An earlier import of this file may have had to number its key.
        for other in (o for o in others if o.key.startswith(given.key) and o.is_active):
            if other.item_count == len(items) and await work.data_lists.items(other.id) == content:
                return other.key
        used = (locale for item in items for locale in item.labels if locale != DEFAULT)
        changes = ListChanges(
            name=free_name(given.name, [other.name for other in others]),
            description=given.description,
            default_locale=given.default_locale,
            locales=tuple(dict.fromkeys([*given.locales, *used])),
        )
        key = slug_of(given.key, {other.key for other in others})
        return (await self._lists.add(work, key, changes, items)).key

    async def _theme_id(self, work: TenantWork, caller: Caller, theme: _Theme) -> int:
        content = checked_theme(Document.of(theme.content))
        others = await work.library.of_kind(LibraryKind.THEME)
        if same := next((other for other in others if other.digest == content.digest), None):
            return same.id
        require_to_create(caller, LibraryKind.THEME)
        changes = LibraryChanges(free_name(theme.name, [other.name for other in others]))
        return (await self._library.add(work, LibraryKind.THEME, changes, content)).id


def _read(given: Any) -> _File:
    """Anything else is taken for a bare SurveyJS definition."""
    if type(given) is not dict or given.get("format") != _FORMAT:
        title = wording(given.get("title") if type(given) is dict else None, "")["default"]
        return _File(name=title[:100] if len(title) > 1 else "Imported form", definition=given)
    if given.get("formatVersion", 1) != 1:
        raise InvalidError("A newer Formgate wrote this file. Upgrade this server first.", ["file"])
    try:
        return msgspec.convert(given, _File)
    except msgspec.ValidationError as error:
        raise InvalidError(f"This form file is damaged. {error}.", ["file"]) from error


async def _items(given: _List) -> list[ListItem]:
    try:
        return await asyncio.to_thread(list_files.items_of, given.items, given.default_locale)
    except InvalidError as error:
        raise InvalidError(
            f'In the list "{given.name[:100]}": {error.message}', ["file"]
        ) from error
