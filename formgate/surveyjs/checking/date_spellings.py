"""Tells whether survey-core reads a date in a definition as its author meant it."""

import re

from formgate.surveyjs.expressions.dates import calendar, to_date
from formgate.surveyjs.expressions.values import UndecidableError, Value

_MONTH = r"\d{4}-(0[1-9]|1[0-2])"
_DAY = rf"{_MONTH}-(0[1-9]|[12]\d|3[01])"
_TIME = r"([01]\d|2[0-4]):[0-5]\d(:[0-5]\d(\.\d+)?)?"
# By `inputType`: the spellings that sort as its answers do, and an example.
_SORTABLE = {
    "date": (re.compile(f"{_DAY}(T.*)?"), "2026-03-04"),
    "datetime-local": (re.compile(f"{_DAY}(T{_TIME}.*)?"), "2026-03-04T14:30"),
    "month": (re.compile(rf"{_MONTH}(-\d\d)?"), "2026-03"),
    "week": (re.compile(r"\d{4}-W\d\d"), "2026-W10"),
    "time": (re.compile(_TIME), "09:30"),
}
_YEAR_FIRST = re.compile(r"\d{4}[-/]\d\d?[-/](\d\d?)")


def advice_as_text(written: Value, input_type: str) -> str | None:
    """What to tell the author, where this is compared with answers letter by letter."""
    if input_type not in _SORTABLE:
        return None
    pattern, example = _SORTABLE[input_type]
    return (
        None if type(written) is str and pattern.fullmatch(written) else _advice(written, example)
    )


def advice_as_date(written: Value, input_type: str = "date") -> str | None:
    """What to tell the author, where this is parsed as a date, which takes 04/03 for 3 April."""
    return None if _is_unambiguous(written) else _advice(written, _SORTABLE[input_type][1])


def _is_unambiguous(written: Value) -> bool:
    if type(written) is not str:
        return False
    try:
        read = calendar(to_date(written))
    except UndecidableError:
        return False
    if read is None:
        return False
    if year_first := _YEAR_FIRST.match(written.strip()):
        # 30 February runs on into March. A time can carry a zone that moves the day.
        return read.day == int(year_first[1]) or ":" in written
    return not re.match(r"\s*\d\d?/", written)


def _advice(written: Value, example: str) -> str:
    return f'SurveyJS won\'t read "{written}" as you mean it. Write it like {example}.'
