import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.api_keys import (
    ApiKey,
    ApiKeyFilter,
    ApiKeyPayload,
    CreateApiKeyInput,
    RevokeApiKeyInput,
    UpdateApiKeyInput,
)
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.paging import Page, PageInput, page_of, page_request
from formgate.schema.times import in_utc


@strawberry.type
class Query:
    @field("Newest first. Without `tenant.keys.manage`, only the caller's own.")
    async def api_keys(
        self, info: Info, filter: ApiKeyFilter | None = None, page: PageInput | None = None
    ) -> Page[ApiKey]:
        where = filter or ApiKeyFilter()
        found = await info.context.access.api_keys.page(
            info.context.caller,
            page_request(page),
            only_own=where.only_own,
            includes_revoked=where.includes_revoked,
        )
        return page_of(found, ApiKey.of)


@strawberry.type
class Mutation:
    @mutation("A key of the caller's own, with permissions that they hold. It needs a session.")
    async def create_api_key(self, info: Info, input: CreateApiKeyInput) -> ApiKeyPayload:
        expires_at = input.expires_at and in_utc(input.expires_at, "expiresAt")
        key, secret = await info.context.access.api_keys.create(
            info.context.caller, input.name, input.permissions, expires_at
        )
        return ApiKeyPayload(api_key=ApiKey.of(key), secret=secret)

    @mutation("Its secret stays the same.")
    async def update_api_key(self, info: Info, input: UpdateApiKeyInput) -> ApiKeyPayload:
        key = await info.context.access.api_keys.update(
            info.context.caller, parse_id(input.id), input.changes()
        )
        return ApiKeyPayload(api_key=ApiKey.of(key))

    @mutation("For good, and from its next request.")
    async def revoke_api_key(self, info: Info, input: RevokeApiKeyInput) -> ApiKeyPayload:
        key = await info.context.access.api_keys.revoke(info.context.caller, parse_id(input.id))
        return ApiKeyPayload(api_key=ApiKey.of(key))
