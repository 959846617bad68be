from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec import UNSET, UnsetType

from formgate.domain.errors import InvalidError
from formgate.domain.permissions import Permissions

# Lets the server, and scanners for leaked secrets, tell a key from other tokens.
KEY_PREFIX = "fgk_"
MAX_KEYS_PER_USER = 100
# Noting every use would turn each read into a write.
_USE_NOTED_EVERY = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class ApiKey:
    id: int
    user_id: int
    name: str
    # The secret's first characters, to know it by.
    hint: str
    secret_hash: str
    permissions: Permissions
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None = None
    last_used_at: datetime | None = None
    last_used_from: str | None = None

    def works(self, now: datetime) -> bool:
        return self.revoked_at is None and (self.expires_at is None or now < self.expires_at)

    def is_due_for_note(self, now: datetime) -> bool:
        return self.last_used_at is None or self.last_used_at + _USE_NOTED_EVERY <= now


@dataclass(frozen=True, slots=True)
class ApiKeyChanges:
    name: str | UnsetType = UNSET
    permissions: list[str] | UnsetType = UNSET
    expires_at: datetime | UnsetType | None = UNSET


def checked_expiry(expires_at: datetime | None, now: datetime) -> datetime | None:
    if expires_at is not None and expires_at <= now:
        raise InvalidError("The expiry must be in the future.", ["expiresAt"])
    return expires_at
