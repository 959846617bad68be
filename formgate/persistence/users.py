from datetime import datetime

import sqlalchemy as sa

from formgate.domain.users import Role, Session, Tenant, User
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import sessions, tenants, users

USER_COLUMNS = columns_of(User, users)
_TENANT_COLUMNS = columns_of(Tenant, tenants)


class Users:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def tenant(self) -> Tenant:
        query = sa.select(*_TENANT_COLUMNS).where(tenants.c.id == self._scope.tenant_id)
        return Tenant(*(await self._scope.connection.execute(query)).one())

    async def of_session(self, session_id: int) -> User | None:
        query = self._scope.select(users, *USER_COLUMNS).join(sessions)
        row = await self._scope.first(query.where(sessions.c.id == session_id))
        return User(*row) if row else None

    async def admin_addresses(self) -> list[str]:
        query = self._scope.select(users, users.c.email).where(users.c.role == Role.ADMIN)
        return [row.email for row in await self._scope.all(query.order_by(users.c.id))]

    async def add(self, user: User) -> None:
        await self._scope.insert(users, values_of(user))


class Sessions:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def add(self, session: Session) -> None:
        await self._scope.insert(sessions, values_of(session))

    async def rotate(self, session: Session, token_hash: str, expires_at: datetime) -> bool:
        """False when another request used the session's token first."""
        return await self._scope.update(
            sessions,
            {"refresh_token_hash": token_hash, "expires_at": expires_at},
            sessions.c.id == session.id,
            sessions.c.refresh_token_hash == session.refresh_token_hash,
        )

    async def remove(self, session_id: int) -> None:
        await self._scope.delete(sessions, sessions.c.id == session_id)
