from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from formgate.domain.errors import NotFoundError
from formgate.domain.permissions import TENANT_PERMISSIONS, Permission, Permissions, with_needs
from formgate.domain.text import fold

MAX_ROLES = 100


class SystemRole(Enum):
    ADMIN = "Admin"
    CREATOR = "Creator"
    RESPONDENT = "Respondent"


# They would read as a system role, or as a standing that no role gives.
RESERVED_NAMES = {"admin", "creator", "respondent", "platformadmin", "authenticated", "public"}

# Not stored, so that each release's new permissions reach them.
_SYSTEM_ROLES = {
    SystemRole.ADMIN: ("Can do everything in this workspace.", TENANT_PERMISSIONS),
    SystemRole.CREATOR: (
        "Builds and publishes forms, and reads, edits and exports their responses.",
        with_needs(
            (
                Permission.FORMS_CREATE,
                Permission.FORMS_EDIT,
                Permission.SUBMISSIONS_EXPORT,
                Permission.SUBMISSIONS_EDIT,
                Permission.SUBMISSIONS_ON_BEHALF,
                Permission.SUBMISSIONS_DELETE_OWNED,
                Permission.TEMPLATES_CREATE,
                Permission.TEMPLATES_EDIT,
                Permission.THEMES_CREATE,
                Permission.THEMES_EDIT,
                Permission.THEMES_DELETE,
                Permission.QUESTIONS_CREATE,
                Permission.KEYS_CREATE,
            )
        ),
    ),
    SystemRole.RESPONDENT: ("Answers private forms.", frozenset({Permission.SUBMISSIONS_CREATE})),
}


@dataclass(frozen=True, slots=True)
class Role:
    id: int
    name: str
    description: str | None
    permissions: Permissions
    revision: int = 1
    system: SystemRole | None = None

    @staticmethod
    def built_in(role_id: int, system: SystemRole) -> "Role":
        return Role(role_id, system.value, *_SYSTEM_ROLES[system], system=system)

    @property
    def is_admin(self) -> bool:
        return self.system is SystemRole.ADMIN


@dataclass(frozen=True, slots=True)
class RoleUse:
    role: Role
    member_count: int
    # By a member, an invitation or self-registration.
    is_in_use: bool


def roles_named(roles: Iterable[Role], names: Iterable[str]) -> tuple[Role, ...]:
    wanted = set(map(fold, names))
    return tuple(role for role in roles if fold(role.name) in wanted)


def chosen_roles(roles: Mapping[int, Role], role_ids: Sequence[int]) -> tuple[Role, ...]:
    for index, role_id in enumerate(role_ids):
        if role_id not in roles:
            raise NotFoundError("There is no such role.", ["roleIds", index])
    return tuple(role for role in roles.values() if role.id in role_ids)


def role_names(roles: Iterable[Role]) -> tuple[str, ...]:
    return tuple(role.name for role in roles)
