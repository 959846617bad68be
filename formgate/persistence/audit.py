from collections.abc import Callable
from itertools import pairwise
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.audit import ERASED, Action, Actor, AuditEntry, AuditFilter
from formgate.domain.clock import Clock
from formgate.domain.ids import MAX_ID
from formgate.domain.paging import NEWEST_FIRST, Page, PageRequest
from formgate.domain.text import searchable
from formgate.domain.users import User
from formgate.persistence.dialects import matches
from formgate.persistence.paging import Pager, within
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import audit_entries as entries

_OWN_COLUMNS = entries.c["id", "occurred_at", "action", "subject_id", "subject", "detail"]
_COLUMNS = (*_OWN_COLUMNS, *columns_of(Actor, entries))


class AuditLog:
    """Entries commit with what they record, and change only when a user erases their account."""

    def __init__(
        self, scope: TenantScope, pager: Pager, new_id: Callable[[], int], clock: Clock
    ) -> None:
        self._scope = scope
        self._pager = pager
        self._new_id = new_id
        self._clock = clock

    async def add(
        self, actor: Actor, action: Action, subject_id: int, subject: str, detail: str | None = None
    ) -> None:
        row = values_of(actor) | {
            "id": self._new_id(),
            "occurred_at": self._clock(),
            "action": action.value,
            "subject_id": subject_id,
            "subject": subject,
            "detail": detail or None,
            "search_text": searchable(f"{subject}\n{detail or ''}"),
        }
        await self._scope.insert(entries, row)

    async def add_about(
        self, actor: Actor, action: Action, user: User, detail: str | None = None
    ) -> None:
        await self.add(actor, action, user.id, user.email, detail)

    async def page(self, where: AuditFilter, request: PageRequest) -> Page[AuditEntry]:
        query = self._scope.select(entries, *_COLUMNS)
        query = query.where(*within(entries.c.occurred_at, where.occurred))
        if where.search:
            searched = entries.c["search_text", "email", "ip_address"]
            query = query.where(sa.or_(*(matches(column, where.search) for column in searched)))
        if where.actions:
            query = query.where(entries.c.action.in_(where.actions))
        if where.actor_id is not None:
            query = query.where(entries.c.user_id == where.actor_id)
        if where.subject_id is not None:
            query = query.where(entries.c.subject_id == where.subject_id)
        return await self._pager.page(query, _entry, entries.c.occurred_at, NEWEST_FIRST, request)


async def anonymize(connection: AsyncConnection, user: User) -> dict[str, int]:
    """In every tenant, where a former platform admin may have acted.

    Returns each address that they had, with the id from which on it may be someone else's.
    """
    is_theirs = entries.c.subject_id == user.id
    trail = sa.select(entries.c.subject, entries.c.id).where(is_theirs).order_by(entries.c.id)
    rows = (await connection.execute(trail)).all()
    addresses = {old.subject: new.id for old, new in pairwise(rows) if old.subject != new.subject}
    addresses[user.email] = MAX_ID
    # An invitation has an id of its own, and names the address.
    was_invited = sa.and_(
        entries.c.tenant_id == user.tenant_id,
        entries.c.action.in_([Action.INVITED.value, Action.INVITATION_CANCELED.value]),
        sa.or_(*((entries.c.subject == a) & (entries.c.id < end) for a, end in addresses.items())),
    )
    was_guessed_at = is_theirs & entries.c.user_id.is_(None)
    for where, values in (
        (is_theirs | was_invited, {"subject": ERASED, "search_text": ""}),
        (entries.c.user_id == user.id, {"email": None, "ip_address": None}),
        (was_guessed_at, {"ip_address": None}),
    ):
        await connection.execute(entries.update().where(where).values(values))
    return addresses


def _entry(*row: Any) -> AuditEntry:
    entry_id, occurred_at, action, subject_id, subject, detail, *actor = row
    return AuditEntry(entry_id, occurred_at, action, subject_id, subject, detail, Actor(*actor))
