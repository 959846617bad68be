from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum

from msgspec import UNSET, UnsetType

from formgate.domain.changes import with_changes
from formgate.domain.errors import InvalidError, NotFoundError
from formgate.domain.roles import Role, SystemRole
from formgate.domain.text import checked_description, checked_name

TENANT_CODE_LENGTH = 8


@dataclass(frozen=True, slots=True)
class Tenant:
    id: int
    code: str
    name: str
    created_at: datetime
    description: str | None = None
    allows_registration: bool = False
    # What those who register get. None is the Respondent role.
    registration_role_id: int | None = None
    # How long a resume token lasts where a form doesn't say. None is for ever.
    resume_hours: int | None = 24
    resumes_after_completion: bool = False
    requires_folder: bool = False

    def registration_role(self, roles: Mapping[int, Role]) -> Role:
        if self.registration_role_id is None:
            return next(role for role in roles.values() if role.system is SystemRole.RESPONDENT)
        if self.registration_role_id not in roles:
            raise NotFoundError("There is no such role.", ["registrationRoleId"])
        return roles[self.registration_role_id]

    def changed(self, changes: "TenantChanges") -> "Tenant":
        tenant = with_changes(self, changes)
        check_hours(tenant.resume_hours, "resumeHours")
        description = checked_description(tenant.description)
        return replace(tenant, name=checked_name(tenant.name), description=description)


@dataclass(frozen=True)
class TenantChanges:
    name: str | UnsetType = UNSET
    description: str | UnsetType | None = UNSET
    allows_registration: bool | UnsetType = UNSET
    registration_role_id: int | UnsetType | None = UNSET
    resume_hours: int | UnsetType | None = UNSET
    resumes_after_completion: bool | UnsetType = UNSET
    requires_folder: bool | UnsetType = UNSET


def check_hours(hours: int | None, field: str) -> None:
    if hours is not None and not 1 <= hours <= 87_600:
        raise InvalidError("Give 1 to 87,600 hours, which is ten years.", [field])


class TenantSortField(Enum):
    NAME = "NAME"
    CREATED_AT = "CREATED_AT"


@dataclass(frozen=True, slots=True)
class FormUsage:
    form_id: int
    name: str
    submission_count: int
    answers_size: int


@dataclass(frozen=True, slots=True)
class Usage:
    user_count: int
    # Largest first, without those that were deleted.
    forms: list[FormUsage]
