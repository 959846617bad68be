import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import mutation
from formgate.schema.jobs import Job, JobPayload
from formgate.schema.notifications import (
    Notifications,
    NotificationsPayload,
    TestSlackInput,
    UpdateNotificationsInput,
)


@strawberry.type
class Query:
    @strawberry.field
    async def notifications(self, info: Info, form_id: strawberry.ID) -> Notifications:
        service = info.context.services.notifications
        return Notifications.of(await service.get(info.context.caller, parse_id(form_id)))


@strawberry.type
class Mutation:
    @mutation("A first digest covers the time from this change.")
    async def update_notifications(
        self, info: Info, input: UpdateNotificationsInput
    ) -> NotificationsPayload:
        settings = await info.context.services.notifications.update(
            info.context.caller, parse_id(input.form_id), input.changes()
        )
        return NotificationsPayload(notifications=Notifications.of(settings))

    @mutation("Posts to the form's Slack URL, once.")
    async def test_slack(self, info: Info, input: TestSlackInput) -> JobPayload:
        service = info.context.services.notifications
        job = await service.test_slack(info.context.caller, parse_id(input.form_id))
        return JobPayload(job=Job.of(job))
