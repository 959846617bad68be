import strawberry

from formgate.schema.context import Info
from formgate.schema.exports import StartExportInput
from formgate.schema.fields import mutation
from formgate.schema.jobs import Job, JobPayload


@strawberry.type
class Mutation:
    @mutation("Starts a job. Follow it with `jobProgress` until it has a `downloadUrl`.")
    async def start_export(self, info: Info, input: StartExportInput) -> JobPayload:
        job = await info.context.services.exports.start(info.context.caller, input.request())
        return JobPayload(job=Job.of(job))
