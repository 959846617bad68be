from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum

from msgspec import UNSET, UnsetType

from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError
from formgate.domain.events import Event, EventName, Notice
from formgate.domain.ids import random_code
from formgate.domain.paging import DateRange
from formgate.domain.text import checked_description, checked_name

# About 59 bits: the code is all that keeps a public form unlisted.
CODE_LENGTH = 12


class AnswerChecking(Enum):
    ENFORCE = "ENFORCE"
    FLAG = "FLAG"
    OFF = "OFF"


class FormSortField(Enum):
    NAME = "NAME"
    CREATED_AT = "CREATED_AT"
    MODIFIED_AT = "MODIFIED_AT"


@dataclass(frozen=True, slots=True)
class FormFilter:
    search: str = ""
    created: DateRange = field(default_factory=DateRange)
    modified: DateRange = field(default_factory=DateRange)


@dataclass(frozen=True, slots=True)
class FormVersion:
    """A published definition, which never changes. The definition itself is read on demand."""

    id: int
    form_id: int
    number: int
    published_at: datetime


@dataclass(frozen=True, slots=True)
class FormChanges:
    name: str | UnsetType = UNSET
    description: str | UnsetType | None = UNSET
    is_public: bool | UnsetType = UNSET
    is_enabled: bool | UnsetType = UNSET
    answer_checking: AnswerChecking | UnsetType = UNSET
    draft: Document | UnsetType = UNSET


@dataclass(slots=True)
class Form:
    """Definitions can be large, so a form carries only their digests."""

    id: int
    tenant_id: int
    code: str
    name: str
    description: str | None
    is_public: bool
    is_enabled: bool
    answer_checking: AnswerChecking
    revision: int
    draft_digest: str
    published_digest: str | None
    active_version_id: int | None
    created_at: datetime
    modified_at: datetime
    deleted_at: datetime | None
    new_draft: Document | None = field(default=None, init=False)
    events: list[Event] = field(default_factory=list, init=False)

    @classmethod
    def create(
        cls,
        id: int,
        tenant_id: int,
        *,
        name: str,
        description: str | None,
        draft: Document,
        is_public: bool,
        answer_checking: AnswerChecking,
        now: datetime,
    ) -> "Form":
        form = cls(
            id=id,
            tenant_id=tenant_id,
            code=random_code(CODE_LENGTH),
            name=checked_name(name),
            description=checked_description(description),
            is_public=is_public,
            is_enabled=True,
            answer_checking=answer_checking,
            revision=0,
            draft_digest=draft.digest,
            published_digest=None,
            active_version_id=None,
            created_at=now,
            modified_at=now,
            deleted_at=None,
        )
        form.new_draft = draft
        form._record(EventName.FORM_CREATED, now)
        return form

    @property
    def has_unpublished_changes(self) -> bool:
        return self.draft_digest != self.published_digest

    def expect_revision(self, revision: int) -> None:
        if revision != self.revision:
            raise ConflictError(
                f"The form has changed since you loaded it: it is at revision {self.revision}, "
                f"not {revision}. Nothing was saved.",
                ["revision"],
            )

    def update(self, changes: FormChanges, now: datetime) -> None:
        before = self._content
        if changes.name is not UNSET:
            self.name = checked_name(changes.name)
        if changes.description is not UNSET:
            self.description = checked_description(changes.description)
        if changes.is_public is not UNSET:
            self.is_public = changes.is_public
        if changes.answer_checking is not UNSET:
            self.answer_checking = changes.answer_checking
        if changes.draft is not UNSET and changes.draft.digest != self.draft_digest:
            self.new_draft, self.draft_digest = changes.draft, changes.draft.digest
        if self._content != before:
            self._record(EventName.FORM_UPDATED, now)
        if changes.is_enabled is not UNSET and changes.is_enabled != self.is_enabled:
            self.is_enabled = changes.is_enabled
            self._record(EventName.FORM_ENABLED_STATE_CHANGED, now)

    def publish(self, version: FormVersion) -> None:
        self.active_version_id = version.id
        self.published_digest = self.draft_digest
        self._record(EventName.FORM_PUBLISHED, version.published_at)

    def delete(self, now: datetime) -> None:
        self.deleted_at = now
        self._record(EventName.FORM_DELETED, now)

    @property
    def _content(self) -> tuple[object, ...]:
        return self.name, self.description, self.is_public, self.answer_checking, self.draft_digest

    def _record(self, name: EventName, now: datetime) -> None:
        self.revision += 1
        self.modified_at = now
        data = {
            "formId": str(self.id),
            "code": self.code,
            "name": self.name,
            "description": self.description,
            "isPublic": self.is_public,
            "isEnabled": self.is_enabled,
            "answerChecking": self.answer_checking,
            "activeVersionId": self.active_version_id and str(self.active_version_id),
            "revision": self.revision,
        }
        notice = Notice(f"forms:{self.tenant_id}", self.id)
        self.events.append(Event(name, self.id, notice, now, Document.of(data)))
