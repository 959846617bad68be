"""Every token that the server gives out. Each purpose has its own key, derived from one secret."""

import base64
import hashlib
import hmac
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cryptography.fernet import Fernet
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import OctKey

from formgate.domain.clock import Clock
from formgate.domain.ids import parse_id
from formgate.domain.submissions import Submission


@dataclass(frozen=True, slots=True)
class Grant:
    """What a signed token says: this row of this tenant, until then."""

    tenant_id: int
    subject_id: int
    expires_at: datetime


class SignedTokens:
    """Short-lived JWTs for one purpose."""

    def __init__(self, key: bytes, lifetime: timedelta, clock: Clock) -> None:
        self._key = OctKey.import_key(key)
        self._lifetime = lifetime
        self._clock = clock

    def issue(self, tenant_id: int, subject_id: int) -> tuple[str, datetime]:
        expires_at = (self._clock() + self._lifetime).replace(microsecond=0)
        claims = {"tid": str(tenant_id), "sub": str(subject_id), "exp": int(expires_at.timestamp())}
        return jwt.encode({"alg": "HS256"}, claims, self._key), expires_at

    def verify(self, token: str) -> Grant | None:
        try:
            claims = jwt.decode(token, self._key, algorithms=["HS256"]).claims
        except (JoseError, ValueError):
            return None
        expires_at = datetime.fromtimestamp(claims["exp"], UTC)
        if expires_at <= self._clock():
            return None
        return Grant(int(claims["tid"]), int(claims["sub"]), expires_at)


class Vault:
    """Encrypts the secrets that the server must read again, for storing."""

    def __init__(self, key: bytes) -> None:
        self._fernet = Fernet(base64.urlsafe_b64encode(key))

    def seal(self, secret: str) -> str:
        return self._fernet.encrypt(secret.encode()).decode()

    def open(self, sealed: str) -> str:
        return self._fernet.decrypt(sealed).decode()


class Tokens:
    def __init__(self, secret: str, clock: Clock) -> None:
        def derive(purpose: str) -> bytes:
            return hmac.digest(secret.encode(), f"formgate:{purpose}".encode(), "sha256")

        self.access = SignedTokens(derive("access"), timedelta(minutes=15), clock)
        self.download = SignedTokens(derive("download"), timedelta(minutes=15), clock)
        self.vault = Vault(derive("vault"))
        # The same on every node, and of no use once an account exists.
        self.setup = _text(derive("setup"))
        # Stored in the database, to notice a node that has another secret.
        self.fingerprint = derive("fingerprint").hex()
        self._resume_key = derive("resume")

    def resume_token(self, submission: Submission) -> str:
        """Computed rather than stored: a replay gets it again, and the database alone can't."""
        message = f"{submission.id}:{submission.token_salt}:{submission.token_generation}"
        return f"{submission.id}.{_text(hmac.digest(self._resume_key, message.encode(), 'sha256'))}"


def resumed_submission_id(resume_token: str) -> int:
    """Which submission a token claims to be for. Not yet verified."""
    return parse_id(resume_token.partition(".")[0])


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def hash_secret(secret: str) -> str:
    """For long random secrets, which need no salt or stretching."""
    return hashlib.sha256(secret.encode()).hexdigest()


def same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _text(digest: bytes) -> str:
    return base64.urlsafe_b64encode(digest).rstrip(b"=").decode()
