import strawberry

from formgate.schema.payloads import Payload
from formgate.schema.sessions import PASSWORD_RULE, BeginsSession, Viewer

FROM_LINK = "From the mailed link, after `#token=`."


@strawberry.type
class ViewerPayload(Payload):
    viewer: Viewer | None = None


@strawberry.type
class ConfirmEmailPayload(Payload):
    email: str | None = None


@strawberry.input
class UpdateAccountInput:
    name: str


@strawberry.input
class ChangePasswordInput:
    current_password: str
    new_password: str = strawberry.field(description=PASSWORD_RULE)


@strawberry.input
class RequestPasswordResetInput:
    email: str


@strawberry.input
class ResetPasswordInput(BeginsSession):
    token: str = strawberry.field(description=FROM_LINK)
    password: str = strawberry.field(description=PASSWORD_RULE)


@strawberry.input
class ChangeEmailInput:
    email: str
    password: str


@strawberry.input
class ConfirmEmailInput:
    token: str = strawberry.field(description=FROM_LINK)


@strawberry.input
class EraseAccountInput:
    password: str | None = strawberry.field(
        default=None, description="Whoever has none must have signed in within 10 minutes."
    )
