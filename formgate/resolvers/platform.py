import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.sessions import (
    AssumeTenantInput,
    ExitTenantInput,
    SessionPayload,
    session_payload,
)
from formgate.schema.users import (
    GrantPlatformAdminInput,
    RevokePlatformAdminInput,
    User,
    UserPayload,
)


@strawberry.type
class Query:
    @field("Of all tenants.")
    async def platform_admins(self, info: Info) -> list[User]:
        return list(map(User.of, await info.context.access.platform.admins(info.context.caller)))


@strawberry.type
class Mutation:
    @mutation("To a user of any tenant.")
    async def grant_platform_admin(self, info: Info, input: GrantPlatformAdminInput) -> UserPayload:
        member = await info.context.access.platform.set_admin(
            info.context.caller, parse_id(input.user_id), is_admin=True
        )
        return UserPayload(user=User.of(member))

    @mutation("Never the caller's own, so never the last.")
    async def revoke_platform_admin(
        self, info: Info, input: RevokePlatformAdminInput
    ) -> UserPayload:
        member = await info.context.access.platform.set_admin(
            info.context.caller, parse_id(input.user_id), is_admin=False
        )
        return UserPayload(user=User.of(member))

    @mutation(
        "Gives a platform admin a session in another tenant, as themselves and on the record. "
        "Their current session goes on, unless this one takes its cookie."
    )
    async def assume_tenant(self, info: Info, input: AssumeTenantInput) -> SessionPayload:
        use_cookie = input.checked_cookie(info)
        signed_in = await info.context.access.platform.assume(
            info.context.caller, parse_id(input.tenant_id), ends_current=use_cookie
        )
        return session_payload(info, signed_in, use_cookie)

    @mutation("Ends an assumed session, and begins one in the caller's own tenant.")
    async def exit_tenant(self, info: Info, input: ExitTenantInput) -> SessionPayload:
        use_cookie = input.checked_cookie(info)
        signed_in = await info.context.access.platform.exit(info.context.caller)
        return session_payload(info, signed_in, use_cookie)
