from formgate.auth.callers import Caller
from formgate.domain.audit import DESCRIPTIONS, Action, AuditEntry, AuditFilter
from formgate.domain.errors import InvalidError
from formgate.domain.paging import Page, PageRequest
from formgate.domain.permissions import Permission
from formgate.persistence.database import Database


class AuditService:
    def __init__(self, db: Database) -> None:
        self._db = db

    def actions(self, caller: Caller) -> dict[Action, str]:
        caller.require(Permission.AUDIT_VIEW)
        return DESCRIPTIONS

    async def page(
        self, caller: Caller, where: AuditFilter, request: PageRequest
    ) -> Page[AuditEntry]:
        known = {action.value for action in self.actions(caller)}
        if not known.issuperset(where.actions):
            raise InvalidError("Use names from `auditActions`.", ["filter", "actions"])
        async with self._db.read(caller.tenant_id) as work:
            return await work.audit.page(where, request)
