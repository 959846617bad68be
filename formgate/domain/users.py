import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from formgate.domain.errors import InvalidError

TENANT_CODE_LENGTH = 8
# Counted from the last refresh, so only an idle session ends.
SESSION_LIFETIME = timedelta(days=7)

# Nothing that a header would read as a second address, a comment or an encoded word.
_WORDS = r"{0}(\.{0})*".format(r"""[^\s\x00-\x1f\x7f@<>()\[\],;:"\\.]+""")
_EMAIL = re.compile(rf"(?!.*=\?){_WORDS}@{_WORDS}")
_MAX_EMAIL_LENGTH = 254  # The longest that SMTP carries.


class Role(Enum):
    ADMIN = "ADMIN"
    RESPONDENT = "RESPONDENT"


@dataclass(frozen=True, slots=True)
class Tenant:
    id: int
    code: str
    name: str
    created_at: datetime


@dataclass(frozen=True, slots=True)
class User:
    id: int
    tenant_id: int
    email: str
    name: str
    password_hash: str
    role: Role
    is_platform_admin: bool
    created_at: datetime


@dataclass(frozen=True, slots=True)
class Session:
    """One signed-in device."""

    id: int
    tenant_id: int
    user_id: int
    refresh_token_hash: str
    created_at: datetime
    expires_at: datetime


def normal_email(email: str) -> str:
    return email.strip().lower()


def checked_email(email: str, path: Sequence[str | int] = ("email",)) -> str:
    email = normal_email(email)
    if len(email) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(email):
        raise InvalidError("This is not an email address.", path)
    return email
