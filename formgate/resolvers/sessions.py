import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.paging import Page, PageInput, page_of, page_request
from formgate.schema.payloads import DeletePayload, EmptyPayload
from formgate.schema.sessions import (
    CompleteSetupInput,
    Device,
    RefreshSessionInput,
    Server,
    SessionPayload,
    SignInInput,
    SignOutDeviceInput,
    SignOutEverywhereInput,
    SignOutInput,
    Viewer,
    session_payload,
)
from formgate.services.access.setup import FirstAdmin


@strawberry.type
class Query:
    @field("Whether the first administrator is still to be created. Public.")
    async def setup_required(self, info: Info) -> bool:
        return await info.context.access.setup.is_required()

    @field("How this server is set up. Public.")
    def server(self, info: Info) -> Server:
        sso, tenants = info.context.access.sso, info.context.access.tenants
        return Server(
            is_multi_tenant=tenants.is_multi_tenant,
            has_captcha=info.context.services.public_forms.has_captcha,
            sso_name=sso.name if sso else None,
        )

    @strawberry.field
    def viewer(self, info: Info) -> Viewer:
        return Viewer.of(info.context.caller)

    @field("Where the caller is signed in, newest first.")
    async def devices(self, info: Info, page: PageInput | None = None) -> Page[Device]:
        caller = info.context.caller
        found = await info.context.access.sessions.devices(caller, page_request(page))
        return page_of(found, lambda session: Device.of(session, caller))


@strawberry.type
class Mutation:
    @mutation("Creates the first administrator and signs them in. Public, and works once.")
    async def complete_setup(self, info: Info, input: CompleteSetupInput) -> SessionPayload:
        access, origin = info.context.access, info.context.caller.origin
        use_cookie = input.checked_cookie(info)
        admin = FirstAdmin(input.email, input.password, input.name, input.tenant_name)
        user = await access.setup.complete(origin, input.setup_token, admin)
        signed_in = await access.sessions.begin(user, origin, "At set-up.")
        return session_payload(info, signed_in, use_cookie)

    @mutation("Every failure gets the same error. Public.")
    async def sign_in(self, info: Info, input: SignInInput) -> SessionPayload:
        origin, use_cookie = info.context.caller.origin, input.checked_cookie(info)
        signed_in = await info.context.access.sessions.sign_in(origin, input.email, input.password)
        return session_payload(info, signed_in, use_cookie)

    @mutation("Trades a refresh token for a new pair of tokens. Public.")
    async def refresh_session(self, info: Info, input: RefreshSessionInput) -> SessionPayload:
        token = input.refresh_token or info.context.refresh_cookie.read()
        signed_in = await info.context.access.sessions.refresh(info.context.caller.origin, token)
        return session_payload(info, signed_in, use_cookie=not input.refresh_token)

    @mutation("Ends one session: both of its tokens stop working. Public.")
    async def sign_out(self, info: Info, input: SignOutInput) -> EmptyPayload:
        cookie, origin = info.context.refresh_cookie, info.context.caller.origin
        await info.context.access.sessions.sign_out(origin, input.refresh_token or cookie.read())
        if not input.refresh_token:
            cookie.write("")
        return EmptyPayload()

    @mutation("Ends one of the caller's sessions.")
    async def sign_out_device(self, info: Info, input: SignOutDeviceInput) -> DeletePayload:
        await info.context.access.sessions.sign_out_device(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)

    @mutation("Ends the caller's sessions. Their API keys go on working.")
    async def sign_out_everywhere(self, info: Info, input: SignOutEverywhereInput) -> EmptyPayload:
        await info.context.access.sessions.sign_out_everywhere(
            info.context.caller, keeps_current=input.keeps_current
        )
        return EmptyPayload()
