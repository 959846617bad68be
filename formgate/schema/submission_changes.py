"""What staff can do to submissions."""

import strawberry
from strawberry.scalars import JSON

from formgate.domain.ids import parse_id
from formgate.schema.changes import AS_LAST_READ, optional_json
from formgate.schema.payloads import Payload, UserError
from formgate.schema.states import ReviewStatus
from formgate.schema.submissions import Submission
from formgate.services.submissions.bulk import MAX_IDS, Changed
from formgate.services.submissions.editing import Edit, Edited, Entry


@strawberry.type
class SubmissionPayload(Payload):
    submission: Submission | None = strawberry.field(
        default=None, description="Null if nothing was stored."
    )

    @staticmethod
    def of(edited: Edited) -> "SubmissionPayload":
        return SubmissionPayload(
            submission=Submission.of(edited.submission) if edited.submission else None,
            errors=list(map(UserError.of, edited.errors)),
        )


@strawberry.type
class SubmissionsPayload(Payload):
    changed_ids: list[strawberry.ID] = strawberry.field(
        default_factory=list,
        description="Without those that were so already. With an error, some may have changed.",
    )

    @staticmethod
    def of(changed: Changed) -> "SubmissionsPayload":
        return SubmissionsPayload(
            changed_ids=[strawberry.ID(str(row_id)) for row_id in changed.ids],
            errors=[UserError.of(changed.error)] if changed.error else [],
        )


@strawberry.input
class SubmissionEdit:
    answers: JSON | None = strawberry.field(
        default=None, description="All of them. They are checked if it is, or becomes, complete."
    )
    metadata: JSON | None = strawberry.field(
        default=None, description="Merged at the top level, where null takes a key out."
    )
    complete: bool = False

    def edit(self) -> Edit:
        return Edit(optional_json(self.answers), optional_json(self.metadata), self.complete)


@strawberry.input
class CreateSubmissionInput(SubmissionEdit):
    form_id: strawberry.ID
    submitter: str | None = strawberry.field(
        default=None, description="A member's address, or any name or id for someone else."
    )
    is_test: bool = False
    idempotency_key: str | None = strawberry.field(
        default=None,
        description="Random, such as a UUID. Sent again, it enters nothing and returns the "
        "submission that it entered, with a `CONFLICT` if the input differs.",
    )

    def entry(self) -> Entry:
        form_id = parse_id(self.form_id)
        return Entry(form_id, self.edit(), self.submitter, self.is_test, self.idempotency_key)


@strawberry.input
class UpdateSubmissionInput(SubmissionEdit):
    id: strawberry.ID
    revision: int = strawberry.field(description=AS_LAST_READ)
    answers_digest: str | None = strawberry.field(
        default=None, description="As last read. Send it too, since autosaves keep the revision."
    )


@strawberry.input
class SubmissionIds:
    ids: list[strawberry.ID] = strawberry.field(description=f"Up to {MAX_IDS:,}.")

    def parsed(self) -> list[int]:
        return list(map(parse_id, self.ids))


@strawberry.input
class SetSubmissionStatusInput(SubmissionIds):
    review_status: ReviewStatus | None = None
    collection_status: str | None = strawberry.field(
        default=None,
        description="One that has ended stays in its phase, and none becomes `COMPLETED` this way.",
    )


@strawberry.input
class MarkSubmissionsInput(SubmissionIds):
    is_test: bool


@strawberry.input
class DeleteSubmissionsInput(SubmissionIds):
    pass


@strawberry.input
class RestoreSubmissionsInput(SubmissionIds):
    pass


@strawberry.input
class EraseSubmissionInput:
    id: strawberry.ID
