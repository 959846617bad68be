"""Submissions as the form's owners see them."""

from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from dataclasses import replace

from formgate.auth.callers import Caller
from formgate.domain.errors import NotFoundError
from formgate.domain.history import HistoryEntry
from formgate.domain.ids import NO_ID
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.permissions import Permission
from formgate.domain.selections import SubmissionFilter, SubmissionSortField
from formgate.domain.submissions import Submission, SubmissionCounts, submissions_topic
from formgate.persistence.database import Database
from formgate.services.forms import existing
from formgate.services.live import Live
from formgate.services.tables import Tables
from formgate.surveyjs.table import Question
from formgate.surveyjs.table.conditions import answer_order


def existing_submission(submission: Submission | None, field: str = "id") -> Submission:
    if submission is None:
        raise NotFoundError("There is no such response.", [field])
    return submission


class SubmissionService:
    def __init__(self, db: Database, tables: Tables, live: Live) -> None:
        self._db = db
        self._tables = tables
        self._live = live

    async def get(
        self, caller: Caller, submission_id: int, *, or_deleted: bool = False
    ) -> Submission | None:
        caller.require(Permission.SUBMISSIONS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.submissions.get(submission_id, or_deleted=or_deleted)

    async def page(
        self,
        caller: Caller,
        form_id: int,
        where: SubmissionFilter,
        sort: Sort[SubmissionSortField],
        request: PageRequest,
        *,
        is_trash: bool = False,
    ) -> Page[Submission]:
        caller.require(Permission.SUBMISSIONS_VIEW)
        selection, order = await self._tables.select(caller.tenant_id, form_id, where), None
        if sort.by is SubmissionSortField.ANSWER:
            order = answer_order(await self._tables.table(caller.tenant_id, form_id), sort.detail)
        async with self._db.read(caller.tenant_id) as work:
            selection = replace(selection, is_trash=is_trash)
            page = await work.submissions.page(selection, sort, order, request)
            if not page.items:
                existing(await work.forms.get(form_id), "formId")
            return page

    async def history(
        self, caller: Caller, submission_id: int, request: PageRequest
    ) -> Page[tuple[HistoryEntry, str | None]]:
        """Each entry with its editor's name, or its link's note."""
        caller.require(Permission.SUBMISSIONS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            page = await work.history.page(submission_id, request)
            users = await work.users.by_id({entry.editor_id or NO_ID for entry in page.items})
            links = await work.submission_links.of_submission(submission_id)
        names = {u.id: u.name for u in users.values()} | {link.id: link.note for link in links}
        return page.holding([(entry, names.get(entry.editor_id or NO_ID)) for entry in page.items])

    async def questions(self, caller: Caller, form_id: int) -> list[Question]:
        caller.require(Permission.SUBMISSIONS_VIEW)
        return list((await self._tables.table(caller.tenant_id, form_id)).questions.values())

    async def counts(
        self, caller: Caller, form_ids: Collection[int]
    ) -> dict[int, SubmissionCounts]:
        caller.require(Permission.SUBMISSIONS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.submissions.counts(form_ids)

    async def watch(self, caller: Caller, form_id: int) -> AsyncGenerator[Submission, None]:
        async with aclosing(self._changed_ids(caller, form_id)) as changed:
            async for submission_id in changed:
                if submission := await self.get(caller, submission_id, or_deleted=True):
                    yield submission

    async def watch_erasures(self, caller: Caller, form_id: int) -> AsyncGenerator[int, None]:
        async with aclosing(self._changed_ids(caller, form_id)) as changed:
            async for submission_id in changed:
                async with self._db.read(caller.tenant_id) as work:
                    is_erased = not await work.submissions.stubs([submission_id])
                if is_erased:
                    yield submission_id

    async def _changed_ids(self, caller: Caller, form_id: int) -> AsyncGenerator[int, None]:
        caller.require(Permission.SUBMISSIONS_VIEW)
        with self._live.follow(caller, submissions_topic(form_id)) as changes:
            async with self._db.read(caller.tenant_id) as work:
                existing(await work.forms.get(form_id), "formId")
            while True:
                for index, submission_id in enumerate(await changes()):
                    if index:
                        # A slow reader can take longer over one batch than its session lasts.
                        await self._live.require_same_access(caller)
                    yield submission_id
