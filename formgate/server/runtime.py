"""Builds the services, and runs what they need in the background."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from functools import partial

from formgate.adapters.files import FileStore
from formgate.auth.tokens import Tokens
from formgate.domain.clock import Clock, system_clock
from formgate.domain.errors import ConflictError, InvalidError, StartupError
from formgate.domain.ids import NODE_COUNT
from formgate.domain.jobs import JobKind
from formgate.jobs.bus import Bus
from formgate.jobs.leases import Lease
from formgate.jobs.relay import RELAY_EVERY_SECONDS, Subscriber, relay_events
from formgate.jobs.runner import Handler, Runner
from formgate.jobs.tasks import in_background
from formgate.jobs.worker import Worker
from formgate.persistence.database import Database
from formgate.server.secret_key import secret_key
from formgate.server.settings import Settings
from formgate.services import Services
from formgate.services.checking import Checking
from formgate.services.exports import ExportService, core_exporter
from formgate.services.forms import FormService
from formgate.services.jobs import JobService
from formgate.services.live import Live
from formgate.services.reporting import Reporting, formats
from formgate.services.reporting.flat_rows import (
    FLATTEN_EVERY_SECONDS,
    FlatRowService,
    note_changes,
)
from formgate.services.reporting.presets import PresetService
from formgate.services.reporting.summaries import SummaryService
from formgate.services.reporting.views import ViewService
from formgate.services.respondents import RespondentService
from formgate.services.sessions import SessionService
from formgate.services.setup import FirstAdmin, SetupService
from formgate.services.submissions import SubmissionService
from formgate.services.tables import Tables

_CLEAN_UP_EVERY_SECONDS = 300


class Runtime:
    def __init__(self, settings: Settings, clock: Clock = system_clock) -> None:
        self.settings = settings
        self._clock = clock
        try:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._tokens = tokens = Tokens(secret_key(settings), clock)
            files = FileStore(settings.data_dir.resolve() / "files")
        except OSError as error:
            raise StartupError(f"FORMGATE_DATA_DIR: can't use it: {error}") from error

        url = settings.database_url
        self.db = db = Database(
            url.get_secret_value() if url else settings.data_dir / "formgate.db"
        )
        self._bus = Bus(db)
        live, checking = Live(db, self._bus, clock), Checking(db, clock)
        tables, retention = Tables(db), timedelta(days=settings.export_retention_days)
        reporting = Reporting(
            flat_rows=FlatRowService(db, tables, clock),
            summaries=SummaryService(db, tables),
            views=ViewService(db, tables),
            presets=PresetService(db),
        )
        exporter = formats.exporter if settings.reporting else core_exporter
        self.services = Services(
            # With the module off too, so that the presets are there if it is switched on.
            setup=SetupService(db, tokens, clock, reporting.presets.add_defaults),
            sessions=SessionService(db, tokens, clock),
            forms=FormService(db, checking, clock, settings.base_url),
            respondents=RespondentService(db, checking, tokens, clock),
            submissions=SubmissionService(db, tables, live),
            exports=ExportService(db, files, tables, clock, retention, exporter),
            jobs=JobService(db, files, live, tokens, clock, settings.base_url),
            reporting_if_on=reporting if settings.reporting else None,
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self.db.close)
            await self.db.migrate()
            await self._check_secret_key()
            await stack.enter_async_context(self._node_number())
            await self._create_configured_admin()
            await stack.enter_async_context(self._bus.running())
            if self.settings.worker:
                await stack.enter_async_context(self._working())
            yield

    async def setup_url(self) -> str | None:
        """The link that creates the first administrator, while there is none."""
        if not await self.services.setup.is_required():
            return None
        # In the fragment, which browsers don't send and so no proxy logs.
        return f"{self.settings.base_url}/setup#token={self._tokens.setup}"

    async def _check_secret_key(self) -> None:
        fingerprint = self._tokens.fingerprint
        async with self.db.platform(write=True) as work:
            if await work.installation.remember("key_fingerprint", fingerprint) != fingerprint:
                raise StartupError(
                    "FORMGATE_SECRET_KEY: this database was set up with another key. Set it to the "
                    "key that the other nodes use, or to the contents of the first node's "
                    "secret.key file."
                )

    @asynccontextmanager
    async def _node_number(self) -> AsyncIterator[None]:
        def use(name: str) -> None:
            self.db.new_id.node = int(name.removeprefix("node:"))

        lease = Lease(self.db, [f"node:{number}" for number in range(NODE_COUNT)], use)
        async with lease.holding():
            if not lease.is_held:
                raise StartupError(f"{NODE_COUNT} processes already use this database.")
            yield

    async def _create_configured_admin(self) -> None:
        email, password = self.settings.admin_email, self.settings.admin_password
        if email is None or password is None:
            return
        try:
            with suppress(ConflictError):
                admin = FirstAdmin(email, password.get_secret_value())
                await self.services.setup.complete(self._tokens.setup, admin)
        except InvalidError as error:
            raise StartupError(f"FORMGATE_ADMIN_{error.path[0].upper()}: {error}") from error

    @asynccontextmanager
    async def _working(self) -> AsyncIterator[None]:
        handlers: dict[JobKind, Handler] = {JobKind.EXPORT: self.services.exports.run}
        subscribers: list[Subscriber] = []
        relay = partial(relay_events, self.db, self._clock, subscribers)
        chores: list[tuple[str, Callable[[], Awaitable[None]], float]] = [
            ("The outbox relay", relay, RELAY_EVERY_SECONDS),
            ("Cleaning up", self.clean_up, _CLEAN_UP_EVERY_SECONDS),
        ]
        if reporting := self.services.reporting_if_on:
            handlers[JobKind.REBUILD_FLAT_ROWS] = reporting.flat_rows.rebuild
            subscribers.append(note_changes)
            chores.append(
                ("Flattening", reporting.flat_rows.flatten_pending, FLATTEN_EVERY_SECONDS)
            )
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(Worker(self.db, Runner(self.db, handlers)).running())
            for name, step, every in chores:
                await stack.enter_async_context(in_background(name, step, every=every))
            yield

    async def clean_up(self) -> None:
        async with self.db.platform(write=True) as work:
            await work.installation.remove_expired(self._clock())
        await self.services.jobs.remove_expired()
