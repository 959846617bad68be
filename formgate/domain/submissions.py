import secrets
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum

from formgate.domain.documents import Document
from formgate.domain.errors import ClosedError, ConflictError, InvalidError
from formgate.domain.events import Event, EventName, Notice

MAX_PAGE_NAME_LENGTH = 500
# A replay returns the resume token, so the key must be as hard to guess as a UUID.
IDEMPOTENCY_KEY_LENGTHS = range(32, 201)


class Phase(Enum):
    PENDING = "PENDING"
    ACTIVE = "ACTIVE"
    COMPLETED = "COMPLETED"
    CLOSED = "CLOSED"
    LAPSED = "LAPSED"

    @property
    def is_final(self) -> bool:
        return self in (Phase.COMPLETED, Phase.CLOSED)


_COLLECTION_STATUS = {
    Phase.PENDING: "viewed",
    Phase.ACTIVE: "in_progress",
    Phase.COMPLETED: "complete",
    Phase.CLOSED: "quota_full",
}


@dataclass(frozen=True, slots=True)
class SubmissionCounts:
    total: int = 0
    completed: int = 0


@dataclass(frozen=True, slots=True)
class Save:
    """What a respondent sends: all of their answers so far."""

    answers: Document
    current_page: str | None = None
    complete: bool = False
    sequence: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.answers.value, dict):
            raise InvalidError("Answers are a JSON object, keyed by question name.", ["answers"])
        if len(self.current_page or "") > MAX_PAGE_NAME_LENGTH:
            raise InvalidError(
                f"A page name has at most {MAX_PAGE_NAME_LENGTH} characters.", ["currentPage"]
            )
        if (self.sequence or 0) < 0:
            raise InvalidError("A sequence number can't be negative.", ["sequence"])


@dataclass(frozen=True, slots=True)
class AnswerProblem:
    # Into the answers: ("parcels", "0", "zip").
    path: tuple[str, ...]
    message: str


@dataclass(frozen=True, slots=True)
class Judgement:
    """What the form's own logic makes of the answers in a completing save."""

    cleaned: Document
    problems: tuple[AnswerProblem, ...] = ()
    is_enforced: bool = False

    @property
    def objections(self) -> tuple[AnswerProblem, ...]:
        """The problems that keep the submission from completing."""
        return self.problems if self.is_enforced else ()


@dataclass(frozen=True, slots=True)
class Progress:
    """The part of a submission that saves change."""

    phase: Phase
    answers: Document
    current_page: str | None
    sequence: int | None

    @property
    def collection_status(self) -> str:
        return _COLLECTION_STATUS[self.phase]


@dataclass(frozen=True, slots=True)
class Receipt:
    """The first reply to a save that carried an idempotency key.

    It needs no copy of the answers: a replay brings the same ones, and completed ones are final.
    """

    submission_id: int
    input_digest: str
    phase: Phase
    current_page: str | None
    sequence: int | None
    objections: tuple[AnswerProblem, ...]


def submissions_topic(form_id: int) -> str:
    return f"submissions:{form_id}"


