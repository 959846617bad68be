"""What every list shares: a page by number or cursor, a sort, literal search and date ranges."""

import base64
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum
from typing import Generic, TypeVar

import msgspec

from formgate.domain import clock
from formgate.domain.errors import InvalidError, LimitExceededError
from formgate.domain.ids import NO_ID, parse_id
from formgate.domain.text import fold, storable

DEFAULT_PAGE_SIZE = 20
MAX_PAGE_SIZE = 100
MAX_SEARCH_LENGTH = 256

T = TypeVar("T")
U = TypeVar("U")
Field = TypeVar("Field", bound=Enum)


@dataclass(frozen=True, slots=True)
class PageRequest:
    size: int = DEFAULT_PAGE_SIZE
    number: int | None = None
    after: str | None = None
    # The count will be asked for, so it may come with the rows.
    is_counted: bool = False

    def __post_init__(self) -> None:
        if self.size > MAX_PAGE_SIZE:
            raise LimitExceededError(f"A page holds at most {MAX_PAGE_SIZE} rows.")
        if self.size < 1:
            raise InvalidError("A page holds at least one row.", ["page", "size"])
        if self.number is not None and self.number < 1:
            raise InvalidError("Pages are numbered from 1.", ["page", "number"])
        if self.number is not None and self.after is not None:
            raise InvalidError("Give a page number or a cursor, not both.", ["page"])


@dataclass(frozen=True, slots=True)
class Sort(Generic[Field]):
    by: Field
    descending: bool = False
    # For a field that stands for many, such as an answer: which one.
    detail: str = ""

    def cursor(self, value: object, row_id: int) -> str:
        """The place of a row in this order, at full precision."""
        fields = (self.by.name + self.detail, self.descending, value, str(row_id))
        return base64.urlsafe_b64encode(msgspec.json.encode(fields)).decode()

    def place(self, cursor: str, value_type: type) -> tuple[object, int]:
        unusable = InvalidError(
            "This cursor doesn't come from this list in this order.", ["page", "after"]
        )
        try:
            by, descending, raw, row_id = msgspec.json.decode(
                base64.urlsafe_b64decode(cursor), type=tuple[str, bool, str, str]
            )
            value: object = msgspec.convert(storable(raw), value_type)
            if isinstance(value, datetime):
                value = value.astimezone(UTC)
        except (ValueError, OverflowError) as error:
            raise unusable from error
        is_ours = (by, descending) == (self.by.name + self.detail, self.descending)
        if not is_ours or parse_id(row_id) == NO_ID:
            raise unusable
        return value, int(row_id)


class _Age(Enum):
    CREATED_AT = "CREATED_AT"


# For lists that have no other order.
NEWEST_FIRST = Sort(_Age.CREATED_AT, descending=True)


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: Sequence[T]
    size: int
    # None when the page was reached by cursor.
    number: int | None
    has_next: bool
    end_cursor: str | None
    # Counting costs a scan, so it waits until someone asks.
    count: Callable[[], Awaitable[int]]

    def holding(self, items: Sequence[U]) -> "Page[U]":
        return Page(items, self.size, self.number, self.has_next, self.end_cursor, self.count)


@dataclass(frozen=True, slots=True)
class DateRange:
    """Calendar days in a time zone, both ends included.

    Stored in jobs and saved views, so a new field needs a default.
    """

    first: date | None = None
    last: date | None = None
    time_zone: str = "UTC"

    def __post_init__(self) -> None:
        if self.first and self.last and self.first > self.last:
            raise InvalidError("A date range can't end before it starts.", ["filter"])
        clock.time_zone(self.time_zone, "filter")

    @property
    def start(self) -> datetime | None:
        """The first instant in the range. UTC may have none for the calendar's first day."""
        return self._start_of(self.first) if self.first and self.first > date.min else None

    @property
    def end(self) -> datetime | None:
        """The first instant after the range, since a day's last hour can repeat or be skipped."""
        if self.last is None or self.last == date.max:
            return None
        return self._start_of(self.last + timedelta(days=1))

    def _start_of(self, day: date) -> datetime:
        return datetime.combine(day, time.min, clock.time_zone(self.time_zone)).astimezone(UTC)


def search_text(search: str | None) -> str:
    if search and len(search) > MAX_SEARCH_LENGTH:
        raise LimitExceededError(f"Search text has at most {MAX_SEARCH_LENGTH} characters.")
    return fold(search or "").strip()
