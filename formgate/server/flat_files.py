"""`formgate flatten`: answers in a file as flat rows, with no server."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import msgspec

from formgate.server.form_files import UnreadableError, read_answers, read_form
from formgate.surveyjs.endatix import EndatixTable
from formgate.surveyjs.table import Flat, Layout, Path, Table


class Rows(NamedTuple):
    keys: list[str]
    cells: Iterator[Sequence[Any]]


@contextmanager
def as_default(form: IO[bytes], answers: IO[str] | None, max_rows: int) -> Iterator[Rows]:
    layout = read_form(form, lambda definition: Layout(definition, usual_repeats=max_rows))
    extras: set[Path] = set()
    # Every row has every key, and the keys are known only after the last row.
    with TemporaryFile() as spool:
        for flat in map(layout.flatten, _objects(answers)):
            extras.update(path for path, _ in flat.extras)
            spool.write(msgspec.json.encode(flat) + b"\n")
        spool.seek(0)
        table = Table({1: layout})
        columns = table.columns(extras)
        spread, decode = table.spreader(list(columns)), msgspec.json.Decoder(Flat).decode
        cells = ([cell for (cell,) in spread([(1, decode(line))])] for line in spool)
        yield Rows([column.key for column in columns.values()], cells)


@contextmanager
def as_endatix(form: IO[bytes], answers: IO[str] | None, max_rows: int) -> Iterator[Rows]:
    table = read_form(form, lambda definition: EndatixTable([definition], max_rows=max_rows))
    yield Rows([column.key for column in table.columns], map(table.row, _objects(answers)))


def show(rows: Rows, echo: Callable[[bytes], None], *, only_keys: bool) -> None:
    if only_keys:
        echo(msgspec.json.encode(rows.keys))
    for cells in () if only_keys else rows.cells:
        echo(msgspec.json.encode(dict(zip(rows.keys, cells, strict=True))))


def _objects(file: IO[str] | None) -> Iterator[Any]:
    for number, answers in enumerate(read_answers(file) if file else (), 1):
        if type(answers) is not dict:
            raise UnreadableError(
                f"{file and file.name}: response {number} is not a JSON object. "
                "`jq -c '.[]'` makes one line of each object in a list."
            )
        yield answers
