from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from formgate.domain import history
from formgate.domain.history import EditorKind, HistoryKind

strawberry.enum(HistoryKind, description="`CREATED` is on someone's behalf.")
strawberry.enum(
    EditorKind, description="A `RESPONDENT` edited after completion, or with an expired token."
)


@strawberry.type(description="A change to a submission, other than answering it.")
class HistoryEntry:
    kind: HistoryKind
    revision: int = strawberry.field(description="The one that the change made.")
    occurred_at: datetime
    editor_kind: EditorKind
    editor_name: str | None = strawberry.field(
        description="A member's name, while they are one, or a link's note."
    )
    before: JSON | None = strawberry.field(
        description="A status, or the top-level keys of the answers or metadata that changed."
    )
    after: JSON | None

    @staticmethod
    def of(named: tuple[history.HistoryEntry, str | None]) -> "HistoryEntry":
        entry, name = named
        return HistoryEntry(
            kind=entry.kind,
            revision=entry.revision,
            occurred_at=entry.occurred_at,
            editor_kind=entry.editor_kind,
            editor_name=name,
            before=JSON(entry.before),
            after=JSON(entry.after),
        )
