"""An Excel workbook, written a row at a time. What exceeds a sheet or a cell goes on another."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from formgate.adapters.sheets import Heading, Sheet
from formgate.adapters.sheets.cells import as_day, as_text, cut
from formgate.surveyjs.columns import CellType

# Excel's limits. Rows include the header, and Excel measures text in UTF-16 units.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL = 32_767
MAX_SHEET_NAME = 31
# Excel keeps 15 digits of a number.
MAX_INTEGER = 10**15 - 1
# Excel takes 1900 for a leap year, so programs disagree about the days before this one.
EARLIEST_DAY = date(1900, 3, 1)

_LONG_HEADINGS = (
    Heading("Id", CellType.TEXT),
    Heading("Column", CellType.TEXT),
    Heading("Part", CellType.NUMBER),
    Heading("Text", CellType.TEXT),
)
# How much of a long text stays in its own cell, in UTF-16 units.
_PREVIEW = 200

_NUMBERS = (CellType.NUMBER, CellType.ANY)
_BOOLEANS = (CellType.BOOLEAN, CellType.ANY)

# What XML can't carry, and an underscore that would be read as the start of an escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_NOT_IN_A_NAME = re.compile(rf"[\[\]:*?/\\\s]|{_NEEDS_ESCAPE.pattern}")


def write(sheet: Sheet, path: Path) -> list[str]:
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(TemporaryDirectory(dir=path.parent))
        book = _Book(sheet, path, folder, cleanup)
        id_at = [heading.name for heading in sheet.headings].index("Id")
        spans = _spans(len(sheet.headings), id_at)
        tables = [_Table(book, sheet.title, [sheet.headings[at] for at in span]) for span in spans]
        for batch in sheet.batches():
            for table, span in zip(tables, spans, strict=True):
                rows = zip(*(batch[at] for at in span), strict=True)
                for row_id, row in zip(batch[id_at], rows, strict=True):
                    table.add(row, row_id)
        book.workbook.close()

    notes = []
    if len(tables) > 1:
        notes.append(
            f"An Excel sheet holds {MAX_COLUMNS:,} columns, so they are spread over"
            f" {len(tables)} sheets. Each has the Id column."
        )
    if len(tables[0].pages) > 1:
        notes.append(f"An Excel sheet holds {MAX_ROWS:,} rows, so they continue on further sheets.")
    if book.long_answers:
        notes.append(
            f"An Excel cell holds {MAX_CELL:,} characters. Longer texts ({book.long_count:,}) are"
            f' on the sheet "{book.long_answers.pages[0].name}", in parts.'
        )
    return notes


def _spans(count: int, id_at: int) -> list[list[int]]:
    """Which columns go on which sheet."""
    first, rest = list(range(min(count, MAX_COLUMNS))), range(MAX_COLUMNS, count)
    room = MAX_COLUMNS - 1
    return [first, *([id_at, *rest[start : start + room]] for start in range(0, len(rest), room))]


def _cut(text: str, units: int) -> str:
    return cut(text, 2 * units, "utf-16-le")


class _ExactWorksheet(Worksheet):  # type: ignore[misc]
    """Mends two losses in XlsxWriter."""

    def _xml_number_element(self, number: float, attributes: Sequence[tuple[str, Any]]) -> None:
        # It writes 16 digits, and a double needs up to 17.
        listed = "".join([f' {key}="{value}"' for key, value in attributes])
        self.fh.write(f"<c{listed}><v>{number!r}</v></c>")

    @staticmethod
    def _escape_control_characters(data: object) -> str:
        # It misses a look-alike that ends where another escape starts, as in `_x0041` before a CR.
        return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(data))


class _Book:
    """What the tables of a workbook share."""

    def __init__(self, sheet: Sheet, path: Path, folder: str, cleanup: ExitStack) -> None:
        options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
        self.workbook = Workbook(path, options | {"tmpdir": folder})
        self.bold = self.workbook.add_format({"bold": True})
        self.day = self.workbook.add_format({"num_format": "yyyy-mm-dd"})
        self.instant = self.workbook.add_format(
            {"num_format": f'yyyy-mm-dd hh:mm:ss "{sheet.time_zone}"'}
        )
        self.instant_width = 21 + len(str(sheet.time_zone))
        self.long_answers: _Table | None = None
        self.long_count = 0
        self._cleanup = cleanup
        # Excel keeps this name for itself.
        self._names = {"history"}

    def add_page(self, title: str) -> Worksheet:
        stem = " ".join(_NOT_IN_A_NAME.sub(" ", title).split()).strip("' ") or "Responses"
        name, number = _cut(stem, MAX_SHEET_NAME).rstrip("' "), 1
        while name.casefold() in self._names:
            number += 1
            suffix = f" ({number})"
            name = _cut(stem, MAX_SHEET_NAME - len(suffix)) + suffix
        self._names.add(name.casefold())
        page = self.workbook.add_worksheet(name, _ExactWorksheet)
        # Only a finished workbook closes its temporary files.
        self._cleanup.callback(page.row_data_fh.close)
        return page

    def fitted(self, text: str, row_id: Any, column: str) -> str:
        """The text if a cell holds it. Otherwise its start, and where to find all of it."""
        if len(text) <= MAX_CELL // 2 or _cut(text, MAX_CELL) == text:
            return text
        self.long_answers = table = self.long_answers or _Table(
            self, "Long answers", _LONG_HEADINGS
        )
        self.long_count += 1
        done, number, place = 0, 0, ""
        while part := _cut(text[done : done + MAX_CELL], MAX_CELL):
            done, number = done + len(part), number + 1
            table.add((row_id, _cut(column, _PREVIEW), number, part), row_id)
            place = place or f'sheet "{table.pages[-1].name}", from row {table.rows}'
        return f"[Whole text: {place}] {_cut(text, _PREVIEW)}…"


class _Table:
    """Rows under one header, on as many sheets as they need."""

    def __init__(self, book: _Book, title: str, headings: Sequence[Heading]) -> None:
        self._book = book
        self._title = title
        self._headings = headings
        self.pages: list[Worksheet] = []
        # On the last page.
        self.rows = 0
        self._turn_page()

    def _turn_page(self) -> None:
        book = self._book
        page = book.add_page(self._title)
        page.freeze_panes(1, 0)
        for at, heading in enumerate(self._headings):
            # In too narrow a column, Excel shows a date as ####.
            width = book.instant_width if heading.type is CellType.INSTANT else 20
            page.set_column(at, at, width)
            page.write_string(0, at, book.fitted(heading.name, None, heading.name), book.bold)
        self.pages.append(page)
        self.rows = 1

    def add(self, cells: Sequence[Any], row_id: Any) -> None:
        if self.rows == MAX_ROWS:
            self._turn_page()
        book, page, row = self._book, self.pages[-1], self.rows
        self.rows += 1
        for at, (cell, heading) in enumerate(zip(cells, self._headings, strict=True)):
            if cell is None:
                continue
            kind, wanted = type(cell), heading.type
            is_number = kind is float or (kind is int and abs(cell) <= MAX_INTEGER)
            if is_number and wanted in _NUMBERS:
                page.write_number(row, at, cell)
            elif kind is bool and wanted in _BOOLEANS:
                page.write_boolean(row, at, cell)
            elif kind is datetime:
                page.write_datetime(row, at, cell, book.instant)
            elif wanted is CellType.DATE and (day := as_day(cell, EARLIEST_DAY)):
                page.write_datetime(row, at, day, book.day)
            else:
                # Unlike `write`, this never makes a formula or a link.
                page.write_string(row, at, book.fitted(as_text(cell), row_id, heading.name))
