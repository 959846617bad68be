from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from msgspec import UNSET

from formgate.auth.callers import Caller
from formgate.auth.rules import ApiKeyAction, check_api_key, check_key_making
from formgate.auth.tokens import hash_secret, new_secret
from formgate.domain.api_keys import (
    KEY_PREFIX,
    MAX_KEYS_PER_USER,
    ApiKey,
    ApiKeyChanges,
    checked_expiry,
)
from formgate.domain.audit import Action, difference
from formgate.domain.clock import Clock
from formgate.domain.errors import LimitExceededError, NotFoundError
from formgate.domain.paging import Page, PageRequest
from formgate.domain.permissions import (
    EVERY_PERMISSION,
    Permission,
    Permissions,
    checked_permissions,
    names_of,
)
from formgate.domain.text import checked_name
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.access.callers import Callers
from formgate.services.access.membership import withdraw_unfounded_invitations

_HINT_LENGTH = len(KEY_PREFIX) + 4


class ApiKeyService:
    def __init__(self, db: Database, callers: Callers, clock: Clock) -> None:
        self._db = db
        self._callers = callers
        self._clock = clock

    async def page(
        self, caller: Caller, request: PageRequest, *, only_own: bool, includes_revoked: bool
    ) -> Page[ApiKey]:
        _require_some_keys(caller)
        sees_all = caller.can(Permission.KEYS_MANAGE)
        async with self._db.read(caller.tenant_id) as work:
            owner_id = None if sees_all and not only_own else caller.user_id
            return await work.api_keys.page(owner_id, includes_revoked, request)

    def works(self, key: ApiKey) -> bool:
        return key.works(self._clock())

    async def create(
        self, caller: Caller, name: str, permissions: Sequence[str], expires_at: datetime | None
    ) -> tuple[ApiKey, str]:
        """With its secret, which is never given out again."""
        check_key_making(caller)
        secret, now = KEY_PREFIX + new_secret(), self._clock()
        key = ApiKey(
            id=self._db.new_id(),
            user_id=caller.user_id,
            name=checked_name(name),
            hint=secret[:_HINT_LENGTH],
            secret_hash=hash_secret(secret),
            permissions=_scope(caller, permissions),
            created_at=now,
            expires_at=checked_expiry(expires_at, now),
        )
        async with self._db.write(caller.tenant_id) as work:
            await self._callers.lock_access(work, caller)
            if await work.api_keys.count_unrevoked(caller.user_id) >= MAX_KEYS_PER_USER:
                raise LimitExceededError(
                    f"You can have {MAX_KEYS_PER_USER} keys. Revoke one first."
                )
            await work.api_keys.add(key)
            detail = difference((), names_of(key.permissions))
            await work.audit.add(caller.actor, Action.KEY_CREATED, key.id, key.name, detail)
        return key, secret

    async def update(self, caller: Caller, key_id: int, changes: ApiKeyChanges) -> ApiKey:
        check_key_making(caller)
        async with self._db.write(caller.tenant_id) as work:
            await self._callers.lock_access(work, caller)
            key = before = await _to(ApiKeyAction.EDIT, work, caller, key_id)
            if changes.name is not UNSET:
                key = replace(key, name=checked_name(changes.name))
            if changes.permissions is not UNSET:
                key = replace(key, permissions=_scope(caller, changes.permissions))
            if changes.expires_at is not UNSET:
                key = replace(key, expires_at=checked_expiry(changes.expires_at, self._clock()))
            if key != before:
                await work.api_keys.save(key)
                detail = difference(names_of(before.permissions), names_of(key.permissions))
                await work.audit.add(caller.actor, Action.KEY_UPDATED, key.id, key.name, detail)
                await withdraw_unfounded_invitations(work, caller.actor)
        return key

    async def revoke(self, caller: Caller, key_id: int) -> ApiKey:
        _require_some_keys(caller)
        async with self._db.write(caller.tenant_id) as work:
            await self._callers.lock_access(work, caller)
            key = await _to(ApiKeyAction.REVOKE, work, caller, key_id)
            key = replace(key, revoked_at=self._clock())
            await work.api_keys.save(key)
            await work.audit.add(caller.actor, Action.KEY_REVOKED, key.id, key.name)
            await withdraw_unfounded_invitations(work, caller.actor)
        return key


def _require_some_keys(caller: Caller) -> None:
    """Whoever is signed in sees and revokes their own, even once they may make no more."""
    if not caller.session_id:
        caller.require(Permission.KEYS_MANAGE)


async def _to(action: ApiKeyAction, work: TenantWork, caller: Caller, key_id: int) -> ApiKey:
    if (key := await work.api_keys.get_for_update(key_id)) is None:
        raise NotFoundError("There is no such key.", ["id"])
    check_api_key(caller, action, key)
    return key


def _scope(caller: Caller, names: Sequence[str]) -> Permissions:
    permissions = checked_permissions(names, EVERY_PERMISSION)
    caller.require_holding(permissions)
    return permissions
