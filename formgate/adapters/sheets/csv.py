import csv
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from types import NoneType
from typing import Any

import msgspec

from formgate.adapters.sheets import Sheet

# What a spreadsheet would run, except a negative number. It would take the + off a phone number.
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)(\s*[=+\-@]|[\t\r])")
# The csv module spells these as JSON does.
_PLAIN = {str, int, float, NoneType}
_BOOLEANS = {True: "true", False: "false", None: None}


def write(sheet: Sheet, path: Path, *, for_spreadsheets: bool) -> list[str]:
    def cells(column: Sequence[Any]) -> Sequence[Any]:
        types = set(map(type, column))
        if types <= {bool, NoneType}:
            return list(map(_BOOLEANS.get, column))
        if not types <= _PLAIN:
            column = list(map(_spelt, column))
        return _guarded(column) if for_spreadsheets and str in types else column

    # Without the byte-order mark, Excel reads UTF-8 as the system's code page.
    with path.open("w", encoding="utf-8-sig" if for_spreadsheets else "utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(cells([heading.name for heading in sheet.headings]))
        for batch in sheet.batches():
            writer.writerows(zip(*map(cells, batch), strict=True))
    return []


def _spelt(cell: Any) -> Any:
    if type(cell) in _PLAIN:
        return cell
    text = msgspec.json.encode(cell).decode()
    return text[1:-1] if type(cell) is datetime else text


def _guarded(column: Sequence[Any]) -> Sequence[Any]:
    risky = {cell for cell in set(column) if type(cell) is str and _FORMULA.match(cell)}
    return [f"'{cell}" if cell in risky else cell for cell in column] if risky else column
