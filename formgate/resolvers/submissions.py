from collections.abc import AsyncGenerator
from contextlib import aclosing

import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, subscription
from formgate.schema.paging import Page, PageInput, page_of, page_request
from formgate.schema.selections import (
    Question,
    SubmissionFilter,
    SubmissionSort,
    submission_filter,
    submission_sort,
)
from formgate.schema.submissions import Submission


@strawberry.type
class Query:
    @strawberry.field
    async def submission(self, info: Info, id: strawberry.ID) -> Submission | None:
        found = await info.context.services.submissions.get(info.context.caller, parse_id(id))
        return Submission.of(found) if found else None

    @field("Newest first unless sorted. `search` is literal text in any answer, in any case.")
    async def submissions(
        self,
        info: Info,
        form_id: strawberry.ID,
        search: str | None = None,
        filter: SubmissionFilter | None = None,
        sort: SubmissionSort | None = None,
        page: PageInput | None = None,
    ) -> Page[Submission]:
        found = await info.context.services.submissions.page(
            info.context.caller,
            parse_id(form_id),
            submission_filter(search, filter),
            submission_sort(sort),
            page_request(page),
        )
        return page_of(found, Submission.of)

    @field("What a form's submissions can be filtered, sorted and summed up by.")
    async def questions(
        self, info: Info, form_id: strawberry.ID, locale: str | None = None
    ) -> list[Question]:
        services, caller = info.context.services, info.context.caller
        found = await services.submissions.questions(caller, parse_id(form_id))
        return [Question.of(question, locale) for question in found]


@strawberry.type
class Subscription:
    @subscription(
        "A submission as it is now, after it was opened, started or completed. "
        "Autosaves send nothing, and what happened while disconnected is not replayed."
    )
    async def submission_changed(
        self, info: Info, form_id: strawberry.ID
    ) -> AsyncGenerator[Submission, None]:
        changes = info.context.services.submissions.watch(info.context.caller, parse_id(form_id))
        async with aclosing(changes):
            async for submission in changes:
                yield Submission.of(submission)
