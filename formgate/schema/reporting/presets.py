import strawberry

from formgate.auth.form_rules import EditAction
from formgate.domain.reporting import Preset
from formgate.schema.changes import AS_LAST_READ, KEEPS_ONLY
from formgate.schema.exports import ExportOptions, ExportOptionsInput, ExportScope
from formgate.schema.fields import ALLOWED, field
from formgate.schema.payloads import Payload


@strawberry.type(description="A format and its options, saved for everyone in the tenant.")
class ExportPreset:
    id: strawberry.ID
    name: str
    revision: int
    options: ExportOptions
    is_default: bool = strawberry.field(
        description="The tenant started with it, and it is unchanged: nobody chose its time zone."
    )

    @field(ALLOWED)
    def allowed_actions(self) -> list[EditAction]:
        """Whoever may see presets may change them."""
        return list(EditAction)

    @staticmethod
    def of(preset: Preset) -> "ExportPreset":
        return ExportPreset(
            id=strawberry.ID(str(preset.id)),
            name=preset.name,
            revision=preset.revision,
            options=ExportOptions.of(preset.settings),
            is_default=preset.is_default,
        )


@strawberry.type
class ExportPresetPayload(Payload):
    preset: ExportPreset | None = None


@strawberry.input
class CreateExportPresetInput:
    name: str
    options: ExportOptionsInput


@strawberry.input(description=KEEPS_ONLY)
class UpdateExportPresetInput:
    id: strawberry.ID
    revision: int = strawberry.field(description=AS_LAST_READ)
    name: str | None = None
    options: ExportOptionsInput | None = None


@strawberry.input
class DeleteExportPresetInput:
    id: strawberry.ID


@strawberry.input
class StartPresetExportInput(ExportScope):
    preset_id: strawberry.ID
