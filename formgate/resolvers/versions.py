import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.forms import Form, FormPayload
from formgate.schema.versions import PublishPreview, RestoreFormVersionInput, VersionUse


@strawberry.type
class Query:
    @field("Newest first.")
    async def form_versions(self, info: Info, form_id: strawberry.ID) -> list[VersionUse]:
        found = await info.context.services.versions.of_form(info.context.caller, parse_id(form_id))
        return [VersionUse.of(*entry) for entry in found]

    @field("What `publishForm` would change.")
    async def publish_preview(self, info: Info, form_id: strawberry.ID) -> PublishPreview:
        versions, caller = info.context.services.versions, info.context.caller
        return PublishPreview.of(await versions.preview(caller, parse_id(form_id)))


@strawberry.type
class Mutation:
    @mutation("Replaces the draft with an older version.")
    async def restore_form_version(self, info: Info, input: RestoreFormVersionInput) -> FormPayload:
        form = await info.context.services.versions.restore(
            info.context.caller,
            parse_id(input.id),
            input.revision,
            parse_id(input.version_id),
            publish=input.publish,
        )
        return FormPayload(form=Form.of(form))
