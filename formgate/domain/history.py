"""What was changed in a submission, other than by answering it."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from formgate.domain.documents import Document


class EditorKind(Enum):
    MEMBER = "MEMBER"
    LINK = "LINK"
    RESPONDENT = "RESPONDENT"


@dataclass(frozen=True, slots=True)
class Editor:
    kind: EditorKind
    # Of the user or the link. No name is kept, so that erasing an account leaves none behind.
    id: int | None = None


class HistoryKind(Enum):
    CREATED = "CREATED"
    ANSWERS = "ANSWERS"
    SET_ASIDE_ANSWERS = "SET_ASIDE_ANSWERS"
    METADATA = "METADATA"
    COLLECTION_STATUS = "COLLECTION_STATUS"
    REVIEW_STATUS = "REVIEW_STATUS"
    IS_TEST = "IS_TEST"
    SUBMITTER = "SUBMITTER"
    DELETED = "DELETED"
    RESTORED = "RESTORED"


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    submission_id: int
    # The one that the change made.
    revision: int
    kind: HistoryKind
    occurred_at: datetime
    editor_kind: EditorKind
    editor_id: int | None
    before: Document
    after: Document


def differences(before: Document, after: Document) -> tuple[Document, Document]:
    """Each side of two objects, with only the keys that differ."""
    old, new = before.value, after.value
    same = {
        key for key in old.keys() & new.keys() if Document.of(old[key]) == Document.of(new[key])
    }
    was, now = ({k: v for k, v in side.items() if k not in same} for side in (old, new))
    return Document.of(was), Document.of(now)
