"""What both formats give, and how a table's header is found."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from formgate.domain.audience.spellings import Cell, looks_like_address
from formgate.domain.text import storable

_INVISIBLE = " \u200b\u200e\u200f\u202a\u202c\u2060\ufeff"
_DIGIT = re.compile("[0-9]+")
_LINE_END = re.compile("\r\n?")

# With its number in the file, from 1.
Row = tuple[int, list[Cell]]


class Top(NamedTuple):
    """Where a table begins."""

    # Whether a heading says which column identifies people.
    is_named: bool
    # Of the last row that isn't data.
    number: int
    # Empty where the file has no header.
    headers: list[str]

    def is_above(self, row: Row) -> bool:
        """Files that were joined, or printed by the page, have their header again further down."""
        return row[0] > self.number and row[1] != self.headers


@dataclass(slots=True)
class Hidden:
    """What a workbook doesn't show."""

    # Of indexes, from 0.
    columns: list[range] = field(default_factory=list)
    # Those below the header that aren't empty, counted as the rows are read.
    row_count: int = 0

    def has_column(self, index: int) -> bool:
        return any(index in each for each in self.columns)


@dataclass(frozen=True, slots=True)
class Table:
    top: Top
    # Those below the header that aren't empty.
    rows: Iterator[Row]
    # How far they have been read, from 0 to 1.
    progress: Callable[[], float]
    # Whether a row that is longer than the header has slipped, as it can't in a workbook.
    has_fixed_width: bool
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    # Words that may have been misread, where the encoding is only the likeliest.
    doubtful_text: str | None = None
    hidden: Hidden = field(default_factory=Hidden)


@dataclass(frozen=True, slots=True)
class Heading:
    """How to know a table's header."""

    # Whether it is a heading that the column of identifiers may have.
    names_people: Callable[[str], bool]
    # The header's row, if the importer has said. 0 is none.
    row: int | None


def top_of(head: Sequence[Row], heading: Heading) -> Top:
    rows = [(number, list(map(str, cells))) for number, cells in head]
    if heading.row is not None:
        headers = dict(rows).get(heading.row, [])
        return Top(any(map(heading.names_people, headers)), heading.row, headers)
    widest = max((filled(texts) for _, texts in rows), default=0)
    data = [row for row in rows if any(map(looks_like_address, row[1]))]
    above = [row for row in rows if not data or row[0] < data[0][0]]
    # One address above a header may be the author's, in a note.
    past_note = [
        row
        for row in rows[len(above) + 1 :]
        if (len(data) < 2 or row[0] < data[1][0]) and filled(row[1]) >= filled(data[0][1])
    ]
    named = [row for row in above + past_note if any(map(heading.names_people, row[1]))]
    # A title is narrower than its table.
    if named:
        return Top(True, *next((row for row in named if filled(row[1]) * 2 > widest), named[-1]))
    for (number, texts), (_, following) in zip(above, [*rows[1:], (0, [""])], strict=False):
        if filled(texts) * 2 > widest:
            is_id = _DIGIT.search(texts[0]) and _shape(texts[0]) == _shape(following[0])
            return Top(False, number - 1, []) if is_id else Top(False, number, texts)
    return Top(False, data[0][0] - 1 if data else 0, [])


def _shape(text: str) -> str:
    return _DIGIT.sub("0", text)


def below(top: Top, rows: Iterator[Row]) -> Iterator[Row]:
    return (row for row in rows if top.is_above(row))


def filled(cells: Sequence[Cell]) -> int:
    return len(cells) - cells.count("")


def tidy(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = _LINE_END.sub("\n", normalize("NFC", storable(text))).strip().strip(_INVISIBLE)
    return text.strip()
