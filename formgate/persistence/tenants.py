from collections.abc import Collection
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.account_links import Purpose
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.tenants import FormUsage, Tenant, TenantSortField, Usage
from formgate.domain.users import User
from formgate.persistence.dialects import matches
from formgate.persistence.paging import Pager
from formgate.persistence.scope import TenantScope, columns_of, values_of, without_ids
from formgate.persistence.tables import account_links as links
from formgate.persistence.tables import forms, submissions, tenants, users
from formgate.persistence.types import findable

TENANT_COLUMNS = columns_of(Tenant, tenants)
_SORT_COLUMNS = {
    TenantSortField.NAME: tenants.c.sort_name,
    TenantSortField.CREATED_AT: tenants.c.created_at,
}


class OwnTenant:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope
        self._is_it = tenants.c.id == scope.tenant_id

    async def find(self) -> Tenant | None:
        row = await self._scope.first(sa.select(*TENANT_COLUMNS).where(self._is_it))
        return Tenant(*row) if row else None

    async def get(self) -> Tenant:
        tenant = await self.find()
        assert tenant is not None
        return tenant

    async def save(self, tenant: Tenant) -> None:
        statement = tenants.update().where(self._is_it)
        await self._scope.connection.execute(statement, without_ids(_row(tenant)))

    async def usage(self) -> Usage:
        tenant_id = self._scope.tenant_id
        return (await _usage(self._scope.connection, [tenant_id]))[tenant_id]


class Tenants:
    """All of them, for platform administration."""

    def __init__(self, connection: AsyncConnection, pager: Pager) -> None:
        self._connection = connection
        self._pager = pager

    async def first_id(self) -> int | None:
        first: int | None = await self._connection.scalar(sa.select(sa.func.min(tenants.c.id)))
        return first

    async def add(self, tenant: Tenant) -> None:
        await self._connection.execute(tenants.insert(), _row(tenant))

    async def has_code(self, code: str) -> bool:
        return bool(await self._connection.scalar(sa.select(1).where(tenants.c.code == code)))

    async def by_id(self, tenant_ids: Collection[int]) -> dict[int, Tenant]:
        query = sa.select(*TENANT_COLUMNS).where(tenants.c.id.in_(tenant_ids))
        return {row.id: Tenant(*row) for row in await self._connection.execute(query)}

    async def page(
        self, search: str, sort: Sort[TenantSortField], request: PageRequest
    ) -> Page[Tenant]:
        query = sa.select(*TENANT_COLUMNS).select_from(tenants)
        if search:
            query = query.where(matches(tenants.c.search_text, search))
        return await self._pager.page(query, Tenant, _SORT_COLUMNS[sort.by], sort, request)

    async def usage(self, tenant_ids: Collection[int]) -> dict[int, Usage]:
        return await _usage(self._connection, tenant_ids)

    async def platform_admin_ids(self) -> dict[int, list[int]]:
        """By tenant."""
        query = sa.select(*users.c["tenant_id", "id"]).where(users.c.is_platform_admin == sa.true())
        found: dict[int, list[int]] = {}
        for tenant_id, user_id in await self._connection.execute(query.order_by(users.c.id)):
            found.setdefault(tenant_id, []).append(user_id)
        return found

    async def withdraw_invitations(self, sender: User) -> None:
        theirs = (links.c.user_id == sender.id, links.c.purpose == Purpose.INVITATION)
        await self._connection.execute(links.delete().where(*theirs))

    async def id_for_user(self, user_id: int) -> int | None:
        query = sa.select(users.c.tenant_id).where(users.c.id == user_id)
        tenant_id: int | None = await self._connection.scalar(query)
        return tenant_id


async def _usage(connection: AsyncConnection, tenant_ids: Collection[int]) -> dict[int, Usage]:
    people = sa.select(users.c.tenant_id, sa.func.count()).where(users.c.tenant_id.in_(tenant_ids))
    counts = {
        row[0]: row[1] for row in await connection.execute(people.group_by(users.c.tenant_id))
    }
    found = {tenant_id: Usage(counts.get(tenant_id, 0), []) for tenant_id in tenant_ids}
    its = (submissions.c.tenant_id == forms.c.tenant_id) & (submissions.c.form_id == forms.c.id)
    its &= submissions.c.deleted_at.is_(None)
    size = sa.func.coalesce(sa.func.sum(sa.cast(submissions.c.answers_size, sa.BigInteger)), 0)
    form = forms.c["tenant_id", "id", "name"]
    query = (
        sa.select(*form, sa.func.count(submissions.c.id).label("total"), size.label("size"))
        .select_from(forms.outerjoin(submissions, its))
        .where(forms.c.tenant_id.in_(tenant_ids), forms.c.deleted_at.is_(None))
        .group_by(*form)
        .order_by(sa.desc("size"), forms.c.id)
    )
    for row in await connection.execute(query):
        found[row.tenant_id].forms.append(FormUsage(row.id, row.name, row.total, int(row.size)))
    return found


def _row(tenant: Tenant) -> dict[str, Any]:
    return values_of(tenant) | findable(tenant.name, tenant.code, tenant.description)
