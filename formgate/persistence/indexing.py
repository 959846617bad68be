"""Makes the columns by which a submission is searched, filtered and sorted."""

import asyncio
from typing import Any

from cachetools import LRUCache

from formgate.domain.answer_index import Unmaskers, index_answers
from formgate.domain.documents import Document
from formgate.persistence.forms import Versions
from formgate.surveyjs.table import Layout

_VERSIONS_KEPT = 10_000


class MaskCache:
    """Remembers each version's input masks, which never change, so that a save reads no more."""

    def __init__(self) -> None:
        self._unmaskers: LRUCache[int, Unmaskers] = LRUCache(_VERSIONS_KEPT)

    async def unmaskers(self, versions: Versions, version_id: int) -> Unmaskers:
        if (unmaskers := self._unmaskers.get(version_id)) is None:
            definition = await versions.definition(version_id)
            unmaskers = await asyncio.to_thread(unmaskers_of, definition)
            self._unmaskers[version_id] = unmaskers
        return unmaskers


def unmaskers_of(definition: Document) -> Unmaskers:
    # Few forms have any, and laying one out takes far longer than this search.
    if "saveMaskedValue" not in definition.text:
        return {}
    return Layout(definition.value).masks.for_index()


def index_columns(answers: Document, unmaskers: Unmaskers) -> dict[str, Any]:
    search_text, facts = index_answers(answers.value, unmaskers)
    return {"search_text": search_text, "facts": Document.of(facts)}
