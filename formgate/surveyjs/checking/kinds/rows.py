"""Questions that repeat other questions: dynamic panels, matrices of cells, multiple text."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.findings import FindingCode
from formgate.surveyjs.checking.kinds.base import NO_ROW, Row, Rows
from formgate.surveyjs.checking.kinds.masked import text_kind
from formgate.surveyjs.checking.loading import loaded_text_item
from formgate.surveyjs.checking.model import Node, Question
from formgate.surveyjs.checking.names import Site, resolve
from formgate.surveyjs.checking.paths import split
from formgate.surveyjs.checking.scope import UNKNOWN, RowKey, Scope
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.checking.validators import outside
from formgate.surveyjs.definitions import LOOP_KEYS
from formgate.surveyjs.expressions.values import (
    Date,
    UndecidableError,
    Value,
    as_number,
    is_blank,
    to_text,
)

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder


def as_row(value: Value) -> Row:
    return value if type(value) is dict else NO_ROW


def repeated(rows: list[Scope], question: Question, *, any_case: bool) -> Iterator[Scope]:
    seen = set()
    for row in rows:
        value = row.values.get(question.slot.key)
        if value is not UNKNOWN and not is_blank(value):
            text = repr(value) if type(value) in (Date, list, dict) else to_text(value)
            text = text.lower() if any_case else text
            if text in seen:
                yield row
            seen.add(text)


def key_question(owner: Question, template: Node, builder: "Builder") -> list[Question]:
    """The question that `keyName` names, if any."""
    name = owner.source.text("keyName")
    found = [q for q in template.questions() if name in (q.name, q.slot.name)][:1] if name else []
    if name and not found:
        place = (*owner.place, "keyName")
        builder.findings.warn(FindingCode.UNKNOWN_NAME, place, f'No question is called "{name}".')
    return found


class Fields(Rows):
    """Multiple text: a single row."""

    shape = "one row"
    prefixes: tuple[str, ...] = ()

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        self.template = builder.add_template(self, *self.prefixes)
        self.add_fields(builder)

    def add_fields(self, builder: "Builder") -> None:
        for item in self.question.source.objects("items"):
            builder.add_question(self.template, loaded_text_item(item), text_kind(item))

    def holds_rows(self, value: Value) -> bool:
        return type(value) is dict

    def misfit(self, value: Value, scope: Scope) -> str | None:
        return None if self.holds_rows(value) else "Give an object with a value for each field."

    def rows_in(self, value: Value) -> Iterable[Value]:
        return [value]

    def split(self, value: Value, scope: Scope) -> dict[RowKey, Row]:
        return {None: as_row(value)}

    def join(self, rows: Mapping[RowKey, Row], before: Value) -> Value:
        return rows[None] or None

    def preset(self, key: RowKey) -> Row:
        return as_row(self.question.source.get("defaultValue"))


class Composite(Fields):
    """A custom type that is made of several questions."""

    prefixes = ("composite",)

    def add_fields(self, builder: "Builder") -> None:
        builder.add_elements(self.template, self.question.source.objects("elements"))


class RowList(Rows):
    """As many rows as the respondent adds. SurveyJS names its properties after the noun."""

    shape = "list"
    noun: str
    initial_count: int
    # survey-core's own limit.
    largest_count: int
    # The properties that allow adding and removing a row.
    permissions: tuple[str, str]

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source, noun, title = question.source, self.noun, self.noun.title()
        default = source.get("defaultValue")
        self._default_rows = default if type(default) is list else []
        self._new_row = as_row(source.get(f"default{title}Value"))
        initial = len(self._default_rows) or source.count(
            f"{noun}Count", default=self.initial_count
        )
        self.min_count = min(source.count(f"min{title}Count"), self.largest_count)
        self._max_count = min(source.count(f"max{title}Count") or math.inf, self.largest_count)
        initial = max(min(initial, self.largest_count), self.min_count)
        self._can_add, self._can_remove = (source.flag(p, default=True) for p in self.permissions)
        self._initial = initial
        self._count = builder.rules.read(source, f"{noun}CountExpression", self.site)
        if self._count is not None:
            message = (
                f"Formgate's own page ignores this, and lets respondents choose the number of "
                f'{noun}s. Bind {noun}Count to a question under "bindings" instead.'
            )
            builder.findings.warn(FindingCode.LEFT_TO_BROWSER, self._count.place, message)
        bound_to = Source(dict(as_row(source.get("bindings")))).text(f"{noun}Count")
        self._is_bound = bool(bound_to) and self._count is None
        if self._is_bound:
            place = (*source.place, "bindings")
            self._count = builder.rules.compile(f"{{{bound_to}}}", place, self.site)
            builder.rules.later(lambda: self._trust(bound_to))
        question.needs += [self._count] if self._count else []

    def _trust(self, bound_to: str) -> None:
        """Adding a row changes the question that is bound to the count, even a read-only one."""
        if (meaning := resolve(split(bound_to), self.site)) and meaning.slot:
            meaning.slot.is_trusted |= (
                all(q.kind.takes_input for q in meaning.slot.questions)
                and not meaning.slot.is_variable
            )

    def _bounds(self, scope: Scope) -> tuple[int, float]:
        """The fewest and the most rows that can be on screen."""
        least, most = self._bounds_by_hand()
        if self._count is None:
            return least, most
        if (count := self._computed_count(scope)) is None:
            return self.min_count, self._max_count
        if self._is_bound:
            return count, self._max_count
        # survey-core 3.0, which Formgate's page runs, has no count expression.
        return min(least, count), max(most, count)

    def _computed_count(self, scope: Scope) -> int | None:
        try:
            wanted = self._count and as_number(self._count.evaluate(scope))
        except UndecidableError:
            return None
        return int(min(max(wanted or 0, self.min_count), self._max_count))

    def _bounds_by_hand(self) -> tuple[int, float]:
        if self.question.slot.setters:
            return self.min_count, self.largest_count
        most = max(self._max_count, self._initial) if self._can_add else self._initial
        return self.min_count if self._can_remove else self._initial, most

    def holds_rows(self, value: Value) -> bool:
        return type(value) is list and len(value) <= self.largest_count

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if type(value) is not list or not all(row is None or type(row) is dict for row in value):
            return f"Give a list with an object for each {self.noun}."
        return outside(len(value), 0, self._bounds(scope)[1], f"Give {{}} {self.noun}s.")

    def rows_in(self, value: Value) -> Iterable[Value]:
        return list(value)

    def split(self, value: Value, scope: Scope) -> dict[RowKey, Row]:
        rows = [as_row(row) for row in value or ()]
        return dict(enumerate(rows + [NO_ROW] * (self._bounds(scope)[0] - len(rows))))

    def join(self, rows: Mapping[RowKey, Row], before: Value) -> Value:
        listed, least = list(rows.values()), len(before or ())
        return listed if any(listed[least:]) else listed[:least] or None

    def preset(self, key: RowKey) -> Row:
        is_default = type(key) is int and key < len(self._default_rows) and not self._can_remove
        return as_row(self._default_rows[int(key or 0)]) if is_default else self._new_row

    def is_empty(self, value: Value) -> bool:
        return type(value) is not list or not any(value)


class Panels(RowList):
    noun, initial_count, largest_count = "panel", 0, 100
    permissions = "allowAddPanel", "allowRemovePanel"

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        self.template = template = builder.add_template(self, "panel")
        site = Site(template.group, template)
        template.visible = builder.rules.read(question.source, "templateVisibleIf", site) or True
        builder.add_elements(template, question.source.objects("templateElements", "questions"))
        self._keys = key_question(question, template, builder)
        if question.source.entries("loopSource"):
            for name in LOOP_KEYS:
                template.group.slot(name, question.place).is_trusted = True

    def untouched(self, scope: Scope) -> Value:
        """The browser makes the first panels when it draws their page, even hidden ones."""
        question = self.question
        # Something else must be on show, or the page is passed over.
        is_drawn = question.template or any(
            scope.shows(node) is not False and (node is question or node.children[1:])
            for node in question.lineage()
        )
        count = self._computed_count(scope) if self._count else self._initial
        if not (is_drawn and count):
            return None
        if scope.shows(question) is False and self._may_lack_first_panels:
            scope.run.doubts[question.slot] = [None]
            if question.slot in scope.run.assumed:
                return None
        return [dict(self._new_row) for _ in range(count)]

    @cached_property
    def _may_lack_first_panels(self) -> bool:
        """Hiding it can have cleared them, or its page may never have been drawn."""
        *_, page = self.question.surroundings()
        is_always_drawn = any(question.is_always_shown for question in page.questions())
        return self.question.clearing != "onComplete" or not is_always_drawn

    def unwrapper(self, as_stored: bool) -> Callable[[Value], Value] | None:
        """Empty panels count towards `{name.length}`, yet `{name}` is empty."""
        return None if as_stored else lambda value: None if self.is_empty(value) else value

    def clears_hidden(self, inner: Question, template: Node, row: Scope) -> bool:
        return row.decides(template.visible) is not False or row.decides(inner.visible) is False

    def repeats(self, rows: list[Scope]) -> Iterable[tuple[Scope, Question]]:
        shown = [row for row in rows if row.shows(self.template)]
        return [(row, key) for key in self._keys for row in repeated(shown, key, any_case=False)]
