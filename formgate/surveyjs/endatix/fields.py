"""A field is a column, with the place of its answer and the way to read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from formgate.surveyjs.endatix.questions import Item, Question

LEADING_KEYS = (
    "FormId",
    "Id",
    "IsComplete",
    "CreatedAt",
    "ModifiedAt",
    "StartedAt",
    "CompletedAt",
    "DurationSeconds",
    "SubmitterId",
    "SubmitterDisplayId",
)


class Kind(Enum):
    # A question's whole answer.
    WHOLE = auto()
    # A cell of a matrix with columns of its own, or a box of a multiple text.
    PART = auto()
    FILES = auto()
    PICK = auto()
    RANK = auto()
    OTHER_TEXT = auto()
    SCALE = auto()
    # One end of a range, in the Crunch projection.
    BOUND = auto()


@dataclass(frozen=True, slots=True)
class Iteration:
    """The first item in the list `value_name` whose `property` equals the driver."""

    value_name: str
    property: str
    driver: Item


@dataclass(frozen=True, slots=True, eq=False)
class Scale:
    """What a matrix row holds for each point. The rows that one version added share one."""

    positions: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Field:
    question: Question
    kind: Kind = Kind.WHOLE
    # The segments of the key before and after the question's name.
    prefix: tuple[str, ...] = ()
    suffix: tuple[str, ...] = ()
    # The way to the object that holds the question's answer, and on from that answer.
    scope: tuple[str | int | Iteration, ...] = ()
    inside: tuple[str | int, ...] = ()
    # The outermost dynamic panel, and the slot in a plain one.
    panel: Question | None = None
    slot: int | None = None
    choice: Item | None = None
    row: Item | None = None
    column: Item | None = None
    scale: Scale | None = None
    project: Callable[[Any], Any] | None = None

    @property
    def segments(self) -> tuple[str, ...]:
        return (*self.prefix, self.question.name, *self.suffix)

    @property
    def key(self) -> str:
        return "__".join(self.segments)

    @property
    def iterations(self) -> list[Iteration]:
        return [step for step in self.scope if isinstance(step, Iteration)]

    @property
    def is_single_select(self) -> bool:
        return self.kind is Kind.WHOLE and self.question.shape == "categorical"

    @property
    def is_boolean(self) -> bool:
        return self.kind is Kind.WHOLE and self.question.type == "boolean"
