import strawberry
from strawberry.scalars import JSON

from formgate.domain.documents import Document
from formgate.domain.ids import parse_id
from formgate.domain.submissions import Save
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.schema.payloads import Payload, UserError
from formgate.schema.states import Phase
from formgate.services.respondents import Published, Reply, SaveRequest


@strawberry.type(description="What a respondent may see of a form.")
class PublicForm:
    code: str
    name: str
    version_id: strawberry.ID
    published: strawberry.Private[Published]

    @field("The SurveyJS JSON of the active version.")
    async def definition(self, info: Info) -> JSON:
        return JSON(await info.context.services.respondents.definition(self.published))

    @staticmethod
    def of(published: Published) -> "PublicForm":
        return PublicForm(
            code=published.form.code,
            name=published.form.name,
            version_id=strawberry.ID(str(published.version_id)),
            published=published,
        )


@strawberry.type(description="What a respondent may see of their own submission.")
class Response:
    id: strawberry.ID
    resume_token: str = strawberry.field(
        description="Whoever holds it can read the response, and change it until it has ended."
    )
    phase: Phase
    collection_status: str = strawberry.field(description="As `Submission` has it.")
    answers: JSON
    variables: JSON = strawberry.field(description="To set on the SurveyJS model, by name.")
    current_page: str | None
    sequence: int = strawberry.field(description="Of the last save. Count on from here.")
    published: strawberry.Private[Published]

    @field("Whether the form is for members only. A shared browser should then forget the token.")
    def is_private(self) -> bool:
        return not self.published.form.is_public

    @field("A newer version has been published since this response began.")
    def is_outdated(self) -> bool:
        return self.published.version_id != self.published.form.active_version_id

    @field("The SurveyJS JSON of the version that this response began with.")
    async def definition(self, info: Info) -> JSON:
        return JSON(await info.context.services.respondents.definition(self.published))


@strawberry.type
class RespondentPayload(Payload):
    response: Response | None = strawberry.field(
        default=None, description="The stored state, also after a save that was refused."
    )

    @staticmethod
    def of(reply: Reply) -> "RespondentPayload":
        response = Response(
            id=strawberry.ID(str(reply.submission_id)),
            resume_token=reply.resume_token,
            phase=reply.progress.phase,
            collection_status=reply.progress.collection_status,
            answers=JSON(reply.progress.answers),
            variables=JSON(reply.variables),
            current_page=reply.progress.current_page,
            sequence=reply.progress.sequence or 0,
            published=reply.published,
        )
        return RespondentPayload(response=response, errors=list(map(UserError.of, reply.errors)))


@strawberry.input
class OpenSubmissionInput:
    form_code: str
    resume_token: str | None = strawberry.field(
        default=None, description="Without it, a new submission begins."
    )
    is_test: bool = strawberry.field(
        default=False, description="For a new submission, by someone who may edit the form."
    )


@strawberry.input
class SaveSubmissionInput:
    form_code: str
    answers: JSON = strawberry.field(
        description="All of them so far: they replace the stored ones."
    )
    resume_token: str | None = strawberry.field(
        default=None, description="Without it, the save creates the submission."
    )
    version_id: strawberry.ID | None = strawberry.field(
        default=None,
        description="For a save that creates: the version that was shown, if not the active one.",
    )
    current_page: str | None = None
    complete: bool = strawberry.field(
        default=False,
        description="Completion can't be undone. Answers that break the form's rules get one "
        "`INVALID` error for each question, and are saved as a partial. Over a quota, they get "
        "`QUOTA_FULL` and are kept as `CLOSED`.",
    )
    sequence: int | None = strawberry.field(
        default=None,
        description="Counts the saves. One that arrives after a higher one is a `CONFLICT`.",
    )
    idempotency_key: str | None = strawberry.field(
        default=None,
        description="Random, such as a UUID. Sent again with the same input, it gets the first "
        "reply; with other input it is a `CONFLICT`.",
    )
    is_test: bool = strawberry.field(
        default=False, description="For a new submission, by someone who may edit the form."
    )

    def request(self) -> SaveRequest:
        return SaveRequest(
            form_code=self.form_code,
            save=Save(Document.of(self.answers), self.current_page, self.complete, self.sequence),
            resume_token=self.resume_token,
            version_id=None if self.version_id is None else parse_id(self.version_id),
            idempotency_key=self.idempotency_key,
            is_test=self.is_test,
        )
