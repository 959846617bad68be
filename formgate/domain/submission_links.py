"""Links that let someone without an account see, edit or export one submission."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum

from formgate.domain.errors import InvalidError

MAX_LINKS = 100
MAX_MINUTES = 86_400


class LinkGrant(Enum):
    VIEW = "VIEW"
    EDIT = "EDIT"
    EXPORT = "EXPORT"


@dataclass(slots=True)
class SubmissionLink:
    id: int
    submission_id: int
    can_edit: bool
    can_export: bool
    note: str | None
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None = None
    salt: str = field(default_factory=lambda: secrets.token_hex(16))

    @property
    def grants(self) -> list[LinkGrant]:
        held = {LinkGrant.VIEW: True, LinkGrant.EDIT: self.can_edit}
        return [grant for grant in LinkGrant if held.get(grant, self.can_export)]

    def is_live(self, now: datetime) -> bool:
        return self.revoked_at is None and now < self.expires_at


def checked_life(minutes: int) -> timedelta:
    if not 1 <= minutes <= MAX_MINUTES:
        raise InvalidError(f"A link lasts 1 to {MAX_MINUTES:,} minutes: 60 days.", ["minutes"])
    return timedelta(minutes=minutes)
