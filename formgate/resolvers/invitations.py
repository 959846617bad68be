import strawberry

from formgate.domain.ids import parse_id
from formgate.domain.paging import search_text
from formgate.schema.changes import optional_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.invitations import (
    AcceptInvitationInput,
    CancelInvitationInput,
    Invitation,
    InvitationFilter,
    InvitationPayload,
    InviteUserInput,
    Offer,
    RegisterInput,
    ResendInvitationInput,
)
from formgate.schema.paging import Page, PageInput, page_of, page_request
from formgate.schema.payloads import DeletePayload, EmptyPayload
from formgate.schema.sessions import SessionPayload, session_payload
from formgate.schema.tenants import PublicTenant


@strawberry.type
class Query:
    @field("Those that are yet to be accepted, newest first. `search` is text in the address.")
    async def invitations(
        self,
        info: Info,
        search: str | None = None,
        filter: InvitationFilter | None = None,
        page: PageInput | None = None,
    ) -> Page[Invitation]:
        sender_id = optional_id(filter.sender_id) if filter else None
        found = await info.context.access.invitations.page(
            info.context.caller, search_text(search), sender_id, page_request(page)
        )
        return page_of(found, Invitation.of)

    @field("Null for a link that no longer works. Public.")
    async def offer(self, info: Info, token: str) -> Offer | None:
        if (found := await info.context.access.invitations.offer(token)) is None:
            return None
        tenant = PublicTenant.of(found.tenant)
        return Offer(email=found.email, tenant=tenant, has_account=found.has_account)


@strawberry.type
class Mutation:
    @mutation("Mails a link that works for 24 hours.")
    async def invite_user(self, info: Info, input: InviteUserInput) -> InvitationPayload:
        sent = await info.context.access.invitations.invite(
            info.context.caller, input.email, list(map(parse_id, input.role_ids))
        )
        return InvitationPayload.of(sent)

    @mutation("Mails a new link, and the old one stops working.")
    async def resend_invitation(
        self, info: Info, input: ResendInvitationInput
    ) -> InvitationPayload:
        sent = await info.context.access.invitations.resend(info.context.caller, parse_id(input.id))
        return InvitationPayload.of(sent)

    @mutation("Its link stops working.")
    async def cancel_invitation(self, info: Info, input: CancelInvitationInput) -> DeletePayload:
        await info.context.access.invitations.cancel(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)

    @mutation("Mails a link for `acceptInvitation`, if the tenant allows registration. Public.")
    async def register(self, info: Info, input: RegisterInput) -> EmptyPayload:
        access = info.context.access
        await access.invitations.register(
            await access.tenants.by_code(input.tenant_code), input.email
        )
        return EmptyPayload()

    @mutation("Creates the account that a link offers, and signs it in. Public.")
    async def accept_invitation(self, info: Info, input: AcceptInvitationInput) -> SessionPayload:
        use_cookie = input.checked_cookie(info)
        signed_in = await info.context.access.invitations.accept(
            info.context.caller.origin, input.token, input.name, input.password
        )
        return session_payload(info, signed_in, use_cookie)
