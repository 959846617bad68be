from collections.abc import Collection
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.submissions import (
    Phase,
    Receipt,
    Submission,
    SubmissionCounts,
    SubmissionFilter,
    SubmissionSortField,
)
from formgate.persistence.dialects import contains, for_update
from formgate.persistence.forms import has_live_form
from formgate.persistence.outbox import Outbox
from formgate.persistence.paging import Pager, within
from formgate.persistence.scope import Query, TenantScope, columns_of, values_of
from formgate.persistence.tables import receipts, submissions

_COLUMNS = columns_of(Submission, submissions)
_RECEIPT_COLUMNS = columns_of(Receipt, receipts)
_SORT_COLUMNS = {
    SubmissionSortField.CREATED_AT: submissions.c.created_at,
    SubmissionSortField.COMPLETED_AT: submissions.c.completed_at,
}


class Submissions:
    def __init__(self, scope: TenantScope, pager: Pager, outbox: Outbox) -> None:
        self._scope = scope
        self._pager = pager
        self._outbox = outbox

    async def get(self, submission_id: int) -> Submission | None:
        row = await self._scope.first(self._one(submission_id))
        return Submission(*row) if row else None

    async def get_for_update(self, submission_id: int) -> Submission | None:
        row = await self._scope.first(for_update(self._one(submission_id), submissions))
        return Submission(*row) if row else None

    async def page(
        self,
        form_id: int,
        where: SubmissionFilter,
        sort: Sort[SubmissionSortField],
        request: PageRequest,
    ) -> Page[Submission]:
        query = self._scope.select(submissions, *_COLUMNS).where(
            submissions.c.form_id == form_id,
            *within(submissions.c.created_at, where.created),
            *within(submissions.c.completed_at, where.completed),
        )
        if where.phases is not None:
            query = query.where(submissions.c.phase.in_(set(where.phases)))
        if where.is_flagged is not None:
            problems = submissions.c.problems
            query = query.where(problems.is_not(None) if where.is_flagged else problems.is_(None))
        if where.search:
            query = query.where(contains(submissions.c.search_text, where.search))
        return await self._pager.page(query, Submission, _SORT_COLUMNS[sort.by], sort, request)

    async def counts(self, form_ids: Collection[int]) -> dict[int, SubmissionCounts]:
        completed = sa.func.count(sa.case((submissions.c.phase == Phase.COMPLETED, 1)))
        rows = await self._scope.all(
            self._scope.select(submissions, submissions.c.form_id, sa.func.count(), completed)
            .where(submissions.c.form_id.in_(form_ids))
            .group_by(submissions.c.form_id)
        )
        found = {form_id: SubmissionCounts(*counts) for form_id, *counts in rows}
        return dict.fromkeys(form_ids, SubmissionCounts()) | found

    async def add(self, submission: Submission) -> None:
        await self._scope.insert(submissions, _row(submission))
        await self._outbox.add(submission.events)

    async def save(self, submission: Submission) -> None:
        await self._scope.update(submissions, _row(submission), submissions.c.id == submission.id)
        await self._outbox.add(submission.events)

    def _one(self, submission_id: int) -> Query:
        return self._scope.select(submissions, *_COLUMNS).where(
            submissions.c.id == submission_id, has_live_form(submissions)
        )


def _row(submission: Submission) -> dict[str, Any]:
    return values_of(submission) | {"search_text": submission.search_text}


class Receipts:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def get(self, form_id: int, key_hash: str) -> Receipt | None:
        row = await self._scope.first(
            self._scope.select(receipts, *_RECEIPT_COLUMNS).where(
                receipts.c.form_id == form_id, receipts.c.key_hash == key_hash
            )
        )
        return Receipt(*row) if row else None

    async def add(self, form_id: int, key_hash: str, receipt: Receipt, now: datetime) -> None:
        key = {"form_id": form_id, "key_hash": key_hash}
        await self._scope.insert(receipts, key | values_of(receipt) | {"created_at": now})
