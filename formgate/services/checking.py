"""Compiles forms and checks answers, both off the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import NamedTuple

from cachetools import LRUCache

from formgate.domain.clock import Clock
from formgate.domain.documents import Document
from formgate.domain.forms import AnswerChecking, Form
from formgate.domain.submissions import AnswerProblem, Judgement, Submission
from formgate.persistence.database import Database
from formgate.surveyjs import Checker

# Characters of definitions whose checkers are kept: several hundred ordinary forms.
_CACHE_SIZE = 16_000_000


class _Compiled(NamedTuple):
    checker: Checker
    size: int


class Checking:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock
        # A version's key is its id, and a draft's its digest.
        self._cache: LRUCache[int | str, _Compiled] = LRUCache(_CACHE_SIZE, lambda c: c.size)
        self._compiling = asyncio.Lock()

    async def compile(self, draft: Document) -> Checker:
        """Raises `InvalidError` for what isn't a form, or is past a limit."""

        async def load() -> Document:
            return draft

        return await self._checker(draft.digest, load)

    async def judge(self, form: Form, submission: Submission, answers: Document) -> Judgement:
        if form.answer_checking is AnswerChecking.OFF:
            return Judgement(answers)
        version_id = submission.version_id

        async def load() -> Document:
            async with self._db.read(form.tenant_id) as work:
                return (await work.versions.definitions([version_id]))[version_id]

        checker = await self._checker(version_id, load)
        return await asyncio.to_thread(_judge, checker, form, submission, answers, self._clock())

    async def _checker(self, key: int | str, load: Callable[[], Awaitable[Document]]) -> Checker:
        if key not in self._cache:
            # A crowd that arrives at a new version waits for one compilation.
            async with self._compiling:
                if key not in self._cache:
                    definition = await load()
                    checker = await asyncio.to_thread(lambda: Checker(definition.value))
                    self._cache[key] = _Compiled(checker, min(len(definition.text), _CACHE_SIZE))
        return self._cache[key].checker


def _judge(
    checker: Checker, form: Form, submission: Submission, answers: Document, now: datetime
) -> Judgement:
    verdict = checker.check(answers.value, now, submission.variables.value)
    return Judgement(
        Document.of(verdict.answers),
        tuple(AnswerProblem(problem.keys, problem.message) for problem in verdict.problems),
        is_enforced=form.answer_checking is AnswerChecking.ENFORCE,
    )
