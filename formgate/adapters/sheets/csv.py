"""Writes a column at a time. The csv module takes as long as all the rest of an export."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from types import NoneType
from typing import Any

import msgspec

from formgate.adapters.sheets import Batch, Sheet

# What a spreadsheet would run, except a negative number. It would take the + off a phone number.
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)(\s*[=+\-@]|[\t\r])")
_NEEDS_QUOTES = re.compile('[",\r\n]')
# Their JSON has no comma or quote inside, so a list of them splits into its cells.
_PLAIN = {int, float, bool, datetime, NoneType}


def write(sheet: Sheet, path: Path, *, for_spreadsheets: bool) -> list[str]:
    def lines(batch: Batch) -> str:
        columns = (_fields(column, for_spreadsheets) for column in batch)
        return "\r\n".join([*map(",".join, zip(*columns, strict=True)), ""])

    # Without the byte-order mark, Excel reads UTF-8 as the system's code page.
    with path.open("w", encoding="utf-8-sig" if for_spreadsheets else "utf-8", newline="") as file:
        file.write(lines([[heading.name] for heading in sheet.headings]))
        file.writelines(map(lines, sheet.batches()))
    return []


def _fields(column: Sequence[Any], is_guarded: bool) -> Sequence[str]:
    types = set(map(type, column))
    if column and types <= _PLAIN:
        return _json(column)[1:-1].replace("null", "").replace('"', "").split(",")
    if types <= {str, NoneType}:
        fields = {cell: _field(cell, is_guarded) for cell in set(column)}
        return list(map(fields.__getitem__, column))
    return [_field(cell, is_guarded) for cell in column]


def _field(cell: Any, is_guarded: bool) -> str:
    if type(cell) is not str:
        text = "" if cell is None else _json(cell)
    else:
        text = f"'{cell}" if is_guarded and _FORMULA.match(cell) else cell
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
