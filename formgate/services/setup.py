from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from formgate.auth.passwords import hash_password
from formgate.auth.tokens import Tokens, same_secret
from formgate.domain.clock import Clock
from formgate.domain.errors import ConflictError, InvalidError
from formgate.domain.ids import random_code
from formgate.domain.text import checked_name
from formgate.domain.users import TENANT_CODE_LENGTH, Role, Tenant, User, checked_email
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork

# Gives a new tenant what it starts with.
Furnish = Callable[[TenantWork], Awaitable[None]]

_ALREADY_SET_UP = "Formgate is already set up. Sign in instead."


@dataclass(frozen=True, slots=True)
class FirstAdmin:
    email: str
    password: str
    name: str = "Administrator"
    tenant_name: str | None = None


class SetupService:
    def __init__(self, db: Database, tokens: Tokens, clock: Clock, furnish: Furnish) -> None:
        self._db = db
        self._furnish = furnish
        self._tokens = tokens
        self._clock = clock

    async def is_required(self) -> bool:
        async with self._db.platform(write=False) as work:
            return not await work.installation.has_tenant()

    async def complete(self, setup_token: str, admin: FirstAdmin) -> User:
        """Creates the first tenant, with a user who administers it and the platform."""
        if not await self.is_required():
            raise ConflictError(_ALREADY_SET_UP)
        if not same_secret(setup_token, self._tokens.setup):
            raise InvalidError(
                "This setup link is not valid. Use the one that the server printed at start.",
                ["setupToken"],
            )
        now = self._clock()
        tenant = Tenant(
            id=self._db.new_id(),
            code=random_code(TENANT_CODE_LENGTH),
            name=checked_name(admin.tenant_name or "My workspace", "tenantName"),
            created_at=now,
        )
        user = User(
            id=self._db.new_id(),
            tenant_id=tenant.id,
            name=checked_name(admin.name),
            email=checked_email(admin.email),
            password_hash=await hash_password(admin.password),
            role=Role.ADMIN,
            is_platform_admin=True,
            created_at=now,
        )
        async with self._db.platform(write=True) as work:
            await work.lock("setup")
            if await work.installation.has_tenant():
                raise ConflictError(_ALREADY_SET_UP)
            await work.installation.add_tenant(tenant)
            await work.tenant(tenant.id).users.add(user)
            await self._furnish(work.tenant(tenant.id))
        return user
