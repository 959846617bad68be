from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum

from formgate.domain.audit import Actor
from formgate.domain.errors import ForbiddenError, UnauthenticatedError
from formgate.domain.history import Editor, EditorKind
from formgate.domain.ids import NO_ID
from formgate.domain.issuers import Issuer, IssuerKind
from formgate.domain.permissions import Permission, Permissions, names_of
from formgate.domain.roles import Role
from formgate.domain.sessions import Origin
from formgate.domain.users import Member, User


class CredentialKind(Enum):
    SESSION = "session"
    API_KEY = "key"
    PROVIDER_TOKEN = "provider"


@dataclass(frozen=True, slots=True)
class Credential:
    """What a verified token stands for. It grants nothing until its rows have been read."""

    kind: CredentialKind
    # The user's own tenant.
    tenant_id: int
    # Of the session or the key, or of the user of a provider's token.
    id: int
    # What a provider's token maps to.
    role_names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is asking, as verified by the server."""

    origin: Origin = field(default_factory=Origin)
    member: Member | None = None
    credential: Credential | None = None
    # Where they act: their own tenant, unless they have assumed another.
    tenant_id: int = NO_ID
    permissions: Permissions = frozenset()
    # Of the token that they came with, if it has an end of its own.
    expires_at: datetime | None = None
    api_key_name: str | None = None
    # A token came with the request and was refused. Public fields still work, so that an expired
    # token can't block a respondent, or the refresh that would replace it.
    token_refused: bool = False

    @property
    def user_id(self) -> int:
        return self.member.user.id if self.member else NO_ID

    @property
    def session_id(self) -> int:
        credential = self.credential
        return credential.id if credential and credential.kind is CredentialKind.SESSION else NO_ID

    @property
    def api_key_id(self) -> int | None:
        credential = self.credential
        return credential.id if credential and credential.kind is CredentialKind.API_KEY else None

    @property
    def is_assuming(self) -> bool:
        return self.member is not None and self.member.user.tenant_id != self.tenant_id

    @property
    def is_admin(self) -> bool:
        """An admin gets every later release's permissions too, which no key does."""
        return self.member is not None and self.member.is_admin and self.api_key_name is None

    @property
    def is_platform_admin(self) -> bool:
        return bool(self.member and self.member.user.is_platform_admin and self.session_id)

    @property
    def actor(self) -> Actor:
        return self.actor_in(self.tenant_id)

    @property
    def editor(self) -> Editor:
        """As a submission's history shows them."""
        return Editor(EditorKind.MEMBER, self.user_id)

    @property
    def issuer(self) -> Issuer:
        """As the links that they give out remember them."""
        if self.api_key_id:
            return Issuer(IssuerKind.API_KEY, self.api_key_id)
        return Issuer(IssuerKind.VISITOR if self.is_assuming else IssuerKind.MEMBER, self.user_id)

    def actor_in(self, tenant_id: int) -> Actor:
        """As that tenant's audit log shows them."""
        user, address = self.require_user(), self.origin.ip_address
        return Actor(user.id, user.email, address, self.api_key_name, user.tenant_id != tenant_id)

    def can(self, permission: Permission) -> bool:
        return permission in self.permissions

    def require_member(self) -> Member:
        if self.member is None:
            raise UnauthenticatedError(
                "The token has expired or is not valid. Refresh it, or sign in again."
                if self.token_refused
                else "Sign in, and send the access token as 'Authorization: Bearer …'."
            )
        return self.member

    def require_user(self) -> User:
        return self.require_member().user

    def require(self, permission: Permission) -> None:
        self.require_user()
        if not self.can(permission):
            raise ForbiddenError(f"This needs the permission '{permission.value}'.")

    def require_session(self) -> User:
        """A leaked key must not be a way to take the account, or to outlive its own revoking."""
        user = self.require_user()
        if not self.session_id:
            raise ForbiddenError("This needs a session. Sign in, rather than send a key or token.")
        return user

    def require_platform_admin(self) -> User:
        user = self.require_session()
        if not user.is_platform_admin:
            raise ForbiddenError("Only a platform admin can do this.")
        return user

    def require_undiminished(self, now: "Caller") -> None:
        now.require_member()
        if self.permissions - now.permissions or (self.is_admin and not now.is_admin):
            raise ForbiddenError("Your access has just been reduced. Ask again.")

    def require_holding(self, what: Role | Member | Permissions) -> None:
        """Nobody grants more than they hold, or has power over someone who holds more."""
        permissions = what if isinstance(what, frozenset) else what.permissions
        if not isinstance(what, frozenset) and what.is_admin and not self.is_admin:
            raise ForbiddenError("Only an admin can make an admin, or manage one.")
        if missing := names_of(permissions - self.permissions):
            raise ForbiddenError(f"This involves permissions that you lack: {', '.join(missing)}.")


def actor_of(user: User, origin: Origin) -> Actor:
    """For someone who has just proved who they are, and has no session yet."""
    return Actor(user.id, user.email, origin.ip_address)
