from datetime import datetime

import strawberry

from formgate.auth.callers import Caller
from formgate.domain import sessions
from formgate.domain.permissions import names_of
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.schema.payloads import Payload
from formgate.schema.tenants import Tenant
from formgate.services.access.sessions import SignedIn
from formgate.services.access.tenants import existing_tenant

PASSWORD_RULE = (
    "8 characters with a capital, a small letter, a digit and a symbol, or a phrase of 16."
)
_USE_COOKIE = "For browsers: put the refresh token in an HttpOnly cookie instead of the reply."
_OR_COOKIE = "Without it, the session in the cookie."


@strawberry.type(description="The caller.")
class Viewer:
    id: strawberry.ID
    name: str
    email: str
    permissions: list[str] = strawberry.field(description="Those of this request's token or key.")
    is_platform_admin: bool
    is_assuming: bool = strawberry.field(description="Whether `tenant` is not their own.")
    has_password: bool = strawberry.field(description="If not, they use single sign-on.")
    caller: strawberry.Private[Caller]

    @field("The one that they act in.")
    async def tenant(self, info: Info) -> Tenant:
        # Not through a loader: after signing in, this caller isn't the request's.
        found = await info.context.access.tenants.get(self.caller, self.caller.tenant_id)
        return Tenant.of(existing_tenant(found), self.caller)

    @staticmethod
    def of(caller: Caller) -> "Viewer":
        user = caller.require_user()
        return Viewer(
            id=strawberry.ID(str(user.id)),
            name=user.name,
            email=user.email,
            permissions=[*names_of(caller.permissions)],
            is_platform_admin=caller.is_platform_admin,
            is_assuming=caller.is_assuming,
            has_password=user.password_hash is not None,
            caller=caller,
        )


@strawberry.type(description="One of the caller's sessions.")
class Device:
    id: strawberry.ID
    is_current: bool
    is_assuming: bool
    user_agent: str | None
    ip_address: str | None
    created_at: datetime
    refreshed_at: datetime = strawberry.field(description="Within 15 minutes of its last use.")

    @staticmethod
    def of(session: sessions.Session, caller: Caller) -> "Device":
        return Device(
            id=strawberry.ID(str(session.id)),
            is_current=session.id == caller.session_id,
            is_assuming=session.assumed_tenant_id is not None,
            user_agent=session.user_agent,
            ip_address=session.ip_address,
            created_at=session.created_at,
            refreshed_at=session.refreshed_at,
        )


@strawberry.type
class Server:
    is_multi_tenant: bool
    has_captcha: bool
    sso_name: str | None = strawberry.field(
        description="Null without an identity provider. A browser starts at `/auth/oidc?next=/…`."
    )


@strawberry.type
class Session:
    access_token: str = strawberry.field(description="Send it as `Authorization: Bearer …`.")
    expires_at: datetime = strawberry.field(description="Of the access token: within 15 minutes.")
    refresh_token: str | None = strawberry.field(
        description="Works once: a second use ends the session. Null when it is in a cookie."
    )
    user: Viewer


@strawberry.type
class SessionPayload(Payload):
    session: Session | None = None


def session_payload(info: Info, signed_in: SignedIn, use_cookie: bool) -> SessionPayload:
    if use_cookie:
        info.context.refresh_cookie.write(signed_in.refresh_token)
    session = Session(
        access_token=signed_in.access_token,
        expires_at=signed_in.expires_at,
        refresh_token=None if use_cookie else signed_in.refresh_token,
        user=Viewer.of(signed_in.caller),
    )
    return SessionPayload(session=session)


@strawberry.input
class BeginsSession:
    use_cookie: bool = strawberry.field(default=False, description=_USE_COOKIE)

    def checked_cookie(self, info: Info) -> bool:
        """Asked first, so that no link or session is spent on a reply that can't be given."""
        if self.use_cookie:
            info.context.refresh_cookie.require_settable()
        return self.use_cookie


@strawberry.input
class CompleteSetupInput(BeginsSession):
    setup_token: str = strawberry.field(description="From the link that the server printed.")
    name: str
    email: str
    password: str = strawberry.field(description=PASSWORD_RULE)
    tenant_name: str | None = None


@strawberry.input
class SignInInput(BeginsSession):
    email: str
    password: str


@strawberry.input
class RefreshSessionInput:
    refresh_token: str | None = strawberry.field(default=None, description=_OR_COOKIE)


@strawberry.input
class SignOutInput:
    refresh_token: str | None = strawberry.field(default=None, description=_OR_COOKIE)


@strawberry.input
class SignOutDeviceInput:
    id: strawberry.ID


@strawberry.input
class SignOutEverywhereInput:
    keeps_current: bool = True


@strawberry.input
class AssumeTenantInput(BeginsSession):
    tenant_id: strawberry.ID


@strawberry.input
class ExitTenantInput(BeginsSession):
    pass
