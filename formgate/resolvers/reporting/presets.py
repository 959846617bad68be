import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.jobs import Job, JobPayload
from formgate.schema.payloads import DeletePayload
from formgate.schema.reporting.presets import (
    CreateExportPresetInput,
    DeleteExportPresetInput,
    ExportPreset,
    ExportPresetPayload,
    StartPresetExportInput,
    UpdateExportPresetInput,
)


@strawberry.type
class Query:
    @field("Oldest first. A tenant starts with a few.")
    async def export_presets(self, info: Info) -> list[ExportPreset]:
        presets = await info.context.services.reporting.presets.all(info.context.caller)
        return list(map(ExportPreset.of, presets))


@strawberry.type
class Mutation:
    @mutation("As `startExport`, with a preset's options.")
    async def start_preset_export(self, info: Info, input: StartPresetExportInput) -> JobPayload:
        services, caller = info.context.services, info.context.caller
        preset = await services.reporting.presets.get(caller, parse_id(input.preset_id))
        job = await services.exports.start(caller, input.request(preset.settings))
        return JobPayload(job=Job.of(job))

    @mutation("No two presets have one name.")
    async def create_export_preset(
        self, info: Info, input: CreateExportPresetInput
    ) -> ExportPresetPayload:
        presets = info.context.services.reporting.presets
        preset = await presets.create(info.context.caller, input.name, input.options.options())
        return ExportPresetPayload(preset=ExportPreset.of(preset))

    @mutation("Exports that have been started keep the options that they had.")
    async def update_export_preset(
        self, info: Info, input: UpdateExportPresetInput
    ) -> ExportPresetPayload:
        preset = await info.context.services.reporting.presets.update(
            info.context.caller,
            parse_id(input.id),
            input.revision,
            input.name,
            input.options.options() if input.options else None,
        )
        return ExportPresetPayload(preset=ExportPreset.of(preset))

    @mutation("The presets that a tenant starts with can be deleted too.")
    async def delete_export_preset(
        self, info: Info, input: DeleteExportPresetInput
    ) -> DeletePayload:
        await info.context.services.reporting.presets.delete(
            info.context.caller, parse_id(input.id)
        )
        return DeletePayload(deleted_id=input.id)
