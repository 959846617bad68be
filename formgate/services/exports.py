import asyncio
import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Any

import msgspec

from formgate.adapters import csv_writer
from formgate.adapters.csv_writer import CsvWriter
from formgate.adapters.files import FileStore
from formgate.auth.callers import Caller, Permission
from formgate.domain.clock import Clock
from formgate.domain.documents import Document
from formgate.domain.forms import Form
from formgate.domain.jobs import Job, JobFile, JobKind
from formgate.domain.paging import MAX_PAGE_SIZE, Page, PageRequest, Sort
from formgate.domain.submissions import Phase, Submission, SubmissionFilter, SubmissionSortField
from formgate.jobs.runner import Report
from formgate.persistence.database import Database
from formgate.services.forms import existing
from formgate.surveyjs.table import Table

# The share of the progress bar for reading submissions; writing the file takes the rest.
_READING = 0.85
# Answers can hold photos, so each batch is sized by the largest answers so far.
_FIRST_BATCH_ROWS = 5
_BATCH_CHARACTERS = 16_000_000
_OLDEST_FIRST = Sort(SubmissionSortField.CREATED_AT)


class ExportFormat(Enum):
    CSV = "CSV"


@dataclass(frozen=True, slots=True)
class ExportRequest:
    """Stored as the job's payload, so a new field needs a default."""

    form_id: int
    format: ExportFormat
    where: SubmissionFilter
    raw: bool


class ExportService:
    def __init__(self, db: Database, files: FileStore, clock: Clock) -> None:
        self._db = db
        self._files = files
        self._clock = clock

    async def start(self, caller: Caller, request: ExportRequest) -> Job:
        caller.require(Permission.SUBMISSIONS_EXPORT)
        async with self._db.write(caller.tenant_id) as work:
            form = existing(await work.forms.get(request.form_id), "formId")
            job = Job(
                id=self._db.new_id(),
                tenant_id=caller.tenant_id,
                kind=JobKind.EXPORT,
                form_id=form.id,
                payload=Document.of(msgspec.to_builtins(request)),
                created_at=self._clock(),
            )
            await work.jobs.add(job)
        return job

    async def run(self, job: Job, report: Report) -> JobFile:
        request = msgspec.convert(job.payload.value, ExportRequest)
        async with self._db.read(job.tenant_id) as work:
            form = existing(await work.forms.get(request.form_id))
        # Each attempt has its own key, so one that was taken over can't touch its successor's file.
        key = f"exports/{job.tenant_id}/{job.id}-{job.attempt_count}.csv"
        with self._files.scratch() as spool:
            writer = CsvWriter(spool, for_spreadsheets=not request.raw)
            header = await self._collect(form, request.where, writer, report)
            await self._files.write(key, _chunks(writer, header, report))
        return JobFile(key, _file_name(form, job.created_at), csv_writer.MEDIA_TYPE)

    async def _collect(
        self, form: Form, where: SubmissionFilter, writer: CsvWriter, report: Report
    ) -> dict[int, str]:
        """Gives the writer every row, and returns the header that they need."""
        rows = _Rows()
        await self._learn_versions(form, rows)
        page = await self._page(form, where, PageRequest(size=_FIRST_BATCH_ROWS))
        total, done, largest = await page.count(), 0, 1
        while True:
            if any(submission.version_id not in rows.table for submission in page.items):
                await self._learn_versions(form, rows)
            await asyncio.to_thread(writer.add, map(rows.row, page.items))
            done += len(page.items)
            await report(_READING * done / max(total, done, 1))
            if not page.has_next:
                return rows.table.header()
            largest = max(largest, *(len(submission.answers.text) for submission in page.items))
            size = min(MAX_PAGE_SIZE, _BATCH_CHARACTERS // largest + 1)
            page = await self._page(form, where, PageRequest(size=size, after=page.end_cursor))

    async def _page(
        self, form: Form, where: SubmissionFilter, request: PageRequest
    ) -> Page[Submission]:
        """The list's own query, so the two can't disagree; and no connection is held for long."""
        async with self._db.read(form.tenant_id) as work:
            return await work.submissions.page(form.id, where, _OLDEST_FIRST, request)

    async def _learn_versions(self, form: Form, rows: "_Rows") -> None:
        async with self._db.read(form.tenant_id) as work:
            versions = await work.versions.of_form(form.id)
        for version in versions:
            if version.id not in rows.table:
                async with self._db.read(form.tenant_id) as work:
                    definition = (await work.versions.definitions([version.id]))[version.id]
                await asyncio.to_thread(rows.table.add_version, version.id, definition.value)
                rows.version_numbers[version.id] = version.number


class _Rows:
    def __init__(self) -> None:
        self.version_numbers: dict[int, int] = {}
        self._leading: dict[str, Callable[[Submission], Any]] = {
            "FormId": lambda s: str(s.form_id),
            "Id": lambda s: str(s.id),
            "IsComplete": lambda s: s.phase is Phase.COMPLETED,
            "CreatedAt": lambda s: _time(s.created_at),
            "ModifiedAt": lambda s: _time(s.modified_at),
            "StartedAt": lambda s: _time(s.started_at),
            "CompletedAt": lambda s: _time(s.completed_at),
            "DurationSeconds": _duration,
            "FormVersion": lambda s: self.version_numbers[s.version_id],
            "IsFlagged": lambda s: s.is_flagged,
        }
        self.table = Table(list(self._leading))

    def row(self, submission: Submission) -> dict[int, Any]:
        leading: Sequence[Any] = [read(submission) for read in self._leading.values()]
        return self.table.row(submission.version_id, submission.answers.value, leading)


async def _chunks(
    writer: CsvWriter, header: dict[int, str], report: Report
) -> AsyncIterator[bytes]:
    pieces = writer.chunks(header)
    while piece := await asyncio.to_thread(next, pieces, None):
        chunk, fraction = piece
        yield chunk
        await report(_READING + (1 - _READING) * fraction)


def _time(instant: datetime | None) -> str | None:
    return instant.strftime("%Y-%m-%dT%H:%M:%SZ") if instant else None


def _duration(submission: Submission) -> int | None:
    if submission.started_at and submission.completed_at:
        return round((submission.completed_at - submission.started_at).total_seconds())
    return None


def _file_name(form: Form, started_at: datetime) -> str:
    name = re.sub(r"\W+", "-", form.name).strip("-") or "form"
    return f"{name}-{started_at:%Y-%m-%d}.csv"
