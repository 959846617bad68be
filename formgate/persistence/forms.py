from collections.abc import Collection, Sequence
from datetime import datetime
from enum import Enum
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec import UNSET

from formgate.domain.documents import Document
from formgate.domain.events import EventName
from formgate.domain.forms import Form, FormFilter, FormSortField, FormVersion
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.submissions import TRASH_RETENTION
from formgate.domain.tenants import Tenant
from formgate.persistence.dialects import contains, for_update, matches, take_lock
from formgate.persistence.outbox import Outbox
from formgate.persistence.paging import Pager, within
from formgate.persistence.prepared import Prepared
from formgate.persistence.scope import ById, Query, TenantScope, columns_of, select_own, values_of
from formgate.persistence.tables import form_versions, forms, quotas, tenants
from formgate.persistence.tenants import TENANT_COLUMNS
from formgate.persistence.types import Words, findable

FORM_COLUMNS = columns_of(Form, forms)
_VERSION_COLUMNS = columns_of(FormVersion, form_versions)
_SORT_COLUMNS = {
    FormSortField.NAME: forms.c.sort_name,
    FormSortField.CREATED_AT: forms.c.created_at,
    FormSortField.MODIFIED_AT: forms.c.modified_at,
}
_IS_LIVE = forms.c.deleted_at.is_(None)
_FORMS = ById(select_own(forms, *FORM_COLUMNS).where(_IS_LIVE))
_DRAFTS = ById(select_own(forms, forms.c.id, forms.c.draft).where(_IS_LIVE))
_DEFINITIONS = ById(select_own(form_versions, form_versions.c.id, form_versions.c.definition))
_HAS_QUOTAS = sa.exists().where(
    quotas.c.tenant_id == forms.c.tenant_id, quotas.c.form_id == forms.c.id
)
_HELD = Prepared(
    select_own(forms, sa.case((_HAS_QUOTAS, 1), else_=0), *FORM_COLUMNS, *TENANT_COLUMNS).where(
        _IS_LIVE, forms.c.id == sa.bindparam("id"), tenants.c.id == forms.c.tenant_id
    )
)


class _TrashSortField(Enum):
    DELETED_AT = "DELETED_AT"


class HeldForm(NamedTuple):
    form: Form
    tenant: Tenant
    has_quotas: bool


def form_and_tenant(row: Sequence[Any]) -> tuple[Form, Tenant]:
    split = len(FORM_COLUMNS)
    return Form(*row[:split]), Tenant(*row[split:])


def _held(has_quotas: int, *row: Any) -> HeldForm:
    return HeldForm(*form_and_tenant(row), bool(has_quotas))


def is_live(tenant_id: object, form_id: object) -> sa.ColumnElement[bool]:
    return sa.exists().where(forms.c.tenant_id == tenant_id, forms.c.id == form_id, _IS_LIVE)


def form_lock(tenant_id: int, form_id: int) -> str:
    return f"{tenant_id}:form:{form_id}"


def has_live_form(table: sa.Table) -> sa.ColumnElement[bool]:
    """Deleting a form marks only its own row. This puts what belongs to it out of reach."""
    return is_live(table.c.tenant_id, table.c.form_id)


def is_in_trash(now: datetime) -> sa.ColumnElement[bool]:
    return (forms.c.deleted_at > now - TRASH_RETENTION) & forms.c.erased_at.is_(None)


def is_gone_for_good(now: datetime) -> sa.ColumnElement[bool]:
    return (forms.c.deleted_at <= now - TRASH_RETENTION) | forms.c.erased_at.is_not(None)


