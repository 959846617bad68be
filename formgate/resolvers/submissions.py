from collections.abc import AsyncGenerator
from contextlib import aclosing

import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, subscription
from formgate.schema.paging import Page, PageInput, asks_for_count, page_of, page_request
from formgate.schema.selections import (
    Question,
    SubmissionFilter,
    SubmissionSort,
    submission_filter,
    submission_sort,
)
from formgate.schema.submissions import Submission
from formgate.schema.uploads import Upload


@strawberry.type
class Query:
    @strawberry.field
    async def submission(
        self, info: Info, id: strawberry.ID, or_deleted: bool = False
    ) -> Submission | None:
        service, caller = info.context.services.submissions, info.context.caller
        found = await service.get(caller, parse_id(id), or_deleted=or_deleted)
        return Submission.of(found) if found else None

    @field("Its id is the number in the address that an answer holds.")
    async def upload(self, info: Info, id: strawberry.ID) -> Upload | None:
        caller = info.context.caller
        found = await info.context.services.uploads.get(caller, parse_id(id))
        return (
            Upload.of(info, caller.tenant_id, found, credential=caller.credential)
            if found
            else None
        )

    @field("Newest first unless sorted. `search` is literal text in any answer, in any case.")
    async def submissions(
        self,
        info: Info,
        form_id: strawberry.ID,
        search: str | None = None,
        filter: SubmissionFilter | None = None,
        sort: SubmissionSort | None = None,
        page: PageInput | None = None,
        in_trash: bool = False,
    ) -> Page[Submission]:
        found = await info.context.services.submissions.page(
            info.context.caller,
            parse_id(form_id),
            submission_filter(search, filter),
            submission_sort(sort),
            page_request(page, is_counted=asks_for_count(info)),
            is_trash=in_trash,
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
        "A submission as it is now, after each of its events but erasure. "
        "Autosaves send nothing, and what happened while disconnected is not replayed."
    )
    async def submission_changed(
        self, info: Info, form_id: strawberry.ID
    ) -> AsyncGenerator[Submission, None]:
        changes = info.context.services.submissions.watch(info.context.caller, parse_id(form_id))
        async with aclosing(changes):
            async for submission in changes:
                yield Submission.of(submission)

    @subscription("The id of each submission that is erased, so that a screen can let go of it.")
    async def submission_erased(
        self, info: Info, form_id: strawberry.ID
    ) -> AsyncGenerator[strawberry.ID, None]:
        service, caller = info.context.services.submissions, info.context.caller
        async with aclosing(service.watch_erasures(caller, parse_id(form_id))) as erasures:
            async for submission_id in erasures:
                yield strawberry.ID(str(submission_id))
