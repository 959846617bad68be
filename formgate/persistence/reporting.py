"""Saved views and export presets."""

from typing import Any

import msgspec
import sqlalchemy as sa

from formgate.domain.documents import Document
from formgate.domain.exports import ExportOptions
from formgate.domain.reporting import EVERYONE, Preset, Saved, View, ViewSettings
from formgate.persistence.forms import has_live_form
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import export_presets, submission_views


class Views:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def get(self, user_id: int, view_id: int) -> View | None:
        found = await self._seen_by(user_id, submission_views.c.id == view_id)
        return found[0] if found else None

    async def of_form(self, user_id: int, form_id: int) -> list[View]:
        return await self._seen_by(user_id, submission_views.c.form_id == form_id)

    async def add(self, view: View) -> None:
        await self._scope.insert(submission_views, _row(view))

    async def save(self, view: View) -> None:
        await self._scope.update(submission_views, _row(view), submission_views.c.id == view.id)

    async def delete(self, view: View) -> None:
        await self._scope.delete(submission_views, submission_views.c.id == view.id)

    async def delete_private(self, user_id: int) -> None:
        await self._scope.delete(submission_views, submission_views.c.owner_id == user_id)

    async def _seen_by(self, user_id: int, where: sa.ColumnElement[bool]) -> list[View]:
        table = submission_views
        query = self._scope.select(table, *columns_of(View, table)).order_by(table.c.id)
        query = query.where(where, table.c.owner_id.in_([EVERYONE, user_id]), has_live_form(table))
        return [View(**_fields(row, ViewSettings)) for row in await self._scope.all(query)]


class Presets:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def all(self) -> list[Preset]:
        query = self._scope.select(export_presets, *columns_of(Preset, export_presets))
        rows = await self._scope.all(query.order_by(export_presets.c.id))
        return [Preset(**_fields(row, ExportOptions)) for row in rows]

    async def add(self, *presets: Preset) -> None:
        await self._scope.insert(export_presets, *map(_row, presets))

    async def save(self, preset: Preset) -> None:
        await self._scope.update(export_presets, _row(preset), export_presets.c.id == preset.id)

    async def delete(self, preset: Preset) -> None:
        await self._scope.delete(export_presets, export_presets.c.id == preset.id)


def _row(saved: Saved[Any]) -> dict[str, Any]:
    return values_of(saved) | {"settings": Document.of(msgspec.to_builtins(saved.settings))}


def _fields(row: sa.Row[*tuple[Any, ...]], settings: type) -> dict[str, Any]:
    return row._asdict() | {"settings": msgspec.convert(row.settings.value, settings)}
