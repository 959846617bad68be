"""Writes a column at a time. The csv module takes as long as all the rest of an export."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec

from formgate.adapters.sheets import Batch, Sheet
from formgate.surveyjs.columns import CellType

# What a spreadsheet would run, except a negative number. It would take the + off a phone number.
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)(\s*[=+\-@]|[\t\r])")
# How each of those begins, in texts that are joined with NUL.
_SUSPECT = re.compile(r"\0[\s=+\-@]")
_PLAIN_KINDS = {
    CellType.NUMBER: CellType.NUMBER,
    CellType.BOOLEAN: CellType.NUMBER,
    CellType.INSTANT: CellType.INSTANT,
}


def write(sheet: Sheet, path: Path, *, for_spreadsheets: bool) -> list[str]:
    kinds = [_PLAIN_KINDS.get(heading.type) for heading in sheet.headings]

    def lines(batch: Batch) -> str:
        pieces: list[Sequence[str]] = []
        for kind, run in groupby(zip(kinds, batch, strict=True), itemgetter(0)):
            columns = [column for _, column in run]
            joined = kind and _joined(columns, are_instants=kind is CellType.INSTANT)
            pieces += [joined] if joined else [_fields(c, for_spreadsheets) for c in columns]
        return "\r\n".join([*map(",".join, zip(*pieces, strict=True)), ""])

    # Without the byte-order mark, Excel reads UTF-8 as the system's code page.
    with path.open("w", encoding="utf-8-sig" if for_spreadsheets else "utf-8", newline="") as file:
        file.write(line((h.name for h in sheet.headings), for_spreadsheets=for_spreadsheets))
        file.writelines(map(lines, sheet.batches()))
    return []


def line(cells: Iterable[Any], *, for_spreadsheets: bool = True) -> str:
    return ",".join(_field(cell, for_spreadsheets) for cell in cells) + "\r\n"


def as_typed(cell: str) -> str:
    """Without the apostrophe that kept it from being run."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def _joined(columns: Batch, *, are_instants: bool) -> list[str] | None:
    """The JSON of a row of numbers is nearly its line. None if some cell is something else."""
    rows = _json(list(zip(*columns, strict=True)))
    rows = rows.replace('"', "") if are_instants else rows
    if '"' in rows or "{" in rows or rows.count("[") != len(columns[0]) + 1:
        return None
    return rows[2:-2].replace("null", "").split("],[")


def _fields(column: Sequence[Any], is_guarded: bool) -> Sequence[str]:
    """Most columns hold only text, and one look at all of it shows that none needs changing."""
    texts = ["" if cell is None else cell for cell in column]
    try:
        whole = "\0" + "\0".join(texts)
    except TypeError:
        return [_field(cell, is_guarded) for cell in column]
    if is_guarded and _SUSPECT.search(whole):
        texts = [f"'{text}" if _FORMULA.match(text) else text for text in texts]
    if '"' in whole:
        return [_field(text, False) for text in texts]
    if _needs_quotes(whole):
        return [f'"{t}"' if "," in t or "\n" in t or "\r" in t else t for t in texts]
    return texts


def _field(cell: Any, is_guarded: bool) -> str:
    if type(cell) is not str:
        text = "" if cell is None else _json(cell)
    else:
        text = f"'{cell}" if is_guarded and _FORMULA.match(cell) else cell
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text


def _needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
