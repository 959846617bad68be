"""Filtering and sorting submissions, and the questions that can be named there."""

import strawberry
from strawberry.scalars import JSON

from formgate.domain import selections
from formgate.domain.errors import InvalidError
from formgate.domain.paging import Sort, search_text
from formgate.domain.selections import AnswerOperator, SubmissionSortField, TestResponses
from formgate.schema.changes import optional_id
from formgate.schema.paging import DateRange, SortDirection, date_range
from formgate.schema.states import Phase, ReviewStatus
from formgate.surveyjs import table

strawberry.enum(SubmissionSortField)
strawberry.enum(TestResponses)
strawberry.enum(
    AnswerOperator,
    description="Text is compared in any letter case. `CONTAINS` finds a piece of a text, whatever "
    "its accents, or picks among several. `NOT_EQUALS` includes those who didn't answer.",
)
strawberry.enum(
    table.QuestionKind,
    description="`CHOICE` includes ratings and yes or no, and `DATE` includes times. A `GROUP` is "
    "made of other questions. `OTHER` is a computed value or a custom question.",
)


@strawberry.type
class Choice:
    value: JSON
    label: str


@strawberry.type(description="A question of any published version, or a part of one.")
class Question:
    name: str = strawberry.field(
        description="For a part, such as a matrix's row: `matrix__row`. It covers all repeats."
    )
    title: str = strawberry.field(description="In the newest version that has it.")
    kind: table.QuestionKind
    parent: str | None = strawberry.field(description="The question that it is a part of.")
    path: list[str] = strawberry.field(
        description="The keys that lead to its answer in that version, passing through any lists."
    )
    choices: list[Choice]
    data_list: str | None = strawberry.field(
        description="The key of the list that has its choices."
    )

    @staticmethod
    def of(question: table.Question, locale: str | None) -> "Question":
        return Question(
            name=question.name,
            title=question.title(locale),
            kind=question.kind,
            parent=question.parent,
            data_list=question.data_list or None,
            path=list(question.stored_at),
            choices=[
                Choice(value=JSON(choice.value), label=question.label(choice, locale))
                for choice in question.choices.values()
            ],
        )


@strawberry.input(description="In a question that repeats, any one repeat may meet it.")
class AnswerCondition:
    question: str = strawberry.field(description="A name from `questions`.")
    operator: AnswerOperator
    value: JSON | None = strawberry.field(
        default=None, description="As answers hold it: a choice's value, not its label."
    )


@strawberry.input(description="A submission must meet every condition that is given.")
class SubmissionFilter:
    phases: list[Phase] | None = strawberry.field(
        default=None,
        description="Without this or `collectionStatuses`, a list has all phases, while statistics "
        "and exports have `COMPLETED` only.",
    )
    is_started: bool | None = strawberry.field(
        default=None, description="Whether it got as far as an answer: any phase but `PENDING`."
    )
    is_flagged: bool | None = None
    tests: TestResponses | None = strawberry.field(default=None, description="Default: `EXCLUDE`.")
    created: DateRange | None = None
    started: DateRange | None = None
    completed: DateRange | None = None
    answers: list[AnswerCondition] | None = None
    collection_statuses: list[str] | None = None
    review_statuses: list[ReviewStatus] | None = None
    version_id: strawberry.ID | None = None
    submitter: str | None = strawberry.field(default=None, description="Whole, in any case.")
    current_page: str | None = None


def submission_filter(
    search: str | None, where: SubmissionFilter | None
) -> selections.SubmissionFilter:
    where = where or SubmissionFilter()
    codes, reviews = where.collection_statuses, where.review_statuses
    return selections.SubmissionFilter(
        search=search_text(search),
        phases=None if where.phases is None else tuple(where.phases),
        collection_statuses=None if codes is None else tuple(codes),
        review_statuses=None if reviews is None else tuple(reviews),
        version_id=optional_id(where.version_id),
        submitter=where.submitter,
        current_page=where.current_page,
        is_started=where.is_started,
        is_flagged=where.is_flagged,
        tests=where.tests or TestResponses.EXCLUDE,
        created=date_range(where.created),
        started=date_range(where.started),
        completed=date_range(where.completed),
        answers=tuple(
            selections.AnswerCondition(c.question, c.operator, c.value) for c in where.answers or ()
        ),
    )


@strawberry.input(description="Submissions without the sorted value come last, either way.")
class SubmissionSort:
    by: SubmissionSortField
    question: str | None = strawberry.field(
        default=None, description="For `ANSWER`. Choices sort in the order that the form has them."
    )
    direction: SortDirection = SortDirection.ASC


def submission_sort(sort: SubmissionSort | None) -> Sort[SubmissionSortField]:
    if sort is None:
        return Sort(SubmissionSortField.CREATED_AT, descending=True)
    if (sort.by is SubmissionSortField.ANSWER) != (sort.question is not None):
        raise InvalidError(
            "Name a question to sort by ANSWER, and only then.", ["sort", "question"]
        )
    return Sort(sort.by, sort.direction is SortDirection.DESC, sort.question or "")
