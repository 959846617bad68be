"""Finds the tenant for a globally unique key, before the caller's tenant is known."""

from collections.abc import Callable
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.account_links import AccountLink
from formgate.domain.api_keys import ApiKey
from formgate.domain.forms import Form
from formgate.domain.images import Image
from formgate.domain.sessions import Session
from formgate.domain.tenants import Tenant
from formgate.domain.users import Identity, Member, User
from formgate.persistence.account_links import LINK_COLUMNS
from formgate.persistence.api_keys import BY_SECRET, held_key
from formgate.persistence.forms import FORM_COLUMNS, form_and_tenant
from formgate.persistence.identities import IDENTITY_COLUMNS
from formgate.persistence.images import IMAGE_COLUMNS
from formgate.persistence.prepared import Prepared
from formgate.persistence.sessions import SESSION_COLUMNS
from formgate.persistence.tables import (
    account_links,
    forms,
    identities,
    images,
    sessions,
    tenants,
    users,
)
from formgate.persistence.tenants import TENANT_COLUMNS
from formgate.persistence.users import USER_COLUMNS

T = TypeVar("T")

_FORM = Prepared(
    sa.select(*FORM_COLUMNS, *TENANT_COLUMNS)
    .select_from(forms.join(tenants, tenants.c.id == forms.c.tenant_id))
    .where(forms.c.code == sa.bindparam("code"), forms.c.deleted_at.is_(None))
)


class Lookup:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def form(self, code: str) -> tuple[Form, Tenant] | None:
        rows = await _FORM.rows(self._connection, {"code": code})
        return form_and_tenant(rows[0]) if rows else None

    async def user(self, email: str) -> User | None:
        return await self._find(User, USER_COLUMNS, users.c.email == email)

    async def tenant(self, code: str) -> Tenant | None:
        return await self._find(Tenant, TENANT_COLUMNS, tenants.c.code == code)

    async def session(self, family_hash: str) -> Session | None:
        return await self._find(Session, SESSION_COLUMNS, sessions.c.family_hash == family_hash)

    async def link(self, token_hash: str) -> AccountLink | None:
        return await self._find(AccountLink, LINK_COLUMNS, account_links.c.token_hash == token_hash)

    async def identity(self, subject_hash: str) -> Identity | None:
        is_it = identities.c.subject_hash == subject_hash
        return await self._find(Identity, IDENTITY_COLUMNS, is_it)

    async def image(self, name: str) -> Image | None:
        """Several tenants may have it, with the same bytes."""
        return await self._find(Image, IMAGE_COLUMNS, images.c.name == name)

    async def api_key(self, secret_hash: str) -> tuple[ApiKey, Member] | None:
        return held_key(await BY_SECRET.rows(self._connection, {"secret_hash": secret_hash}))

    async def _find(
        self, entity: Callable[..., T], columns: list[sa.Column[Any]], where: sa.ColumnElement[bool]
    ) -> T | None:
        row = (await self._connection.execute(sa.select(*columns).where(where))).first()
        return entity(*row) if row else None
