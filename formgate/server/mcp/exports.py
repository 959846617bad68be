import asyncio
from contextlib import aclosing, suppress
from dataclasses import fields

from pydantic import Field

from formgate.domain.errors import NotFoundError
from formgate.domain.exports import (
    ExportFormat,
    ExportHeaders,
    ExportOptions,
    ExportProfile,
    ExportRequest,
    ExportValues,
)
from formgate.domain.ids import parse_id
from formgate.domain.jobs import Job, JobKind, JobStatus
from formgate.server.mcp.responses import Locale, TopLevelNames
from formgate.server.mcp.selections import Selected
from formgate.server.mcp.tools import Arguments, Call, Result, adds, reads

# Clients and proxies commonly give up after 60 seconds.
MAX_WAIT_SECONDS = 30


class File(Result):
    name: str
    size: int = Field(description="In bytes.")
    row_count: int | None
    notes: list[str] = Field(
        description="Who is left out, and what was done to fit the data to the format."
    )


class Export(Result):
    id: str
    status: JobStatus
    is_finished: bool
    progress: float = Field(description="From 0 to 1.")
    error: str | None
    file: File | None
    download_url: str | None = Field(description="Anyone who has it can download, for 15 minutes.")

    @staticmethod
    def of(call: Call, job: Job) -> "Export":
        return Export(
            id=str(job.id),
            status=job.status,
            is_finished=job.is_finished,
            progress=job.progress,
            error=job.error,
            file=File.model_validate(job.file) if job.file else None,
            download_url=call.services.jobs.download_url(call.caller, job),
        )


class StartExport(Selected):
    format: ExportFormat = Field(
        default=ExportFormat.CSV,
        description="CODEBOOK describes the columns, FILES is a ZIP of the attached files, and "
        "the Shoji formats are for Crunch.",
    )
    columns: TopLevelNames = None
    headers: ExportHeaders = ExportHeaders.KEYS
    values: ExportValues = Field(
        default=ExportValues.VALUES, description="What a choice's cell holds."
    )
    profile: ExportProfile = ExportProfile.DEFAULT
    locale: Locale = None
    time_zone: str = "UTC"
    raw: bool = Field(
        default=False,
        description="A CSV for programs, not spreadsheets: no byte-order mark, no formula guard.",
    )
    flatten_line_breaks: bool = False
    include_audience: bool = Field(default=False, description="A column for each property.")
    include_set_aside_answers: bool = Field(
        default=False, description="A column with what was sent, and checking dropped or changed."
    )


@adds("Start an export")
async def start_export(call: Call, given: StartExport) -> Export:
    """Starts to write the selected responses into a file: completed ones only, unless the filter
    names phases or statuses. Pass its id to get_export for the download link."""
    options = ExportOptions(**{f.name: getattr(given, f.name) for f in fields(ExportOptions)})
    columns = None if given.columns is None else tuple(given.columns)
    request = ExportRequest(given.form, given.where(), options, columns)
    return Export.of(call, await call.services.exports.start(call.caller, request))


class GetExport(Arguments):
    id: str = Field(description="From start_export.")
    wait_seconds: float = Field(default=20, ge=0, le=MAX_WAIT_SECONDS)


@reads("Follow an export")
async def get_export(call: Call, given: GetExport) -> Export:
    """Waits for an export to finish, and gives its download link. Call it again while isFinished
    is false, or for a fresh link. The link needs no sign-in, so give it only to your user."""
    jobs = call.services.jobs
    job = await jobs.get(call.caller, parse_id(given.id))
    if job is None or job.kind is not JobKind.EXPORT:
        raise NotFoundError("There is no such export.", ["id"])
    if given.wait_seconds and not job.is_finished:
        with suppress(TimeoutError):
            async with (
                asyncio.timeout(min(given.wait_seconds, call.timeout_seconds / 2)),
                aclosing(jobs.watch(call.caller, job.id)) as states,
            ):
                async for state in states:
                    job = state
    return Export.of(call, job)


TOOLS = (start_export, get_export)
