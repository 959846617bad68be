from datetime import datetime

import strawberry

from formgate.domain import jobs
from formgate.schema.context import Info
from formgate.schema.exports import ExportOptions
from formgate.schema.fields import field
from formgate.schema.payloads import Payload
from formgate.services.exports import request_of

strawberry.enum(
    jobs.JobStatus,
    description="`FAILED` can't be mended by trying again; `DEAD_LETTERED` ran out of attempts.",
)


@strawberry.type
class JobFile:
    name: str
    size: float = strawberry.field(description="In bytes.")
    row_count: int | None = strawberry.field(description="Null for a codebook.")
    notes: list[str] = strawberry.field(description="What was done to fit the data to the format.")

    @staticmethod
    def of(file: jobs.JobFile) -> "JobFile":
        return JobFile(
            name=file.name, size=file.size, row_count=file.row_count, notes=[*file.notes]
        )


@strawberry.type(description="Work that goes on after the request that started it.")
class Job:
    id: strawberry.ID
    status: jobs.JobStatus
    progress: float = strawberry.field(description="From 0 to 1, in the current attempt.")
    attempt_count: int
    error: str | None = strawberry.field(description="Why the last attempt failed.")
    created_at: datetime
    expires_at: datetime = strawberry.field(description="Then the job and its file are removed.")
    file: JobFile | None = strawberry.field(description="Null until a job has made one.")
    job: strawberry.Private[jobs.Job]

    @field("Null for a job that isn't an export.")
    def export_options(self) -> ExportOptions | None:
        is_export = self.job.kind is jobs.JobKind.EXPORT
        return ExportOptions.of(request_of(self.job).options) if is_export else None

    @field("A plain GET downloads the job's file, for 15 minutes. Ask again for a new link.")
    def download_url(self, info: Info) -> str | None:
        return info.context.services.jobs.download_url(self.job)

    @staticmethod
    def of(job: jobs.Job) -> "Job":
        return Job(
            id=strawberry.ID(str(job.id)),
            status=job.status,
            progress=job.progress,
            attempt_count=job.attempt_count,
            error=job.error,
            created_at=job.created_at,
            expires_at=job.expires_at,
            file=JobFile.of(job.file) if job.file else None,
            job=job,
        )


@strawberry.type
class JobPayload(Payload):
    job: Job | None = None


@strawberry.input
class CancelJobInput:
    id: strawberry.ID
