import strawberry
from msgspec import UNSET, UnsetType
from strawberry.scalars import JSON

from formgate.auth.form_rules import EditAction, check_folder
from formgate.auth.rules import allowed
from formgate.domain import folders
from formgate.schema.changes import KEEPS, given, given_id, given_json, not_cleared, wire_id
from formgate.schema.context import Info
from formgate.schema.fields import ALLOWED, field
from formgate.schema.payloads import Payload


@strawberry.type(description="Holds forms, templates and other folders.")
class Folder:
    id: strawberry.ID
    name: str
    slug: str
    description: str | None
    metadata: JSON
    parent_id: strawberry.ID | None
    is_active: bool = strawberry.field(description="If not, it takes nothing new.")
    is_locked: bool = strawberry.field(
        description="Then it can't be edited or deleted, and nothing moves out of it."
    )
    revision: int
    entity: strawberry.Private[folders.Folder]

    @field("Without those in its folders.")
    async def form_count(self, info: Info) -> int:
        return await info.context.loaders.form_count_by_folder.load(int(self.id))

    @field(ALLOWED)
    def allowed_actions(self, info: Info) -> list[EditAction]:
        return allowed(EditAction, check_folder, info.context.caller, self.entity)

    @staticmethod
    def of(folder: folders.Folder) -> "Folder":
        return Folder(
            id=strawberry.ID(str(folder.id)),
            name=folder.name,
            slug=folder.slug,
            description=folder.description,
            metadata=JSON(folder.metadata),
            parent_id=wire_id(folder.parent_id),
            is_active=folder.is_active,
            is_locked=folder.is_locked,
            revision=folder.revision,
            entity=folder,
        )


@strawberry.type
class FolderPayload(Payload):
    folder: Folder | None = None


@strawberry.input
class FolderFields:
    slug: strawberry.Maybe[str | None] = strawberry.field(description="By default from the name.")
    description: strawberry.Maybe[str | None]
    metadata: strawberry.Maybe[JSON | None]
    parent_id: strawberry.Maybe[strawberry.ID | None]
    is_active: strawberry.Maybe[bool | None]
    is_locked: strawberry.Maybe[bool | None]

    def changes(self, name: str | UnsetType) -> folders.FolderChanges:
        return folders.FolderChanges(
            name=name,
            slug=UNSET if self.slug is None else self.slug.value or "",
            description=given(self.description),
            metadata=given_json(self.metadata, "metadata"),
            parent_id=given_id(self.parent_id),
            is_active=not_cleared(self.is_active, "isActive"),
            is_locked=not_cleared(self.is_locked, "isLocked"),
        )


@strawberry.input
class CreateFolderInput(FolderFields):
    name: str


@strawberry.input(description=KEEPS)
class UpdateFolderInput(FolderFields):
    id: strawberry.ID
    revision: int
    name: strawberry.Maybe[str | None]


@strawberry.input
class DeleteFolderInput:
    id: strawberry.ID
