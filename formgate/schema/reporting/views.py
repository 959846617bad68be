from typing import Any

import strawberry
from strawberry.scalars import JSON

from formgate.auth.form_rules import EditAction, check_view
from formgate.auth.rules import allowed
from formgate.domain.paging import DateRange
from formgate.domain.reporting import EVERYONE, View, ViewSettings
from formgate.schema.changes import AS_LAST_READ, KEEPS_ONLY, wire_id
from formgate.schema.context import Info
from formgate.schema.fields import ALLOWED, field
from formgate.schema.payloads import Payload
from formgate.schema.selections import (
    SubmissionFilter,
    SubmissionSort,
    submission_filter,
    submission_sort,
)


@strawberry.type(description="A saved way of looking at a form's submissions.")
class SubmissionView:
    id: strawberry.ID
    name: str
    revision: int
    is_shared: bool = strawberry.field(description="If not, only its owner sees it.")
    search: str | None
    filter: JSON = strawberry.field(description="A `SubmissionFilter`, to send back as it is.")
    sort: JSON = strawberry.field(description="A `SubmissionSort`, likewise.")
    columns: list[str] | None = strawberry.field(description="Names from `questions`, in order.")

    @field(ALLOWED)
    def allowed_actions(self, info: Info) -> list[EditAction]:
        return allowed(EditAction, check_view, info.context.caller, self.is_shared)

    @staticmethod
    def of(view: View) -> "SubmissionView":
        settings = view.settings
        where, sort = settings.where, settings.sort
        conditions = [
            {"question": c.question, "operator": c.operator.name, "value": c.value}
            for c in where.answers
        ]
        return SubmissionView(
            id=strawberry.ID(str(view.id)),
            name=view.name,
            revision=view.revision,
            is_shared=view.owner_id == EVERYONE,
            search=settings.search,
            filter=_given(
                phases=None if where.phases is None else [phase.name for phase in where.phases],
                collectionStatuses=where.collection_statuses,
                reviewStatuses=where.review_statuses,
                versionId=wire_id(where.version_id),
                submitter=where.submitter,
                currentPage=where.current_page,
                isStarted=where.is_started,
                isFlagged=where.is_flagged,
                tests=where.tests.name,
                created=_days(where.created),
                started=_days(where.started),
                completed=_days(where.completed),
                answers=conditions or None,
            ),
            sort=_given(
                by=sort.by.name,
                question=sort.detail or None,
                direction="DESC" if sort.descending else "ASC",
            ),
            columns=None if settings.columns is None else list(settings.columns),
        )


def _given(**fields: Any) -> JSON:
    return JSON({name: value for name, value in fields.items() if value is not None})


def _days(days: DateRange) -> dict[str, str] | None:
    ends = {"from": days.first, "to": days.last}
    given = {name: day.isoformat() for name, day in ends.items() if day}
    if given and days.time_zone != "UTC":
        given["timeZone"] = days.time_zone
    return given or None


@strawberry.type
class SubmissionViewPayload(Payload):
    view: SubmissionView | None = None


@strawberry.input
class ViewSettingsInput:
    search: str | None = None
    filter: SubmissionFilter | None = None
    sort: SubmissionSort | None = None
    columns: list[str] | None = None

    def settings(self) -> ViewSettings:
        return ViewSettings(
            submission_filter(self.search, self.filter),
            self.search,
            submission_sort(self.sort),
            None if self.columns is None else tuple(self.columns),
        )


@strawberry.input
class CreateSubmissionViewInput:
    form_id: strawberry.ID
    name: str
    settings: ViewSettingsInput
    is_shared: bool = False


@strawberry.input(description=KEEPS_ONLY)
class UpdateSubmissionViewInput:
    id: strawberry.ID
    revision: int = strawberry.field(description=AS_LAST_READ)
    name: str | None = None
    settings: ViewSettingsInput | None = strawberry.field(
        default=None, description="Replaces all of them."
    )
    is_shared: bool | None = None


@strawberry.input
class DeleteSubmissionViewInput:
    id: strawberry.ID
