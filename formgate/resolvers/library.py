import strawberry

from formgate.domain.documents import Document
from formgate.domain.ids import parse_id
from formgate.domain.library import LibraryKind
from formgate.schema.changes import optional_json
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.library import (
    BuiltInTemplate,
    CreateLibraryItemInput,
    DeleteLibraryItemInput,
    LibraryItem,
    LibraryItemPayload,
    UpdateLibraryItemInput,
)
from formgate.schema.payloads import DeletePayload


@strawberry.type
class Query:
    @field("All of one kind, by name.")
    async def library_items(self, info: Info, kind: LibraryKind) -> list[LibraryItem]:
        found = await info.context.services.library.of_kind(info.context.caller, kind)
        return list(map(LibraryItem.of, found))

    @strawberry.field
    async def library_item(self, info: Info, id: strawberry.ID) -> LibraryItem | None:
        item = await info.context.services.library.get(info.context.caller, parse_id(id))
        return LibraryItem.of(item) if item else None

    @field("To use a template, give its definition to `createForm`.")
    def built_in_templates(self, info: Info) -> list[BuiltInTemplate]:
        found = info.context.services.library.built_in_templates(info.context.caller)
        return [BuiltInTemplate.of(key, template) for key, template in found.items()]


@strawberry.type
class Mutation:
    @mutation("Its name is unique within its kind.")
    async def create_library_item(
        self, info: Info, input: CreateLibraryItemInput
    ) -> LibraryItemPayload:
        item = await info.context.services.library.create(
            info.context.caller, input.kind, input.changes(), Document.of(input.content)
        )
        return LibraryItemPayload(item=LibraryItem.of(item))

    @mutation(
        "A theme changes on its forms at once, and a question type as each is next published."
    )
    async def update_library_item(
        self, info: Info, input: UpdateLibraryItemInput
    ) -> LibraryItemPayload:
        item = await info.context.services.library.update(
            info.context.caller,
            parse_id(input.id),
            input.revision,
            input.changes(),
            optional_json(input.content),
        )
        return LibraryItemPayload(item=LibraryItem.of(item))

    @mutation("A theme's forms lose it. Published versions keep their question types.")
    async def delete_library_item(self, info: Info, input: DeleteLibraryItemInput) -> DeletePayload:
        await info.context.services.library.delete(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)
