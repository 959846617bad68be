import strawberry
from strawberry.scalars import JSON

from formgate.domain.documents import Document
from formgate.domain.ids import parse_id
from formgate.schema.changes import given_id, optional_id
from formgate.schema.checking import Finding
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.forms import (
    CreateFormInput,
    DeletedForm,
    DeleteFormInput,
    DuplicateFormInput,
    EraseFormInput,
    Form,
    FormFilter,
    FormPayload,
    FormSort,
    ImportFormInput,
    PublishFormInput,
    RestoreFormInput,
    UpdateFormInput,
    form_filter,
    form_sort,
)
from formgate.schema.paging import Page, PageInput, page_of, page_request
from formgate.schema.payloads import DeletePayload


@strawberry.type
class Query:
    @strawberry.field
    async def form(self, info: Info, id: strawberry.ID) -> Form | None:
        form = await info.context.services.forms.get(info.context.caller, parse_id(id))
        return Form.of(form) if form else None

    @field(
        "Newest first unless sorted. `search` is literal text in the name or "
        "description, in any case."
    )
    async def forms(
        self,
        info: Info,
        search: str | None = None,
        filter: FormFilter | None = None,
        sort: FormSort | None = None,
        page: PageInput | None = None,
    ) -> Page[Form]:
        found = await info.context.services.forms.page(
            info.context.caller, form_filter(search, filter), form_sort(sort), page_request(page)
        )
        return page_of(found, Form.of)

    @field("The forms in the trash, the last to be deleted first. Needs `forms.delete`.")
    async def deleted_forms(self, info: Info, page: PageInput | None = None) -> Page[DeletedForm]:
        deletion, caller = info.context.services.form_deletion, info.context.caller
        return page_of(await deletion.trash(caller, page_request(page)), DeletedForm.of)

    @field(
        "What `Form.findings` would be with this definition. Nothing is saved. With `formId`, "
        "that form's audience properties count as known names."
    )
    async def definition_findings(
        self, info: Info, definition: JSON, form_id: strawberry.ID | None = None
    ) -> list[Finding]:
        forms, caller = info.context.services.forms, info.context.caller
        found = await forms.lint(caller, Document.of(definition), optional_id(form_id))
        return list(map(Finding.of, found))

    @field(
        "The definition with the library's question types that it uses, as it would be published."
    )
    async def self_contained_definition(self, info: Info, definition: JSON) -> JSON:
        forms, caller = info.context.services.forms, info.context.caller
        return JSON(await forms.self_contained(caller, Document.of(definition)))


@strawberry.type
class Mutation:
    @mutation("The form starts unpublished.")
    async def create_form(self, info: Info, input: CreateFormInput) -> FormPayload:
        form = await info.context.services.forms.create(info.context.caller, input.changes())
        return FormPayload(form=Form.of(form))

    @mutation(
        "A new form, private and unpublished. The library gains the theme and lists that it lacks."
    )
    async def import_form(self, info: Info, input: ImportFormInput) -> FormPayload:
        form = await info.context.services.portable_forms.import_(
            info.context.caller, input.file, input.name, optional_id(input.folder_id)
        )
        return FormPayload(form=Form.of(form))

    @mutation(
        "An unpublished copy with the draft, settings, quotas and audience properties, and the "
        "notifications if the caller may manage those. It has no responses, people or webhooks."
    )
    async def duplicate_form(self, info: Info, input: DuplicateFormInput) -> FormPayload:
        form = await info.context.services.form_duplication.duplicate(
            info.context.caller, parse_id(input.id), input.name, given_id(input.folder_id)
        )
        return FormPayload(form=Form.of(form))

    @mutation("Changes the draft or the settings. Settings take effect at once.")
    async def update_form(self, info: Info, input: UpdateFormInput) -> FormPayload:
        form = await info.context.services.forms.update(
            info.context.caller, parse_id(input.id), input.revision, input.changes()
        )
        return FormPayload(form=Form.of(form))

    @mutation("Makes the draft the next version, unless it is the same as the active one.")
    async def publish_form(self, info: Info, input: PublishFormInput) -> FormPayload:
        form = await info.context.services.forms.publish(
            info.context.caller,
            parse_id(input.id),
            input.revision,
            input.changes(),
        )
        return FormPayload(form=Form.of(form))

    @mutation(
        "Moves the form and all that it has to the trash. Its responses are erased 30 days later."
    )
    async def delete_form(self, info: Info, input: DeleteFormInput) -> DeletePayload:
        await info.context.services.form_deletion.delete(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)

    @mutation(
        "Takes a form out of the trash, with all that it had. It is disabled if a data list "
        "that it offers has been deleted meanwhile. Needs `forms.delete`."
    )
    async def restore_form(self, info: Info, input: RestoreFormInput) -> FormPayload:
        deletion, caller = info.context.services.form_deletion, info.context.caller
        return FormPayload(form=Form.of(await deletion.restore(caller, parse_id(input.id))))

    @mutation(
        "Gives up a form in the trash for good. The worker erases its responses and audience, "
        "beginning within a minute. Needs `forms.delete` and `submissions.delete`."
    )
    async def erase_form(self, info: Info, input: EraseFormInput) -> DeletePayload:
        await info.context.services.form_deletion.erase(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)
