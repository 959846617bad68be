"""Gives a definition the library's question types, and takes them out again."""

from collections.abc import Mapping
from datetime import datetime

from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError
from formgate.domain.forms import FormChanges
from formgate.domain.library import LibraryChanges, LibraryKind
from formgate.persistence.work import TenantWork
from formgate.surveyjs.custom_types import (
    KEY,
    carried,
    foreign_names,
    names_inside,
    with_types,
    without_types,
)
from formgate.surveyjs.definitions import Element


async def self_contained(work: TenantWork, draft: Document) -> Document:
    """As it would be published."""
    if type(draft.value) is not dict or not foreign_names(draft.value):
        return draft
    return Document.of(with_types(draft.value, await library_types(work)))


async def following_library(work: TenantWork, definition: Document) -> Document:
    if type(definition.value) is not dict or KEY not in definition.value:
        return definition
    return Document.of(without_types(definition.value, await library_types(work)))


async def library_types(work: TenantWork) -> dict[str, Element]:
    return {name: content.value for name, content in (await work.library.question_types()).items()}


async def hand_over(work: TenantWork, name: str, now: datetime) -> None:
    """Give each draft and template that uses a type its own copy, before the library loses it."""
    library = await library_types(work)
    if users := sorted(other for other, entry in library.items() if name in names_inside(entry)):
        raise ConflictError(f'The question type "{users[0]}" is made of this one.', ["id"])
    for form_id in await work.forms.mentioning(name, now):
        form, draft = await work.forms.with_draft_for_update(form_id)
        if changed := _carrying(name, draft, library):
            form.update(FormChanges(draft=changed), now)
            await work.forms.save(form)
    for template in await work.library.of_kind(LibraryKind.TEMPLATE):
        content = (await work.library.contents([template.id]))[template.id]
        if changed := _carrying(name, content, library):
            item = template.changed(template.revision, LibraryChanges(), changed, now)
            await work.library.save(item, changed)


def _carrying(name: str, definition: Document, library: Mapping[str, Element]) -> Document | None:
    """None if it doesn't take this type from the library."""
    own = carried(definition.value)
    if name in own or name not in carried(with_types(definition.value, library)):
        return None
    return Document.of(definition.value | {KEY: [library[name], *own.values()]})
