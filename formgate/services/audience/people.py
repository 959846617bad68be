"""The people on a form, one at a time or by a filter."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.domain.audience.campaigns import Recipient
from formgate.domain.audience.people import (
    Audience,
    Participant,
    ParticipantFilter,
    ParticipantSortField,
    Standing,
    checked_values,
)
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.errors import ConflictError, InvalidError
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.audience.corrections import move_responses
from formgate.services.audience.roster import (
    BATCH_SIZE,
    audience_of,
    audit,
    changing,
    check_count,
    check_filter,
    counted,
    existing_person,
    hold,
    require_managing,
    require_setting_addresses,
    save_people,
)

# A person's values can be read only with their form's properties.
Entry = tuple[Audience, Participant]


class PeopleService:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def page(
        self,
        caller: Caller,
        form_id: int,
        where: ParticipantFilter,
        sort: Sort[ParticipantSortField],
        request: PageRequest,
    ) -> tuple[Audience, Page[Participant]]:
        require_managing(caller)
        async with self._db.read(caller.tenant_id) as work:
            audience = await audience_of(work, form_id)
            check_filter(audience, where)
            return audience, await work.participants.page(audience, where, sort, request)

    async def get(self, caller: Caller, person_id: int) -> Entry | None:
        require_managing(caller)
        async with self._db.read(caller.tenant_id) as work:
            person = await work.participants.get(person_id)
            return (await audience_of(work, person.form_id), person) if person else None

    async def standings(self, caller: Caller, ids: Collection[int]) -> dict[int, Standing]:
        """Only for people who have been shown to the caller."""
        async with self._db.read(caller.tenant_id) as work:
            return await work.participants.standings(ids)

    async def deliveries(self, caller: Caller, ids: Collection[int]) -> dict[int, list[Recipient]]:
        """Only for people who have been shown to the caller."""
        async with self._db.read(caller.tenant_id) as work:
            return await work.recipients.of_people(ids)

    async def add(
        self, caller: Caller, form_id: int, identifier: str, values: Any, *, is_test: bool
    ) -> Entry:
        require_managing(caller)
        async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
            identifier = await _unused(work, audience, identifier)
            blank = Participant(self._db.new_id(), form_id, identifier, is_test, self._clock())
            new = _with(audience, blank, values)
            _check_address(caller, audience, blank, new)
            await work.participants.add(audience, [new])
        return audience, new

    async def update(
        self, caller: Caller, person_id: int, identifier: str | None, values: Any
    ) -> Entry:
        require_managing(caller)
        async with self._db.write(caller.tenant_id) as work:
            audience, before = await held_person(work, person_id)
            after = before
            if (
                identifier is not None
                and audience.match_key.matching(identifier) != before.identifier
            ):
                after = replace(before, identifier=await _unused(work, audience, identifier))
            after = _with(audience, after, values)
            _check_address(caller, audience, before, after)
            if after != before:
                await save_people(work, audience, [(before, after)])
            if after.identifier != before.identifier:
                await move_responses(work, caller.editor, audience, before, after, self._clock())
            if audience.has_moved(before, after):
                detail = f"Person {after.id}."
                await audit(work, caller, Action.PERSON_CORRECTED, after.form_id, detail)
                after = existing_person(await work.participants.get(person_id))
        return audience, after

    async def remove(
        self,
        caller: Caller,
        form_id: int,
        which: Sequence[int] | ParticipantFilter,
        *,
        deletes_tests: bool,
    ) -> int:
        """How many. Each batch commits, so the same request again finishes one that broke off."""
        require_managing(caller)
        if deletes_tests:
            require_for_forms(caller, FormAction.TEST_AS_PERSON)
        if not isinstance(which, ParticipantFilter):
            check_count(which)
        removed, last = 0, ""
        while True:
            async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
                if isinstance(which, ParticipantFilter):
                    check_filter(audience, which)
                    people = await work.participants.after(audience, which, last, BATCH_SIZE)
                else:
                    people = list((await work.participants.by_id(form_id, which)).values())
                await work.participants.remove(audience, people)
                await work.replies.forget_data()
                if deletes_tests:
                    await self._delete_tests(work, caller, form_id, people)
                if people:
                    await audit(work, caller, Action.PEOPLE_REMOVED, form_id, counted(len(people)))
            removed += len(people)
            if len(people) < BATCH_SIZE:
                return removed
            last = people[-1].identifier

    async def _delete_tests(
        self, work: TenantWork, caller: Caller, form_id: int, people: list[Participant]
    ) -> None:
        """A real person never loses one."""
        names = [person.identifier for person in people if person.is_test]
        while ids := await work.participants.tests_as(form_id, names, 100):
            for submission in await work.submissions.by_id(ids, to_change=True):
                submission.delete(caller.editor, self._clock())
                await work.submissions.save(submission)


async def held_person(work: TenantWork, person_id: int) -> Entry:
    seen = existing_person(await work.participants.get(person_id))
    audience = await hold(work, seen.form_id, "id")
    return audience, existing_person(await work.participants.get(person_id))


async def _unused(work: TenantWork, audience: Audience, given: str) -> str:
    identifier = audience.match_key.identifier(given)
    if await work.participants.by_identifier(audience.form_id, [identifier]):
        raise ConflictError("This person is in the audience already.", ["identifier"])
    return identifier


def _check_address(
    caller: Caller, audience: Audience, before: Participant, after: Participant
) -> None:
    is_new_address = audience.address(after) not in (None, audience.address(before))
    if not after.is_test and (is_new_address or after.identifier != before.identifier):
        require_setting_addresses(caller)


def _with(audience: Audience, person: Participant, values: Any) -> Participant:
    for name in checked_values(values, ["values"]):
        if audience.named(name) is None:
            raise InvalidError(f'There is no property "{name:.64}".', ["values", name])
    return audience.written(person, values, ["values"])
