import strawberry

from formgate.schema.accounts import (
    ChangeEmailInput,
    ChangePasswordInput,
    ConfirmEmailInput,
    ConfirmEmailPayload,
    EraseAccountInput,
    RequestPasswordResetInput,
    ResetPasswordInput,
    UpdateAccountInput,
    ViewerPayload,
)
from formgate.schema.context import Info
from formgate.schema.fields import mutation
from formgate.schema.payloads import EmptyPayload
from formgate.schema.sessions import SessionPayload, Viewer, session_payload


@strawberry.type
class Mutation:
    @mutation("Changes the caller's name.")
    async def update_account(self, info: Info, input: UpdateAccountInput) -> ViewerPayload:
        caller = await info.context.access.accounts.rename(info.context.caller, input.name)
        return ViewerPayload(viewer=Viewer.of(caller))

    @mutation("Also ends the caller's other sessions.")
    async def change_password(self, info: Info, input: ChangePasswordInput) -> EmptyPayload:
        await info.context.access.accounts.change_password(
            info.context.caller, input.current_password, input.new_password
        )
        return EmptyPayload()

    @mutation("Mails a link if the address has an account, and answers alike if not. Public.")
    async def request_password_reset(
        self, info: Info, input: RequestPasswordResetInput
    ) -> EmptyPayload:
        await info.context.access.accounts.request_reset(input.email)
        return EmptyPayload()

    @mutation("Sets the password, ends all of the user's sessions and begins a new one. Public.")
    async def reset_password(self, info: Info, input: ResetPasswordInput) -> SessionPayload:
        use_cookie = input.checked_cookie(info)
        signed_in = await info.context.access.accounts.reset_password(
            info.context.caller.origin, input.token, input.password
        )
        return session_payload(info, signed_in, use_cookie)

    @mutation("Mails a link to the new address. The old one holds until `confirmEmail`.")
    async def change_email(self, info: Info, input: ChangeEmailInput) -> EmptyPayload:
        await info.context.access.accounts.change_email(
            info.context.caller, input.email, input.password
        )
        return EmptyPayload()

    @mutation("Public.")
    async def confirm_email(self, info: Info, input: ConfirmEmailInput) -> ConfirmEmailPayload:
        accounts, origin = info.context.access.accounts, info.context.caller.origin
        return ConfirmEmailPayload(email=await accounts.confirm_email(origin, input.token))

    @mutation("Deletes the caller's account, and their address from the logs. It can't be undone.")
    async def erase_account(self, info: Info, input: EraseAccountInput) -> EmptyPayload:
        await info.context.access.accounts.erase(info.context.caller, input.password)
        return EmptyPayload()
