"""Finds the tenant for a globally unique key, before the caller's tenant is known."""

from collections.abc import Callable
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.forms import Form
from formgate.domain.users import Session, User
from formgate.persistence.forms import FORM_COLUMNS
from formgate.persistence.scope import columns_of
from formgate.persistence.tables import forms, sessions, users
from formgate.persistence.users import USER_COLUMNS

T = TypeVar("T")
_SESSION_COLUMNS = columns_of(Session, sessions)


class Lookup:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def form(self, code: str) -> Form | None:
        live = forms.c.deleted_at.is_(None)
        return await self._find(Form, FORM_COLUMNS, (forms.c.code == code) & live)

    async def user(self, email: str) -> User | None:
        return await self._find(User, USER_COLUMNS, users.c.email == email)

    async def session(self, token_hash: str) -> Session | None:
        return await self._find(
            Session, _SESSION_COLUMNS, sessions.c.refresh_token_hash == token_hash
        )

    async def _find(
        self, entity: Callable[..., T], columns: list[sa.Column[Any]], where: sa.ColumnElement[bool]
    ) -> T | None:
        row = (await self._connection.execute(sa.select(*columns).where(where))).first()
        return entity(*row) if row else None
