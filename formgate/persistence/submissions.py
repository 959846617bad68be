from collections.abc import Collection
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from formgate.domain.answer_index import AnswerOrder, index_answers
from formgate.domain.documents import Document
from formgate.domain.paging import Page, PageRequest, Sort
from formgate.domain.rows import Row
from formgate.domain.selections import Selection, SubmissionSortField
from formgate.domain.submissions import (
    Phase,
    Receipt,
    Submission,
    SubmissionCounts,
)
from formgate.persistence.dialects import for_update
from formgate.persistence.forms import has_live_form
from formgate.persistence.outbox import Outbox
from formgate.persistence.paging import Pager, beyond
from formgate.persistence.scope import Query, TenantScope, columns_of, values_of
from formgate.persistence.selections import answer_key, selected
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

    async def by_id(self, submission_ids: Collection[int]) -> list[Submission]:
        query = self._scope.select(submissions, *_COLUMNS)
        rows = await self._scope.all(query.where(submissions.c.id.in_(submission_ids)))
        return [Submission(*row) for row in rows]

    async def page(
        self,
        selection: Selection,
        sort: Sort[SubmissionSortField],
        order: AnswerOrder | None,
        request: PageRequest,
    ) -> Page[Submission]:
        key = answer_key(order, descending=sort.descending) if order else _SORT_COLUMNS[sort.by]
        query = selected(self._scope, selection, *_COLUMNS)
        return await self._pager.page(query, Submission, key, sort, request)

    async def count(self, selection: Selection) -> int:
        query = selected(self._scope, selection, sa.func.count())
        return int((await self._scope.all(query))[0][0])

    async def rows(self, selection: Selection, after: Row | None, size: int) -> list[Row]:
        """The next ones, oldest first, without their answers."""
        query = rows_query(self._scope, selection, after, size)
        return [Row(*row) for row in await self._scope.all(query)]

    async def counts(self, form_ids: Collection[int]) -> dict[int, SubmissionCounts]:
        completed = sa.func.count(sa.case((submissions.c.phase == Phase.COMPLETED, 1)))
        rows = await self._scope.all(
            self._scope.select(submissions, submissions.c.form_id, sa.func.count(), completed)
            .where(submissions.c.form_id.in_(form_ids), ~submissions.c.is_test)
            .group_by(submissions.c.form_id)
        )
        found = {form_id: SubmissionCounts(*counts) for form_id, *counts in rows}
        return dict.fromkeys(form_ids, SubmissionCounts()) | found

    async def completed_sizes(self, form_id: int) -> dict[int, int]:
        """Of the answers, by id, without tests."""
        column = submissions.c
        query = self._scope.select(submissions, column.id, column.answers_size).where(
            column.form_id == form_id, column.phase == Phase.COMPLETED, ~column.is_test
        )
        return {row.id: row.answers_size for row in await self._scope.all(query)}

    async def tests_among(self, submission_ids: Collection[int]) -> set[int]:
        query = self._scope.select(submissions, submissions.c.id)
        query = query.where(submissions.c.id.in_(submission_ids), submissions.c.is_test)
        return {row.id for row in await self._scope.all(query)}

    async def completed_between(self, form_id: int, start: datetime, end: datetime) -> int:
        query = self._scope.select(submissions, sa.func.count()).where(
            submissions.c.form_id == form_id,
            ~submissions.c.is_test,
            submissions.c.completed_at >= start,
            submissions.c.completed_at < end,
        )
        return int((await self._scope.all(query))[0][0])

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
    search_text, facts = index_answers(submission.answers.value)
    return values_of(submission) | {
        "search_text": search_text,
        "facts": Document.of(facts),
        "answers_size": len(submission.answers.text),
    }


def rows_query(scope: TenantScope, selection: Selection, after: Row | None, size: int) -> Query:
    column = submissions.c
    is_flagged = sa.cast(sa.case((column.problems.is_(None), 0), else_=1), sa.Boolean)
    names = Row._fields[: Row._fields.index("cells")]
    query = selected(scope, selection, *(column.get(name, is_flagged) for name in names))
    if after is not None:
        query = query.where(beyond(column.created_at, column.id, after.created_at, after.id))
    return query.order_by(column.created_at, column.id).limit(size)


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
