import strawberry

from formgate.domain import forms
from formgate.domain.submissions import SubmissionCounts
from formgate.schema.forms import FormVersion
from formgate.services.forms.versions import Preview
from formgate.surveyjs.changes import ChangeKind

strawberry.enum(
    ChangeKind,
    name="QuestionChangeKind",
    description="A question that is renamed is removed and added. `RETYPED` is another kind of "
    "answer; another widget for the same kind is `EDITED`. `RELABELLED` is other words for a "
    "choice, a scale, a row or a column.",
)

_FOR_READERS = "Null without `submissions.view`."


@strawberry.type
class VersionUse:
    version: FormVersion
    submission_count: int | None = strawberry.field(description=_FOR_READERS)
    completed_count: int | None = strawberry.field(description=_FOR_READERS)

    @staticmethod
    def of(version: forms.FormVersion, counts: SubmissionCounts | None) -> "VersionUse":
        return VersionUse(
            version=FormVersion.of(version),
            submission_count=counts.total if counts else None,
            completed_count=counts.completed if counts else None,
        )


@strawberry.type
class QuestionChange:
    kind: ChangeKind
    name: str = strawberry.field(description="As in `questions`.")
    title: str
    details: list[str] = strawberry.field(
        description="The old and the new kind, the labels of the choices, `old → new` for each "
        "label, or the properties' names."
    )
    response_count: int | None = strawberry.field(
        description="How many responses have an answer that is removed, retyped or relabelled. "
        f"They keep it. {_FOR_READERS}"
    )


@strawberry.type(description="How the draft differs from the active version.")
class PublishPreview:
    has_changes: bool = strawberry.field(description="Also if only a library question type has.")
    questions: list[QuestionChange] = strawberry.field(
        description="Those that affect answers first."
    )
    properties: list[str] = strawberry.field(
        description="Of the form itself. `pages` stands for pages, panels, texts and their order."
    )

    @staticmethod
    def of(preview: Preview) -> "PublishPreview":
        counts = preview.response_counts
        return PublishPreview(
            has_changes=preview.has_changes,
            questions=[
                QuestionChange(
                    kind=change.kind,
                    name=change.name,
                    title=change.title,
                    details=list(change.details),
                    response_count=counts.get((change.kind, change.name)),
                )
                for change in preview.changes.questions
            ],
            properties=preview.changes.properties,
        )


@strawberry.input
class RestoreFormVersionInput:
    id: strawberry.ID = strawberry.field(description="Of the form.")
    revision: int
    version_id: strawberry.ID
    publish: bool = strawberry.field(default=False, description="As the next version, at once.")
