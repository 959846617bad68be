"""Keeps what the form would refuse out of statistics. Only completion checks answers."""

import asyncio
from collections.abc import Collection
from dataclasses import replace

from formgate.domain.documents import Document
from formgate.domain.statuses import Phase
from formgate.domain.submissions import Submission
from formgate.services.checking import Checking
from formgate.services.tables import Tables
from formgate.surveyjs import Checker
from formgate.surveyjs.unfinished import valid_part


class InvalidValueSieve:
    """Takes invalid values out of the responses that weren't completed, and counts them."""

    def __init__(self, checking: Checking, tables: Tables, tenant_id: int) -> None:
        self._checking = checking
        self._tables = tables
        self._tenant_id = tenant_id
        self._checkers: dict[int, Checker] = {}
        self._lists: dict[str, Collection[str]] = {}
        self.count = 0

    async def __call__(self, submissions: list[Submission]) -> list[Submission]:
        versions = {s.version_id for s in submissions if s.phase is not Phase.COMPLETED}
        for version_id in versions - self._checkers.keys():
            definition = await self._tables.definition(self._tenant_id, version_id)
            checker = self._checkers[version_id] = await self._checking.compile(definition)
            self._lists |= await self._tables.list_labels(self._tenant_id, checker.data_lists)
        if not versions:
            return submissions
        return await asyncio.to_thread(lambda: list(map(self._sifted, submissions)))

    def _sifted(self, submission: Submission) -> Submission:
        if submission.phase is Phase.COMPLETED:
            return submission
        valid, invalid_count = valid_part(
            self._checkers[submission.version_id],
            submission.answers.value,
            # As of its last save, or a limit such as `today()` would have moved since.
            submission.modified_at,
            submission.variables.value,
            started=submission.started_at,
            lists=self._lists,
        )
        self.count += invalid_count
        return replace(submission, answers=Document.of(valid))
