import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from msgspec import UNSET, UnsetType

from formgate.domain.changes import with_changes
from formgate.domain.documents import EMPTY, Document, checked_metadata
from formgate.domain.errors import ConflictError, InvalidError, LimitExceededError, NotFoundError
from formgate.domain.text import checked_description, checked_name, fold, slug_of

MAX_FOLDERS = 1_000
MAX_FOLDER_DEPTH = 10
# They would read as part of an address.
_RESERVED = {"create", "new", "templates", "api", "folders", "share", "embed", "login", "none"}


@dataclass(frozen=True)
class FolderChanges:
    name: str | UnsetType = UNSET
    slug: str | UnsetType = UNSET
    description: str | UnsetType | None = UNSET
    metadata: Document | UnsetType = UNSET
    parent_id: int | UnsetType | None = UNSET
    is_active: bool | UnsetType = UNSET
    is_locked: bool | UnsetType = UNSET


@dataclass(frozen=True, slots=True)
class Folder:
    id: int
    name: str = ""
    slug: str = ""
    description: str | None = None
    metadata: Document = EMPTY
    parent_id: int | None = None
    # If not, it takes nothing new.
    is_active: bool = True
    # Then it can't be edited or deleted, and nothing moves out.
    is_locked: bool = False
    revision: int = 0

    def changed(self, changes: FolderChanges, folders: Mapping[int, "Folder"]) -> "Folder":
        new, others = with_changes(self, changes), [f for f in folders.values() if f.id != self.id]
        new = replace(
            new,
            name=checked_name(new.name),
            slug=new.slug.strip().lower()
            or slug_of(new.name, {f.slug for f in others} | _RESERVED),
            description=checked_description(new.description),
            metadata=checked_metadata(new.metadata),
        )
        if new == self:
            return self
        if self.is_locked and new.is_locked and new != replace(self, is_active=new.is_active):
            raise ConflictError("This folder is locked. Unlock it first.", ["id"])
        new._check_among(others)
        if new.parent_id != self.parent_id:
            check_move(folders, self.parent_id, new.parent_id, "parentId")
            _check_nesting({**folders, new.id: new})
        return replace(new, revision=self.revision + 1)

    def _check_among(self, others: list["Folder"]) -> None:
        if not re.fullmatch("[a-z0-9-]{1,128}", self.slug) or self.slug in _RESERVED:
            raise InvalidError(
                "A slug has up to 128 small letters, digits and -, and is none of: "
                f"{', '.join(sorted(_RESERVED))}.",
                ["slug"],
            )
        if any(fold(other.name) == fold(self.name) for other in others):
            raise ConflictError("Another folder has this name.", ["name"])
        if any(other.slug == self.slug for other in others):
            raise ConflictError("Another folder has this slug.", ["slug"])
        if len(others) >= MAX_FOLDERS:
            raise LimitExceededError(f"A workspace can have {MAX_FOLDERS:,} folders.")


def _check_nesting(folders: Mapping[int, Folder]) -> None:
    for folder in folders.values():
        above = folder.parent_id
        for _ in range(MAX_FOLDER_DEPTH - 1):
            above = above and folders[above].parent_id
        if above:
            raise InvalidError(
                f"Folders nest at most {MAX_FOLDER_DEPTH} deep, and none is inside itself.",
                ["parentId"],
            )


def check_move(
    folders: Mapping[int, Folder], old_id: int | None, new_id: int | None, field: str = "folderId"
) -> None:
    """Of a form, a template or a folder."""
    if new_id is not None and new_id not in folders:
        raise NotFoundError("There is no such folder.", [field])
    if old_id is not None and folders[old_id].is_locked:
        raise ConflictError(f'Nothing moves out of the locked "{folders[old_id].name}".', [field])
    if new_id is not None and not folders[new_id].is_active:
        raise ConflictError(f'The inactive "{folders[new_id].name}" takes nothing new.', [field])
