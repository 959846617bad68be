"""JavaScript's dates on the respondent's wall clock, so that no time zone enters the arithmetic."""

import math
import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from formgate.surveyjs.expressions.values import (
    NAN,
    WHITESPACE,
    Date,
    UndecidableError,
    Value,
    to_number,
    to_text,
)

SECOND = 1_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
INVALID = Date(NAN)

_EPOCH = datetime.fromisoformat("1970-01-01")
_LAST_MS = 100_000_000 * DAY
# The calendar repeats after 400 years, which lets `date` serve for any year.
_CYCLE_DAYS = 146_097
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = (
    r"(?:[T ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d+)?)?"
    r"(?:Z|(?P<zone_hours>[+-]\d\d):?(?P<zone_minutes>\d\d))?)?"
)
_SPELLINGS = [
    re.compile(day + _TIME, re.ASCII)
    for day in (
        r"(?P<year>\d{4,6})(?:[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?)?",
        r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})",
        r"(?P<month>[A-Za-z]{3})[a-z]* (?P<day>\d\d?),? (?P<year>\d{4})",
        r"(?P<day>\d\d?) (?P<month>[A-Za-z]{3})[a-z]* (?P<year>\d{4})",
    )
]


class Calendar(NamedTuple):
    year: int
    month: int
    day: int
    ms: int


def on_clock(moment: datetime) -> Date:
    return Date((moment.replace(tzinfo=None) - _EPOCH) // timedelta(milliseconds=1))


def at(ms: float) -> Date:
    return Date(math.trunc(ms)) if abs(ms) <= _LAST_MS else INVALID


def make_date(year: float, month: float, day: float, ms: float = 0) -> Date:
    """A month or a day past its end runs on into the next."""
    if not abs(year) + abs(month) + abs(day) < 1e9:
        return INVALID
    years, month_index = divmod(int(month) - 1, 12)
    cycles, year_in_cycle = divmod(int(year) + years - 1970, 400)
    first = date(1970 + year_in_cycle, month_index + 1, 1).toordinal() - _EPOCH.toordinal()
    return at((cycles * _CYCLE_DAYS + first + int(day) - 1) * DAY + ms)


def calendar(moment: Date) -> Calendar | None:
    if math.isnan(moment.ms):
        return None
    days, ms = divmod(int(moment.ms), DAY)
    cycles, days = divmod(days, _CYCLE_DAYS)
    day = date.fromordinal(_EPOCH.toordinal() + days)
    return Calendar(day.year + 400 * cycles, day.month, day.day, ms)


def truncate(moment: Date, unit: int) -> Date:
    return Date(moment.ms - moment.ms % unit)


def to_date(value: Value) -> Date:
    if type(value) is Date:
        return value
    if type(value) in (int, float, bool):
        return at(to_number(value))
    text = to_text(value).strip(WHITESPACE)
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(text):
            return _read(found)
    if re.search("[0-9]", text):
        # Beyond the standard spellings, each browser has its own guesses.
        raise UndecidableError
    return INVALID


def _read(found: re.Match[str]) -> Date:
    name = (found["month"] or "1").lower()
    month = int(name) if name.isdigit() else _MONTHS.index(name) + 1 if name in _MONTHS else 0
    day = int(found["day"] or 1)
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    ms = hour * HOUR + minute * MINUTE + second * SECOND
    if not (1 <= month <= 12 and 1 <= day <= 31 and ms <= DAY and minute < 60 and second < 60):
        return INVALID
    ms += int((found["fraction"] or ".")[1:4].ljust(3, "0"))
    if zone := found["zone_hours"]:
        ms -= int(zone) * HOUR + int(zone[0] + found["zone_minutes"]) * MINUTE
    return make_date(int(found["year"]), month, day, ms)


def iso_text(moment: Date, length: int | None = None) -> str | None:
    """`2026-01-15T12:00:00.000Z`, or as much of its start as an input holds."""
    if (parts := calendar(moment)) is None:
        return None
    time = (_EPOCH + timedelta(milliseconds=parts.ms)).time().isoformat("milliseconds")
    year = f"{parts.year:04}" if 0 <= parts.year <= 9999 else f"{parts.year:+07}"
    return f"{year}-{parts.month:02}-{parts.day:02}T{time}Z"[:length]
