import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.payloads import DeletePayload
from formgate.schema.reporting.views import (
    CreateSubmissionViewInput,
    DeleteSubmissionViewInput,
    SubmissionView,
    SubmissionViewPayload,
    UpdateSubmissionViewInput,
)


@strawberry.type
class Query:
    @field("The shared views of a form, and the caller's own, oldest first.")
    async def submission_views(self, info: Info, form_id: strawberry.ID) -> list[SubmissionView]:
        views = info.context.services.reporting.views
        found = await views.of_form(info.context.caller, parse_id(form_id))
        return list(map(SubmissionView.of, found))


@strawberry.type
class Mutation:
    @mutation("A shared view needs the permission to edit forms.")
    async def create_submission_view(
        self, info: Info, input: CreateSubmissionViewInput
    ) -> SubmissionViewPayload:
        view = await info.context.services.reporting.views.create(
            info.context.caller,
            parse_id(input.form_id),
            input.name,
            input.settings.settings(),
            is_shared=input.is_shared,
        )
        return SubmissionViewPayload(view=SubmissionView.of(view))

    @mutation("A shared view that is made personal becomes the caller's.")
    async def update_submission_view(
        self, info: Info, input: UpdateSubmissionViewInput
    ) -> SubmissionViewPayload:
        view = await info.context.services.reporting.views.update(
            info.context.caller,
            parse_id(input.id),
            input.revision,
            input.name,
            input.settings.settings() if input.settings else None,
            input.is_shared,
        )
        return SubmissionViewPayload(view=SubmissionView.of(view))

    @mutation("The submissions stay as they are.")
    async def delete_submission_view(
        self, info: Info, input: DeleteSubmissionViewInput
    ) -> DeletePayload:
        await info.context.services.reporting.views.delete(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)
