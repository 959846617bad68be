"""Streams a worksheet's rows, with what is hidden.

openpyxl's read-only sheet parses which rows and columns are hidden, and then drops that. So this
drives the same parser, which has no public name.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser


class SheetReader:
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet
        # From 0. Known once a row has been read.
        self.hidden_columns: list[range] = []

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
    """By a filter, by hand, in a collapsed group, or by being dragged shut."""
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0
