"""An import: a job checks the file and stages its rows, and once confirmed another writes them."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum

from formgate.domain.audience.people import MatchKey
from formgate.domain.audience.properties import Property, PropertyType
from formgate.domain.errors import InvalidError
from formgate.domain.jobs import Job, JobStatus

MAX_FILE_BYTES = 100 * 2**20
MAX_ROWS = 250_000
MAX_COLUMNS = 2_000
# Above the header there may be a title and notes.
HEADER_WITHIN = 30
# Rows in one transaction, which is as long as an edit or a link has to wait.
BATCH_ROWS = 500
# Of each phase. The check's file has all of its own.
REJECTIONS_SHOWN = 100
WAITS_FOR_CONFIRMATION = timedelta(hours=24)


class ImportStatus(Enum):
    CHECKING = "CHECKING"
    NEEDS_ANSWERS = "NEEDS_ANSWERS"
    CHECKED = "CHECKED"
    WRITING = "WRITING"
    STOPPED = "STOPPED"
    DONE = "DONE"
    FAILED = "FAILED"
    CANCELED = "CANCELED"
    ABORTED = "ABORTED"
    EXPIRED = "EXPIRED"

    @property
    def actions(self) -> list["ImportAction"]:
        return [action for action, allowed in _ALLOWED_IN.items() if self.name in allowed]


class ImportAction(Enum):
    REVISE = "REVISE"
    CONFIRM = "CONFIRM"
    RESUME = "RESUME"
    CANCEL = "CANCEL"


_ALLOWED_IN = {
    ImportAction.REVISE: ("CHECKING", "NEEDS_ANSWERS", "CHECKED", "FAILED"),
    ImportAction.CONFIRM: ("CHECKED",),
    ImportAction.RESUME: ("STOPPED",),
    ImportAction.CANCEL: ("CHECKING", "NEEDS_ANSWERS", "CHECKED", "FAILED", "WRITING", "STOPPED"),
}


class ColumnRole(Enum):
    IDENTIFIER = "IDENTIFIER"
    PROPERTY = "PROPERTY"
    CHOICE = "CHOICE"
    SKIP = "SKIP"


class ColumnFormat(Enum):
    DAY_FIRST = "DAY_FIRST"
    MONTH_FIRST = "MONTH_FIRST"
    DECIMAL_POINT = "DECIMAL_POINT"
    DECIMAL_COMMA = "DECIMAL_COMMA"


class WhenAbsent(Enum):
    KEEP = "KEEP"
    CLEAR = "CLEAR"


@dataclass(frozen=True, slots=True)
class ColumnChoice:
    """What the importer has said of one column. The server proposes whatever is None."""

    index: int
    role: ColumnRole | None = None
    variable_name: str | None = None
    type: PropertyType | None = None
    format: ColumnFormat | None = None


@dataclass(frozen=True, slots=True)
class ImportOptions:
    """Stored, so a new field needs a default."""

    create_properties: bool = False
    is_test: bool = False
    empty_cells: WhenAbsent = WhenAbsent.KEEP
    missing_properties: WhenAbsent = WhenAbsent.KEEP
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    columns: tuple[ColumnChoice, ...] = ()
    include_hidden_rows: bool = False
    include_hidden_columns: bool = False

    def check(self) -> None:
        if len({column.index for column in self.columns}) < len(self.columns):
            raise InvalidError("A column is there twice.", ["columns"])
        if not all(0 <= column.index < MAX_COLUMNS for column in self.columns):
            raise InvalidError(f"A column's index is 0 to {MAX_COLUMNS - 1:,}.", ["columns"])
        if sum(column.role is ColumnRole.IDENTIFIER for column in self.columns) > 1:
            raise InvalidError("Only one column can identify people.", ["columns"])
        if not 0 <= (self.header_row or 0) <= HEADER_WITHIN:
            raise InvalidError(f"The header is in row 1 to {HEADER_WITHIN}.", ["headerRow"])
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InvalidError("There is no such encoding.", ["encoding"]) from None


@dataclass(slots=True)
class ImportColumn:
    index: int
    header: str
    samples: list[str]
    role: ColumnRole = ColumnRole.SKIP
    variable_name: str | None = None
    choice: str | None = None
    type: PropertyType | None = None
    # Confirming creates its property.
    is_new: bool = False
    suggested_type: PropertyType = PropertyType.TEXT
    format: ColumnFormat | None = None
    note: str | None = None
    question: str | None = None
    is_hidden: bool = False

    @property
    def name(self) -> str:
        """For a message."""
        return f'the column "{self.header:.60}"' if self.header else f"column {self.index + 1}"


@dataclass(slots=True)
class NewProperty:
    """One that confirming creates."""

    variable_name: str
    label: str
    type: PropertyType
    choices: list[str] = field(default_factory=list)
    allows_other: bool = False

    def made(self, its_id: int, form_id: int, now: datetime) -> Property:
        named = (self.variable_name, self.type, self.label)
        return Property(its_id, form_id, *named, now, tuple(self.choices), self.allows_other)


@dataclass(frozen=True, slots=True)
class Rejection:
    row: int
    identifier: str
    reason: str


@dataclass(slots=True)
class ImportReport:
    """What its jobs have found. Stored, so a new field needs a default."""

    columns: list[ImportColumn] = field(default_factory=list)
    new_properties: list[NewProperty] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    header_row: int | None = None
    doubtful_text: str | None = None
    hidden_rows: int = 0
    # What must be answered before any row can be read.
    questions: list[str] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    # By the check.
    staged: int = 0
    refused: int = 0
    new: int = 0
    # By the write. Rows are `outdated` where a property has changed since the check.
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    outdated: int = 0

    @property
    def checkpoint(self) -> int:
        """How many of the staged rows are behind it."""
        return self.added + self.updated + self.unchanged + self.outdated


@dataclass(slots=True)
class Import:
    id: int
    form_id: int
    upload_id: int
    file_name: str
    # As it was when the check was ordered.
    match_key: MatchKey
    options: ImportOptions
    check_job_id: int
    created_at: datetime
    sweep_at: datetime
    report: ImportReport = field(default_factory=ImportReport)
    write_job_id: int | None = None
    # Set where it has ended for good, whatever its job says.
    ending: ImportStatus | None = None

    @property
    def job_id(self) -> int:
        return self.write_job_id or self.check_job_id

    @property
    def sets_addresses(self) -> bool:
        """Whether it says where mail goes, for real people who are known by an id."""
        names = {(column.variable_name or "").lower() for column in self.report.columns}
        is_by_id = self.match_key is not MatchKey.EMAIL
        return is_by_id and not self.options.is_test and MatchKey.EMAIL.value in names

    def status(self, job: Job) -> ImportStatus:
        """By its current job, so that the two can't disagree."""
        is_writing = self.write_job_id is not None
        if self.ending:
            return self.ending
        if not job.is_finished:
            return ImportStatus.WRITING if is_writing else ImportStatus.CHECKING
        if job.status is JobStatus.COMPLETED:
            return ImportStatus.DONE if is_writing else ImportStatus.CHECKED
        if is_writing:
            return ImportStatus.STOPPED
        if job.status is JobStatus.CANCELED:
            return ImportStatus.CANCELED
        return ImportStatus.NEEDS_ANSWERS if self.report.questions else ImportStatus.FAILED


def import_folder(tenant_id: int, import_id: int) -> str:
    return f"imports/{tenant_id}/{import_id}"


def staged_key(tenant_id: int, staged: Import) -> str:
    """Each check has its own, so one that was replaced can't touch its successor's rows."""
    return f"{import_folder(tenant_id, staged.id)}/{staged.check_job_id}"
