from dataclasses import replace

from formgate.auth.callers import Caller
from formgate.auth.form_rules import EditAction, check_view
from formgate.domain.audit import Action
from formgate.domain.errors import NotFoundError
from formgate.domain.permissions import Permission
from formgate.domain.reporting import EVERYONE, View, ViewSettings
from formgate.domain.selections import SubmissionSortField
from formgate.domain.text import checked_name
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.forms import existing
from formgate.services.reporting.saved import check_room
from formgate.services.tables import Tables
from formgate.surveyjs.table.conditions import answer_order


class ViewService:
    """Whoever sees responses may keep views of their own. Shared ones are for a form's editors."""

    def __init__(self, db: Database, tables: Tables) -> None:
        self._db = db
        self._tables = tables

    async def of_form(self, caller: Caller, form_id: int) -> list[View]:
        caller.require(Permission.SUBMISSIONS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            existing(await work.forms.get(form_id), "formId")
            return await work.views.of_form(caller.require_user().id, form_id)

    async def create(
        self, caller: Caller, form_id: int, name: str, settings: ViewSettings, *, is_shared: bool
    ) -> View:
        caller.require(Permission.SUBMISSIONS_VIEW)
        owner_id = _owner(caller, is_shared)
        await self._check(caller, form_id, settings)
        view = View(self._db.new_id(), checked_name(name), 1, settings, form_id, owner_id)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock("views")
            await _check_room(work, view)
            await work.views.add(view)
        return view

    async def update(
        self,
        caller: Caller,
        view_id: int,
        revision: int,
        name: str | None,
        settings: ViewSettings | None,
        is_shared: bool | None,
    ) -> View:
        caller.require(Permission.SUBMISSIONS_VIEW)
        if settings:
            async with self._db.read(caller.tenant_id) as work:
                view = await _changeable(work, caller, view_id)
            await self._check(caller, view.form_id, settings)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock("views")
            view = (await _changeable(work, caller, view_id)).changed(revision, name, settings)
            if is_shared is not None and is_shared != (view.owner_id == EVERYONE):
                view = replace(view, owner_id=_owner(caller, is_shared), revision=revision + 1)
            await _check_room(work, view)
            await work.views.save(view)
        return view

    async def delete(self, caller: Caller, view_id: int) -> None:
        caller.require(Permission.SUBMISSIONS_VIEW)
        async with self._db.write(caller.tenant_id) as work:
            view = await _changeable(work, caller, view_id)
            await work.views.delete(view)
            if view.owner_id == EVERYONE:
                await work.audit.add(caller.actor, Action.VIEW_DELETED, view.id, view.name)

    async def _check(self, caller: Caller, form_id: int, settings: ViewSettings) -> None:
        table = await self._tables.table(caller.tenant_id, form_id)
        await self._tables.select(caller.tenant_id, form_id, settings.where)
        if settings.sort.by is SubmissionSortField.ANSWER:
            answer_order(table, settings.sort.detail)
        for index, name in enumerate(settings.columns or ()):
            table.question(name, ["columns", index])


def _owner(caller: Caller, is_shared: bool) -> int:
    if is_shared:
        caller.require(Permission.FORMS_EDIT)
    return EVERYONE if is_shared else caller.require_user().id


async def _changeable(work: TenantWork, caller: Caller, view_id: int) -> View:
    view = await work.views.get(caller.require_user().id, view_id)
    if view is None:
        raise NotFoundError("There is no such view.", ["id"])
    check_view(caller, EditAction.EDIT, view.owner_id == EVERYONE)
    return view


async def _check_room(work: TenantWork, view: View) -> None:
    visible = await work.views.of_form(view.owner_id, view.form_id)
    check_room(view, [other for other in visible if other.owner_id == view.owner_id], "view")
