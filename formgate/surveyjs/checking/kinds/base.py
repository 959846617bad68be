from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from formgate.surveyjs.checking.model import Node, Question
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.paths import Step
from formgate.surveyjs.checking.scope import RowKey, Scope
from formgate.surveyjs.checking.vocabulary import Vocabulary
from formgate.surveyjs.expressions.dates import iso_text
from formgate.surveyjs.expressions.operators import same
from formgate.surveyjs.expressions.values import Date, UndecidableError, Value, is_blank
from formgate.surveyjs.masks import Mask

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder

Row = Mapping[str, Value]
NO_ROW: Row = {}


class Kind:
    """By itself, a type that the server doesn't know: it takes any value."""

    is_ordered = False
    takes_input = True
    has_many_inputs = False
    can_be_required = False
    # False promises that `fault` and `shortfall` find nothing.
    has_faults = False
    # Of a question that is typed in: the `inputType` whose values expressions see.
    input_type = ""
    mask: Mask | None = None

    def __init__(self, question: Question, builder: "Builder") -> None:
        self.question = question
        self.site = Site(question.group, question)

    def adopt(self, value: Value) -> Value:
        """A default or computed value, as the question would store it."""
        return iso_text(value, len("2026-01-15")) if type(value) is Date else value

    def is_same(self, one: Value, other: Value) -> bool:
        """Whether two stored values are one answer."""
        return same(one, other, any_order=False)

    def unmasked(self, value: Value) -> Value:
        """The value that a stored answer stands for, which differs only under an input mask."""
        return value

    def is_plain(self, value: Value) -> bool:
        """A quick way to know that `narrow` and `misfit` would leave the value alone."""
        return False

    def narrow(self, value: Value, scope: Scope, *, listed_only: bool = False) -> Value:
        """The answer without the parts that the browser drops, such as a hidden choice."""
        return value

    def misfit(self, value: Value, scope: Scope) -> str | None:
        """Why no browser could have produced this value."""
        return None

    def fault(self, value: Value, scope: Scope) -> str | None:
        """What the browser's own validation says, beyond `isRequired` and the validators."""
        return None

    def shortfall(self, value: Value, scope: Scope) -> str | None:
        """The same for an answer that is right as far as it goes, and unfinished."""
        return None

    def is_empty(self, value: Value) -> bool:
        return is_blank(value)

    def answers_itself(self, scope: Scope) -> bool:
        """Whether the browser can hold an answer that nobody gave, and that it doesn't send."""
        return False

    def keeps_comment(self, value: Value) -> bool:
        return True

    def unwrapper(self, as_stored: bool) -> Callable[[Value], Value] | None:
        """Turns what is stored into what an expression sees, where the two differ."""
        return None

    def display(self, value: Value, scope: Scope) -> Value:
        raise UndecidableError

    @cached_property
    def vocabulary(self) -> Vocabulary | None:
        """What it offers, if it is answered by picking."""
        return None

    def vocabulary_at(self, steps: list[Step]) -> Vocabulary | None:
        """The same for the part of its answer that these steps lead to."""
        return None if steps else self.vocabulary

    def lacks_row(self, steps: list[Step]) -> bool:
        """Whether these steps into its answer name a row that it doesn't have."""
        return False

    def clears_hidden(self, inner: Question, template: Node, row: Scope) -> bool:
        """Whether the browser drops the answer to a hidden question in one of its rows."""
        return True


class Rows(Kind):
    """A question that repeats a template of questions."""

    has_many_inputs = True
    can_be_required = True
    has_faults = True
    template: Node
    shape: Literal["one row", "list", "named rows"]

    def holds_rows(self, value: Value) -> bool:
        raise NotImplementedError

    def rows_in(self, value: Value) -> Iterable[Value]:
        """The rows of a value that `holds_rows`."""
        raise NotImplementedError

    def split(self, value: Value, scope: Scope) -> dict[RowKey, Row]:
        """Each row on screen with its answers, those that nobody touched included."""
        raise NotImplementedError

    def join(self, rows: Mapping[RowKey, Row], before: Value) -> Value:
        """The reverse. A list keeps the empty rows that it had before."""
        raise NotImplementedError

    def untouched(self, scope: Scope) -> Value:
        """The browser's value while nobody can answer, and the form has set none."""
        return None

    def preset(self, key: RowKey) -> Row:
        return NO_ROW

    def row_name(self, key: RowKey, titled: bool) -> Value:
        return None

    def kept(self, rows: list[Scope]) -> list[Scope]:
        """The rows that the browser sends on completion."""
        return rows

    def repeats(self, rows: list[Scope]) -> Iterable[tuple[Scope, Question]]:
        """The answers that must be unique, and repeat an earlier row's."""
        return ()
