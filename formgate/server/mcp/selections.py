"""Paging, and choosing responses, as the tools take them."""

from datetime import date
from typing import Any

from pydantic import Field

from formgate.domain import paging, selections
from formgate.domain.ids import parse_id
from formgate.domain.selections import AnswerOperator, TestResponses
from formgate.domain.statuses import Phase, ReviewStatus
from formgate.schema.changes import optional_id
from formgate.server.mcp.tools import Arguments


class Page(Arguments):
    size: int = Field(
        default=paging.DEFAULT_PAGE_SIZE, description=f"At most {paging.MAX_PAGE_SIZE}."
    )
    after: str | None = Field(default=None, description="The `nextCursor` of the page before.")

    def request(self) -> paging.PageRequest:
        return paging.PageRequest(self.size, after=self.after)


def next_cursor(page: paging.Page[Any]) -> str | None:
    return page.end_cursor if page.has_next else None


class DateRange(Arguments):
    """Calendar days, both ends included."""

    first: date | None = Field(default=None, alias="from")
    last: date | None = Field(default=None, alias="to")
    time_zone: str = Field(
        default="UTC", description="Where the days begin and end. Give your user's: Asia/Tokyo."
    )


def _days(given: DateRange | None) -> paging.DateRange:
    return (
        paging.DateRange(given.first, given.last, given.time_zone) if given else paging.DateRange()
    )


class AnswerCondition(Arguments):
    """Text is compared in any case. CONTAINS finds a piece of a text, or picks among several.
    ANY_OF takes a list. NOT_EQUALS includes those who didn't answer."""

    question: str = Field(description="A name from list_questions.")
    operator: AnswerOperator
    value: Any = Field(
        default=None, description="As answers hold it: a choice's value, not its label."
    )


class Filter(Arguments):
    """A response must meet every condition that is given."""

    answers: list[AnswerCondition] | None = None
    phases: list[Phase] | None = Field(
        default=None,
        description="PENDING has no answer yet, ACTIVE is partly answered, LAPSED was left, and "
        "CLOSED was screened out, over quota or cancelled. Without this or collectionStatuses, a "
        "list has all, while statistics and exports have COMPLETED only.",
    )
    is_started: bool | None = Field(default=None, description="In any phase but PENDING.")
    created: DateRange | None = None
    started: DateRange | None = None
    completed: DateRange | None = None
    is_flagged: bool | None = Field(
        default=None, description="Accepted though it breaks the form's rules."
    )
    tests: TestResponses = TestResponses.EXCLUDE
    collection_statuses: list[str] | None = Field(
        default=None, description="Codes such as complete, screen_out or quota_full."
    )
    review_statuses: list[ReviewStatus] | None = None
    version_id: str | None = None
    submitter: str | None = Field(default=None, description="A whole address or identifier.")
    current_page: str | None = None


class OfForm(Arguments):
    form_id: str = Field(description="An id from list_forms.")

    @property
    def form(self) -> int:
        return parse_id(self.form_id)


class Selected(OfForm):
    search: str | None = Field(default=None, description="Literal text in any answer, in any case.")
    filter: Filter | None = None

    def where(self) -> selections.SubmissionFilter:
        given = self.filter or Filter()
        codes, reviews = given.collection_statuses, given.review_statuses
        return selections.SubmissionFilter(
            search=paging.search_text(self.search),
            answers=tuple(
                selections.AnswerCondition(each.question, each.operator, each.value)
                for each in given.answers or ()
            ),
            phases=None if given.phases is None else tuple(given.phases),
            created=_days(given.created),
            started=_days(given.started),
            completed=_days(given.completed),
            is_started=given.is_started,
            is_flagged=given.is_flagged,
            tests=given.tests,
            collection_statuses=None if codes is None else tuple(codes),
            review_statuses=None if reviews is None else tuple(reviews),
            version_id=optional_id(given.version_id),
            submitter=given.submitter,
            current_page=given.current_page,
        )
