import strawberry

from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.payloads import EmptyPayload
from formgate.schema.statuses import (
    CollectionStatus,
    CollectionStatusPayload,
    CreateCollectionStatusInput,
    DeleteCollectionStatusInput,
)


@strawberry.type
class Query:
    @field("The built-in ones, then the tenant's own.")
    async def collection_statuses(self, info: Info) -> list[CollectionStatus]:
        found = await info.context.services.statuses.all(info.context.caller)
        return list(map(CollectionStatus.of, found))


@strawberry.type
class Mutation:
    @mutation("For staff to set with `setSubmissionStatus`.")
    async def create_collection_status(
        self, info: Info, input: CreateCollectionStatusInput
    ) -> CollectionStatusPayload:
        status = await info.context.services.statuses.create(
            info.context.caller, input.code, input.label, input.phase
        )
        return CollectionStatusPayload(status=CollectionStatus.of(status))

    @mutation("Submissions that have it keep it.")
    async def delete_collection_status(
        self, info: Info, input: DeleteCollectionStatusInput
    ) -> EmptyPayload:
        await info.context.services.statuses.delete(info.context.caller, input.code)
        return EmptyPayload()
