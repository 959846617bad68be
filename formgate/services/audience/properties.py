"""A tenant's match key, and a form's properties."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from formgate.auth.callers import Caller
from formgate.domain.audience.campaigns import CampaignStatus
from formgate.domain.audience.people import Audience, MatchKey, ParticipantState
from formgate.domain.audience.properties import (
    MAX_PROPERTIES,
    Property,
    PropertyChanges,
    PropertyType,
)
from formgate.domain.audit import Action
from formgate.domain.changes import with_changes
from formgate.domain.clock import Clock
from formgate.domain.errors import BusyError, ConflictError, LimitExceededError, NotFoundError
from formgate.domain.permissions import Permission
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.audience.roster import (
    BATCH_SIZE,
    MATCH_KEY_LOCK,
    audience_of,
    audit,
    changing,
    hold,
    lock_people,
    no_such_form,
    require_managing,
)

# The request does so many, and the worker the rest.
_BATCHES_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class AudienceSettings:
    match_key: MatchKey
    is_locked: bool


@dataclass(frozen=True, slots=True)
class Overview:
    """The match key's property counts as filled in for everyone."""

    audience: Audience
    real_count: int
    test_count: int

    @property
    def properties(self) -> list[Property]:
        everyone = (self.real_count, self.test_count)
        return [
            replace(each, filled_real=everyone[0], filled_test=everyone[1])
            if each is self.audience.key_property
            else each
            for each in self.audience.properties
        ]


class PropertyService:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def settings(self, caller: Caller) -> AudienceSettings:
        if not caller.can(Permission.SETTINGS_VIEW):
            require_managing(caller)
        async with self._db.read(caller.tenant_id) as work:
            return await _settings(work)

    async def set_match_key(self, caller: Caller, match_key: MatchKey) -> AudienceSettings:
        caller.require(Permission.SETTINGS_MANAGE)
        async with self._db.write(caller.tenant_id) as work:
            if await work.audiences.match_key() is not match_key:
                await work.lock(MATCH_KEY_LOCK)
                if await work.audiences.has_people():
                    message = (
                        "The match key can't change while a form has people, even in the trash."
                    )
                    raise ConflictError(message, ["matchKey"])
                await work.audiences.set_match_key(match_key)
                action = Action.MATCH_KEY_CHANGED
                await work.audit.add(caller.actor, action, work.tenant_id, match_key.value)
            return await _settings(work)

    async def overview(self, caller: Caller, form_id: int) -> Overview:
        require_managing(caller)
        async with self._db.read(caller.tenant_id) as work:
            return await overview_of(work, form_id)

    async def states(self, caller: Caller, form_id: int) -> Counter[ParticipantState]:
        require_managing(caller)
        async with self._db.read(caller.tenant_id) as work:
            return await work.participants.states(await audience_of(work, form_id), None)

    async def create(
        self, caller: Caller, form_id: int, name: str, type: PropertyType, given: PropertyChanges
    ) -> Property:
        require_managing(caller)
        blank = Property(self._db.new_id(), form_id, name.strip(), type, "", self._clock())
        new = _checked(with_changes(blank, given))
        async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
            await add_properties(work, audience, [new])
            return await _as_shown(work, new)

    async def update(self, caller: Caller, property_id: int, changes: PropertyChanges) -> Property:
        require_managing(caller)
        async with self._db.write(caller.tenant_id) as work:
            changed = _checked(with_changes(await _held(work, property_id), changes))
            await work.audiences.save(changed)
            return await _as_shown(work, changed)

    async def delete(self, caller: Caller, property_id: int) -> None:
        require_managing(caller)
        async with self._db.write(caller.tenant_id) as work:
            gone = await _held(work, property_id)
            for campaign in await work.campaigns.of_form(gone.form_id):
                is_under_way = campaign.status.is_active or campaign.status is CampaignStatus.PAUSED
                if is_under_way and campaign.uses(gone.variable_name):
                    raise ConflictError(f'The mail of "{campaign.name}" uses it.', ["id"])
            await work.audiences.save(replace(gone, deleted_at=self._clock()))
            await audit(work, caller, Action.PROPERTY_DELETED, gone.form_id, gone.variable_name)
        with suppress(BusyError):
            await self._purge(caller.tenant_id, gone.id, range(_BATCHES_AT_ONCE))

    async def purge_deleted(self) -> None:
        async with self._db.platform(write=False) as platform:
            due = await platform.agenda.deleted_properties()
        for tenant_id, ids in due.items():
            for property_id in ids:
                await self._purge(tenant_id, property_id, count())

    async def _purge(self, tenant_id: int, property_id: int, rounds: Iterable[int]) -> None:
        """No read shows a deleted property's values, but they would stay in the database."""
        last = ""
        for _ in rounds:
            async with self._db.write(tenant_id) as work:
                if (gone := await work.audiences.property(property_id)) is None:
                    return
                await lock_people(work, gone.form_id)
                if (audience := await work.audiences.get(gone.form_id)) is None:
                    return
                people = await work.participants.with_value(gone, last, BATCH_SIZE)
                await work.participants.save(
                    audience, [(p, audience.written(p, {})) for p in people]
                )
                if len(people) < BATCH_SIZE:
                    await work.audiences.remove(gone.id)
                    return
            last = people[-1].identifier


async def overview_of(work: TenantWork, form_id: int) -> Overview:
    if (found := await work.audiences.counted(form_id)) is None:
        raise no_such_form()
    return Overview(*found)


async def add_properties(work: TenantWork, held: Audience, new: list[Property]) -> None:
    if len(held.properties) + len(new) > MAX_PROPERTIES:
        raise LimitExceededError(f"A form has at most {MAX_PROPERTIES} properties.")
    for each in new:
        if held.named(each.variable_name):
            message = f'There is a property "{each.variable_name}" already.'
            raise ConflictError(message, ["variableName"])
    await work.audiences.add(*new)


async def _settings(work: TenantWork) -> AudienceSettings:
    return AudienceSettings(await work.audiences.match_key(), await work.audiences.has_people())


async def _held(work: TenantWork, property_id: int) -> Property:
    if seen := await work.audiences.property(property_id):
        for each in (await hold(work, seen.form_id, "id")).properties:
            if each.id == property_id:
                return each
    raise NotFoundError("There is no such property.", ["id"])


async def _as_shown(work: TenantWork, stored: Property) -> Property:
    shown = (await overview_of(work, stored.form_id)).properties
    return next(each for each in shown if each.id == stored.id)


def _checked(given: Property) -> Property:
    choices = tuple(choice.strip() for choice in given.choices)
    tidy = replace(given, label=given.label.strip() or given.variable_name, choices=choices)
    tidy.check()
    return tidy
