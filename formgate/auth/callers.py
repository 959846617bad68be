from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from formgate.domain.errors import ForbiddenError, UnauthenticatedError
from formgate.domain.ids import NO_ID
from formgate.domain.users import Role, User


class Permission(Enum):
    FORMS_VIEW = "forms.view"
    FORMS_CREATE = "forms.create"
    FORMS_EDIT = "forms.edit"
    FORMS_DELETE = "forms.delete"
    SUBMISSIONS_VIEW = "submissions.view"
    SUBMISSIONS_CREATE = "submissions.create"
    SUBMISSIONS_EXPORT = "submissions.export"
    # A webhook receives answers, so this shows them to whoever has it.
    WEBHOOKS_MANAGE = "webhooks.manage"
    SETTINGS_MANAGE = "tenant.settings.manage"


_PERMISSIONS_BY_ROLE = {
    Role.ADMIN: frozenset(Permission),
    Role.RESPONDENT: frozenset({Permission.SUBMISSIONS_CREATE}),
}


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is asking, as verified by the server."""

    user: User | None = None
    session_id: int = NO_ID
    expires_at: datetime | None = None
    # A token came with the request and was refused. Public fields still work, so that an expired
    # token can't block a respondent, or the refresh that would replace it.
    token_refused: bool = False

    @property
    def tenant_id(self) -> int:
        return self.user.tenant_id if self.user else NO_ID

    def can(self, permission: Permission) -> bool:
        return self.user is not None and permission in _PERMISSIONS_BY_ROLE[self.user.role]

    def require_user(self) -> User:
        if self.user is None:
            raise UnauthenticatedError(
                "The access token has expired or is not valid. Refresh it, or sign in again."
                if self.token_refused
                else "Sign in, and send the access token as 'Authorization: Bearer …'."
            )
        return self.user

    def require(self, permission: Permission) -> None:
        self.require_user()
        if not self.can(permission):
            raise ForbiddenError(f"This needs the permission '{permission.value}'.")
