from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from formgate.domain.audience.people import (
    Audience,
    Participant,
    ParticipantFilter,
    ParticipantSortField,
    ParticipantState,
    Standing,
    address_key,
)
from formgate.domain.audience.properties import Property
from formgate.domain.documents import leaves
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.submitters import Personalization, person_key
from formgate.persistence.audience.properties import shift_coverage
from formgate.persistence.audience.states import IS_OPTED_OUT, of_response, rank, state_at, state_in
from formgate.persistence.dialects import for_update, json_text, matches, plan_afresh
from formgate.persistence.forms import has_live_form
from formgate.persistence.paging import Pager
from formgate.persistence.scope import Query, TenantScope, columns_of, values_of
from formgate.persistence.tables import campaign_recipients, participants, submissions
from formgate.persistence.types import findable

_person = participants.c
_COLUMNS = columns_of(Participant, participants)
_SORT_COLUMNS = {
    ParticipantSortField.IDENTIFIER: _person.sort_name,
    ParticipantSortField.CREATED_AT: _person.created_at,
}


class Participants:
    """Whoever adds, changes or removes people holds the form's people lock."""

    def __init__(self, scope: TenantScope, pager: Pager) -> None:
        self._scope = scope
        self._pager = pager

    async def expect_batches(self) -> None:
        await plan_afresh(self._scope.connection)

    async def get(self, participant_id: int, *, to_change: bool = False) -> Participant | None:
        query = self._all().where(_person.id == participant_id, has_live_form(participants))
        found = await self._list(for_update(query, participants) if to_change else query)
        return found[0] if found else None

    async def by_id(self, form_id: int, ids: Collection[int]) -> dict[int, Participant]:
        found = await self._list(self._all().where(_person.id.in_(ids)))
        return {person.id: person for person in found if person.form_id == form_id}

    async def by_identifier(self, form_id: int, given: Collection[str]) -> dict[str, Participant]:
        query = self._of_form(form_id).where(_person.identifier.in_(given))
        return {person.identifier: person for person in await self._list(query)}

    async def count_among(self, form_id: int, given: Collection[str]) -> int:
        these = (_person.form_id == form_id, _person.identifier.in_(given))
        return await self._scope.count(participants, *these)

    async def page(
        self,
        audience: Audience,
        where: ParticipantFilter,
        sort: Sort[ParticipantSortField],
        request: PageRequest,
    ) -> Page[Participant]:
        query = self._selected(audience, where)
        return await self._pager.page(query, Participant, _SORT_COLUMNS[sort.by], sort, request)

    async def after(
        self, audience: Audience, where: ParticipantFilter, last: str, size: int
    ) -> list[Participant]:
        """The next ones by identifier."""
        return await self._next(self._selected(audience, where), last, size)

    async def with_value(self, held: Property, last: str, size: int) -> list[Participant]:
        has_one = json_text(_person.stored, held.key).is_not(None)
        return await self._next(self._of_form(held.form_id).where(has_one), last, size)

    async def first_added(self, form_id: int, size: int) -> list[Participant]:
        """Test people come first. Each half can stop early in the index, as one sort couldn't."""
        ids = self._scope.select(participants, _person.id).where(_person.form_id == form_id)
        halves = (
            sa.select(ids.where(half).order_by(_person.id).limit(size).subquery())
            for half in (_person.is_test, ~_person.is_test)
        )
        found = await self._list(self._all().where(_person.id.in_(sa.union_all(*halves))))
        return sorted(found, key=lambda person: (not person.is_test, person.id))[:size]

    async def standings(self, ids: Collection[int]) -> dict[int, Standing]:
        is_opted_out = sa.case((IS_OPTED_OUT, 1), else_=0)
        columns = (state_in(None), of_response(sa.func.min(submissions.c.id)), is_opted_out)
        query = self._scope.select(participants, _person.id, *columns).where(_person.id.in_(ids))
        rows = await self._scope.all(query)
        return {row[0]: Standing(state_at(row[1]), row[2], bool(row[3])) for row in rows}

    async def states(
        self, audience: Audience, campaign_id: int | None
    ) -> Counter[ParticipantState]:
        """Of its real people."""
        real = self._selected(audience, ParticipantFilter(is_test=False, campaign_id=campaign_id))
        each = real.with_only_columns(state_in(campaign_id).label("state")).subquery()
        query = sa.select(each.c.state, sa.func.count()).group_by(each.c.state)
        return Counter({state_at(row[0]): row[1] for row in await self._scope.all(query)})

    async def tests_as(self, form_id: int, given: Collection[str], size: int) -> list[int]:
        """The test submissions that were opened as these."""
        column = submissions.c
        query = self._scope.select(submissions, column.id).where(
            column.form_id == form_id,
            column.personalization == Personalization.TEST,
            column.deleted_at.is_(None),
            column.submitter.in_(given),
        )
        return [row.id for row in await self._scope.all(query.limit(size))]

    async def response_ids(self, person: Participant) -> list[int]:
        """Of all that were given under their identifier, tests and those in the trash too."""
        column = submissions.c
        query = self._scope.select(submissions, column.id).where(
            column.form_id == person.form_id, column.person_key == person_key(person.identifier)
        )
        return [row.id for row in await self._scope.all(query)]

    async def add(self, audience: Audience, new: Sequence[Participant]) -> None:
        rows = (values_of(person) | _derived(audience, person) for person in new)
        await self._scope.insert(participants, *rows)
        await shift_coverage(self._scope, audience, _filled(new))

    async def save(
        self, audience: Audience, changes: Sequence[tuple[Participant, Participant]]
    ) -> None:
        """The identifier and values of each, as they were and as they are to be."""
        rows = [
            {"id": p.id, "identifier": p.identifier, "stored": p.stored, **_derived(audience, p)}
            for _, p in changes
        ]
        await self._scope.update_each(participants, "id", rows)
        more = _filled([after for _, after in changes])
        more.subtract(_filled([before for before, _ in changes]))
        await shift_coverage(self._scope, audience, more)

    async def remove(self, audience: Audience, people: Sequence[Participant]) -> None:
        await self._delete([person.id for person in people])
        fewer: Counter[tuple[str, bool]] = Counter()
        fewer.subtract(_filled(people))
        await shift_coverage(self._scope, audience, fewer)

    async def remove_some(self, form_id: int, size: int) -> bool:
        """Of a deleted form. False once there are none."""
        query = self._scope.select(participants, _person.id).where(_person.form_id == form_id)
        return await self._delete([row.id for row in await self._scope.all(query.limit(size))])

    async def issue_links(self, ids: Collection[int], now: datetime) -> None:
        these = (_person.id.in_(ids), _person.link_issued_at.is_(None), ~_person.is_test)
        await self._scope.update(participants, {"link_issued_at": now}, *these)

    async def revoke_links(self, ids: Collection[int]) -> None:
        revoked = {"link_issued_at": None, "link_generation": _person.link_generation + 1}
        await self._scope.update(participants, revoked, _person.id.in_(ids))

    async def lock_respondents(self, form_id: int, submission_ids: Collection[int]) -> None:
        keys = self._scope.select(submissions, submissions.c.person_key)
        theirs = _person.person_key.in_(keys.where(submissions.c.id.in_(submission_ids)))
        query = self._of_form(form_id).with_only_columns(_person.link_generation).where(theirs)
        await self._scope.all(for_update(query.order_by(_person.id), participants))

    async def mark_ended(self, form_id: int, keys: Collection[str], how: ParticipantState) -> None:
        these = (_person.form_id == form_id, _person.person_key.in_(keys))
        await self._scope.update(participants, {"ended_as": how}, *these)

    def _selected(self, audience: Audience, where: ParticipantFilter) -> Query:
        query = self._of_form(audience.form_id)
        if where.search:
            query = query.where(matches(_person.search_text, where.search))
        if where.is_test is not None:
            query = query.where(_person.is_test if where.is_test else ~_person.is_test)
        if where.not_filled_in:
            named = filter(None, map(audience.named, where.not_filled_in))
            keys = [each.key for each in named if each is not audience.key_property]
            lacks = (json_text(_person.stored, key).is_(None) for key in keys)
            query = query.where(sa.or_(sa.false(), *lacks))
        if where.states:
            query = query.where(state_in(where.campaign_id).in_(list(map(rank, where.states))))
        if where.campaign_id is not None:
            column = campaign_recipients.c
            recipients = self._scope.select(campaign_recipients, column.participant_id)
            query = query.where(
                _person.id.in_(recipients.where(column.campaign_id == where.campaign_id))
            )
        return query

    async def _delete(self, ids: Collection[int]) -> bool:
        await self._scope.delete(campaign_recipients, campaign_recipients.c.participant_id.in_(ids))
        return await self._scope.delete(participants, _person.id.in_(ids))

    def _all(self) -> Query:
        return self._scope.select(participants, *_COLUMNS)

    def _of_form(self, form_id: int) -> Query:
        return self._all().where(_person.form_id == form_id)

    async def _next(self, query: Query, last: str, size: int) -> list[Participant]:
        query = query.where(_person.identifier > last).order_by(_person.identifier)
        return await self._list(query.limit(size))

    async def _list(self, query: Query) -> list[Participant]:
        return [Participant(*row) for row in await self._scope.all(query)]


def _derived(audience: Audience, person: Participant) -> dict[str, Any]:
    texts = (str(leaf) for leaf in leaves(person.stored.value) if type(leaf) is not bool)
    address = audience.address(person)
    return findable(person.identifier, *texts) | {
        "person_key": person_key(person.identifier),
        "address_key": address and address_key(address),
    }


def _filled(people: Sequence[Participant]) -> Counter[tuple[str, bool]]:
    return Counter((key, person.is_test) for person in people for key in person.stored.value)
