from collections.abc import Sequence

from formgate.auth.callers import Caller
from formgate.domain.audit import Action
from formgate.domain.errors import NotFoundError
from formgate.domain.exports import ExportOptions
from formgate.domain.permissions import Permission
from formgate.domain.reporting import DEFAULT_PRESETS, Preset
from formgate.domain.text import checked_name
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.reporting.saved import check_room


class PresetService:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add_defaults(self, work: TenantWork) -> None:
        defaults = DEFAULT_PRESETS.items()
        await work.presets.add(
            *(Preset(self._db.new_id(), n, 1, options) for n, options in defaults)
        )

    async def all(self, caller: Caller) -> list[Preset]:
        caller.require(Permission.SUBMISSIONS_EXPORT)
        async with self._db.read(caller.tenant_id) as work:
            return await work.presets.all()

    async def get(self, caller: Caller, preset_id: int) -> Preset:
        return _among(await self.all(caller), preset_id, "presetId")

    async def create(self, caller: Caller, name: str, options: ExportOptions) -> Preset:
        caller.require(Permission.SUBMISSIONS_EXPORT)
        preset = Preset(self._db.new_id(), checked_name(name), 1, options)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock("presets")
            check_room(preset, await work.presets.all(), "preset")
            await work.presets.add(preset)
        return preset

    async def update(
        self,
        caller: Caller,
        preset_id: int,
        revision: int,
        name: str | None,
        options: ExportOptions | None,
    ) -> Preset:
        caller.require(Permission.SUBMISSIONS_EXPORT)
        async with self._db.write(caller.tenant_id) as work:
            await work.lock("presets")
            presets = await work.presets.all()
            preset = _among(presets, preset_id).changed(revision, name, options)
            check_room(preset, presets, "preset")
            await work.presets.save(preset)
        return preset

    async def delete(self, caller: Caller, preset_id: int) -> None:
        caller.require(Permission.SUBMISSIONS_EXPORT)
        async with self._db.write(caller.tenant_id) as work:
            preset = _among(await work.presets.all(), preset_id)
            await work.presets.delete(preset)
            await work.audit.add(caller.actor, Action.PRESET_DELETED, preset.id, preset.name)


def _among(presets: Sequence[Preset], preset_id: int, field: str = "id") -> Preset:
    for preset in presets:
        if preset.id == preset_id:
            return preset
    raise NotFoundError("There is no such preset.", [field])
