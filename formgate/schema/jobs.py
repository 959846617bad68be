from datetime import datetime

import strawberry

from formgate.domain import jobs
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.schema.payloads import Payload

strawberry.enum(
    jobs.JobStatus,
    description="`FAILED` can't be mended by trying again; `DEAD_LETTERED` ran out of attempts.",
)


@strawberry.type(description="Work that goes on after the request that started it.")
class Job:
    id: strawberry.ID
    status: jobs.JobStatus
    progress: float = strawberry.field(description="From 0 to 1, in the current attempt.")
    attempt_count: int
    error: str | None = strawberry.field(description="Why the last attempt failed.")
    created_at: datetime
    job: strawberry.Private[jobs.Job]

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
            job=job,
        )


@strawberry.type
class JobPayload(Payload):
    job: Job | None = None


@strawberry.input
class CancelJobInput:
    id: strawberry.ID
