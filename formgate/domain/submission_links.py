"""Links that let someone without an account see, edit or export one submission."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum

from formgate.domain.errors import InvalidError
from formgate.domain.issuers import Issuer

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
    # None for a link from before issuers were recorded, if the audit log no longer said.
    issuer: Issuer | None
    # It opens a test as a person, which takes other permissions than a response.
    is_for_test: bool = False
    revoked_at: datetime | None = None
    salt: str = field(default_factory=lambda: secrets.token_hex(16))
    # Its issuer has lost the access that it gives. `Issuers` works this out as it reads the link.
    is_orphaned: bool = field(default=False, init=False)

    @property
    def grants(self) -> list[LinkGrant]:
        held = {LinkGrant.VIEW: True, LinkGrant.EDIT: self.can_edit}
        return [grant for grant in LinkGrant if held.get(grant, self.can_export)]

    def is_live(self, now: datetime) -> bool:
        return self.revoked_at is None and now < self.expires_at and not self.is_orphaned


def checked_life(minutes: int) -> timedelta:
    if not 1 <= minutes <= MAX_MINUTES:
        raise InvalidError(f"A link lasts 1 to {MAX_MINUTES:,} minutes: 60 days.", ["minutes"])
    return timedelta(minutes=minutes)
