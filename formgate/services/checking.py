"""Compiles forms and checks answers, both off the event loop."""

import asyncio
from datetime import datetime
from typing import Any

from formgate.domain.clock import Clock
from formgate.domain.documents import Document
from formgate.domain.forms import AnswerChecking, Form
from formgate.domain.submissions import AnswerProblem, Judgement, Submission
from formgate.persistence.database import Database
from formgate.services.compiled import Compiled
from formgate.surveyjs import Checker
from formgate.surveyjs.table import Layout


class Checking:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock
        # A version's key is its id, and a draft's its digest.
        self._checkers = Compiled(_compile)

    async def compile(self, draft: Document) -> Checker:
        """Raises `InvalidError` for what isn't a form, or is past a limit."""

        async def load() -> Document:
            return draft

        return await self._checkers.get(draft.digest, load)

    async def judge(self, form: Form, submission: Submission, answers: Document) -> Judgement:
        if form.answer_checking is AnswerChecking.OFF:
            return Judgement(answers)
        version_id = submission.version_id

        async def load() -> Document:
            async with self._db.read(form.tenant_id) as work:
                return (await work.versions.definitions([version_id]))[version_id]

        checker = await self._checkers.get(version_id, load)
        return await asyncio.to_thread(_judge, checker, form, submission, answers, self._clock())


def _compile(definition: Any) -> Checker:
    checker = Checker(definition)
    # Versions stay for good, so one that is too wide for a table would end the form's exports.
    Layout(definition)
    return checker


def _judge(
    checker: Checker, form: Form, submission: Submission, answers: Document, now: datetime
) -> Judgement:
    verdict = checker.check(
        answers.value, now, submission.variables.value, started=submission.started_at
    )
    return Judgement(
        Document.of(verdict.answers),
        tuple(AnswerProblem(problem.keys, problem.message) for problem in verdict.problems),
        is_enforced=form.answer_checking is AnswerChecking.ENFORCE,
    )
