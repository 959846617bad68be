from datetime import datetime

import strawberry

from formgate.domain import notifications
from formgate.domain.notifications import MailFrequency
from formgate.schema.changes import KEEPS, given, not_cleared
from formgate.schema.payloads import Payload

strawberry.enum(MailFrequency, description="A day without responses has no `DAILY` mail.")


@strawberry.type(description="Who is told when a response is completed. Tests tell no one.")
class Notifications:
    mail: MailFrequency
    recipients: list[str]
    includes_answers: bool = strawberry.field(description="In mail that is sent at once.")
    digest_hour: int = strawberry.field(description="From 0 to 23, in `timeZone`.")
    time_zone: str
    next_digest_at: datetime | None
    has_slack: bool = strawberry.field(description="The URL is a secret, and is never shown.")

    @staticmethod
    def of(settings: notifications.Notifications) -> "Notifications":
        return Notifications(
            mail=settings.mail,
            recipients=[*settings.recipients],
            includes_answers=settings.includes_answers,
            digest_hour=settings.digest_hour,
            time_zone=settings.time_zone,
            next_digest_at=settings.digest_due_at,
            has_slack=settings.sealed_slack_url is not None,
        )


@strawberry.type
class NotificationsPayload(Payload):
    notifications: Notifications | None = None


@strawberry.input(description=KEEPS)
class UpdateNotificationsInput:
    form_id: strawberry.ID
    mail: strawberry.Maybe[MailFrequency | None]
    recipients: strawberry.Maybe[list[str] | None]
    includes_answers: strawberry.Maybe[bool | None]
    digest_hour: strawberry.Maybe[int | None]
    time_zone: strawberry.Maybe[str | None]
    slack_url: strawberry.Maybe[str | None] = strawberry.field(
        description="Of a Slack incoming webhook."
    )

    def changes(self) -> notifications.NotificationChanges:
        return notifications.NotificationChanges(
            mail=not_cleared(self.mail, "mail"),
            recipients=not_cleared(self.recipients, "recipients"),
            includes_answers=not_cleared(self.includes_answers, "includesAnswers"),
            digest_hour=not_cleared(self.digest_hour, "digestHour"),
            time_zone=not_cleared(self.time_zone, "timeZone"),
            slack_url=given(self.slack_url),
        )


@strawberry.input
class TestSlackInput:
    form_id: strawberry.ID
