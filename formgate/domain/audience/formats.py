"""What a column's cells say about it as a whole: its format, and the type that would suit it."""

from collections.abc import Callable, Sequence

from formgate.domain.audience.imports import ColumnFormat, ImportColumn
from formgate.domain.audience.properties import PropertyType
from formgate.domain.audience.spellings import (
    CENTURY_TURNS_AT,
    Cell,
    Readings,
    date_readings,
    has_short_year,
    is_day_number,
    is_dotted_date,
    is_missing,
    number_readings,
    yes_or_no,
)
from formgate.domain.spreadsheets import is_error_value

_OF_DATES = (ColumnFormat.DAY_FIRST, ColumnFormat.MONTH_FIRST)
# In the order of a cell's readings.
FORMATS = {
    PropertyType.NUMBER: (ColumnFormat.DECIMAL_POINT, ColumnFormat.DECIMAL_COMMA),
    PropertyType.DATE: _OF_DATES,
    PropertyType.DATE_TIME: _OF_DATES,
}
# A number with more is likelier an id, and a double would change it.
_MOST_DIGITS = 15
_DAY_NUMBERS = "Numbers are read as a spreadsheet counts days: 46023 is 1 January 2026."
_SHORT_YEARS = (
    f"Years of two digits are taken to come last, and read as "
    f"{1900 + CENTURY_TURNS_AT} to {1999 + CENTURY_TURNS_AT}."
)


def readings_for(type: PropertyType) -> Callable[[str], Readings]:
    return number_readings if type is PropertyType.NUMBER else date_readings


class FormatVotes:
    """A column is read in one way throughout, so its cells are heard before any is read."""

    def __init__(self, type: PropertyType) -> None:
        self._formats = FORMATS[type]
        self._is_date = type is not PropertyType.NUMBER
        self._readings = readings_for(type)
        # The first cell that fits only the one format, or only the other, or both differently.
        self._only: dict[ColumnFormat, str] = {}
        self._either: str | None = None
        self._notes: set[str] = set()

    def hear(self, row: int, cell: Cell) -> None:
        if self._is_date and is_day_number(str(cell)):
            self._notes.add(_DAY_NUMBERS)
        if not (isinstance(cell, str) and cell):
            return
        first, second = self._readings(cell)
        if self._is_date and (first or second):
            if has_short_year(cell):
                self._notes.add(_SHORT_YEARS)
            second = None if first and is_dotted_date(cell) else second
        if first and second:
            if first != second and self._either is None:
                self._either = f'"{cell}" in row {row}'
        elif first or second:
            self._only.setdefault(self._formats[first is None], f'"{cell}" in row {row}')

    def settle(self, column: ImportColumn, declared: ColumnFormat | None) -> None:
        """Gives the column its format, or else a question."""
        column.note = " ".join(sorted(self._notes)) or column.note
        if declared in self._formats:
            column.format = declared
        elif len(self._only) == 1:
            (column.format,) = self._only
        elif self._only or self._either:
            cause = " and ".join(self._only.values())
            cause = f"{cause} disagree." if cause else f"{self._either} can be read in two ways."
            ask = "Does the day or the month come first?"
            ask = ask if self._is_date else "Is the decimal mark a point or a comma?"
            column.question = f"In {column.name}, {cause} {ask}"


def suggested_type(samples: Sequence[Cell]) -> PropertyType:
    texts = [text for text in map(str, samples) if not (is_missing(text) or is_error_value(text))]
    if not texts:
        return PropertyType.TEXT
    if all(map(_is_quantity, texts)) and not all(map(_is_compact_date, texts)):
        return PropertyType.NUMBER
    if all(yes_or_no(text) is not None for text in texts):
        return PropertyType.BOOLEAN
    days = [first or second or "" for first, second in map(date_readings, texts)]
    if not all(days):
        return PropertyType.TEXT
    return PropertyType.DATE if all(map(day_of, days)) else PropertyType.DATE_TIME


def day_of(moment: str) -> str | None:
    """None if that would drop a time. Programs write midnight for a date that has none."""
    day, _, time = moment.partition("T")
    return None if time.strip("0:.+Z") else day


def _is_quantity(text: str) -> bool:
    """Rather than a postcode or a phone number."""
    is_code = text.startswith("+") or (text.startswith("0") and text[1:2].isdigit())
    return (
        not is_code and sum(map(str.isdigit, text)) <= _MOST_DIGITS and any(number_readings(text))
    )


def _is_compact_date(text: str) -> bool:
    return len(text) == 8 and text.startswith(("19", "20")) and any(date_readings(text))
