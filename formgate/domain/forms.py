from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from enum import Enum

from msgspec import UNSET, UnsetType

from formgate.domain.documents import EMPTY, Document, checked_metadata
from formgate.domain.errors import ConflictError, InvalidError
from formgate.domain.events import Event, EventName, Notice
from formgate.domain.ids import random_code
from formgate.domain.paging import DateRange
from formgate.domain.submissions import Lifetimes
from formgate.domain.tenants import Tenant, check_hours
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
    # None is in no folder.
    folder_id: int | UnsetType | None = UNSET


@dataclass(frozen=True, slots=True)
class FormVersion:
    """A published definition, which never changes. The definition itself is read on demand."""

    id: int
    form_id: int
    number: int
    published_at: datetime


class CaptchaProvider(Enum):
    RECAPTCHA = "recaptcha"
    TURNSTILE = "turnstile"


class Availability(Enum):
    OPEN = "OPEN"
    NOT_YET_OPEN = "NOT_YET_OPEN"
    CLOSED = "CLOSED"
    FULL = "FULL"


@dataclass(frozen=True)
class FormChanges:
    name: str | UnsetType = UNSET
    description: str | UnsetType | None = UNSET
    is_public: bool | UnsetType = UNSET
    is_enabled: bool | UnsetType = UNSET
    answer_checking: AnswerChecking | UnsetType = UNSET
    draft: Document | UnsetType = UNSET
    folder_id: int | UnsetType | None = UNSET
    theme_id: int | UnsetType | None = UNSET
    metadata: Document | UnsetType = UNSET
    limit_one_per_person: bool | UnsetType = UNSET
    requires_captcha: bool | UnsetType = UNSET
    opens_at: datetime | UnsetType | None = UNSET
    closes_at: datetime | UnsetType | None = UNSET
    resume_hours: int | UnsetType | None = UNSET
    lapse_hours: int | UnsetType | None = UNSET
    retention_days: int | UnsetType | None = UNSET


# Those that `update` takes over as they are. The other two have steps of their own.
_SETTINGS = [f.name for f in fields(FormChanges) if f.name not in ("draft", "is_enabled")]


@dataclass(slots=True)
class Form:
    """Definitions can be large, so a form carries only their digests."""

    id: int
    tenant_id: int
    created_at: datetime
    modified_at: datetime
    code: str = field(default_factory=lambda: random_code(CODE_LENGTH))
    name: str = ""
    description: str | None = None
    is_public: bool = False
    is_enabled: bool = True
    answer_checking: AnswerChecking = AnswerChecking.ENFORCE
    folder_id: int | None = None
    theme_id: int | None = None
    metadata: Document = EMPTY
    limit_one_per_person: bool = False
    requires_captcha: bool = False
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    # None is the tenant's.
    resume_hours: int | None = None
    lapse_hours: int | None = 24
    retention_days: int | None = None
    revision: int = 0
    draft_digest: str = ""
    published_digest: str | None = None
    active_version_id: int | None = None
    deleted_at: datetime | None = None
    new_draft: Document | None = field(default=None, init=False)
    events: list[Event] = field(default_factory=list, init=False)

    def availability(self, now: datetime) -> Availability:
        if self.opens_at and now < self.opens_at:
            return Availability.NOT_YET_OPEN
        has_closed = self.closes_at and self.closes_at <= now
        return Availability.CLOSED if has_closed else Availability.OPEN

    @property
    def until_lapse(self) -> timedelta | None:
        return timedelta(hours=self.lapse_hours) if self.lapse_hours else None

    def lifetimes(self, tenant: Tenant) -> Lifetimes:
        hours = self.resume_hours or tenant.resume_hours
        of_token = timedelta(hours=hours) if hours else None
        return Lifetimes(of_token, self.until_lapse, tenant.resumes_after_completion)

    @property
    def has_unpublished_changes(self) -> bool:
        return self.draft_digest != self.published_digest

    @property
    def settings(self) -> FormChanges:
        """What gives another form the same settings."""
        return FormChanges(**{name: getattr(self, name) for name in _SETTINGS})

    def expect_revision(self, revision: int) -> None:
        if revision != self.revision:
            raise ConflictError(
                f"The form has changed since you loaded it: it is at revision {self.revision}, "
                f"not {revision}. Nothing was saved.",
                ["revision"],
            )

    def update(self, changes: FormChanges, now: datetime) -> None:
        """The first one creates the form."""
        is_limit_final = self.limit_one_per_person and self.active_version_id is not None
        if is_limit_final and changes.limit_one_per_person is False:
            message = "One response per person can't be undone once the form is published."
            raise ConflictError(message, ["limitOnePerPerson"])
        before = self._content
        for name in _SETTINGS:
            if (value := getattr(changes, name)) is not UNSET:
                setattr(self, name, value)
        self._check_settings()
        if changes.draft is not UNSET and changes.draft.digest != self.draft_digest:
            self.new_draft, self.draft_digest = changes.draft, changes.draft.digest
        if self._content != before:
            self._record(EventName.FORM_UPDATED if self.revision else EventName.FORM_CREATED, now)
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

    def restore(self, now: datetime) -> None:
        self.deleted_at = None
        self._record(EventName.FORM_RESTORED, now)

    def _check_settings(self) -> None:
        self.name, self.description = checked_name(self.name), checked_description(self.description)
        checked_metadata(self.metadata)
        check_hours(self.resume_hours, "resumeHours")
        check_hours(self.lapse_hours, "lapseHours")
        if self.retention_days is not None and not 1 <= self.retention_days <= 36_500:
            raise InvalidError("Keep responses for 1 to 36,500 days.", ["retentionDays"])
        if self.opens_at and self.closes_at and self.closes_at <= self.opens_at:
            raise InvalidError("A form must open before it closes.", ["closesAt"])
        if self.limit_one_per_person and self.is_public:
            raise ConflictError(
                "One response per person needs a private form, where people sign in.", ["isPublic"]
            )

    @property
    def _content(self) -> tuple[object, ...]:
        return self.draft_digest, *(getattr(self, name) for name in _SETTINGS)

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
            "folderId": self.folder_id and str(self.folder_id),
            "themeId": self.theme_id and str(self.theme_id),
            "revision": self.revision,
        }
        notice = Notice(f"forms:{self.tenant_id}", self.id)
        self.events.append(Event(name, self.id, notice, now, Document.of(data)))
