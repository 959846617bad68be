from dataclasses import dataclass, replace
from datetime import datetime

from formgate.auth.callers import Caller, actor_of
from formgate.auth.passwords import verify_password
from formgate.auth.tokens import Tokens, hash_secret, new_secret
from formgate.domain.audit import Action, Actor
from formgate.domain.clock import Clock
from formgate.domain.emails import normal_email
from formgate.domain.errors import InvalidError, NotFoundError
from formgate.domain.ids import NO_ID
from formgate.domain.paging import Page, PageRequest
from formgate.domain.sessions import Origin, Session
from formgate.domain.users import MAX_WRONG_PASSWORDS, User
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.access.callers import Callers
from formgate.services.access.passwords import evenly_timed, password_attempt


@dataclass(frozen=True, slots=True)
class SignedIn:
    caller: Caller
    access_token: str
    expires_at: datetime
    refresh_token: str


class SessionService:
    def __init__(self, db: Database, tokens: Tokens, callers: Callers, clock: Clock) -> None:
        self._db = db
        self._tokens = tokens
        self._callers = callers
        self._clock = clock

    async def sign_in(self, origin: Origin, email: str, password: str) -> SignedIn:
        async with evenly_timed(only_failures=True):
            async with self._db.lookup() as lookup:
                user = await lookup.user(normal_email(email))
            if user is None:
                await verify_password(password, None)
                raise _refusal()
            attempt = password_attempt(self._db, self._clock, user, password, origin, _refusal())
            async with attempt as (work, user):
                return await self.admit(work, user, origin, "With a password.")

    async def begin(
        self, user: User, origin: Origin, how: str, ends_at: datetime | None = None
    ) -> SignedIn:
        """For a user who has just proved who they are."""
        async with self._db.write(user.tenant_id) as work:
            if (current := await work.users.get_for_update(user.id)) is None:
                raise _ended()
            return await self.admit(work, current, origin, how, ends_at)

    async def admit(
        self,
        work: TenantWork,
        user: User,
        origin: Origin,
        how: str,
        ends_at: datetime | None = None,
    ) -> SignedIn:
        """As `begin`, for a user whom this transaction has read for update."""
        await work.users.save(replace(user, last_sign_in_at=self._clock()))
        await work.audit.add_about(actor_of(user, origin), Action.SIGNED_IN, user, how)
        return await self.open(work, user, origin, ends_at)

    async def open(
        self,
        work: TenantWork,
        user: User,
        origin: Origin,
        ends_at: datetime | None,
        assumed_tenant_id: int | None = None,
    ) -> SignedIn:
        now, family = self._clock(), new_secret()
        session = Session(
            self._db.new_id(), user.tenant_id, user.id, hash_secret(family), now, now, now
        )
        session.ends_at, session.assumed_tenant_id = ends_at, assumed_tenant_id
        refresh_token = self._renew(session, family, origin)
        await work.sessions.add(session)
        return await self._signed_in(work, session, refresh_token, origin)

    async def refresh(self, origin: Origin, refresh_token: str) -> SignedIn:
        if (found := await self._find(refresh_token)) is None:
            raise _ended()
        now, token_hash = self._clock(), hash_secret(refresh_token)
        async with self._db.write(found.tenant_id) as work:
            session = await work.sessions.get_for_update(found.id)
            if session is None or session.expires_at <= now or session.lost_a_race(token_hash, now):
                raise _ended()
            if token_hash == session.refresh_token_hash:
                next_token = self._renew(session, _family(refresh_token), origin)
                await work.sessions.save(session)
                return await self._signed_in(work, session, next_token, origin)
            # Two parties have held this session, and there is no telling which is the thief.
            await _end(work, session, Action.TOKEN_REUSED, origin)
        raise _ended()

    async def sign_out(self, origin: Origin, refresh_token: str) -> None:
        if session := await self._find(refresh_token):
            async with self._db.platform(write=True) as platform:
                actor = await _end(
                    platform.tenant(session.tenant_id), session, Action.SIGNED_OUT, origin
                )
                if actor and session.assumed_tenant_id:
                    work = platform.tenant(session.assumed_tenant_id)
                    tenant, visitor = await work.tenant.get(), replace(actor, is_visitor=True)
                    await work.audit.add(visitor, Action.TENANT_EXITED, tenant.id, tenant.name)

    async def devices(self, caller: Caller, request: PageRequest) -> Page[Session]:
        user = caller.require_session()
        async with self._db.read(user.tenant_id) as work:
            return await work.sessions.page(user.id, self._clock(), request)

    async def sign_out_device(self, caller: Caller, session_id: int) -> None:
        user = caller.require_session()
        async with self._db.write(user.tenant_id) as work:
            if not await work.sessions.remove(user.id, session_id):
                raise NotFoundError("There is no such device.", ["id"])
            actor = actor_of(user, caller.origin)
            await work.audit.add_about(actor, Action.SIGNED_OUT, user, "One device.")

    async def sign_out_everywhere(self, caller: Caller, *, keeps_current: bool) -> None:
        user = caller.require_session()
        async with self._db.write(user.tenant_id) as work:
            await work.sessions.remove_all(
                user.id, but=caller.session_id if keeps_current else NO_ID
            )
            which = "All other devices." if keeps_current else "All devices."
            await work.audit.add_about(
                actor_of(user, caller.origin), Action.SIGNED_OUT, user, which
            )

    async def _find(self, refresh_token: str) -> Session | None:
        async with self._db.lookup() as lookup:
            return await lookup.session(hash_secret(_family(refresh_token)))

    def _renew(self, session: Session, family: str, origin: Origin) -> str:
        refresh_token = f"{family}.{new_secret()}"
        session.renew(hash_secret(refresh_token), origin, self._clock())
        return refresh_token

    async def _signed_in(
        self, work: TenantWork, session: Session, refresh_token: str, origin: Origin
    ) -> SignedIn:
        expires_at, found = session.access_expires_at, await work.sessions.with_holder(session.id)
        caller = found and self._callers.of_session(*found, expires_at, origin)
        if not caller or not caller.credential:
            raise _ended()
        access_token = self._tokens.access.issue(caller.credential, expires_at)
        return SignedIn(caller, access_token, expires_at, refresh_token)


async def _end(work: TenantWork, session: Session, why: Action, origin: Origin) -> Actor | None:
    found = await work.sessions.with_holder(session.id)
    if found is None or not await work.sessions.remove(session.user_id, session.id):
        return None
    user = found[1].user
    is_them = why is Action.SIGNED_OUT
    actor = actor_of(user, origin) if is_them else Actor(ip_address=origin.ip_address)
    await work.audit.add_about(actor, why, user)
    return actor


def _family(refresh_token: str) -> str:
    return refresh_token.partition(".")[0]


def _refusal() -> InvalidError:
    """One answer, whether or not the address has an account."""
    return InvalidError(
        "The email address or the password is wrong, or the account is locked. "
        f"{MAX_WRONG_PASSWORDS} wrong passwords lock it for 15 minutes."
    )


def _ended() -> InvalidError:
    return InvalidError("The session has ended. Sign in again.", ["refreshToken"])
