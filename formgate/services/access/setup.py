from dataclasses import dataclass

from formgate.auth.passwords import hash_password
from formgate.auth.tokens import Tokens
from formgate.domain.emails import well_formed_email
from formgate.domain.errors import ConflictError, InvalidError
from formgate.domain.sessions import Origin
from formgate.domain.text import checked_name
from formgate.domain.users import User
from formgate.persistence.database import Database
from formgate.services.access.membership import enrol
from formgate.services.access.tenants import TenantService

_ALREADY_SET_UP = "Formgate is already set up. Sign in instead."


@dataclass(frozen=True, slots=True)
class FirstAdmin:
    email: str
    password: str
    name: str = "Administrator"
    tenant_name: str | None = None


class SetupService:
    def __init__(self, db: Database, tokens: Tokens, tenants: TenantService) -> None:
        self._db = db
        self._tokens = tokens
        self._tenants = tenants

    async def is_required(self) -> bool:
        async with self._db.platform(write=False) as platform:
            return await platform.tenants.first_id() is None

    async def complete(self, origin: Origin, setup_token: str, admin: FirstAdmin) -> User:
        """Creates the first tenant, with a user who administers it and the platform."""
        if not await self.is_required():
            raise ConflictError(_ALREADY_SET_UP)
        if not self._tokens.accepts(setup_token, lambda key: key.setup):
            raise InvalidError(
                "This setup link is not valid. Use the one that the server printed at start.",
                ["setupToken"],
            )
        tenant_name = checked_name(admin.tenant_name or "My workspace", "tenantName")
        name, email = checked_name(admin.name), well_formed_email(admin.email)
        password_hash = await hash_password(admin.password)
        async with self._db.platform(write=True) as platform:
            await platform.lock("setup")
            if await platform.tenants.first_id():
                raise ConflictError(_ALREADY_SET_UP)
            tenant, admin_role = await self._tenants.found(platform, tenant_name)
            user_id, now = self._db.new_id(), tenant.created_at
            user = User(user_id, tenant.id, email, name, password_hash, now, is_platform_admin=True)
            await enrol(platform.tenant(tenant.id), user, [admin_role], origin, "At set-up.")
        return user
