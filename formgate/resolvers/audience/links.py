import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.audience.links import (
    CreateTestLinksInput,
    IssuedLink,
    IssueLinksInput,
    IssueLinksPayload,
    OpenTestSubmissionInput,
    RestartTestSubmissionInput,
    RevokeLinksInput,
    TestLink,
    TestLinkPayload,
    TestLinksPayload,
)
from formgate.schema.audience.people import CountPayload, Participant
from formgate.schema.context import Info
from formgate.schema.fields import mutation


@strawberry.type
class Mutation:
    @mutation(
        "For real people. It needs `submissions.view`, and the links show saved answers only while "
        "the caller has that. They get the same link again, until it is revoked."
    )
    async def issue_links(self, info: Info, input: IssueLinksInput) -> IssueLinksPayload:
        service, caller = info.context.services.audience.links, info.context.caller
        audience, issued = await service.issue(caller, *input.parsed())
        links = [
            IssuedLink(
                participant=Participant.of(audience, each.person), token=each.token, url=each.url
            )
            for each in issued
        ]
        return IssueLinksPayload(links=links)

    @mutation("Also on devices that have opened them. A new link leads to the same response.")
    async def revoke_links(self, info: Info, input: RevokeLinksInput) -> CountPayload:
        service, caller = info.context.services.audience.links, info.context.caller
        return CountPayload(count=await service.revoke(caller, *input.parsed()))

    @mutation("As any person, real or not. Their own link and response are left alone.")
    async def open_test_submission(
        self, info: Info, input: OpenTestSubmissionInput
    ) -> TestLinkPayload:
        service, caller = info.context.services.audience.testing, info.context.caller
        link = await service.open_as(
            caller, parse_id(input.form_id), parse_id(input.participant_id)
        )
        return TestLinkPayload(link=TestLink.of(link))

    @mutation("A new test submission for each of some test people, to hand to testers.")
    async def create_test_links(self, info: Info, input: CreateTestLinksInput) -> TestLinksPayload:
        service, caller = info.context.services.audience.testing, info.context.caller
        ids = None if input.participant_ids is None else list(map(parse_id, input.participant_ids))
        links = await service.create_links(caller, parse_id(input.form_id), ids)
        return TestLinksPayload(links=list(map(TestLink.of, links)))

    @mutation("Deletes it, and opens another with today's values and version.")
    async def restart_test_submission(
        self, info: Info, input: RestartTestSubmissionInput
    ) -> TestLinkPayload:
        service, caller = info.context.services.audience.testing, info.context.caller
        link = await service.start_over(caller, parse_id(input.form_id), input.token)
        return TestLinkPayload(link=TestLink.of(link))
