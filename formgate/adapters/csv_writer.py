"""Writes CSV whose header is known only after its last row."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

import msgspec

MEDIA_TYPE = "text/csv; charset=utf-8"

# What a spreadsheet would run, except a negative number. It would take the + off a phone number.
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)(\s*[=+\-@]|[\t\r])")
_CHUNK_BYTES = 1 << 18

_decode_row = msgspec.json.Decoder(dict[int, str]).decode


class CsvWriter:
    """Rows wait in `spool`, so memory stays level however many there are."""

    def __init__(self, spool: IO[bytes], *, for_spreadsheets: bool) -> None:
        self._spool = spool
        self._for_spreadsheets = for_spreadsheets

    def add(self, rows: Iterable[dict[int, Any]]) -> None:
        for row in rows:
            cells = {position: self._text(value) for position, value in row.items()}
            self._spool.write(msgspec.json.encode(cells) + b"\n")

    def chunks(self, header: dict[int, str]) -> Iterator[tuple[bytes, float]]:
        """The file in pieces, each with the fraction that is done after it."""
        size = self._spool.tell()
        self._spool.seek(0)
        # Without the byte-order mark, Excel reads UTF-8 as the system's code page.
        mark = "\ufeff" if self._for_spreadsheets else ""
        yield (mark + _lines([map(self._text, header.values())])).encode(), 0.0
        while spooled := self._spool.readlines(_CHUNK_BYTES):
            rows = (map(_decode_row(line).get, header) for line in spooled)
            yield _lines(rows).encode(), self._spool.tell() / size

    def _text(self, value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else msgspec.json.encode(value).decode()
        return f"'{value}" if self._for_spreadsheets and _FORMULA.match(value) else value


def _lines(rows: Iterable[Iterable[str | None]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
