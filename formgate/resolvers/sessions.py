import strawberry

from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.sessions import (
    CompleteSetupInput,
    RefreshSessionInput,
    Session,
    SessionPayload,
    SignInInput,
    SignOutInput,
    SignOutPayload,
    User,
)
from formgate.services.sessions import SignedIn
from formgate.services.setup import FirstAdmin


@strawberry.type
class Query:
    @field("Whether the first administrator is still to be created. Public.")
    async def setup_required(self, info: Info) -> bool:
        return await info.context.services.setup.is_required()

    @field("The signed-in user.")
    def viewer(self, info: Info) -> User:
        return User.of(info.context.caller)


@strawberry.type
class Mutation:
    @mutation("Creates the first administrator and signs them in. Public, and works once.")
    async def complete_setup(self, info: Info, input: CompleteSetupInput) -> SessionPayload:
        services = info.context.services
        admin = FirstAdmin(input.email, input.password, input.name, input.tenant_name)
        user = await services.setup.complete(input.setup_token, admin)
        return _payload(info, await services.sessions.begin(user), input.use_cookie)

    @mutation("Public.")
    async def sign_in(self, info: Info, input: SignInInput) -> SessionPayload:
        signed_in = await info.context.services.sessions.sign_in(input.email, input.password)
        return _payload(info, signed_in, input.use_cookie)

    @mutation("Trades a refresh token for a new pair of tokens. Public.")
    async def refresh_session(self, info: Info, input: RefreshSessionInput) -> SessionPayload:
        token = input.refresh_token or info.context.refresh_cookie.read()
        signed_in = await info.context.services.sessions.refresh(token)
        return _payload(info, signed_in, use_cookie=not input.refresh_token)

    @mutation("Ends one session: both of its tokens stop working. Public.")
    async def sign_out(self, info: Info, input: SignOutInput) -> SignOutPayload:
        cookie = info.context.refresh_cookie
        await info.context.services.sessions.sign_out(input.refresh_token or cookie.read())
        if not input.refresh_token:
            cookie.write("")
        return SignOutPayload()


def _payload(info: Info, signed_in: SignedIn, use_cookie: bool) -> SessionPayload:
    if use_cookie:
        info.context.refresh_cookie.write(signed_in.refresh_token)
    session = Session(
        access_token=signed_in.access_token,
        expires_at=signed_in.expires_at,
        refresh_token=None if use_cookie else signed_in.refresh_token,
        user=User.of(signed_in.caller),
    )
    return SessionPayload(session=session)