@dataclass(slots=True)
class Submission:
    id: int
    form_id: int
    version_id: int
    phase: Phase
    collection_status: str
    revision: int
    # Someone from the form's own team was trying it out.
    is_test: bool
    answers: Document
    # Of the answers as they were sent, which checking may rewrite.
    sent_digest: str
    # What was wrong with answers that were accepted all the same.
    problems: tuple[AnswerProblem, ...]
    # Values that the form's expressions can read, fixed when the submission is created.
    variables: Document
    current_page: str | None
    # None until a save carries one, so that a client may count from 0.
    sequence: int | None
    token_salt: str
    token_generation: int
    created_at: datetime
    modified_at: datetime
    started_at: datetime | None
    completed_at: datetime | None
    events: list[Event] = field(default_factory=list, init=False)

    @classmethod
    def begin(
        cls, id: int, form_id: int, version_id: int, now: datetime, *, is_test: bool = False
    ) -> "Submission":
        """A respondent's new submission. Its first `open` or `save` raises its first event."""
        return cls(
            id=id,
            form_id=form_id,
            version_id=version_id,
            phase=Phase.PENDING,
            collection_status=_COLLECTION_STATUS[Phase.PENDING],
            revision=0,
            is_test=is_test,
            answers=Document.of({}),
            sent_digest=Document.of({}).digest,
            problems=(),
            variables=Document.of({}),
            current_page=None,
            sequence=None,
            token_salt=secrets.token_hex(16),
            token_generation=1,
            created_at=now,
            modified_at=now,
            started_at=now,
            completed_at=None,
        )

    @property
    def progress(self) -> Progress:
        return Progress(self.phase, self.answers, self.current_page, self.sequence)

    @property
    def is_flagged(self) -> bool:
        return bool(self.problems)

    def receipt(self, input_digest: str, objections: tuple[AnswerProblem, ...]) -> Receipt:
        return Receipt(
            self.id, input_digest, self.phase, self.current_page, self.sequence, objections
        )

    def open(self, now: datetime) -> None:
        if not self.phase.is_final:
            self._move_to(self.phase, now)

    def save(
        self, save: Save, judgement: Judgement | None, now: datetime, *, is_over_quota: bool = False
    ) -> tuple[AnswerProblem, ...]:
        """A judgement asks to complete. With objections, which it returns, the save is partial."""
        has_ended = self.phase.is_final
        # Sending again what is already stored is a retry, and succeeds without a change.
        repeats = save.answers.digest == self.sent_digest and (save.complete or not has_ended)
        if save.sequence is not None and self.sequence is not None:
            tied_and_different = save.sequence == self.sequence and not repeats
            if save.sequence < self.sequence or tied_and_different:
                raise ConflictError(
                    f"Save {self.sequence} is already stored, so this one changed nothing.",
                    ["sequence"],
                )
        if has_ended:
            if repeats:
                return ()
            raise ClosedError("This response has ended, and can no longer be changed.")

        self.answers, self.sent_digest = save.answers, save.answers.digest
        self.current_page = save.current_page
        if save.sequence is not None:
            self.sequence = save.sequence
        if judgement is None or judgement.objections:
            self._move_to(Phase.ACTIVE if save.answers.value else self.phase, now)
            return judgement.objections if judgement else ()
        self.answers, self.problems = judgement.cleaned, judgement.problems
        self.completed_at = None if is_over_quota else now
        self._move_to(Phase.CLOSED if is_over_quota else Phase.COMPLETED, now)
        return ()

    def _move_to(self, phase: Phase, now: datetime) -> None:
        """One event and one revision for each change of phase; an autosave has neither."""
        self.modified_at = now
        if phase is self.phase and self.revision > 0:
            return
        self.phase = phase
        self.collection_status = _COLLECTION_STATUS[phase]
        self.revision += 1
        data = {
            "submissionId": str(self.id),
            "formId": str(self.form_id),
            "versionId": str(self.version_id),
            "phase": self.phase,
            "collectionStatus": self.collection_status,
            "revision": self.revision,
            "answers": self.answers,
            "isFlagged": self.is_flagged,
            "isTest": self.is_test,
            "createdAt": self.created_at,
            "startedAt": self.started_at,
            "completedAt": self.completed_at,
        }
        notice = Notice(submissions_topic(self.form_id), self.id)
        name = _EVENT_ON_ENTERING[phase]
        self.events.append(Event(name, self.form_id, notice, now, Document.of(data)))


_EVENT_ON_ENTERING = {
    Phase.PENDING: EventName.SUBMISSION_CREATED,
    Phase.ACTIVE: EventName.SUBMISSION_STARTED,
    Phase.COMPLETED: EventName.SUBMISSION_COMPLETED,
    Phase.CLOSED: EventName.SUBMISSION_CLOSED,
}
