"""What publishing would change, and going back to an older version."""

import asyncio
from dataclasses import dataclass

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.domain.answer_index import AnswerTest
from formgate.domain.documents import EMPTY
from formgate.domain.errors import NotFoundError, RefusalError, UserError
from formgate.domain.forms import Form, FormChanges, FormVersion
from formgate.domain.permissions import Permission
from formgate.domain.selections import AnswerCondition, AnswerOperator, Selection, SubmissionFilter
from formgate.domain.submissions import SubmissionCounts
from formgate.persistence.database import Database
from formgate.services.forms import FormService, existing
from formgate.services.library.question_types import following_library, self_contained
from formgate.services.tables import Tables
from formgate.surveyjs.changes import ChangeKind, Changes, QuestionChange, changes
from formgate.surveyjs.table import Table
from formgate.surveyjs.table.conditions import answer_test


@dataclass(frozen=True, slots=True)
class Preview:
    has_changes: bool
    changes: Changes
    # By kind of change and question, for those who may read responses.
    response_counts: dict[tuple[ChangeKind, str], int]


class VersionService:
    def __init__(self, db: Database, forms: FormService, tables: Tables) -> None:
        self._db = db
        self._forms = forms
        self._tables = tables

    async def of_form(
        self, caller: Caller, form_id: int
    ) -> list[tuple[FormVersion, SubmissionCounts | None]]:
        """Newest first."""
        caller.require(Permission.FORMS_VIEW)
        may_count = caller.can(Permission.SUBMISSIONS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            existing(await work.forms.get(form_id), "formId")
            versions = await work.versions.of_form(form_id)
            counts = await work.submissions.counts_by_version(form_id) if may_count else {}
        none = SubmissionCounts() if may_count else None
        return [(version, counts.get(version.id, none)) for version in reversed(versions)]

    async def preview(self, caller: Caller, form_id: int) -> Preview:
        caller.require(Permission.FORMS_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            version_id = existing(await work.forms.get(form_id), "formId").active_version_id
            before = await work.versions.definition(version_id) if version_id else EMPTY
            draft = (await work.forms.drafts([form_id])).get(form_id, EMPTY)
            after = await self_contained(work, draft)
        found = await asyncio.to_thread(lambda: changes(before.value, after.value))
        counts = {}
        if version_id and caller.can(Permission.SUBMISSIONS_VIEW):
            table = await self._tables.table(caller.tenant_id, form_id)
            tests = {(c.kind, c.name): t for c in found.questions if (t := _test_for(table, c))}
            async with self._db.read(caller.tenant_id) as work:
                everyone = Selection(form_id, SubmissionFilter())
                each = await work.submissions.count_each(everyone, list(tests.values()))
            counts = dict(zip(tests, each, strict=True))
        return Preview(before != after, found, counts)

    async def restore(
        self, caller: Caller, form_id: int, revision: int, version_id: int, *, publish: bool
    ) -> Form:
        require_for_forms(caller, FormAction.PUBLISH if publish else FormAction.EDIT)
        async with self._db.read(caller.tenant_id) as work:
            existing(await work.forms.get(form_id))
            if version_id not in {version.id for version in await work.versions.of_form(form_id)}:
                raise NotFoundError("This form has no such version.", ["versionId"])
            draft = await following_library(work, await work.versions.definition(version_id))
        save = self._forms.publish if publish else self._forms.update
        return await save(caller, form_id, revision, FormChanges(draft=draft))


def _test_for(table: Table, change: QuestionChange) -> AnswerTest | None:
    if not change.affects_answers:
        return None
    operator = AnswerOperator.ANY_OF if change.values else AnswerOperator.IS_NOT_EMPTY
    try:
        return answer_test(
            table, AnswerCondition(change.name, operator, [*change.values] or None), []
        )
    except (UserError, RefusalError):
        # More choices than a filter takes.
        return None
