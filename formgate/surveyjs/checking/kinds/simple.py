"""Ratings, sliders, yes or no, files, and the elements that take no input."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.kinds.base import Kind
from formgate.surveyjs.checking.kinds.items import (
    OFF_THE_LIST,
    Item,
    conditions,
    is_offered,
    key_of,
    labelled,
    read_items,
)
from formgate.surveyjs.checking.model import Question, Rule, Setter, is_never
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.checking.validators import outside
from formgate.surveyjs.checking.vocabulary import Vocabulary, translations
from formgate.surveyjs.expressions.values import (
    UndecidableError,
    Value,
    is_number,
    to_fixed,
    to_number,
    to_text,
)

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder

_MAX_GENERATED_RATES = 20


class NoAnswer(Kind):
    takes_input = False


class Expression(Kind):
    takes_input = False
    property_name = "expression"

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        self._precision = int(question.source.number("precision", default=-1))
        if rule := builder.rules.read(question.source, self.property_name, self.site):
            builder.rules.later(lambda: self._compute_by(rule))

    def _compute_by(self, rule: Rule) -> None:
        question, slot = self.question, self.question.slot
        # The browser doesn't run it while it is read-only. A panel's `enableIf` applies too late
        # to stop the first run.
        if is_never(question.enabled) or any(n.enabled is False for n in question.surroundings()):
            return
        slot.computed_from.append(rule)
        slot.setters.insert(0, Setter(lambda scope: self._value(rule.evaluate(scope), scope)))

    def _value(self, result: Value, scope: Scope) -> Value:
        # In a disabled panel the browser stops computing, and the last value stays.
        if scope.enables(self.question) is not True:
            raise UndecidableError
        if not is_number(result):
            return result
        number = to_number(result)
        if number == math.inf:
            return None
        return number if self._precision < 0 else to_fixed(number, self._precision)

    def adopt(self, value: Value) -> Value:
        return value


class Total(Expression):
    property_name = "totalExpression"


class Boolean(Kind):
    can_be_required = True

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        json = question.source.json
        self._values = {"true": json.get("valueTrue", True), "false": json.get("valueFalse", False)}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        source = self.question.source
        labels = translations(source, "labelTrue", "Yes"), translations(source, "labelFalse", "No")
        pairs = zip(self._values.values(), labels, strict=True)
        return Vocabulary(pairs, is_closed=True, is_list=False)

    def adopt(self, value: Value) -> Value:
        return None if value == "indeterminate" else self._values.get(key_of(value) or "", value)

    def is_plain(self, value: Value) -> bool:
        return type(value) is bool and value is self._values["true" if value else "false"]

    def misfit(self, value: Value, scope: Scope) -> str | None:
        yes, no = self._values.values()
        if any(value == v and (type(value) is bool) == (type(v) is bool) for v in (yes, no)):
            return None
        return f"Answer {to_text(yes)} or {to_text(no)}."


class Rating(Kind):
    can_be_required = True

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        site = Site(question.group, question, has_item=True)
        listed = read_items(question.source, "rateValues", site, builder.rules)
        is_generated = not listed or question.source.flag("autoGenerate")
        self._items = generated_rates(question.source) if is_generated else listed
        question.needs += conditions(self._items)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(labelled(self._items), is_closed=True, is_list=False)

    def narrow(self, value: Value, scope: Scope, *, listed_only: bool = False) -> Value:
        item = self._items.get(key_of(value) or "")
        return None if item and is_offered(item, None, scope) is False else value

    def misfit(self, value: Value, scope: Scope) -> str | None:
        return None if key_of(value) in self._items else OFF_THE_LIST

    def display(self, value: Value, scope: Scope) -> Value:
        item = self._items.get(key_of(value) or "")
        return value if item is None or item.source.get("text") is None else item.label


def generated_rates(source: Source) -> dict[str, Item]:
    step = abs(source.number("rateStep", default=1)) or 1
    low, high = source.number("rateMin", default=1), source.number("rateMax", default=5)
    if count := source.count("rateCount"):
        if source.get("rateMax") is None:
            high = low + step * (count - 1)
        elif source.get("rateMin") is None:
            low = high - step * (count - 1)
    rates = (round(min(low, high) + step * index, 10) for index in range(_MAX_GENERATED_RATES))
    return {to_text(rate): Item(rate, Source({})) for rate in rates if rate <= max(low, high)}


class Slider(Kind):
    can_be_required = True

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source = question.source
        self._is_range = source.text("sliderType") == "range"
        # With the keyboard, a thumb that may pass the other leaves the ends in reverse order.
        self._can_cross = source.flag("allowSwap", default=True) and not source.number(
            "minRangeLength"
        )
        self._low, self._high = source.number("min"), source.number("max", default=100)
        # A computed limit can move after the slider was set, and the value then stays.
        if builder.rules.read(source, "minValueExpression", self.site):
            self._low = -math.inf
        if builder.rules.read(source, "maxValueExpression", self.site):
            self._high = math.inf

    def misfit(self, value: Value, scope: Scope) -> str | None:
        ends = value if self._is_range else [value]
        if (
            type(ends) is not list
            or len(ends) != 1 + self._is_range
            or not all(map(is_number, ends))
        ):
            return "Give a list of two numbers." if self._is_range else "Enter a number."
        if ends[0] > ends[-1] and not self._can_cross:
            return "Give the lower number first."
        problems = (outside(to_number(end), self._low, self._high, "Choose {}.") for end in ends)
        return next(filter(None, problems), None)

    def display(self, value: Value, scope: Scope) -> Value:
        return value


class Signature(Kind):
    can_be_required = True

    def misfit(self, value: Value, scope: Scope) -> str | None:
        return None if type(value) is str else "Give the signature as a picture's address."


class Files(Kind):
    can_be_required = True

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source = question.source
        is_many = source.flag("allowMultiple")
        self._most = (source.count("maxFiles", default=1000) or math.inf) if is_many else 1
        self._max_bytes = source.count("maxSize") or math.inf

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if type(value) is not list or not all(map(_is_file, value)):
            return "Give a list of files, each with a name and content."
        largest = max(_embedded_bytes(file["content"]) for file in value)
        return outside(len(value), 0, self._most, "Attach {}.") or outside(
            largest, 0, self._max_bytes, "A file may have {} bytes."
        )


def _is_file(file: Value) -> bool:
    return type(file) is dict and type(file.get("name")) is type(file.get("content")) is str


def _embedded_bytes(content: str) -> int:
    encoded = content.partition(";base64,")[2] if content.startswith("data:") else ""
    return len(encoded.rstrip("=")) * 3 // 4
