from dataclasses import dataclass
from datetime import datetime

from formgate.auth.callers import Caller
from formgate.auth.passwords import verify_password
from formgate.auth.tokens import Tokens, hash_secret, new_secret
from formgate.domain.clock import Clock
from formgate.domain.errors import InvalidError
from formgate.domain.users import SESSION_LIFETIME, Session, Tenant, User, normal_email
from formgate.persistence.database import Database


@dataclass(frozen=True, slots=True)
class SignedIn:
    caller: Caller
    access_token: str
    expires_at: datetime
    refresh_token: str


class SessionService:
    def __init__(self, db: Database, tokens: Tokens, clock: Clock) -> None:
        self._db = db
        self._tokens = tokens
        self._clock = clock

    async def identify(self, access_token: str | None) -> Caller:
        """Reads the session on every request, so that signing out takes effect at once."""
        if access_token is None:
            return Caller()
        if grant := self._tokens.access.verify(access_token):
            async with self._db.read(grant.tenant_id) as work:
                if user := await work.users.of_session(grant.subject_id):
                    return Caller(user, grant.subject_id, grant.expires_at)
        return Caller(token_refused=True)

    async def tenant(self, caller: Caller) -> Tenant:
        caller.require_user()
        async with self._db.read(caller.tenant_id) as work:
            return await work.users.tenant()

    async def sign_in(self, email: str, password: str) -> SignedIn:
        async with self._db.lookup() as lookup:
            user = await lookup.user(normal_email(email))
        if not await verify_password(password, user.password_hash if user else None) or not user:
            raise InvalidError("The email address or the password is wrong.")
        return await self.begin(user)

    async def begin(self, user: User) -> SignedIn:
        """For a user who has just proved who they are."""
        now, refresh_token = self._clock(), new_secret()
        session = Session(
            id=self._db.new_id(),
            tenant_id=user.tenant_id,
            user_id=user.id,
            refresh_token_hash=hash_secret(refresh_token),
            created_at=now,
            expires_at=now + SESSION_LIFETIME,
        )
        async with self._db.write(user.tenant_id) as work:
            await work.sessions.add(session)
        return self._signed_in(user, session, refresh_token)

    async def refresh(self, refresh_token: str) -> SignedIn:
        now, next_token = self._clock(), new_secret()
        session = await self._find(refresh_token)
        if session and session.expires_at > now:
            async with self._db.write(session.tenant_id) as work:
                rotated = await work.sessions.rotate(
                    session, hash_secret(next_token), now + SESSION_LIFETIME
                )
                if rotated and (user := await work.users.of_session(session.id)):
                    return self._signed_in(user, session, next_token)
        raise InvalidError("The session has ended. Sign in again.", ["refreshToken"])

    async def sign_out(self, refresh_token: str) -> None:
        if session := await self._find(refresh_token):
            async with self._db.write(session.tenant_id) as work:
                await work.sessions.remove(session.id)

    async def _find(self, refresh_token: str) -> Session | None:
        async with self._db.lookup() as lookup:
            return await lookup.session(hash_secret(refresh_token))

    def _signed_in(self, user: User, session: Session, refresh_token: str) -> SignedIn:
        access_token, expires_at = self._tokens.access.issue(session.tenant_id, session.id)
        caller = Caller(user, session.id, expires_at)
        return SignedIn(caller, access_token, expires_at, refresh_token)
