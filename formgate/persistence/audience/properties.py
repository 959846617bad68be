"""A tenant's match key, and its forms' properties."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from formgate.domain.audience.people import Audience, MatchKey
from formgate.domain.audience.properties import Property
from formgate.persistence.scope import Query, TenantScope, columns_of, values_of
from formgate.persistence.tables import audience_properties as properties
from formgate.persistence.tables import audience_settings, forms, participants

_COLUMNS = columns_of(Property, properties)


class Audiences:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def match_key(self) -> MatchKey:
        row = await self._scope.first(self._match_key())
        return row.match_key if row else MatchKey.EMAIL

    async def set_match_key(self, match_key: MatchKey) -> None:
        await self._scope.delete(audience_settings)
        await self._scope.insert(audience_settings, {"match_key": match_key})

    async def has_people(self) -> bool:
        """Counting those of forms in the trash, who can come back."""
        query = self._scope.select(participants, participants.c.id)
        return bool(await self._scope.first(query.limit(1)))

    async def get(self, form_id: int) -> Audience | None:
        """None if there is no such form."""
        found = await self._with(form_id)
        return found[0] if found else None

    async def counted(self, form_id: int) -> tuple[Audience, int, int] | None:
        """With how many real and test people it has."""
        count = self._scope.select(participants, sa.func.count())
        count = count.where(participants.c.form_id == form_id)
        found = await self._with(
            form_id, count.where(~participants.c.is_test), count.where(participants.c.is_test)
        )
        return (found[0], found[1][0], found[1][1]) if found else None

    async def property(self, property_id: int) -> Property | None:
        """Also one that is deleted."""
        return next(iter(await self._list(properties.c.id == property_id)), None)

    async def add(self, *new: Property) -> None:
        await self._scope.insert(properties, *map(values_of, new))

    async def save(self, changed: Property) -> None:
        await self._scope.update(properties, values_of(changed), properties.c.id == changed.id)

    async def remove(self, property_id: int) -> None:
        await self._scope.delete(properties, properties.c.id == property_id)

    async def remove_of_form(self, form_id: int) -> None:
        await self._scope.delete(properties, properties.c.form_id == form_id)

    async def _with(self, form_id: int, *scalars: Query) -> tuple[Audience, list[Any]] | None:
        columns = (query.scalar_subquery() for query in (self._match_key(), *scalars))
        query = self._scope.select(forms, *columns)
        row = await self._scope.first(
            query.where(forms.c.id == form_id, forms.c.deleted_at.is_(None))
        )
        if row is None:
            return None
        live = await self._list(properties.c.form_id == form_id, properties.c.deleted_at.is_(None))
        return Audience(form_id, row[0] or MatchKey.EMAIL, live), list(row[1:])

    def _match_key(self) -> Query:
        return self._scope.select(audience_settings, audience_settings.c.match_key)

    async def _list(self, *where: sa.ColumnElement[bool]) -> list[Property]:
        query = self._scope.select(properties, *_COLUMNS).where(*where).order_by(properties.c.id)
        return [Property(*row) for row in await self._scope.all(query)]


async def shift_coverage(
    scope: TenantScope, audience: Audience, more: Mapping[tuple[str, bool], int]
) -> None:
    """`more` is by a property's key, and whether the people are test people."""
    rows = [
        {"its": each.id, "real": more[each.key, False], "test": more[each.key, True]}
        for each in audience.properties
        if more[each.key, False] or more[each.key, True]
    ]
    column = properties.c
    is_it = (column.tenant_id == scope.tenant_id) & (column.id == sa.bindparam("its"))
    shifted = {
        "filled_real": column.filled_real + sa.bindparam("real"),
        "filled_test": column.filled_test + sa.bindparam("test"),
    }
    if rows:
        await scope.connection.execute(properties.update().where(is_it).values(shifted), rows)
