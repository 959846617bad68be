"""How every use case comes by a form's audience, and by people in it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, form_actions, require_for_forms
from formgate.domain.audience.people import Audience, Participant, ParticipantFilter
from formgate.domain.audit import Action
from formgate.domain.errors import ForbiddenError, InvalidError, LimitExceededError, NotFoundError
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.forms import existing

MATCH_KEY_LOCK = "match key"
MAX_IDS = 1_000
# People in one transaction, which is as long as another change has to wait.
BATCH_SIZE = 500


def require_managing(caller: Caller) -> None:
    require_for_forms(caller, FormAction.MANAGE_AUDIENCE)


def require_sending_links(caller: Caller) -> None:
    require_for_forms(caller, FormAction.SEND_PERSONAL_LINKS)


def require_setting_addresses(caller: Caller) -> None:
    """Campaigns mail a person's link to their address, so whoever sets it can get the link."""
    if FormAction.SEND_PERSONAL_LINKS not in form_actions(caller):
        raise ForbiddenError(
            "Setting a person's address needs the permission 'submissions.view', since the link "
            "that is mailed there shows their answers."
        )


async def audience_of(work: TenantWork, form_id: int, field: str = "formId") -> Audience:
    if (audience := await work.audiences.get(form_id)) is None:
        raise no_such_form(field)
    return audience


def no_such_form(field: str = "formId") -> NotFoundError:
    return NotFoundError("There is no such form.", [field])


async def lock_people(work: TenantWork, form_id: int) -> None:
    """Keeps out the form's deletion, a change of match key, and others who change its audience."""
    await work.forms.lock(form_id, shared=True)
    await work.lock(MATCH_KEY_LOCK, shared=True)
    await work.lock(f"people:{form_id}")
    await work.participants.expect_batches()


async def hold(work: TenantWork, form_id: int, field: str = "formId") -> Audience:
    await lock_people(work, form_id)
    return await audience_of(work, form_id, field)


@asynccontextmanager
async def changing(
    db: Database, tenant_id: int, form_id: int
) -> AsyncIterator[tuple[TenantWork, Audience]]:
    async with db.write(tenant_id) as work:
        yield work, await hold(work, form_id)


async def save_people(
    work: TenantWork, audience: Audience, changes: Sequence[tuple[Participant, Participant]]
) -> None:
    """Save people, each as they were and as they are to be.

    Someone whose address changes loses the link that went to the old one, and counts as uninvited.
    """
    await work.participants.save(audience, changes)
    if moved := [after.id for before, after in changes if audience.has_moved(before, after)]:
        await work.participants.revoke_links(moved)
        await work.recipients.remove_people(moved)


async def audit(
    work: TenantWork, caller: Caller, action: Action, form_id: int, detail: str
) -> None:
    form = existing(await work.forms.get(form_id), "formId")
    await work.audit.add(caller.actor, action, form.id, form.name, detail)


def counted(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"


def existing_person(person: Participant | None, field: str = "id") -> Participant:
    if person is None:
        raise NotFoundError("There is no such person.", [field])
    return person


def check_count(ids: Sequence[int], most: int = MAX_IDS) -> None:
    if len(ids) > most:
        raise LimitExceededError(f"Name at most {most:,} people at once.")


async def named_people(work: TenantWork, form_id: int, ids: Sequence[int]) -> list[Participant]:
    """In the order of `ids`, so that a place among them is one in the caller's input."""
    check_count(ids)
    found = await work.participants.by_id(form_id, ids)
    for index, person_id in enumerate(ids):
        if person_id not in found:
            raise NotFoundError("There is no such person.", ["participantIds", index])
    return [found[person_id] for person_id in ids]


def check_filter(audience: Audience, where: ParticipantFilter) -> None:
    for index, name in enumerate(where.not_filled_in):
        if audience.named(name) is None:
            path = ["filter", "notFilledIn", str(index)]
            raise InvalidError(f'There is no property "{name:.64}".', path)
