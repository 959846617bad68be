from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from formgate.auth.rules import SubmissionAction, submission_actions
from formgate.domain import submissions
from formgate.schema.checking import AnswerProblem
from formgate.schema.context import Info
from formgate.schema.fields import ALLOWED, field
from formgate.schema.forms import Form, FormVersion
from formgate.schema.states import IntegrationState, Phase

strawberry.enum(SubmissionAction)


@strawberry.type(description="One respondent's answers to one version of a form.")
class Submission:
    id: strawberry.ID
    answers: JSON
    is_flagged: bool = strawberry.field(description="It was accepted with `problems`.")
    problems: list[AnswerProblem] = strawberry.field(
        description="Empty unless it was completed while the form's checking was `FLAG`."
    )
    is_test: bool = strawberry.field(description="Filters leave it out unless asked not to.")
    current_page: str | None
    phase: Phase
    collection_status: str = strawberry.field(
        description="`viewed`, `in_progress`, `complete` or `quota_full`."
    )
    revision: int = strawberry.field(description="Goes up with each event, not with autosaves.")
    created_at: datetime
    modified_at: datetime = strawberry.field(description="The last open or save.")
    started_at: datetime | None = strawberry.field(description="The first open or save.")
    completed_at: datetime | None
    form_id: strawberry.Private[int]
    version_id: strawberry.Private[int]

    @strawberry.field
    async def form(self, info: Info) -> Form:
        return Form.of(await info.context.loaders.form_by_id.load(self.form_id))

    @field("The version that the respondent began with.")
    async def version(self, info: Info) -> FormVersion:
        return FormVersion.of(await info.context.loaders.version_by_id.load(self.version_id))

    @strawberry.field
    async def integration_state(self, info: Info) -> IntegrationState:
        return await info.context.loaders.integration_state_by_submission.load(int(self.id))

    @field(ALLOWED)
    def allowed_actions(self, info: Info) -> list[SubmissionAction]:
        return submission_actions(info.context.caller)

    @staticmethod
    def of(submission: submissions.Submission) -> "Submission":
        return Submission(
            id=strawberry.ID(str(submission.id)),
            answers=JSON(submission.answers),
            is_flagged=submission.is_flagged,
            problems=list(map(AnswerProblem.of, submission.problems)),
            is_test=submission.is_test,
            current_page=submission.current_page,
            phase=submission.phase,
            collection_status=submission.collection_status,
            revision=submission.revision,
            created_at=submission.created_at,
            modified_at=submission.modified_at,
            started_at=submission.started_at,
            completed_at=submission.completed_at,
            form_id=submission.form_id,
            version_id=submission.version_id,
        )
