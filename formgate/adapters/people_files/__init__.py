"""Reads a list of people from CSV or XLSX, a row at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from formgate.adapters.people_files.delimited import delimited_table
from formgate.adapters.people_files.table import Heading, Table
from formgate.domain.audience.imports import ImportOptions
from formgate.domain.errors import InvalidError

_ZIP = b"PK\x03\x04"
# Also what a workbook with a password is wrapped in.
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@contextmanager
def open_table(path: Path, heading: Heading, options: ImportOptions) -> Iterator[Table]:
    with path.open("rb") as file:
        start = file.read(4)
        file.seek(0)
        if start == _OLD_OFFICE:
            raise InvalidError(
                "This is an old Excel file, or one with a password. Save it as XLSX or CSV."
            )
        if start == _ZIP:
            from formgate.adapters.people_files.workbook import workbook_table

            yield workbook_table(
                file, heading, options.sheet, with_hidden_rows=options.include_hidden_rows
            )
        else:
            yield delimited_table(file, heading, options.encoding)
