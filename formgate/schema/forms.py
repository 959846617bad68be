from datetime import datetime

import strawberry
from msgspec import UNSET
from strawberry.scalars import JSON

from formgate.auth.rules import FormAction, form_actions
from formgate.domain import forms
from formgate.domain.documents import Document
from formgate.domain.paging import Sort, search_text
from formgate.schema.changes import KEEPS, given, not_cleared
from formgate.schema.checking import Finding
from formgate.schema.context import Info
from formgate.schema.fields import ALLOWED, field
from formgate.schema.paging import DateRange, SortDirection, date_range
from formgate.schema.payloads import Payload

strawberry.enum(forms.FormSortField)
strawberry.enum(FormAction)


@strawberry.type(description="A published definition. It never changes.")
class FormVersion:
    id: strawberry.ID
    number: int = strawberry.field(description="From 1, within the form.")
    published_at: datetime

    @field("The SurveyJS JSON.")
    async def definition(self, info: Info) -> JSON:
        return JSON(await info.context.loaders.definition_by_version.load(int(self.id)))

    @staticmethod
    def of(version: forms.FormVersion) -> "FormVersion":
        return FormVersion(
            id=strawberry.ID(str(version.id)),
            number=version.number,
            published_at=version.published_at,
        )


@strawberry.type
class Form:
    id: strawberry.ID
    code: str = strawberry.field(description="Opaque. Respondents know the form by it.")
    name: str
    description: str | None
    is_public: bool = strawberry.field(
        description="Whether anyone with the link may answer, or only the tenant's own users."
    )
    is_enabled: bool = strawberry.field(
        description="A disabled form can't be opened, answered or resumed."
    )
    answer_checking: forms.AnswerChecking
    revision: int = strawberry.field(description="Goes up with every change. Send it to update.")
    has_unpublished_changes: bool
    created_at: datetime
    modified_at: datetime
    active_version_id: strawberry.Private[int | None]

    @field("The respondent's page.")
    def url(self, info: Info) -> str:
        return info.context.services.forms.url(self.code)

    @field("The SurveyJS JSON being edited. Respondents never see it.")
    async def draft(self, info: Info) -> JSON:
        return JSON(await info.context.loaders.draft_by_form.load(int(self.id)))

    @field("What the linter finds in the draft: errors first, and at most 1,000.")
    async def findings(self, info: Info) -> list[Finding]:
        return list(map(Finding.of, await info.context.loaders.findings_by_form.load(int(self.id))))

    @field("What new respondents get. Null until the form is published.")
    async def active_version(self, info: Info) -> FormVersion | None:
        if self.active_version_id is None:
            return None
        return FormVersion.of(await info.context.loaders.version_by_id.load(self.active_version_id))

    @field("In every phase, including those that were only opened.")
    async def submission_count(self, info: Info) -> int:
        return (await info.context.loaders.submission_counts_by_form.load(int(self.id))).total

    @strawberry.field
    async def completed_count(self, info: Info) -> int:
        return (await info.context.loaders.submission_counts_by_form.load(int(self.id))).completed

    @field(ALLOWED)
    def allowed_actions(self, info: Info) -> list[FormAction]:
        return form_actions(info.context.caller)

    @staticmethod
    def of(form: forms.Form) -> "Form":
        return Form(
            id=strawberry.ID(str(form.id)),
            code=form.code,
            name=form.name,
            description=form.description,
            is_public=form.is_public,
            is_enabled=form.is_enabled,
            answer_checking=form.answer_checking,
            revision=form.revision,
            has_unpublished_changes=form.has_unpublished_changes,
            created_at=form.created_at,
            modified_at=form.modified_at,
            active_version_id=form.active_version_id,
        )


@strawberry.type
class FormPayload(Payload):
    form: Form | None = None


@strawberry.input
class FormSort:
    by: forms.FormSortField
    direction: SortDirection = SortDirection.ASC


def form_sort(sort: FormSort | None) -> Sort[forms.FormSortField]:
    if sort is None:
        return Sort(forms.FormSortField.CREATED_AT, descending=True)
    return Sort(sort.by, descending=sort.direction is SortDirection.DESC)


@strawberry.input
class FormFilter:
    created: DateRange | None = None
    modified: DateRange | None = None


def form_filter(search: str | None, where: FormFilter | None) -> forms.FormFilter:
    where = where or FormFilter()
    return forms.FormFilter(
        search_text(search), date_range(where.created), date_range(where.modified)
    )


@strawberry.input
class CreateFormInput:
    name: str = strawberry.field(description="2 to 100 characters.")
    definition: JSON = strawberry.field(description="SurveyJS JSON. It becomes the draft.")
    description: str | None = strawberry.field(default=None, description="Up to 500 characters.")
    is_public: bool = False
    answer_checking: forms.AnswerChecking = forms.AnswerChecking.ENFORCE


@strawberry.input(description=KEEPS)
class UpdateFormInput:
    id: strawberry.ID
    revision: int = strawberry.field(description="As last read. A stale one is a `CONFLICT`.")
    name: strawberry.Maybe[str | None]
    description: strawberry.Maybe[str | None]
    definition: strawberry.Maybe[JSON | None]
    is_public: strawberry.Maybe[bool | None]
    is_enabled: strawberry.Maybe[bool | None]
    answer_checking: strawberry.Maybe[forms.AnswerChecking | None]

    def changes(self) -> forms.FormChanges:
        definition = not_cleared(self.definition, "definition")
        return forms.FormChanges(
            name=not_cleared(self.name, "name"),
            description=given(self.description),
            is_public=not_cleared(self.is_public, "isPublic"),
            is_enabled=not_cleared(self.is_enabled, "isEnabled"),
            answer_checking=not_cleared(self.answer_checking, "answerChecking"),
            draft=UNSET if definition is UNSET else Document.of(definition),
        )


@strawberry.input
class PublishFormInput:
    id: strawberry.ID
    revision: int | None = strawberry.field(
        default=None, description="If given, a form that has changed since is a `CONFLICT`."
    )
    is_public: bool | None = strawberry.field(
        default=None, description="If given, it is set in the same step."
    )


@strawberry.input
class DeleteFormInput:
    id: strawberry.ID
