"""XLSX. openpyxl reads a sheet as a stream, where faster readers hold all of it."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from formgate.adapters.people_files.sheet_reader import SheetReader
from formgate.adapters.people_files.table import Heading, Hidden, Row, Table, below, tidy, top_of
from formgate.domain.audience.imports import HEADER_WITHIN
from formgate.domain.audience.spellings import Cell
from formgate.domain.errors import InvalidError
from formgate.domain.text import fold
from formgate.domain.uploads import megabytes

# Unpacked. What isn't a sheet, such as the table of texts, is read into memory.
_MOST_SHEET_BYTES = 1_000 * 2**20
_MOST_OTHER_BYTES = 100 * 2**20
_MOST_ROWS = 1 << 20
_MASK = re.compile(r"[0 ()-]*00[0 ()-]*")
# What openpyxl, and the ZIP and XML readers under it, raise for a file that they can't follow.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


def workbook_table(
    file: BinaryIO, heading: Heading, wanted: str | None, *, with_hidden_rows: bool
) -> Table:
    with _readable():
        _check_size(file)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    names = [tidy(sheet.title) for sheet in sheets]
    heights = {sheet: sheet.max_row or _MOST_ROWS for sheet in sheets}
    readers = {sheet: SheetReader(sheet) for sheet in sheets}
    heads = {
        sheet: [row for row, _ in islice(_rows(readers[sheet]), HEADER_WITHIN)]
        for sheet, name in zip(sheets, names, strict=True)
        if wanted is None or fold(name) == fold(wanted)
    }
    if not heads:
        raise InvalidError(f"There is no such sheet. The workbook has: {', '.join(names)}.")
    tops = {sheet: top_of(head, heading) for sheet, head in heads.items()}
    # The first sheet can be a cover, or instructions.
    has_rows = {each: any(below(tops[each], iter(head))) for each, head in heads.items()}
    sheet = max(heads, key=lambda each: (has_rows[each], tops[each].is_named))
    reached, hidden = 0, Hidden(readers[sheet].hidden_columns)

    def rows() -> Iterator[Row]:
        nonlocal reached
        with _readable():
            merged = _MergedCells(readers[sheet].merged_cells())
        for row, is_hidden in _rows(readers[sheet]):
            if tops[sheet].is_above(row):
                reached = row[0]
                merged.fill(row)
                hidden.row_count += is_hidden
                if with_hidden_rows or not is_hidden:
                    yield row

    def progress() -> float:
        return min(1, reached / heights[sheet])

    return Table(tops[sheet], rows(), progress, False, names, tidy(sheet.title), hidden=hidden)


class _MergedCells:
    """A workbook stores a merged cell's value in its first row, and shows it beside all of them."""

    def __init__(self, last_rows: dict[int, dict[int, int]]) -> None:
        self._last_rows = last_rows
        # By column: the value, and the last row that it reaches.
        self._open: dict[int, tuple[Cell, int]] = {}

    def fill(self, row: Row) -> None:
        number, cells = row
        self._open = {at: span for at, span in self._open.items() if number <= span[1]}
        for at, last in self._last_rows.get(number, {}).items():
            if at < len(cells):
                self._open[at] = (cells[at], last)
        for at, (value, _) in self._open.items():
            cells += [""] * (at + 1 - len(cells))
            cells[at] = value


def _check_size(file: BinaryIO) -> None:
    parts = [part for part in ZipFile(file).infolist() if "/media/" not in part.filename]
    sheets = sum(part.file_size for part in parts if "/worksheets/" in part.filename)
    others = sum(part.file_size for part in parts) - sheets
    if sheets > _MOST_SHEET_BYTES or others > _MOST_OTHER_BYTES:
        size = megabytes(sheets + others)
        raise InvalidError(f"This workbook unpacks to {size}. Save its list of people as CSV.")


def _rows(reader: SheetReader) -> Iterator[tuple[Row, bool]]:
    """Those that aren't empty, each with whether it is hidden."""
    with _readable():
        for number, is_hidden, filled in islice(reader.rows(), _MOST_ROWS):
            if found := {cell.column: value for cell in filled if (value := _cell(cell)) != ""}:
                yield (number, [found.get(at + 1, "") for at in range(max(found))]), is_hidden


def _cell(cell: Any) -> Cell:
    match value := cell.value:
        case bool():
            return "true" if value else "false"
        case int() | float():
            # As Excel shows it, which keeps 15 digits.
            number = value if type(value) is int else float(f"{value:.15g}")
            if number != int(number):
                return number
            return _masked(int(number), re.sub(r'["\\]', "", cell.number_format))
        case datetime():
            return (value.date() if value.time() == time.min else value).isoformat()
    return tidy(unescape(str(value)))


def _masked(number: int, mask: str) -> Cell:
    """A postcode or a phone number that is stored as a number, and shown with its zeros."""
    digits = f"{number:0{mask.count('0')}}"
    if not _MASK.fullmatch(mask) or number < 0 or len(digits) > mask.count("0"):
        return number
    return mask.replace("0", "{}").format(*digits)


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InvalidError("This is no XLSX workbook, or it is damaged. Save it as CSV.") from None
