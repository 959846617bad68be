import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace

from msgspec import UNSET, UnsetType

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.data_lists import is_key
from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError, InvalidError, NotFoundError
from formgate.domain.folders import check_move
from formgate.domain.forms import (
    Form,
    FormChanges,
    FormFilter,
    FormSortField,
    FormVersion,
)
from formgate.domain.library import LibraryKind
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.permissions import Permission
from formgate.persistence.data_lists import DRAFT
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.checking import Checking
from formgate.services.directory import Directory
from formgate.services.library.question_types import self_contained
from formgate.services.urls import Urls
from formgate.surveyjs import Checker, Finding, FindingCode, Severity
from formgate.surveyjs.checking.findings import refused
from formgate.surveyjs.definitions import check_publishable


def existing(form: Form | None, field: str = "id") -> Form:
    if form is None:
        raise NotFoundError("There is no such form.", [field])
    return form


class FormService:
    def __init__(
        self,
        db: Database,
        checking: Checking,
        directory: Directory,
        clock: Clock,
        urls: Urls,
        *,
        has_captcha: bool,
    ) -> None:
        self._directory = directory
        self._db = db
        self._checking = checking
        self._clock = clock
        self._urls = urls
        self._has_captcha = has_captcha

    async def create(self, caller: Caller, changes: FormChanges) -> Form:
        caller.require(Permission.FORMS_CREATE)
        keys = await self.list_keys(caller, changes.draft)
        async with self._db.write(caller.tenant_id) as work:
            return await self.add(work, caller, changes, keys)

    async def add(
        self, work: TenantWork, caller: Caller, changes: FormChanges, list_keys: Collection[str]
    ) -> Form:
        """With a draft that has been compiled."""
        now = self._clock()
        form = Form(self._db.new_id(), caller.tenant_id, now, now)
        await work.lock_library()
        await self._change(work, caller, form, changes)
        await work.forms.add(form)
        await work.data_lists.set_uses(form.id, DRAFT, list_keys)
        return form

    async def update(
        self, caller: Caller, form_id: int, revision: int, changes: FormChanges
    ) -> Form:
        require_for_forms(caller, FormAction.EDIT)
        keys = await self.list_keys(caller, changes.draft)
        async with self._db.write(caller.tenant_id) as work:
            if changes.limit_one_per_person is True:
                await work.forms.lock(form_id, shared=False)
            if changes.folder_id is not UNSET or changes.theme_id is not UNSET:
                await work.lock_library()
            form = existing(await work.forms.get_for_update(form_id))
            form.expect_revision(revision)
            await self._update(work, caller, form, changes, keys)
        return form

    async def publish(
        self, caller: Caller, form_id: int, revision: int | None, changes: FormChanges
    ) -> Form:
        """`changes` may set `is_public` or the draft. They are kept only if it can be published."""
        require_for_forms(caller, FormAction.PUBLISH)
        keys = await self.list_keys(caller, changes.draft)
        if changes.draft is UNSET:
            # So that it is in the cache before any lock is taken, as a new one is by now.
            for draft in (await self.drafts(caller, [form_id])).values():
                await self.compile(caller, draft)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock_library()
            form = existing(await work.forms.get_for_update(form_id))
            if revision is not None:
                form.expect_revision(revision)
            await self._update(work, caller, form, changes, keys)
            definition = await self_contained(work, (await work.forms.drafts([form.id]))[form.id])
            active = form.active_version_id and await work.versions.definition(
                form.active_version_id
            )
            if form.has_unpublished_changes or definition != active:
                await self._add_version(work, form, definition)
            await work.forms.save(form)
        return form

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
        return {
            id: await self._findings(caller, id, d, self._checking.compile)
            for id, d in drafts.items()
        }

    async def lint(
        self, caller: Caller, definition: Document, form_id: int | None = None
    ) -> tuple[Finding, ...]:
        """For a definition that is still being typed, so nothing is cached."""
        caller.require(Permission.FORMS_VIEW)
        return await self._findings(
            caller, form_id, definition, lambda whole: asyncio.to_thread(Checker, whole.value)
        )

    async def self_contained(self, caller: Caller, draft: Document) -> Document:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await self_contained(work, draft)

    async def compile(self, caller: Caller, draft: Document) -> Checker:
        return await self._checking.compile(await self.self_contained(caller, draft))

    async def versions(self, caller: Caller, ids: Collection[int]) -> dict[int, FormVersion]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.versions.by_id(ids)

    async def definitions(self, caller: Caller, ids: Collection[int]) -> dict[int, Document]:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.versions.definitions(ids)

    def url(self, code: str) -> str:
        return self._urls.form(code)

    async def list_keys(self, caller: Caller, draft: Document | UnsetType) -> list[str]:
        """The keys of the data lists that a draft names. Refuses one that doesn't compile."""
        if draft is UNSET:
            return []
        return list(filter(is_key, (await self.compile(caller, draft)).data_lists))

    async def _findings(
        self,
        caller: Caller,
        form_id: int | None,
        draft: Document,
        compile: Callable[[Document], Awaitable[Checker]],
    ) -> tuple[Finding, ...]:
        try:
            checker = await compile(await self.self_contained(caller, draft))
        except InvalidError as error:
            return (refused(error),)
        async with self._db.read(caller.tenant_id) as work:
            variables = await self._directory.variable_names(work, form_id) if form_id else ()
            return (*await _missing_lists(work, checker), *checker.findings_with(variables))

    async def _update(
        self, work: TenantWork, caller: Caller, form: Form, changes: FormChanges, keys: list[str]
    ) -> None:
        await self._change(work, caller, form, changes)
        await work.forms.save(form)
        if changes.draft is not UNSET:
            await work.data_lists.set_uses(form.id, DRAFT, keys)

    async def _change(
        self, work: TenantWork, caller: Caller, form: Form, changes: FormChanges
    ) -> None:
        before = replace(form)
        form.update(changes, self._clock())
        if form.requires_captcha and not (before.requires_captcha or self._has_captcha):
            message = "This server has no CAPTCHA service (FORMGATE_CAPTCHA_PROVIDER)."
            raise ConflictError(message, ["requiresCaptcha"])
        if form.folder_id != before.folder_id or before.revision == 0:
            check_move(await work.folders.all(), before.folder_id, form.folder_id)
            if form.folder_id is None and (await work.tenant.get()).requires_folder:
                raise InvalidError("In this workspace every form is in a folder.", ["folderId"])
        if form.theme_id is not None and form.theme_id != before.theme_id:
            theme = await work.library.get(form.theme_id)
            if theme is None or theme.kind is not LibraryKind.THEME:
                raise NotFoundError("There is no such theme.", ["themeId"])
        if form.limit_one_per_person and not before.limit_one_per_person:
            if name := await work.submissions.repeated_submitter(form.id):
                message = f"{name} has more than one response. Delete the others first."
                raise ConflictError(message, ["limitOnePerPerson"])
            await work.submissions.hold_to_limit(form.id)
        if (days := form.retention_days) != before.retention_days:
            # A new form has nothing to erase, and whoever may copy one must not lose its retention.
            if before.revision > 0:
                require_for_forms(caller, FormAction.SET_RETENTION)
            detail = f"Responses are erased after {days:,} days." if days else "Responses are kept."
            await work.audit.add(caller.actor, Action.RETENTION_CHANGED, form.id, form.name, detail)

    async def _add_version(self, work: TenantWork, form: Form, definition: Document) -> None:
        checker = await self._checking.compile(definition)
        check_publishable(definition.value)
        for missing in await _missing_lists(work, checker):
            raise InvalidError(missing.message, ["definition", *missing.path])
        number = len(await work.versions.of_form(form.id)) + 1
        version = FormVersion(self._db.new_id(), form.id, number, self._clock())
        await work.versions.add(version, definition)
        await work.data_lists.set_uses(form.id, version.id, checker.data_lists)
        form.publish(version)


async def _missing_lists(work: TenantWork, checker: Checker) -> list[Finding]:
    known = {each.key for each in await work.data_lists.all()} if checker.data_lists else set()
    return [
        Finding(Severity.ERROR, FindingCode.UNKNOWN_NAME, f'No data list has the key "{key}".', at)
        for key, at in checker.data_lists.items()
        if key not in known
    ]
