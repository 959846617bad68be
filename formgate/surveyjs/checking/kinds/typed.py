"""Questions answered by typing."""

import math
import re
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.date_spellings import advice_as_date, advice_as_text
from formgate.surveyjs.checking.findings import FindingCode, Findings
from formgate.surveyjs.checking.kinds.base import Kind
from formgate.surveyjs.checking.model import Evaluate, Question
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.validators import outside, validate_email
from formgate.surveyjs.expressions.dates import iso_text, to_date
from formgate.surveyjs.expressions.operators import precedes
from formgate.surveyjs.expressions.values import (
    Date,
    UndecidableError,
    Value,
    as_number,
    is_blank,
    is_number,
    is_truthy,
    join,
    round_half_up,
    text_length,
    to_number,
    to_text,
)

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder

_DAY = r"\d{4,6}-\d\d-\d\d"
_TIME = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?"
_FORMATS = {
    "date": (re.compile(_DAY, re.ASCII), "Enter a date, such as 2026-01-31."),
    "datetime-local": (
        re.compile(f"{_DAY}T{_TIME}Z?", re.ASCII),
        "Enter a date and time, such as 2026-01-31T14:30.",
    ),
    "month": (re.compile(r"\d{4,6}-(0[1-9]|1[0-2])", re.ASCII), "Enter a month, such as 2026-01."),
    "time": (re.compile(_TIME, re.ASCII), "Enter a time, such as 14:30."),
}
_NUMBERS = ("number", "range")
_DATES = ("date", "datetime-local")
_WITH_LENGTH = ("text", "search", "tel", "url", "email", "password")
# survey-core clears `min` and `max` for these. It keeps them for a type that it doesn't know.
_WITHOUT_LIMITS = ("text", "tel", "url", "email", "password", "color")
_TIMES = (*_FORMATS, "week")
# HTML's ends for a range without its own.
_RANGE_START, _RANGE_END = 0, 100
# survey-core's limit for a date without one of its own.
_LAST_DATE = "2999-12-31"


def too_long(text: str, most: int) -> str | None:
    return f"Enter at most {most} characters." if 0 < most < text_length(text) else None


class Comment(Kind):
    can_be_required = True

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        own = int(question.source.number("maxLength", default=-1))
        self._max_length = builder.form.count("maxTextLength") if own < 0 else own
        if self._max_length:
            # A default that is too long can be cut a little, and stay too long.
            default = text_length(question.source.text("defaultValue"))
            self._max_length = max(self._max_length, default)
        self._takes_any_text = not self._max_length

    def adopt(self, value: Value) -> Value:
        return join(value, ", ") if type(value) is list else super().adopt(value)

    def is_plain(self, value: Value) -> bool:
        return type(value) is str and self._takes_any_text

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if type(value) is str:
            return too_long(value, self._max_length)
        # A number that the form computed earlier stays until someone types over it.
        return None if is_number(value) and self.question.slot.computed_from else "Enter text."

    def display(self, value: Value, scope: Scope) -> Value:
        return value


