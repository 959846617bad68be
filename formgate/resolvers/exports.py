import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.exports import StartExportInput
from formgate.schema.fields import field, mutation
from formgate.schema.jobs import Job, JobPayload
from formgate.schema.paging import Page, PageInput, page_of, page_request


@strawberry.type
class Query:
    @field("A form's exports that haven't expired, newest first.")
    async def exports(
        self, info: Info, form_id: strawberry.ID, page: PageInput | None = None
    ) -> Page[Job]:
        found = await info.context.services.exports.history(
            info.context.caller, parse_id(form_id), page_request(page)
        )
        return page_of(found, Job.of)


@strawberry.type
class Mutation:
    @mutation("Starts a job. Follow it with `jobProgress` until it has a `downloadUrl`.")
    async def start_export(self, info: Info, input: StartExportInput) -> JobPayload:
        request = input.request(input.options())
        job = await info.context.services.exports.start(info.context.caller, request)
        return JobPayload(job=Job.of(job))
