"""Streams a worksheet's rows, with what is hidden.

openpyxl's read-only sheet parses which rows and columns are hidden, and then drops that. So this
drives the same parser, which has no public name.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.cell import column_index_from_string
from openpyxl.worksheet._reader import WorkSheetParser

_MERGED = re.compile(rb"""mergeCell\s[^<>]*?ref=["']([A-Z]{1,3})([0-9]+):[A-Z]{1,3}([0-9]+)["']""")
_CHUNK_BYTES = 1 << 20
# Longer than the tag, so that one which a chunk cuts is whole in the next.
_OVERLAP_BYTES = 200


class SheetReader:
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet
        # From 0. Known once a row has been read.
        self.hidden_columns: list[range] = []

    def merged_cells(self) -> dict[int, dict[int, int]]:
        """The last row of each cell that spans several, by its first row and its column from 0.

        They are listed after the rows. Searching the bytes is far quicker than parsing twice.
        """
        found: dict[int, dict[int, int]] = {}
        with self._sheet._get_source() as source:
            tail = b""
            while chunk := source.read(_CHUNK_BYTES):
                for letters, first, last in _MERGED.findall(tail + chunk):
                    if int(last) > int(first):
                        column = column_index_from_string(letters.decode()) - 1
                        found.setdefault(int(first), {})[column] = int(last)
                tail = chunk[-_OVERLAP_BYTES:]
        return found

    def rows(self) -> Iterator[tuple[int, bool, list[Any]]]:
        """Each row's number, whether it is hidden, and those of its cells that have a value."""
        sheet, book = self._sheet, self._sheet.parent
        with sheet._get_source() as source:
            parser = WorkSheetParser(
                source,
                sheet._shared_strings,
                data_only=True,
                epoch=book.epoch,
                date_formats=book._date_formats,
                timedelta_formats=book._timedelta_formats,
            )
            for place, (number, cells) in enumerate(parser.parse()):
                if place == 0:
                    self.hidden_columns = [
                        range(int(each["min"]) - 1, int(each.get("max", each["min"])))
                        for each in parser.column_dimensions.values()
                        if _is_hidden(each, "width")
                    ]
                is_hidden = _is_hidden(parser.row_dimensions.pop(str(number), {}), "ht")
                filled = [ReadOnlyCell(sheet, **c) for c in cells if c["value"] is not None]
                yield number, is_hidden, filled


def _is_hidden(attributes: Mapping[str, str], size: str) -> bool:
    """By a filter, by hand, in a collapsed group, or by being dragged shut, or nearly."""
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) < 1
