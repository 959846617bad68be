"""An SPSS system file. pyreadstat takes all the rows at once, so there are limits on their size."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any

import polars as pl
import pyreadstat

from formgate.adapters.sheets import Sheet
from formgate.adapters.sheets.cells import as_text, cut, some_of
from formgate.adapters.sheets.profiles import Profile, misfit_notes
from formgate.adapters.sheets.spss_names import variable_names
from formgate.domain.errors import InvalidError
from formgate.surveyjs.columns import CellType

# A cell takes 8 to 16 bytes of memory, and longer text takes its length too.
MAX_CELLS = 50_000_000
# SPSS pads every cell of a text variable to the longest, so one long answer weighs on every row.
MAX_PADDED_BYTES = 4 * 10**9
NOTABLE_PADDED_BYTES = 200 * 10**6

# The format's limits, in bytes.
MAX_TEXT = 32_767
MAX_LABEL = 255
MAX_VALUE_LABEL = 120
MAX_FILE_LABEL = 64
# The first day of the Gregorian calendar.
EARLIEST_DAY = date(1582, 10, 15)
# The doubles at the very ends of the range mean "missing", "lowest" and "highest".
MAX_FLOAT = 1e308

_INSTEAD = "Export fewer rows or columns, or choose CSV or Parquet."
_SPLIT = f"Text over {MAX_TEXT:,} bytes continues in further variables"
_SPACES = "SPSS doesn't keep spaces at the end of a text"
_NUL = "The character U+0000 is written as \u2400"
_CUT_LABEL = f"Variable labels are cut to {MAX_LABEL} bytes"
_CUT_VALUE_LABEL = f"Value labels are cut to {MAX_VALUE_LABEL} bytes"
_WIDE = "A long answer makes the file large, because SPSS pads every row to its width"


def write(sheet: Sheet, path: Path) -> list[str]:
    columns = _measured(sheet)
    for batch in sheet.batches():
        for column, cells in zip(columns, batch, strict=True):
            column.add(cells)

    variables = [(column, at) for column in columns for at in range(len(column.parts))]
    names = variable_names([column.wanted_name(at) for column, at in variables])
    named = dict(zip(names, variables, strict=True))
    pyreadstat.write_sav(
        pl.DataFrame({name: column.parts[at] for name, (column, at) in named.items()}),
        path,
        file_label=cut(sheet.title, MAX_FILE_LABEL),
        column_labels=[column.label(at, str(sheet.time_zone)) for column, at in variables],
        variable_value_labels={name: column.value_labels() for name, (column, _) in named.items()},
        variable_measure={name: column.measure() for name, (column, _) in named.items()},
        variable_format={name: column.format() for name, (column, _) in named.items()},
        row_compress=True,
    )

    affected = defaultdict(list)
    for column in columns:
        for remark in sorted(column.remarks):
            affected[remark].append(column.profile.heading.name)
    notes = [f"{remark}: {some_of(headings)}." for remark, headings in affected.items()]
    return misfit_notes([column.profile for column in columns]) + notes


def _measured(sheet: Sheet) -> list["_Column"]:
    """Finds types and widths, and refuses too much data before any of it is held."""
    rows = sheet.row_count
    if rows * len(sheet.headings) > MAX_CELLS:
        raise InvalidError(
            f"An SPSS export holds up to {MAX_CELLS:,} cells, and this one has {rows:,} rows of"
            f" {len(sheet.headings):,} columns. {_INSTEAD}"
        )
    columns = [_Column(Profile(each, EARLIEST_DAY, max_float=MAX_FLOAT)) for each in sheet.headings]
    for batch in sheet.batches():
        for column, cells in zip(columns, batch, strict=True):
            column.look_at(cells)
        if rows * sum(column.width for column in columns) > MAX_PADDED_BYTES:
            widest = max(columns, key=lambda column: column.width)
            raise InvalidError(
                f"SPSS pads each text to the longest in its column, which takes this export past"
                f" {MAX_PADDED_BYTES / 10**9:g} GB. The longest has {widest.width:,} bytes and is"
                f" in {some_of([widest.profile.heading.name])}. {_INSTEAD}"
            )
    for column in columns:
        column.parts = [column.series([])]
        if rows * column.width > NOTABLE_PADDED_BYTES:
            column.remarks.add(_WIDE)
    return columns


@dataclass(slots=True)
class _Column:
    profile: Profile
    # In bytes. A number takes 8.
    width: int = 8
    # One for each variable. Only very long text has more than one.
    parts: list[pl.Series] = field(default_factory=list)
    remarks: set[str] = field(default_factory=set)

    def look_at(self, cells: Sequence[Any]) -> None:
        self.profile.add(cells)
        if self.profile.type is CellType.TEXT:
            sizes = [len(as_text(cell).encode()) for cell in cells if cell is not None]
            self.width = max([self.width, *sizes])

    def series(self, cells: Sequence[Any]) -> pl.Series:
        match self.profile.type:
            case CellType.TEXT:
                return pl.Series(cells, dtype=pl.String)
            case CellType.DATE:
                cells = [cell and _seconds(datetime.fromisoformat(cell)) for cell in cells]
            case CellType.INSTANT:
                cells = [cell and _seconds(cell) for cell in cells]
        return pl.Series(
            [None if cell is None else float(cell) for cell in cells], dtype=pl.Float64
        )

    def add(self, cells: Sequence[Any]) -> None:
        if self.profile.type is not CellType.TEXT:
            self.parts[0].append(self.series(cells))
            return
        pieces = [self._pieces("" if cell is None else as_text(cell)) for cell in cells]
        parts = list(zip_longest(*pieces, fillvalue=""))
        while len(self.parts) < len(parts):
            self.parts.append(self.series([""] * len(self.parts[0])))
            self.remarks.add(_SPLIT)
        for at, series in enumerate(self.parts):
            series.append(self.series(parts[at] if at < len(parts) else [""] * len(cells)))

    def _pieces(self, text: str) -> list[str]:
        if "\0" in text:
            # The library would end the text there.
            text = text.replace("\0", "\u2400")
            self.remarks.add(_NUL)
        # A character has at most 4 bytes.
        pieces = [text] if len(text) <= MAX_TEXT // 4 else _split(text)
        if any(piece.endswith(" ") for piece in pieces):
            self.remarks.add(_SPACES)
        return pieces

    def wanted_name(self, part: int) -> str:
        name = self.profile.heading.name
        return f"{name}_part{part + 1}" if part else name

    def label(self, part: int, zone: str) -> str:
        heading = self.profile.heading
        whole = ": ".join(filter(None, dict.fromkeys([heading.name, heading.label])))
        suffix = f" ({zone})" if self.profile.type is CellType.INSTANT else ""
        if len(self.parts) > 1:
            suffix = f" (part {part + 1} of {len(self.parts)})"
        return self._fitted(whole, MAX_LABEL - len(suffix.encode()), _CUT_LABEL) + suffix

    def value_labels(self) -> dict[Any, str]:
        given = self.profile.heading.value_labels
        if self.profile.type is CellType.BOOLEAN:
            given = {0: "False", 1: "True", **given}
        key = str if self.profile.type is CellType.TEXT else float
        return {key(code): self._value_label(code, label) for code, label in given.items()}

    def _value_label(self, code: int, label: str) -> str:
        """Where both don't fit, the label and its ending each get at least half."""
        ending = self.profile.heading.value_label_endings.get(code, "")
        room = max(MAX_VALUE_LABEL // 2, MAX_VALUE_LABEL - len(ending.encode()))
        start = self._fitted(label, room, _CUT_VALUE_LABEL)
        return self._fitted(start + ending, MAX_VALUE_LABEL, _CUT_VALUE_LABEL)

    def measure(self) -> str:
        unordered = self.profile.type in (CellType.TEXT, CellType.BOOLEAN)
        return "nominal" if unordered or self.profile.heading.value_labels else "scale"

    def format(self) -> str:
        """How SPSS shows the values. The library works it out for text."""
        digits = max(8, len(str(self.profile.largest_integer)) + 1)
        return {
            CellType.NUMBER: f"F{digits}.0" if self.profile.whole else f"F{digits + 8}.4",
            CellType.BOOLEAN: "F1.0",
            CellType.DATE: "SDATE10",
            CellType.INSTANT: "DATETIME20",
        }.get(self.profile.type, "")

    def _fitted(self, label: str, size: int, remark: str) -> str:
        label = label.replace("\0", "\u2400")
        fitted = cut(label, size)
        if fitted != label:
            self.remarks.add(remark)
        return fitted


def _seconds(moment: datetime) -> float:
    """SPSS counts wall-clock seconds from the eve of the Gregorian calendar."""
    start = datetime(1582, 10, 14, tzinfo=moment.tzinfo)
    # Between two times in one zone, Python ignores the offsets.
    return (moment - start).total_seconds()


def _split(text: str) -> list[str]:
    pieces, done = [], 0
    while piece := cut(text[done : done + MAX_TEXT], MAX_TEXT):
        # Spaces at the end would be taken for padding, so they start the next piece.
        if done + len(piece) < len(text):
            piece = piece.rstrip(" ") or piece
        pieces.append(piece)
        done += len(piece)
    return pieces
