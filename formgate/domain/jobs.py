from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from formgate.domain.documents import Document
from formgate.domain.events import Notice


class JobKind(Enum):
    EXPORT = "EXPORT"
    REBUILD_FLAT_ROWS = "REBUILD_FLAT_ROWS"


class JobStatus(Enum):
    PENDING = "PENDING"
    PROCESSING = "PROCESSING"
    RETRYING = "RETRYING"
    COMPLETED = "COMPLETED"
    FAILED = "FAILED"
    DEAD_LETTERED = "DEAD_LETTERED"
    CANCELED = "CANCELED"


UNFINISHED = (JobStatus.PENDING, JobStatus.PROCESSING, JobStatus.RETRYING)


@dataclass(frozen=True, slots=True)
class JobFile:
    """What a job made: where it is stored, and how it is offered."""

    key: str
    name: str
    media_type: str
    size: int
    # None for a file without responses, such as a codebook.
    row_count: int | None
    # What had to be done to fit the data into the format.
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    tenant_id: int
    kind: JobKind
    # The form whose data the job handles. Deleting the form puts the job out of reach.
    form_id: int | None
    payload: Document
    created_at: datetime
    # Then the job and its file are removed.
    expires_at: datetime
    status: JobStatus = JobStatus.PENDING
    progress: float = 0.0
    attempt_count: int = 0
    error: str | None = None
    file: JobFile | None = None

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED


def job_notice(job_id: int) -> Notice:
    return Notice(f"job:{job_id}", job_id)


def job_folder(tenant_id: int, job_id: int) -> str:
    """Holds everything that the job's attempts write."""
    return f"jobs/{tenant_id}/{job_id}"
