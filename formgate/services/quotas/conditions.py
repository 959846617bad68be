"""Evaluates quotas' conditions, each time against the version that was answered."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from formgate.domain.documents import Document
from formgate.domain.quotas import Quota
from formgate.domain.submissions import Submission
from formgate.persistence.database import Database
from formgate.services.compiled import Compiled
from formgate.surveyjs import Checker


class Conditions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._checkers = Compiled(lambda both: Checker(*both))

    async def checker(self, tenant_id: int, version_id: int, texts: Sequence[str]) -> Checker:
        async def load() -> Document:
            async with self._db.read(tenant_id) as work:
                definitions = await work.versions.definitions([version_id])
            return Document.of([definitions[version_id].value, texts])

        return await self._checkers.get((version_id, *texts), load)

    async def met(
        self,
        tenant_id: int,
        quotas: Sequence[Quota],
        submission: Submission,
        answers: Document,
        now: datetime,
    ) -> list[int]:
        """The ids of the quotas that these answers count towards."""
        holds = {}
        if texts := [quota.when for quota in quotas if quota.when]:
            checker = await self.checker(tenant_id, submission.version_id, texts)
            variables = submission.variables.value
            results = await asyncio.to_thread(checker.meets, answers.value, now, variables)
            holds = dict(zip(texts, results, strict=True))
        return [quota.id for quota in quotas if quota.when is None or holds[quota.when]]

    async def count(self, tenant_id: int, when: str, completed: Sequence[Submission]) -> int:
        version_ids = {submission.version_id for submission in completed}
        checkers = {v: await self.checker(tenant_id, v, [when]) for v in version_ids}

        def meets(s: Submission) -> bool:
            then = s.completed_at or s.modified_at
            return checkers[s.version_id].meets(s.answers.value, then, s.variables.value)[0]

        return await asyncio.to_thread(sum, map(meets, completed))
