from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from formgate.domain.clock import Clock
from formgate.domain.errors import ConflictError
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.roles import Role, SystemRole
from formgate.domain.users import Member, User, UserFilter, UserSortField
from formgate.persistence.dialects import for_update, matches
from formgate.persistence.paging import Pager
from formgate.persistence.roles import ROLE_COLUMNS, role_of
from formgate.persistence.scope import Query, TenantScope, columns_of, values_of
from formgate.persistence.tables import identities, roles, user_roles, users
from formgate.persistence.types import findable

USER_COLUMNS = columns_of(User, users)
# A row for each role that a user holds. Other columns may follow these.
MEMBERS = sa.select(*USER_COLUMNS, user_roles.c.is_mapped, *ROLE_COLUMNS).select_from(
    users.outerjoin(user_roles).outerjoin(roles)
)
MEMBER_WIDTH = len(MEMBERS.selected_columns)
_SORT_COLUMNS = {
    UserSortField.NAME: users.c.sort_name,
    UserSortField.CREATED_AT: users.c.created_at,
    UserSortField.LAST_SIGN_IN_AT: users.c.last_sign_in_at,
}
_HOLDS_IT = (user_roles.c.tenant_id == users.c.tenant_id) & (user_roles.c.user_id == users.c.id)


def member_of(rows: Sequence[Sequence[Any]]) -> Member:
    """From one user's rows of `MEMBERS`."""
    width = len(USER_COLUMNS)
    held: dict[bool, list[Role]] = {False: [], True: []}
    for is_mapped, *role in sorted(
        (row[width:MEMBER_WIDTH] for row in rows if row[width] is not None), key=itemgetter(0, 1)
    ):
        held[is_mapped].append(role_of(*role))
    return Member(User(*rows[0][:width]), tuple(held[False]), tuple(held[True]))


class Users:
    def __init__(self, scope: TenantScope, pager: Pager, clock: Clock) -> None:
        self._scope = scope
        self._pager = pager
        self._clock = clock

    async def get_for_update(self, user_id: int) -> User | None:
        row = await self._scope.first(for_update(self._all().where(users.c.id == user_id), users))
        return User(*row) if row else None

    async def by_id(self, user_ids: Collection[int]) -> dict[int, User]:
        query = self._scope.select(users, *USER_COLUMNS).where(users.c.id.in_(user_ids))
        return {row.id: User(*row) for row in await self._scope.all(query)}

    async def with_email(self, email: str) -> User | None:
        row = await self._scope.first(self._all().where(users.c.email == email))
        return User(*row) if row else None

    async def count(self) -> int:
        return await self._scope.count(users)

    async def member(self, user_id: int) -> Member | None:
        return (await self.members([user_id])).get(user_id)

    async def member_for_update(self, user_id: int) -> Member | None:
        return await self.member(user_id) if await self.get_for_update(user_id) else None

    async def members(self, user_ids: Collection[int]) -> dict[int, Member]:
        query = MEMBERS.where(users.c.tenant_id == self._scope.tenant_id, users.c.id.in_(user_ids))
        rows_by_user: dict[int, list[sa.Row[*tuple[Any, ...]]]] = {}
        for row in await self._scope.all(query):
            rows_by_user.setdefault(row[0], []).append(row)
        admin_ids, now = [admin.id for admin in await self.active_admins(limit=2)], self._clock()
        linked = self._scope.select(identities, identities.c.user_id)
        linked_ids = {
            r[0] for r in await self._scope.all(linked.where(identities.c.user_id.in_(user_ids)))
        }
        return {
            member.user.id: replace(
                member,
                is_last_admin=admin_ids == [member.user.id],
                is_linked=member.user.id in linked_ids,
                locked_out_until=member.user.locked_out_until(now),
            )
            for member in map(member_of, rows_by_user.values())
        }

    async def page(
        self, where: UserFilter, sort: Sort[UserSortField], request: PageRequest
    ) -> Page[Member]:
        query = self._all()
        if where.search:
            query = query.where(matches(users.c.search_text, where.search))
        if where.role_id is not None:
            query = query.where(sa.exists().where(_HOLDS_IT, user_roles.c.role_id == where.role_id))
        if where.is_locked is not None:
            query = query.where(users.c.is_locked == where.is_locked)
        page = await self._pager.page(query, User, _SORT_COLUMNS[sort.by], sort, request)
        members = await self.members([user.id for user in page.items])
        return page.holding([members[user.id] for user in page.items if user.id in members])

    async def active_admins(
        self, limit: int | None = None, *, or_mapped: bool = False
    ) -> list[User]:
        """The provider can take a mapped role back at any time, so by default it doesn't count."""
        is_admin = (
            sa.exists()
            .select_from(user_roles.join(roles))
            .where(_HOLDS_IT, roles.c.system_role == SystemRole.ADMIN)
            .where(*([] if or_mapped else [user_roles.c.is_mapped == sa.false()]))
        )
        query = self._all().where(is_admin, users.c.is_locked == sa.false()).order_by(users.c.id)
        return [User(*row) for row in await self._scope.all(query.limit(limit))]

    async def add(self, user: User) -> None:
        try:
            await self._scope.insert(users, _row(user))
        except sa.exc.IntegrityError as error:
            raise _address_taken() from error

    async def save(self, user: User) -> None:
        """One that was read for update."""
        try:
            await self._scope.update(users, _row(user), users.c.id == user.id)
        except sa.exc.IntegrityError as error:
            raise _address_taken() from error

    async def set_roles(
        self, user: User, held: Iterable[Role], *, are_mapped: bool = False
    ) -> None:
        these = (user_roles.c.user_id == user.id, user_roles.c.is_mapped == are_mapped)
        rows = ({"user_id": user.id, "role_id": r.id, "is_mapped": are_mapped} for r in held)
        await self._scope.delete(user_roles, *these)
        await self._scope.insert(user_roles, *rows)

    async def delete(self, user: User) -> None:
        await self._scope.delete(user_roles, user_roles.c.user_id == user.id)
        await self._scope.delete(users, users.c.id == user.id)

    def _all(self) -> Query:
        return self._scope.select(users, *USER_COLUMNS)


def _row(user: User) -> dict[str, Any]:
    return values_of(user) | findable(user.name, user.email)


def _address_taken() -> ConflictError:
    """Only someone who has proved that they read its mail gets this far."""
    return ConflictError("This address already has an account. Sign in, or reset its password.")
