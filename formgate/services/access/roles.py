from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import UNSET, UnsetType

from formgate.auth.callers import Caller
from formgate.auth.rules import RoleAction, check_role
from formgate.domain.audit import Action, difference
from formgate.domain.errors import ConflictError, InvalidError, LimitExceededError, NotFoundError
from formgate.domain.permissions import (
    CATALOGUE,
    TENANT_PERMISSIONS,
    Meaning,
    Permission,
    checked_permissions,
    names_of,
)
from formgate.domain.roles import MAX_ROLES, RESERVED_NAMES, Role, RoleUse, roles_named
from formgate.domain.text import checked_description, checked_name, fold
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.access.callers import Callers
from formgate.services.access.membership import withdraw_unfounded_invitations


class RoleService:
    def __init__(self, db: Database, callers: Callers) -> None:
        self._db = db
        self._callers = callers

    def catalogue(self, caller: Caller) -> dict[Permission, Meaning]:
        caller.require_user()
        return CATALOGUE

    async def all(self, caller: Caller) -> list[RoleUse]:
        caller.require(Permission.ROLES_VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return [*(await work.roles.uses()).values()]

    async def create(
        self, caller: Caller, name: str, description: str | None, permissions: Sequence[str]
    ) -> RoleUse:
        caller.require(Permission.ROLES_MANAGE)
        allowed = checked_permissions(permissions, TENANT_PERMISSIONS)
        role = Role(
            self._db.new_id(), checked_name(name), checked_description(description), allowed
        )
        caller.require_holding(role)
        async with self._db.write(caller.tenant_id) as work:
            await self._callers.lock_access(work, caller)
            others = (await work.roles.all()).values()
            if len(others) >= MAX_ROLES:
                raise LimitExceededError(f"A workspace can have {MAX_ROLES} roles.")
            _check_name(role, others)
            await work.roles.add(role)
            detail = difference((), names_of(allowed))
            await work.audit.add(caller.actor, Action.ROLE_CREATED, role.id, role.name, detail)
        return RoleUse(role, 0, is_in_use=False)

    async def update(
        self,
        caller: Caller,
        role_id: int,
        revision: int,
        name: str | UnsetType,
        description: str | UnsetType | None,
        permissions: Sequence[str] | UnsetType,
    ) -> RoleUse:
        caller.require(Permission.ROLES_MANAGE)
        async with self._db.write(caller.tenant_id) as work:
            await self._callers.lock_access(work, caller)
            use = await _to(RoleAction.EDIT, work, caller, role_id)
            role = before = use.role
            if revision != role.revision:
                raise ConflictError("Someone has changed this role meanwhile.", ["revision"])
            if name is not UNSET:
                role = replace(role, name=checked_name(name))
            if description is not UNSET:
                role = replace(role, description=checked_description(description))
            if permissions is not UNSET:
                role = replace(
                    role, permissions=checked_permissions(permissions, TENANT_PERMISSIONS)
                )
            if role == before:
                return use
            caller.require_holding(role)
            _check_name(role, (await work.roles.all()).values())
            if fold(role.name) != fold(before.name) and await work.roles.is_mapped(role.id):
                raise ConflictError("The identity provider gives this role by its name.", ["name"])
            tenant = await work.tenant.get()
            is_open_to_all = tenant.allows_registration and tenant.registration_role_id == role.id
            if is_open_to_all and role.permissions - before.permissions:
                caller.require(Permission.USERS_INVITE)
            role = replace(role, revision=revision + 1)
            await work.roles.save(role)
            await withdraw_unfounded_invitations(work, caller.actor)
            renamed = f"Was {before.name}. " if role.name != before.name else ""
            detail = renamed + difference(names_of(before.permissions), names_of(role.permissions))
            await work.audit.add(
                caller.actor, Action.ROLE_UPDATED, role.id, role.name, detail.strip()
            )
        return replace(use, role=role)

    async def delete(self, caller: Caller, role_id: int) -> None:
        caller.require(Permission.ROLES_MANAGE)
        async with self._db.write(caller.tenant_id) as work:
            await self._callers.lock_access(work, caller)
            role = (await _to(RoleAction.DELETE, work, caller, role_id)).role
            await work.roles.delete(role)
            await work.audit.add(caller.actor, Action.ROLE_DELETED, role.id, role.name)


async def _to(action: RoleAction, work: TenantWork, caller: Caller, role_id: int) -> RoleUse:
    if (use := (await work.roles.uses()).get(role_id)) is None:
        raise NotFoundError("There is no such role.", ["id"])
    check_role(caller, action, use)
    return use


def _check_name(role: Role, roles: Iterable[Role]) -> None:
    if "".join(filter(str.isalnum, fold(role.name))) in RESERVED_NAMES:
        raise InvalidError("This name is reserved.", ["name"])
    if any(other.id != role.id for other in roles_named(roles, [role.name])):
        raise ConflictError("Another role has this name.", ["name"])
