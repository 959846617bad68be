"""Units of work: the repositories that one transaction may use."""

from collections.abc import Callable, Collection

from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.events import Notice
from formgate.persistence import notices
from formgate.persistence.agenda import Agenda
from formgate.persistence.dialects import take_lock
from formgate.persistence.flat_rows import FlatRows, pending_rows
from formgate.persistence.forms import Forms, Versions
from formgate.persistence.installation import Installation
from formgate.persistence.jobs import Jobs
from formgate.persistence.leases import Leases
from formgate.persistence.mail import MailSettings
from formgate.persistence.notifications import FormNotifications
from formgate.persistence.outbox import Outbox, RelayedOutbox
from formgate.persistence.paging import Counter, Pager
from formgate.persistence.reporting import Presets, Views
from formgate.persistence.scope import TenantScope
from formgate.persistence.submissions import Receipts, Submissions
from formgate.persistence.users import Sessions, Users
from formgate.persistence.webhooks import Webhooks


class TenantWork:
    """Sees one tenant's rows and no others."""

    def __init__(self, scope: TenantScope, new_id: Callable[[], int], count: Counter) -> None:
        self._scope = scope
        self.tenant_id = scope.tenant_id
        pager, outbox = Pager(scope, count), Outbox(scope, new_id)
        self.users = Users(scope)
        self.sessions = Sessions(scope)
        self.forms = Forms(scope, pager, outbox)
        self.versions = Versions(scope)
        self.submissions = Submissions(scope, pager, outbox)
        self.receipts = Receipts(scope)
        self.outbox = outbox
        self.jobs = Jobs(scope, pager)
        self.webhooks = Webhooks(scope)
        self.mail = MailSettings(scope)
        self.notifications = FormNotifications(scope)
        self.flat_rows = FlatRows(scope)
        self.views = Views(scope)
        self.presets = Presets(scope)

    async def lock(self, name: str) -> None:
        await take_lock(self._scope.connection, f"{self._scope.tenant_id}:{name}")


class PlatformWork:
    """Crosses tenants, for administration and background work."""

    def __init__(
        self, connection: AsyncConnection, enter: Callable[[TenantScope], TenantWork]
    ) -> None:
        self._connection = connection
        self._enter = enter
        self.installation = Installation(connection)
        self.leases = Leases(connection)
        self.outbox = RelayedOutbox(connection)
        self.agenda = Agenda(connection)

    def tenant(self, tenant_id: int) -> TenantWork:
        """One tenant's repositories, in this same transaction."""
        return self._enter(TenantScope(self._connection, tenant_id))

    async def lock(self, name: str) -> None:
        await take_lock(self._connection, name)

    async def notify(self, batch: Collection[Notice]) -> None:
        await notices.send(self._connection, batch)

    async def pending_flat_rows(self, limit: int) -> dict[int, list[int]]:
        return await pending_rows(self._connection, limit)
