import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.changes import not_cleared
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.folders import (
    CreateFolderInput,
    DeleteFolderInput,
    Folder,
    FolderPayload,
    UpdateFolderInput,
)
from formgate.schema.payloads import DeletePayload


@strawberry.type
class Query:
    @field("All of them, by name.")
    async def folders(self, info: Info) -> list[Folder]:
        return list(map(Folder.of, await info.context.services.folders.all(info.context.caller)))


@strawberry.type
class Mutation:
    @mutation("Its name and its slug are each unique in the tenant.")
    async def create_folder(self, info: Info, input: CreateFolderInput) -> FolderPayload:
        folders, caller = info.context.services.folders, info.context.caller
        return FolderPayload(
            folder=Folder.of(await folders.create(caller, input.changes(input.name)))
        )

    @mutation("A locked folder can only be unlocked, or made active or inactive.")
    async def update_folder(self, info: Info, input: UpdateFolderInput) -> FolderPayload:
        changes = input.changes(not_cleared(input.name, "name"))
        folder = await info.context.services.folders.update(
            info.context.caller, parse_id(input.id), input.revision, changes
        )
        return FolderPayload(folder=Folder.of(folder))

    @mutation("What it holds is kept, in no folder.")
    async def delete_folder(self, info: Info, input: DeleteFolderInput) -> DeletePayload:
        await info.context.services.folders.delete(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)
