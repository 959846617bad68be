"""Platform admins: who they are, and their visits to other tenants."""

from dataclasses import replace

from formgate.auth.callers import Caller
from formgate.auth.rules import TenantAction, UserAction, check_user
from formgate.domain.audit import Action
from formgate.domain.errors import ForbiddenError, InvalidError, UnauthenticatedError
from formgate.domain.ids import NO_ID
from formgate.domain.users import Member
from formgate.persistence.database import Database
from formgate.persistence.work import PlatformWork
from formgate.services.access.sessions import SessionService, SignedIn
from formgate.services.access.tenants import TenantService, existing_tenant, record_in_both
from formgate.services.access.users import existing_member


class PlatformService:
    def __init__(self, db: Database, tenants: TenantService, sessions: SessionService) -> None:
        self._db = db
        self._tenants = tenants
        self._sessions = sessions

    async def admins(self, caller: Caller) -> list[Member]:
        caller.require_platform_admin()
        async with self._db.platform(write=False) as platform:
            ids_by_tenant = await platform.tenants.platform_admin_ids()
            return [
                member
                for tenant_id, user_ids in ids_by_tenant.items()
                for member in (await platform.tenant(tenant_id).users.members(user_ids)).values()
            ]

    async def set_admin(self, caller: Caller, user_id: int, *, is_admin: bool) -> Member:
        me = caller.require_platform_admin()
        check, action = _GRANTING if is_admin else _REVOKING
        async with self._db.platform(write=True) as platform:
            # Under this lock the caller is still one, so two who revoke each other leave one.
            await platform.lock("platform admins")
            if me.id not in (await platform.tenants.platform_admin_ids()).get(me.tenant_id, ()):
                raise ForbiddenError("You are no longer a platform admin.")
            work = platform.tenant(await platform.tenants.id_for_user(user_id) or NO_ID)
            member = existing_member(await work.users.member_for_update(user_id), "userId")
            check_user(caller, check, member)
            user = replace(member.user, is_platform_admin=is_admin)
            await work.users.save(user)
            if not is_admin:
                await work.sessions.remove_assumed(user.id)
                await platform.tenants.withdraw_invitations(user)
            for tenant_id in {user.tenant_id, me.tenant_id}:
                audit = platform.tenant(tenant_id).audit
                await audit.add_about(caller.actor_in(tenant_id), action, user)
        return replace(member, user=user)

    async def assume(self, caller: Caller, tenant_id: int, *, ends_current: bool) -> SignedIn:
        self._tenants.check(caller, TenantAction.ASSUME, tenant_id)
        async with self._db.platform(write=True) as platform:
            tenant = existing_tenant(await platform.tenant(tenant_id).tenant.find(), "tenantId")
            await record_in_both(platform, caller, tenant, Action.TENANT_ASSUMED)
            return await self._move(platform, caller, tenant.id, ends_current=ends_current)

    async def exit(self, caller: Caller) -> SignedIn:
        caller.require_platform_admin()
        self._tenants.require_multi_tenancy()
        if not caller.is_assuming:
            raise InvalidError("You haven't assumed a workspace.")
        async with self._db.platform(write=True) as platform:
            tenant = await platform.tenant(caller.tenant_id).tenant.get()
            await record_in_both(platform, caller, tenant, Action.TENANT_EXITED)
            return await self._move(platform, caller, None, ends_current=True)

    async def _move(
        self, platform: PlatformWork, caller: Caller, tenant_id: int | None, *, ends_current: bool
    ) -> SignedIn:
        """To a session of its own, so that no token ever changes its tenant."""
        user = caller.require_user()
        home = platform.tenant(user.tenant_id)
        # First, as a new password takes it before it ends the user's sessions.
        await home.users.get_for_update(user.id)
        if (current := await home.sessions.get_for_update(caller.session_id)) is None:
            raise UnauthenticatedError("The session has ended. Sign in again.")
        if ends_current:
            await home.sessions.remove(user.id, current.id)
        return await self._sessions.open(home, user, caller.origin, current.ends_at, tenant_id)


_GRANTING = (UserAction.GRANT_PLATFORM_ADMIN, Action.PLATFORM_ADMIN_GRANTED)
_REVOKING = (UserAction.REVOKE_PLATFORM_ADMIN, Action.PLATFORM_ADMIN_REVOKED)
