from functools import partial

import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.audience.people import (
    AddParticipantInput,
    CountPayload,
    ExportParticipantsInput,
    ExportParticipantsPayload,
    Participant,
    ParticipantFilter,
    ParticipantPayload,
    ParticipantSort,
    RemoveParticipantsInput,
    SetOptOutInput,
    UpdateParticipantInput,
    participant_filter,
    participant_sort,
)
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.paging import Page, PageInput, page_of, page_request


@strawberry.type
class Query:
    @field("By identifier, unless sorted. `search` looks in identifiers and values.")
    async def participants(
        self,
        info: Info,
        form_id: strawberry.ID,
        search: str | None = None,
        filter: ParticipantFilter | None = None,
        sort: ParticipantSort | None = None,
        page: PageInput | None = None,
    ) -> Page[Participant]:
        service, caller = info.context.services.audience.people, info.context.caller
        where, order = participant_filter(search, filter), participant_sort(sort)
        audience, found = await service.page(
            caller, parse_id(form_id), where, order, page_request(page)
        )
        return page_of(found, partial(Participant.of, audience))

    @field("Null if there is no such person.")
    async def participant(self, info: Info, id: strawberry.ID) -> Participant | None:
        found = await info.context.services.audience.people.get(info.context.caller, parse_id(id))
        return Participant.of(*found) if found else None


@strawberry.type
class Mutation:
    @mutation("One who is in the audience already is a `CONFLICT`.")
    async def add_participant(self, info: Info, input: AddParticipantInput) -> ParticipantPayload:
        service, caller = info.context.services.audience.people, info.context.caller
        values: object = {} if input.values is None else input.values
        added = await service.add(
            caller, parse_id(input.form_id), input.identifier, values, is_test=input.is_test
        )
        return ParticipantPayload(participant=Participant.of(*added))

    @mutation(
        "A response that they have begun keeps the values that it was given. A new identifier or "
        "address ends their link, and they count as not invited."
    )
    async def update_participant(
        self, info: Info, input: UpdateParticipantInput
    ) -> ParticipantPayload:
        service, caller = info.context.services.audience.people, info.context.caller
        values: object = {} if input.values is None else input.values
        changed = await service.update(caller, parse_id(input.id), input.identifier, values)
        return ParticipantPayload(participant=Participant.of(*changed))

    @mutation("Their links stop working. Their responses and opt-outs stay.")
    async def remove_participants(self, info: Info, input: RemoveParticipantsInput) -> CountPayload:
        service, caller = info.context.services.audience.people, info.context.caller
        form_id, deletes_tests = parse_id(input.form_id), input.delete_test_submissions
        count = await service.remove(caller, form_id, input.which(), deletes_tests=deletes_tests)
        return CountPayload(count=count)

    @mutation("For their address, on every form. One that they made themselves can't be undone.")
    async def set_opt_out(self, info: Info, input: SetOptOutInput) -> ParticipantPayload:
        service, caller = info.context.services.audience.opt_outs, info.context.caller
        found = await service.set_for(caller, parse_id(input.id), opts_out=input.is_opted_out)
        return ParticipantPayload(participant=Participant.of(*found))

    @mutation("With their values and states, in a file that can be imported again.")
    async def export_participants(
        self, info: Info, input: ExportParticipantsInput
    ) -> ExportParticipantsPayload:
        service, caller = info.context.services.audience.downloads, info.context.caller
        form_id, where = parse_id(input.form_id), participant_filter(input.search, input.filter)
        url = await service.prepare(caller, form_id, where, with_links=input.with_links)
        return ExportParticipantsPayload(download_url=url)
