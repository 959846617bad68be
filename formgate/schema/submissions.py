from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from formgate.domain import submissions
from formgate.domain.paging import Sort, search_text
from formgate.domain.submissions import Phase, SubmissionSortField
from formgate.schema.checking import AnswerProblem
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.schema.forms import Form, FormVersion
from formgate.schema.paging import DateRange, SortDirection, date_range

strawberry.enum(
    Phase,
    name="SubmissionPhase",
    description="`PENDING` is opened with no answer yet, and `ACTIVE` is partly answered.",
)
strawberry.enum(SubmissionSortField)


@strawberry.type(description="One respondent's answers to one version of a form.")
class Submission:
    id: strawberry.ID
    answers: JSON
    is_flagged: bool = strawberry.field(description="It was accepted with `problems`.")
    problems: list[AnswerProblem] = strawberry.field(
        description="Empty unless it was completed while the form's checking was `FLAG`."
    )
    current_page: str | None
    phase: Phase
    collection_status: str = strawberry.field(description="`viewed`, `in_progress` or `complete`.")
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

    @staticmethod
    def of(submission: submissions.Submission) -> "Submission":
        return Submission(
            id=strawberry.ID(str(submission.id)),
            answers=JSON(submission.answers),
            is_flagged=submission.is_flagged,
            problems=list(map(AnswerProblem.of, submission.problems)),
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


@strawberry.input(description="A submission must meet every condition that is given.")
class SubmissionFilter:
    phases: list[Phase] | None = None
    is_flagged: bool | None = None
    created: DateRange | None = None
    completed: DateRange | None = None


def submission_filter(
    search: str | None, where: SubmissionFilter | None
) -> submissions.SubmissionFilter:
    where = where or SubmissionFilter()
    return submissions.SubmissionFilter(
        search=search_text(search),
        phases=None if where.phases is None else tuple(where.phases),
        is_flagged=where.is_flagged,
        created=date_range(where.created),
        completed=date_range(where.completed),
    )


@strawberry.input(description="Submissions without the sorted time come last, either way.")
class SubmissionSort:
    by: SubmissionSortField
    direction: SortDirection = SortDirection.ASC


def submission_sort(sort: SubmissionSort | None) -> Sort[SubmissionSortField]:
    if sort is None:
        return Sort(SubmissionSortField.CREATED_AT, descending=True)
    return Sort(sort.by, descending=sort.direction is SortDirection.DESC)
