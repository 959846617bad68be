import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.jobs import Job, JobPayload
from formgate.schema.reporting.flat_rows import IntegrationCount, RebuildFlatRowsInput


@strawberry.type
class Query:
    @field("How many of a form's submissions, tests included, are in each state.")
    async def integration_counts(
        self, info: Info, form_id: strawberry.ID
    ) -> list[IntegrationCount]:
        flat_rows = info.context.services.reporting.flat_rows
        counts = await flat_rows.counts(info.context.caller, parse_id(form_id))
        return [IntegrationCount(state=state, count=count) for state, count in counts.items()]


@strawberry.type
class Mutation:
    @mutation("Starts a job that flattens all of a form's submissions afresh.")
    async def rebuild_flat_rows(self, info: Info, input: RebuildFlatRowsInput) -> JobPayload:
        flat_rows = info.context.services.reporting.flat_rows
        job = await flat_rows.start_rebuild(info.context.caller, parse_id(input.form_id))
        return JobPayload(job=Job.of(job))
