"""Where a submission stands: in being collected, and in being reviewed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from formgate.domain.errors import ConflictError, InvalidError, LimitExceededError
from formgate.domain.events import EventName
from formgate.domain.text import checked_name

MAX_CUSTOM_STATUSES = 100


class Phase(Enum):
    PENDING = "PENDING"
    ACTIVE = "ACTIVE"
    COMPLETED = "COMPLETED"
    CLOSED = "CLOSED"
    LAPSED = "LAPSED"

    @property
    def is_final(self) -> bool:
        return self in (Phase.COMPLETED, Phase.CLOSED)


class ReviewStatus(Enum):
    NEW = "NEW"
    READ = "READ"
    APPROVED = "APPROVED"
    DECLINED = "DECLINED"


@dataclass(frozen=True, slots=True)
class Status:
    """A collection status. Rules and events go by its phase."""

    code: str
    label: str
    phase: Phase

    def check_follows(self, phase: Phase, submission_id: int) -> None:
        """For a status that staff set."""
        if phase.is_final and self.phase is not phase:
            why = f"has ended, so its phase stays {phase.value.lower()}"
        elif self.phase is Phase.COMPLETED and phase is not Phase.COMPLETED:
            why = "isn't complete. Edit and complete it, so that its answers are checked"
        else:
            return
        raise ConflictError(f"Response {submission_id} {why}.", ["collectionStatus"])


NOT_STARTED = Status("not_started", "Not started", Phase.PENDING)
VIEWED = Status("viewed", "Viewed", Phase.PENDING)
IN_PROGRESS = Status("in_progress", "In progress", Phase.ACTIVE)
COMPLETE = Status("complete", "Complete", Phase.COMPLETED)
SCREEN_OUT = Status("screen_out", "Screened out", Phase.CLOSED)
QUOTA_FULL = Status("quota_full", "Over quota", Phase.CLOSED)
CANCELLED = Status("cancelled", "Cancelled", Phase.CLOSED)
ABANDONED = Status("abandoned", "Abandoned", Phase.LAPSED)
BUILT_IN = (
    NOT_STARTED,
    VIEWED,
    IN_PROGRESS,
    COMPLETE,
    SCREEN_OUT,
    QUOTA_FULL,
    CANCELLED,
    ABANDONED,
)


@dataclass(frozen=True, slots=True)
class StatusCount:
    status: Status
    count: int


def status_counts(
    counts: Mapping[tuple[str, Phase], int], custom: Sequence[Status]
) -> list[StatusCount]:
    """Label counts by code and phase, in the statuses' order. A deleted one goes by its code."""
    known = {(status.code, status.phase): status for status in (*BUILT_IN, *custom)}
    known |= {(code, phase): Status(code, code, phase) for code, phase in counts.keys() - known}
    return [StatusCount(status, counts[key]) for key, status in known.items() if key in counts]


def new_status(code: str, label: str, phase: Phase, custom: Sequence[Status]) -> Status:
    code = code.strip().lower()
    if not re.fullmatch("[a-z][a-z0-9_]{1,49}", code):
        raise InvalidError("A code has 2 to 50 letters, digits and _, as in no_answer.", ["code"])
    if any(status.code == code for status in (*BUILT_IN, *custom)):
        raise ConflictError("Another status has this code.", ["code"])
    if len(custom) >= MAX_CUSTOM_STATUSES:
        raise LimitExceededError(f"A workspace can add {MAX_CUSTOM_STATUSES} statuses.")
    return Status(code, checked_name(label, "label"), phase)


def status_named(code: str, custom: Sequence[Status]) -> Status:
    known = {status.code: status for status in (*BUILT_IN, *custom)}
    if (status := known.get(code.strip().lower())) is None:
        raise InvalidError(f"Choose among: {', '.join(known)}.", ["collectionStatus"])
    return status


_ON_ENTERING = {
    Phase.ACTIVE: EventName.SUBMISSION_STARTED,
    Phase.COMPLETED: EventName.SUBMISSION_COMPLETED,
    Phase.CLOSED: EventName.SUBMISSION_CLOSED,
    Phase.LAPSED: EventName.SUBMISSION_LAPSED,
}


def event_between(before: Phase | None, after: Phase) -> EventName:
    """`before` is None for a new submission."""
    if before is after:
        return EventName.SUBMISSION_STATUS_MOVED
    if before is Phase.LAPSED and not after.is_final:
        return EventName.SUBMISSION_RESUMED
    if after is Phase.PENDING:
        return EventName.SUBMISSION_STATUS_MOVED if before else EventName.SUBMISSION_CREATED
    return _ON_ENTERING[after]