class Forms:
    def __init__(self, scope: TenantScope, pager: Pager, outbox: Outbox) -> None:
        self._scope = scope
        self._pager = pager
        self._outbox = outbox
        self._held: dict[int, HeldForm | None] = {}

    async def lock(self, form_id: int, *, shared: bool) -> None:
        """Whatever adds or ends a submission shares it, before any other lock. Deleting the form,
        limiting it and changing its quotas have it alone, and so miss none of those."""
        name = form_lock(self._scope.tenant_id, form_id)
        await take_lock(self._scope.connection, name, shared=shared)

    async def hold(self, form_id: int) -> HeldForm | None:
        """Shares its lock, and then reads it, once for the unit of work."""
        if form_id not in self._held:
            await self.lock(form_id, shared=True)
            rows = await self._scope.rows(_HELD, id=form_id)
            self._held[form_id] = _held(*rows[0]) if rows else None
        return self._held[form_id]

    async def get(self, form_id: int) -> Form | None:
        return (await self.by_id([form_id])).get(form_id)

    async def get_for_update(self, form_id: int) -> Form | None:
        query = self._live(*FORM_COLUMNS).where(forms.c.id == form_id)
        row = await self._scope.first(for_update(query, forms))
        return Form(*row) if row else None

    async def by_id(self, form_ids: Collection[int]) -> dict[int, Form]:
        return {row[0]: Form(*row) for row in await _FORMS.rows(self._scope, form_ids)}

    async def drafts(self, form_ids: Collection[int]) -> dict[int, Document]:
        return {row[0]: row[1] for row in await _DRAFTS.rows(self._scope, form_ids)}

    async def page(
        self, where: FormFilter, sort: Sort[FormSortField], request: PageRequest
    ) -> Page[Form]:
        query = self._live(*FORM_COLUMNS).where(
            *within(forms.c.created_at, where.created),
            *within(forms.c.modified_at, where.modified),
        )
        if where.folder_id is not UNSET:
            query = query.where(forms.c.folder_id == where.folder_id)
        if where.search:
            query = query.where(matches(forms.c.search_text, where.search))
        return await self._pager.page(query, Form, _SORT_COLUMNS[sort.by], sort, request)

    async def trash(self, now: datetime, request: PageRequest) -> Page[Form]:
        """The last to be deleted first."""
        query = self._scope.select(forms, *FORM_COLUMNS).where(is_in_trash(now))
        sort = Sort(_TrashSortField.DELETED_AT, descending=True)
        return await self._pager.page(query, Form, forms.c.deleted_at, sort, request)

    async def trashed_for_update(self, form_id: int, now: datetime) -> Form | None:
        query = self._scope.select(forms, *FORM_COLUMNS)
        query = query.where(forms.c.id == form_id, is_in_trash(now))
        row = await self._scope.first(for_update(query, forms))
        return Form(*row) if row else None

    async def mentioning(self, word: str, now: datetime) -> list[int]:
        """Those whose draft has this lower-case word anywhere, with those in the trash."""
        has_it = contains(sa.func.lower(sa.cast(forms.c.draft, Words)), word)
        query = self._scope.select(forms, forms.c.id).where(_IS_LIVE | is_in_trash(now), has_it)
        return [row.id for row in await self._scope.all(query.order_by(forms.c.id))]

    async def with_draft_for_update(self, form_id: int) -> tuple[Form, Document]:
        """Whether or not it is deleted."""
        query = self._scope.select(forms, forms.c.draft, *FORM_COLUMNS)
        [(draft, *row)] = await self._scope.all(
            for_update(query.where(forms.c.id == form_id), forms)
        )
        return Form(*row), draft

    async def counts_by_folder(self) -> dict[int | None, int]:
        query = self._live(forms.c.folder_id, sa.func.count()).group_by(forms.c.folder_id)
        return {row[0]: row[1] for row in await self._scope.all(query)}

    async def referring_to(self, folder_or_theme_id: int) -> list[Form]:
        """Locked, and with those that are deleted, which hold the foreign key all the same."""
        refers = sa.or_(*(c == folder_or_theme_id for c in forms.c["folder_id", "theme_id"]))
        query = self._scope.select(forms, *FORM_COLUMNS).where(refers).order_by(forms.c.id)
        return [Form(*row) for row in await self._scope.all(for_update(query, forms))]

    async def mark_erased(self, form_id: int, now: datetime) -> None:
        await self._scope.update(forms, {"erased_at": now}, forms.c.id == form_id)

    async def expired_count(self, form_id: int) -> int:
        """How many of its completed responses retention has erased."""
        query = self._scope.select(forms, forms.c.expired_count).where(forms.c.id == form_id)
        return int((await self._scope.all(query))[0][0])

    async def count_expired(self, form_id: int, more: int) -> None:
        counted = {"expired_count": forms.c.expired_count + more}
        await self._scope.update(forms, counted, forms.c.id == form_id)

    async def add(self, form: Form) -> None:
        await self._scope.insert(forms, _row(form))
        await self._outbox.add(form.events)

    async def save(self, form: Form) -> None:
        if form.events:
            await self._scope.update(forms, _row(form), forms.c.id == form.id)
            # A deleted form changes only when it loses a part of the library, which is no news.
            news = [
                e for e in form.events if not form.deleted_at or e.name == EventName.FORM_DELETED
            ]
            form.events.clear()
            await self._outbox.add(news)

    def _live(self, *columns: sa.ColumnElement[Any]) -> Query:
        return self._scope.select(forms, *columns).where(_IS_LIVE)


def _row(form: Form) -> dict[str, Any]:
    return values_of(form) | {
        **findable(form.name, form.description),
        **({"draft": form.new_draft} if form.new_draft else {}),
    }


class Versions:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def by_id(self, version_ids: Collection[int]) -> dict[int, FormVersion]:
        query = self._scope.select(form_versions, *_VERSION_COLUMNS)
        rows = await self._scope.all(query.where(form_versions.c.id.in_(version_ids)))
        return {row.id: FormVersion(*row) for row in rows}

    async def of_form(self, form_id: int) -> list[FormVersion]:
        """Oldest first."""
        query = self._scope.select(form_versions, *_VERSION_COLUMNS)
        query = query.where(form_versions.c.form_id == form_id).order_by(form_versions.c.number)
        return [FormVersion(*row) for row in await self._scope.all(query)]

    async def definition(self, version_id: int) -> Document:
        return (await self.definitions([version_id]))[version_id]

    async def definitions(self, version_ids: Collection[int]) -> dict[int, Document]:
        return {row[0]: row[1] for row in await _DEFINITIONS.rows(self._scope, version_ids)}

    async def add(self, version: FormVersion, definition: Document) -> None:
        await self._scope.insert(form_versions, values_of(version) | {"definition": definition})
