from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from formgate.domain.documents import Document


class EventName(StrEnum):
    FORM_CREATED = "form.created"
    FORM_UPDATED = "form.updated"
    FORM_ENABLED_STATE_CHANGED = "form.enabled_state_changed"
    FORM_PUBLISHED = "form.definition.updated"
    FORM_DELETED = "form.deleted"
    FORM_RESTORED = "form.restored"
    SUBMISSION_CREATED = "submission.created"
    SUBMISSION_STARTED = "submission.started"
    SUBMISSION_COMPLETED = "submission.completed"
    SUBMISSION_CLOSED = "submission.closed"
    SUBMISSION_LAPSED = "submission.lapsed"
    SUBMISSION_RESUMED = "submission.resumed"
    SUBMISSION_STATUS_MOVED = "submission.collection_status_moved"
    SUBMISSION_UPDATED = "submission.updated"
    SUBMISSION_REVIEWED = "submission.status_changed"
    SUBMISSION_DELETED = "submission.deleted"
    SUBMISSION_RESTORED = "submission.restored"
    SUBMISSION_ERASED = "submission.erased"
    WEBHOOK_TEST = "webhook.test"


@dataclass(frozen=True, slots=True)
class Notice:
    """Tells whoever listens to a topic right now that its subject changed. Never replayed."""

    topic: str
    subject_id: int


@dataclass(frozen=True, slots=True)
class Relayed:
    """An event on its way out of the outbox, without its data."""

    id: int
    tenant_id: int
    name: str
    form_id: int | None
    notice: Notice
    # The traceparent of what caused it, while telemetry is on.
    trace: str | None = None


@dataclass(frozen=True, slots=True)
class Event:
    """A fact, written to the outbox in the transaction that made it true."""

    name: str
    form_id: int | None
    notice: Notice
    occurred_at: datetime
    # The subject as of the event, whatever happens to it later. Ids are strings.
    data: Document
