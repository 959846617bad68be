"""Gives a definition the library's question types, and takes them out again."""

from formgate.domain.documents import Document
from formgate.persistence.work import TenantWork
from formgate.surveyjs.custom_types import KEY, foreign_names, with_types, without_types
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
