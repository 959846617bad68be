"""A tenant's own collection statuses."""

from formgate.auth.callers import Caller
from formgate.domain.audit import Action
from formgate.domain.errors import ConflictError, NotFoundError
from formgate.domain.permissions import Permission
from formgate.domain.statuses import BUILT_IN, Phase, Status, new_status
from formgate.persistence.database import Database


class StatusService:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def all(self, caller: Caller) -> list[Status]:
        caller.require_user()
        async with self._db.read(caller.tenant_id) as work:
            return [*BUILT_IN, *await work.statuses.all()]

    async def create(self, caller: Caller, code: str, label: str, phase: Phase) -> Status:
        caller.require(Permission.SETTINGS_MANAGE)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock("statuses")
            status = new_status(code, label, phase, await work.statuses.all())
            await work.statuses.add(status)
        return status

    async def delete(self, caller: Caller, code: str) -> None:
        caller.require(Permission.SETTINGS_MANAGE)
        if any(status.code == code for status in BUILT_IN):
            raise ConflictError("A built-in status can't be deleted.", ["code"])
        async with self._db.write(caller.tenant_id) as work:
            status = next((each for each in await work.statuses.all() if each.code == code), None)
            if status is None:
                raise NotFoundError("There is no such status.", ["code"])
            await work.statuses.delete(status)
            await work.audit.add(caller.actor, Action.STATUS_DELETED, work.tenant_id, status.label)
