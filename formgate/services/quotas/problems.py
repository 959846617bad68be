"""Finds what keeps a quota's condition from working, with the active version or the draft."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from formgate.domain.errors import InvalidError
from formgate.domain.quotas import Quota
from formgate.persistence.database import Database
from formgate.services.directory import Directory
from formgate.services.forms import existing
from formgate.services.library.question_types import self_contained
from formgate.services.quotas.conditions import Conditions
from formgate.surveyjs import Checker, Finding, FindingCode
from formgate.surveyjs.checking.findings import despite
from formgate.surveyjs.expressions.alternatives import alternatives

_UNDECIDABLE = "This uses a function or a name that the server doesn't know."


@dataclass(frozen=True, slots=True)
class ReviewedQuota:
    quota: Quota
    # With the active version or, before there is one, the draft.
    problem: str | None = None
    draft_problem: str | None = None


class QuotaProblems:
    def __init__(self, db: Database, conditions: Conditions, directory: Directory) -> None:
        self._db = db
        self._conditions = conditions
        self._directory = directory

    async def refuse(self, tenant_id: int, form_id: int, when: str) -> None:
        """Raise `InvalidError` for a condition that can't work with the form as it is answered."""
        now, _ = await self._find(tenant_id, form_id, [when])
        if (problem := now.get(when)) and not await self._spans_versions(tenant_id, form_id, when):
            raise InvalidError(problem.cause or _wording(problem), ["when"])

    async def review(
        self, tenant_id: int, form_id: int, quotas: Sequence[Quota]
    ) -> list[ReviewedQuota]:
        texts = [quota.when for quota in quotas if quota.when]
        both = await self._find(tenant_id, form_id, texts) if texts else ({}, {})
        now, later = ({text: _wording(found) for text, found in side.items()} for side in both)
        return [ReviewedQuota(q, now.get(q.when or ""), later.get(q.when or "")) for q in quotas]

    async def _spans_versions(self, tenant_id: int, form_id: int, when: str) -> bool:
        """Whether one alternative works now, and each other in the draft or an answered version.

        After a question or a choice is renamed, only such a condition counts every response.
        """
        parts = alternatives(when)
        if len(parts) < 2 or not all(parts):
            return False
        now, later = await self._find(tenant_id, form_id, parts)
        if now.keys() == set(parts):
            return False
        async with self._db.read(tenant_id) as work:
            variables = await self._directory.variable_names(work, form_id)
            answered = sorted(await work.submissions.counts_by_version(form_id))
        unfit = now.keys() & later.keys()
        while unfit and answered:
            checker = await self._conditions.checker(tenant_id, answered.pop(), parts)
            unfit &= _first_findings(checker, parts, variables).keys()
        return not unfit

    async def _find(
        self, tenant_id: int, form_id: int, texts: list[str]
    ) -> tuple[dict[str, Finding], dict[str, Finding]]:
        """Each faulty condition's first finding: as the form is answered now, and in its draft."""
        async with self._db.read(tenant_id) as work:
            form = existing(await work.forms.get(form_id), "formId")
            variables = await self._directory.variable_names(work, form_id)
            draft = await self_contained(work, (await work.forms.drafts([form_id]))[form_id])
        try:
            later = _first_findings(await self._conditions.compile(draft, texts), texts, variables)
        except InvalidError:
            # A change to a library type has broken the draft, as its own findings say.
            later = {}
        if form.active_version_id is None:
            return later, later
        checker = await self._conditions.checker(tenant_id, form.active_version_id, texts)
        return _first_findings(checker, texts, variables), later


def _first_findings(
    checker: Checker, texts: Sequence[str], variables: Collection[str]
) -> dict[str, Finding]:
    return {
        text: found[0]
        for text, findings in zip(texts, checker.condition_findings, strict=True)
        if (found := despite(variables, findings))
    }


def _wording(problem: Finding) -> str:
    return _UNDECIDABLE if problem.code is FindingCode.LEFT_TO_BROWSER else problem.message
