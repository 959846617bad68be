"""What an identity provider's claims mean here."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Any

from formgate.domain.emails import well_formed_email
from formgate.domain.errors import InvalidError
from formgate.domain.text import storable

Claims = dict[str, Any]
# In a role map, it stands for everyone whom the provider signs in.
_ANYONE = "*"
# So much of a subject's hash stands for its issuer.
_ISSUER_PART = 16
# For a service account, which has no address. No mail can be delivered to this domain.
NO_MAILBOX = "@sso.invalid"


class Trouble(Enum):
    """Why single sign-on failed. The Hub has words for each."""

    UNREACHABLE = "unreachable"
    EXPIRED = "expired"
    DENIED = "denied"
    FAILED = "failed"
    UNVERIFIED = "unverified"
    NO_ACCESS = "no-access"


class ProviderError(Exception):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble.value)
        self.trouble = trouble


@dataclass(frozen=True, slots=True)
class Person:
    subject_hash: str
    # Many access tokens have none.
    email: str | None
    # None where the provider doesn't say.
    is_verified: bool | None
    name: str
    role_names: tuple[str, ...]
    tenant_code: str | None
    issued_at: float

    def shares_issuer_with(self, subject_hash: str) -> bool:
        return subject_hash[:_ISSUER_PART] == self.subject_hash[:_ISSUER_PART]


@dataclass(frozen=True, slots=True)
class ProviderSettings:
    name: str
    issuer: str
    client_id: str
    secret: str | None
    scopes: str
    # Bearer tokens are accepted only for these.
    audiences: tuple[str, ...]
    roles_claim: str
    # Pairs of the provider's name and a role's.
    role_map: tuple[tuple[str, str], ...]
    tenant_code: str | None
    tenant_claim: str | None

    def person(self, claims: Claims) -> Person:
        subject_hash = _hash(self.issuer)[:_ISSUER_PART] + _hash(claims["sub"])[_ISSUER_PART:]
        email = _hash(subject_hash)[:16] + NO_MAILBOX if _is_service(claims) else None
        is_verified = None
        with suppress(InvalidError):
            email = well_formed_email(_text(claims.get("email")))
            # Cognito sends it as text.
            said = str(claims.get("email_verified")).lower()
            is_verified = {"true": True, "false": False}.get(said)
        name = _text(claims.get("name")) or _text(claims.get("preferred_username")) or email or ""
        held = _claim(claims, self.roles_claim)
        theirs = [*(held if isinstance(held, list) else [held]), _ANYONE]
        roles = tuple(dict.fromkeys(role for given, role in self.role_map if given in theirs))
        code = _text(_claim(claims, self.tenant_claim)).lower() if self.tenant_claim else None
        issued_at = claims.get("iat", 0)
        return Person(subject_hash, email, is_verified, name[:100], roles, code, issued_at)


def address_hash(tenant_id: int, email: str) -> str:
    """Stands in for the subject of a removed member, who may never have shown one."""
    return _hash((tenant_id, email))


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _is_service(claims: Claims) -> bool:
    """As RFC 9068, Keycloak, Auth0 and Entra ID each mark a token that is a client's own."""
    return (
        claims["sub"] in (claims.get("client_id"), claims.get("azp"), claims.get("cid"))
        or _text(claims.get("preferred_username")) == f"service-account-{claims.get('azp')}".lower()
        or claims.get("gty") == "client-credentials"
        or claims.get("idtyp") == "app"
    )


def _claim(claims: object, path: str) -> object:
    """A dot leads into an object, unless it is part of the name, as in Auth0's URLs."""
    if not isinstance(claims, dict):
        return None
    if path in claims:
        return claims[path]
    inner = (
        _claim(value, path.removeprefix(f"{name}."))
        for name, value in claims.items()
        if path.startswith(f"{name}.")
    )
    return next((found for found in inner if found is not None), None)


def _text(value: object) -> str:
    return storable(value).strip() if isinstance(value, str) else ""
