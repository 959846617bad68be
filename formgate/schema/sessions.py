from datetime import datetime

import strawberry

from formgate.auth.callers import Caller
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.schema.payloads import Payload

_USE_COOKIE = "For browsers: put the refresh token in an HttpOnly cookie instead of the reply."
_OR_COOKIE = "Without it, the session in the cookie."


@strawberry.type(description="A workspace. Its forms and responses are invisible to all others.")
class Tenant:
    id: strawberry.ID
    name: str
    code: str

    @field("If not, its fields, and formats other than CSV, answer `FEATURE_DISABLED`.")
    def has_reporting(self, info: Info) -> bool:
        return info.context.services.reporting_if_on is not None

    @field("If not, the server has no SMTP settings, and writes mail into its data directory.")
    def sends_mail(self, info: Info) -> bool:
        return info.context.services.mail.has_smtp


@strawberry.type
class User:
    id: strawberry.ID
    name: str
    email: str
    caller: strawberry.Private[Caller]

    @strawberry.field
    async def tenant(self, info: Info) -> Tenant:
        tenant = await info.context.services.sessions.tenant(self.caller)
        return Tenant(id=strawberry.ID(str(tenant.id)), name=tenant.name, code=tenant.code)

    @staticmethod
    def of(caller: Caller) -> "User":
        user = caller.require_user()
        return User(id=strawberry.ID(str(user.id)), name=user.name, email=user.email, caller=caller)


@strawberry.type
class Session:
    access_token: str = strawberry.field(description="Send it as `Authorization: Bearer …`.")
    expires_at: datetime = strawberry.field(description="Of the access token: in 15 minutes.")
    refresh_token: str | None = strawberry.field(
        description="Works once, within 7 days. Null when it was put in a cookie."
    )
    user: User


@strawberry.type
class SessionPayload(Payload):
    session: Session | None = None


@strawberry.type
class SignOutPayload(Payload):
    pass


@strawberry.input
class CompleteSetupInput:
    setup_token: str = strawberry.field(description="From the link that the server printed.")
    name: str
    email: str
    password: str = strawberry.field(description="At least 8 characters.")
    tenant_name: str | None = None
    use_cookie: bool = strawberry.field(default=False, description=_USE_COOKIE)


@strawberry.input
class SignInInput:
    email: str
    password: str
    use_cookie: bool = strawberry.field(default=False, description=_USE_COOKIE)


@strawberry.input
class RefreshSessionInput:
    refresh_token: str | None = strawberry.field(default=None, description=_OR_COOKIE)


@strawberry.input
class SignOutInput:
    refresh_token: str | None = strawberry.field(default=None, description=_OR_COOKIE)
