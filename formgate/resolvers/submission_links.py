import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import mutation
from formgate.schema.submission_links import (
    CreateSubmissionLinkInput,
    RevokeSubmissionLinkInput,
    SubmissionLink,
    SubmissionLinkPayload,
)


@strawberry.type
class Mutation:
    @mutation("The link opens the respondent's page, whether or not the form is open or public.")
    async def create_submission_link(
        self, info: Info, input: CreateSubmissionLinkInput
    ) -> SubmissionLinkPayload:
        link, token, url = await info.context.services.submission_links.create(
            info.context.caller,
            parse_id(input.submission_id),
            input.grants,
            input.minutes,
            input.note,
        )
        return SubmissionLinkPayload(link=SubmissionLink.of(info, link), token=token, url=url)

    @mutation("It stops working at once, and so do the download links that it was given.")
    async def revoke_submission_link(
        self, info: Info, input: RevokeSubmissionLinkInput
    ) -> SubmissionLinkPayload:
        links, caller = info.context.services.submission_links, info.context.caller
        link = await links.revoke(caller, parse_id(input.id))
        return SubmissionLinkPayload(link=SubmissionLink.of(info, link))
