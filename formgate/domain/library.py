"""Templates, themes and question types: named JSON that forms draw on."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum

from msgspec import UNSET, UnsetType

from formgate.domain.changes import with_changes
from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError
from formgate.domain.text import checked_description, checked_name

# Of each kind.
MAX_LIBRARY_ITEMS = 500


class LibraryKind(Enum):
    TEMPLATE = "TEMPLATE"
    THEME = "THEME"
    QUESTION_TYPE = "QUESTION_TYPE"

    @property
    def noun(self) -> str:
        return self.value.lower().replace("_", " ")


@dataclass(frozen=True)
class LibraryChanges:
    name: str | UnsetType = UNSET
    description: str | UnsetType | None = UNSET
    folder_id: int | UnsetType | None = UNSET


@dataclass(frozen=True, slots=True)
class LibraryItem:
    """Its content can be large, so it carries only the digest."""

    id: int
    kind: LibraryKind
    modified_at: datetime
    name: str = ""
    description: str | None = None
    folder_id: int | None = None
    digest: str = ""
    revision: int = 0

    def changed(
        self, revision: int, changes: LibraryChanges, content: Document | None, now: datetime
    ) -> "LibraryItem":
        if revision != self.revision:
            raise ConflictError("Someone has changed this since you read it.", ["revision"])
        new = replace(
            with_changes(self, changes), digest=content.digest if content else self.digest
        )
        description = checked_description(new.description)
        new = replace(new, name=checked_name(new.name), description=description)
        return self if new == self else replace(new, revision=revision + 1, modified_at=now)