class Text(Comment):
    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source = question.source
        kind = source.text("inputType").lower() or "text"
        self._type = "datetime-local" if kind in ("datetime", "datetime_local") else kind
        if self._type not in _WITH_LENGTH:
            self._max_length, self._takes_any_text = 0, False
        self.input_type = self._type
        self._report_dates(builder.findings)
        self._min = self._limit("min", builder)
        self._max = self._limit("max", builder)
        self._step = as_number(source.get("step")) if self._type == "number" else None
        validators = [entry.type_name for entry in source.objects("validators")]
        self._is_email = self._type == "email" and not any("email" in v for v in validators)
        self.has_faults = self._type in _DATES or any(
            (self._min, self._max, self._step, self._is_email)
        )

    def _report_dates(self, findings: Findings) -> None:
        source, kind = self.question.source, self._type
        for name in ("min", "max"):
            limit = source.get(name)
            if is_blank(limit) or to_text(limit).startswith("="):
                continue
            if advice := (advice_as_date if kind in _DATES else advice_as_text)(limit, kind):
                findings.error(FindingCode.BAD_DATE, (*source.place, name), advice)
        for name in ("minValueExpression", "maxValueExpression") if kind in _DATES else ():
            quoted = re.fullmatch(r"""['"]([^'"]+)['"]""", source.text(name).strip())
            if quoted and (advice := advice_as_date(quoted[1], kind)):
                findings.error(FindingCode.BAD_DATE, (*source.place, name), advice)

    def _limit(self, name: str, builder: "Builder") -> Evaluate | None:
        rule, constant = builder.expression_or_constant(
            self.question, name, f"{name}ValueExpression"
        )
        if rule is None:
            return (lambda _: constant) if self._keeps_limit(constant) else None
        self.question.validation_rules.append(rule)
        return lambda scope: self._date_as_text(rule.evaluate(scope))

    def _keeps_limit(self, limit: Value) -> bool:
        if is_blank(limit) or self._type in _WITHOUT_LIMITS:
            return False
        return self._type not in (_NUMBERS if as_number(limit) is None else _TIMES)

    def _date_as_text(self, value: Value) -> Value:
        if type(value) is Date and self._type == "datetime-local":
            return iso_text(value, len("2026-01-15T12:00"))
        return Kind.adopt(self, value)

    def adopt(self, value: Value) -> Value:
        value = super().adopt(self._date_as_text(value))
        if self._type in _NUMBERS and is_truthy(value):
            return as_number(value)
        return value[:7] if self._type == "month" and type(value) is str else value

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if self._type == "range" and is_number(value):
            return self._off_the_track(to_number(value), scope)
        if self._type in _NUMBERS:
            return None if is_number(value) else "Enter a number."
        if self._type not in _FORMATS:
            return super().misfit(value, scope)
        pattern, message = _FORMATS[self._type]
        if type(value) is not str or not pattern.fullmatch(value):
            return message
        is_real = self._type not in _DATES or is_on_the_calendar(value.partition("T")[0])
        return None if is_real else message

    def _off_the_track(self, number: float, scope: Scope) -> str | None:
        """The author's own ends are left to `fault`."""
        start = as_number(_or_none(self._min, scope)) or _RANGE_START
        low = -math.inf if self._min else _RANGE_START
        high = math.inf if self._max else max(start, _RANGE_END)
        return outside(number, low, high, "Choose {}.")

    def fault(self, value: Value, scope: Scope) -> str | None:
        if is_blank(value):
            return None
        source, is_date = self.question.source, self._type in _DATES
        low, high = _or_none(self._min, scope), _or_none(self._max, scope)
        # Reading a date is slow, and one that sorts before the last as text is before it.
        if is_date and not is_truthy(high) and not _is_plainly_early(value):
            high = _LAST_DATE
        if self._precedes(value, low):
            wording = f"Enter {{0}} or {'later' if self._type in _FORMATS else 'more'}."
            return (source.wording("minErrorText") or wording).replace("{0}", to_text(low))
        if self._precedes(high, value):
            wording = f"Enter {{0}} or {'earlier' if self._type in _FORMATS else 'less'}."
            return (source.wording("maxErrorText") or wording).replace("{0}", to_text(high))
        if self._step and is_number(value) and not _is_multiple(to_number(value), self._step):
            wording = source.wording("stepErrorText") or "Enter a multiple of {0}."
            return wording.replace("{0}", to_text(self._step))
        return validate_email(value, scope) if self._is_email else None

    def _precedes(self, one: Value, other: Value) -> bool:
        if one is None or other is None or is_blank(one) or is_blank(other):
            return False
        try:
            return precedes(*(map(to_date, (one, other)) if self._type in _DATES else (one, other)))
        except UndecidableError:
            return False


def _or_none(limit: Evaluate | None, scope: Scope) -> Value:
    try:
        return limit(scope) if limit else None
    except UndecidableError:
        return None


def _is_plainly_early(value: Value) -> bool:
    return type(value) is str and value[4:5] == "-" and value < _LAST_DATE


def is_on_the_calendar(day: str) -> bool:
    with suppress(ValueError):
        return bool(date.fromisoformat(day))
    # Python's calendar ends in 9999, and JavaScript's doesn't.
    return (iso_text(to_date(day)) or "").startswith(day)


def _is_multiple(number: float, step: float) -> bool:
    """To six decimals, as survey-core has it."""
    for scale in (10**places for places in range(7)):
        whole, whole_step = round_half_up(number * scale), round_half_up(step * scale)
        if whole / scale == number and whole_step / scale == step:
            break
    return whole_step <= 0 or (math.isfinite(whole) and whole % whole_step == 0)
