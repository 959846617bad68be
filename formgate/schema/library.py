from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from formgate.auth.form_rules import EditAction, check_library_item
from formgate.auth.rules import allowed
from formgate.domain import library
from formgate.domain.documents import Document
from formgate.domain.library import LibraryChanges, LibraryKind
from formgate.schema.changes import KEEPS, given, given_id, not_cleared, optional_id, wire_id
from formgate.schema.context import Info
from formgate.schema.fields import ALLOWED, field
from formgate.schema.payloads import Payload

strawberry.enum(
    LibraryKind,
    description="The content of a `TEMPLATE` is a definition, of a `THEME` what `applyTheme` "
    "takes, and of a `QUESTION_TYPE` what `ComponentCollection` takes: `questionJSON` or "
    "`elementsJSON`.",
)


@strawberry.type(description="A template, a theme or a question type.")
class LibraryItem:
    id: strawberry.ID
    kind: LibraryKind
    name: str = strawberry.field(description="A question type's is its `type`, and never changes.")
    description: str | None
    folder_id: strawberry.ID | None = strawberry.field(description="Only a template has one.")
    revision: int
    modified_at: datetime

    @strawberry.field
    async def content(self, info: Info) -> JSON:
        return JSON(await info.context.loaders.content_by_library_item.load(int(self.id)))

    @field(ALLOWED)
    def allowed_actions(self, info: Info) -> list[EditAction]:
        return allowed(EditAction, check_library_item, info.context.caller, self.kind)

    @staticmethod
    def of(item: library.LibraryItem) -> "LibraryItem":
        return LibraryItem(
            id=strawberry.ID(str(item.id)),
            kind=item.kind,
            name=item.name,
            description=item.description,
            folder_id=wire_id(item.folder_id),
            revision=item.revision,
            modified_at=item.modified_at,
        )


@strawberry.type(description="A template that comes with Formgate.")
class BuiltInTemplate:
    key: str
    name: str
    description: str
    definition: JSON

    @staticmethod
    def of(key: str, template: Document) -> "BuiltInTemplate":
        name, about, definition = (template.value[k] for k in ("name", "description", "definition"))
        return BuiltInTemplate(key=key, name=name, description=about, definition=JSON(definition))


@strawberry.type
class LibraryItemPayload(Payload):
    item: LibraryItem | None = None


@strawberry.input
class CreateLibraryItemInput:
    kind: LibraryKind
    name: str
    content: JSON
    description: str | None = None
    folder_id: strawberry.ID | None = None

    def changes(self) -> LibraryChanges:
        return LibraryChanges(self.name, self.description, optional_id(self.folder_id))


@strawberry.input(description=KEEPS)
class UpdateLibraryItemInput:
    id: strawberry.ID
    revision: int
    name: strawberry.Maybe[str | None]
    description: strawberry.Maybe[str | None]
    folder_id: strawberry.Maybe[strawberry.ID | None]
    content: JSON | None = None

    def changes(self) -> LibraryChanges:
        name = not_cleared(self.name, "name")
        return LibraryChanges(name, given(self.description), given_id(self.folder_id))


@strawberry.input
class DeleteLibraryItemInput:
    id: strawberry.ID
