import asyncio
from collections.abc import Collection

from msgspec import UNSET

from formgate.auth.callers import Caller
from formgate.auth.rules import FormAction, require_for_forms
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.documents import Document
from formgate.domain.errors import NotFoundError
from formgate.domain.forms import (
    AnswerChecking,
    Form,
    FormChanges,
    FormFilter,
    FormSortField,
    FormVersion,
)
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.permissions import Permission
from formgate.persistence.database import Database
from formgate.services.checking import Checking
from formgate.surveyjs import Finding, lint
from formgate.surveyjs.definitions import check_publishable


def existing(form: Form | None, field: str = "id") -> Form:
    if form is None:
        raise NotFoundError("There is no such form.", [field])
    return form


class FormService:
    def __init__(self, db: Database, checking: Checking, clock: Clock, public_url: str) -> None:
        self._db = db
        self._checking = checking
        self._clock = clock
        self._public_url = public_url

    async def create(
        self,
        caller: Caller,
        *,
        name: str,
        description: str | None,
        draft: Document,
        is_public: bool,
        answer_checking: AnswerChecking,
    ) -> Form:
        caller.require(Permission.FORMS_CREATE)
        await self._checking.compile(draft)
        form = Form.create(
            self._db.new_id(),
            caller.tenant_id,
            name=name,
            description=description,
            draft=draft,
            is_public=is_public,
            answer_checking=answer_checking,
            now=self._clock(),
        )
        async with self._db.write(caller.tenant_id) as work:
            await work.forms.add(form)
        return form

    async def update(
        self, caller: Caller, form_id: int, revision: int, changes: FormChanges
    ) -> Form:
        require_for_forms(caller, FormAction.EDIT)
        if changes.draft is not UNSET:
            await self._checking.compile(changes.draft)
        async with self._db.write(caller.tenant_id) as work:
            form = existing(await work.forms.get_for_update(form_id))
            form.expect_revision(revision)
            form.update(changes, self._clock())
            await work.forms.save(form)
        return form

    async def publish(
        self, caller: Caller, form_id: int, *, revision: int | None, is_public: bool | None
    ) -> Form:
        require_for_forms(caller, FormAction.PUBLISH)
        # Before any lock is taken. A draft that is saved meanwhile is compiled by its save.
        for draft in (await self.drafts(caller, [form_id])).values():
            await self._checking.compile(draft)
        async with self._db.write(caller.tenant_id) as work:
            form = existing(await work.forms.get_for_update(form_id))
            now = self._clock()
            if revision is not None:
                form.expect_revision(revision)
            if is_public is not None:
                form.update(FormChanges(is_public=is_public), now)
            if form.has_unpublished_changes:
                draft = (await work.forms.drafts([form.id]))[form.id]
                check_publishable(draft.value)
                number = len(await work.versions.of_form(form.id)) + 1
                version = FormVersion(self._db.new_id(), form.id, number, now)
                await work.versions.add(version, draft)
                form.publish(version)
            await work.forms.save(form)
        return form

    async def delete(self, caller: Caller, form_id: int) -> None:
        require_for_forms(caller, FormAction.DELETE)
        async with self._db.write(caller.tenant_id) as work:
            form = existing(await work.forms.get_for_update(form_id))
            form.delete(self._clock())
            await work.forms.save(form)
            await work.audit.add(caller.actor, Action.FORM_DELETED, form.id, form.name)

    async def page(
        self, caller: Caller, where: FormFilter, sort: Sort[FormSortField], request: PageRequest
    ) -> Page[Form]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.forms.page(where, sort, request)

    async def get(self, caller: Caller, form_id: int) -> Form | None:
        return (await self.by_id(caller, [form_id])).get(form_id)

    async def by_id(self, caller: Caller, form_ids: Collection[int]) -> dict[int, Form]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.forms.by_id(form_ids)

    async def drafts(self, caller: Caller, form_ids: Collection[int]) -> dict[int, Document]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.forms.drafts(form_ids)

    async def findings(
        self, caller: Caller, form_ids: Collection[int]
    ) -> dict[int, tuple[Finding, ...]]:
        drafts = await self.drafts(caller, form_ids)
        return {id: (await self._checking.compile(draft)).findings for id, draft in drafts.items()}

    async def lint(self, caller: Caller, definition: object) -> tuple[Finding, ...]:
        """For a definition that is still being typed, so nothing is cached."""
        caller.require(Permission.FORMS_VIEW)
        return await asyncio.to_thread(lint, definition)

    async def versions(self, caller: Caller, ids: Collection[int]) -> dict[int, FormVersion]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.versions.by_id(ids)

    async def definitions(self, caller: Caller, ids: Collection[int]) -> dict[int, Document]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.versions.definitions(ids)

    def url(self, code: str) -> str:
        return f"{self._public_url}/f/{code}"
