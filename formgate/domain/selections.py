"""Which of a form's submissions a list, a summary or an export is about."""

from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, Self

from formgate.domain.answer_index import AnswerTest
from formgate.domain.errors import LimitExceededError
from formgate.domain.paging import DateRange
from formgate.domain.statuses import Phase, ReviewStatus

MAX_CONDITIONS = 20
MAX_STATUSES = 200


class SubmissionSortField(Enum):
    CREATED_AT = "CREATED_AT"
    COMPLETED_AT = "COMPLETED_AT"
    ANSWER = "ANSWER"


class AnswerOperator(Enum):
    EQUALS = "EQUALS"
    NOT_EQUALS = "NOT_EQUALS"
    CONTAINS = "CONTAINS"
    LESS_THAN = "LESS_THAN"
    AT_MOST = "AT_MOST"
    GREATER_THAN = "GREATER_THAN"
    AT_LEAST = "AT_LEAST"
    ANY_OF = "ANY_OF"
    IS_EMPTY = "IS_EMPTY"
    IS_NOT_EMPTY = "IS_NOT_EMPTY"


class TestResponses(Enum):
    EXCLUDE = "EXCLUDE"
    INCLUDE = "INCLUDE"
    ONLY = "ONLY"


@dataclass(frozen=True, slots=True)
class AnswerCondition:
    question: str
    operator: AnswerOperator
    value: Any = None


@dataclass(frozen=True, slots=True)
class SubmissionFilter:
    """Stored in jobs and saved views, so a new field needs a default."""

    search: str = ""
    # None is any phase in a list. See `for_analysis`.
    phases: tuple[Phase, ...] | None = None
    is_flagged: bool | None = None
    tests: TestResponses = TestResponses.EXCLUDE
    created: DateRange = field(default_factory=DateRange)
    started: DateRange = field(default_factory=DateRange)
    completed: DateRange = field(default_factory=DateRange)
    answers: tuple[AnswerCondition, ...] = ()
    collection_statuses: tuple[str, ...] | None = None
    review_statuses: tuple[ReviewStatus, ...] | None = None
    version_id: int | None = None
    submitter: str | None = None
    current_page: str | None = None
    is_started: bool | None = None

    def __post_init__(self) -> None:
        if len(self.answers) > MAX_CONDITIONS:
            raise LimitExceededError(f"A filter has at most {MAX_CONDITIONS} answer conditions.")
        if len(self.collection_statuses or ()) > MAX_STATUSES:
            raise LimitExceededError(f"A filter has at most {MAX_STATUSES} statuses.")

    @property
    def names_phases(self) -> bool:
        """Whether it says which phases it wants. A collection status belongs to one."""
        return self.phases is not None or self.collection_statuses is not None

    def for_analysis(self) -> Self:
        """Narrow it to what statistics and exports count: completed responses, unless it asks."""
        return self if self.names_phases else replace(self, phases=(Phase.COMPLETED,))


@dataclass(frozen=True, slots=True)
class Selection:
    """A filter whose conditions on answers have been read against the form."""

    form_id: int
    where: SubmissionFilter
    tests: tuple[AnswerTest, ...] = ()
    is_trash: bool = False
