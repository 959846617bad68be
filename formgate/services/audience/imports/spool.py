"""A file's rows on disk, in a form that is quick to read again."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from formgate.adapters.people_files.table import Row, Table
from formgate.domain.audience.imports import MAX_COLUMNS, MAX_ROWS
from formgate.domain.audience.spellings import Cell
from formgate.domain.errors import InvalidError

# Enough to tell what kind of column it is.
_SAMPLES = 50
_SAMPLE_LENGTH = 300

_decode = msgspec.json.Decoder(Row).decode


class Spool:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.count = 0
        self.headers: list[str] = []
        # The first distinct values of each column.
        self.samples: list[list[Cell]] = []

    def fill(self, table: Table) -> Iterator[None]:
        """A step for each row."""
        self._widen(table.top.headers)
        with self._path.open("wb") as file:
            for number, cells in table.rows:
                if (count := self.count + 1) > MAX_ROWS:
                    raise InvalidError(f"A file has at most {MAX_ROWS:,} people. Split it.")
                if len(cells) > len(self.headers) and not table.has_fixed_width:
                    self._widen([""] * (len(cells) - len(self.headers)))
                self._sample(cells)
                file.write(msgspec.json.encode((number, cells)) + b"\n")
                self.count = count
                yield
        if not (self.count or table.hidden.row_count):
            where = " below its header" if table.top.headers else ""
            raise InvalidError(f"The file has no rows{where}.")

    def rows(self) -> Iterator[Row]:
        with self._path.open("rb") as file:
            yield from map(_decode, file)

    def _widen(self, headers: list[str]) -> None:
        if len(self.headers) + len(headers) > MAX_COLUMNS:
            raise InvalidError(f"A file has at most {MAX_COLUMNS:,} columns.")
        self.headers += headers
        self.samples += [[] for _ in headers]

    def _sample(self, cells: list[Cell]) -> None:
        for cell, samples in zip(cells, self.samples, strict=False):
            if cell != "" and len(samples) < _SAMPLES:
                sample = cell[:_SAMPLE_LENGTH] if isinstance(cell, str) else cell
                if sample not in samples:
                    samples.append(sample)
