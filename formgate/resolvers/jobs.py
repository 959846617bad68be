from collections.abc import AsyncGenerator
from contextlib import aclosing

import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import mutation, subscription
from formgate.schema.jobs import CancelJobInput, Job, JobPayload


@strawberry.type
class Query:
    @strawberry.field
    async def job(self, info: Info, id: strawberry.ID) -> Job | None:
        job = await info.context.services.jobs.get(info.context.caller, parse_id(id))
        return Job.of(job) if job else None


@strawberry.type
class Mutation:
    @mutation("Stops a job that is waiting or running. One that has finished is a `CONFLICT`.")
    async def cancel_job(self, info: Info, input: CancelJobInput) -> JobPayload:
        job = await info.context.services.jobs.cancel(info.context.caller, parse_id(input.id))
        return JobPayload(job=Job.of(job))


@strawberry.type
class Subscription:
    @subscription("The job as it is now, then each change. Ends once the job has finished.")
    async def job_progress(self, info: Info, id: strawberry.ID) -> AsyncGenerator[Job, None]:
        changes = info.context.services.jobs.watch(info.context.caller, parse_id(id))
        async with aclosing(changes):
            async for job in changes:
                yield Job.of(job)
