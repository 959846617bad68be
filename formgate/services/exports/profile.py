"""Which columns an export has, and what is in them."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from formgate.domain.errors import InvalidError
from formgate.domain.forms import Form
from formgate.domain.rows import Row
from formgate.domain.statuses import Phase
from formgate.services.rows import RowSource, decode
from formgate.services.tables import Tables
from formgate.surveyjs.columns import CellType, Column, wording
from formgate.surveyjs.table import Flat, Path, Table

Leading = Mapping[str, tuple[CellType, Callable[[Row], Any]]]


class Grid(NamedTuple):
    columns: list[Column]
    # Turns rows into those columns.
    spread: Callable[[Sequence[Row]], list[Sequence[Any]]]


class Profile(Protocol):
    @property
    def source(self) -> RowSource: ...

    async def flattener(self, version_id: int) -> Callable[[Any], Flat]: ...

    async def grid(self, extras: Collection[Path], wants: Callable[[Column], bool]) -> Grid:
        """`extras` are the columns that only some responses need."""


class DefaultProfile:
    def __init__(self, tables: Tables, form: Form, source: RowSource) -> None:
        self._tables = tables
        self._form = form
        self.source = source

    async def flattener(self, version_id: int) -> Callable[[Any], Flat]:
        return (await self._tables.layout(self._form.tenant_id, version_id)).flatten

    async def grid(self, extras: Collection[Path], wants: Callable[[Column], bool]) -> Grid:
        table = await self._tables.table(self._form.tenant_id, self._form.id)
        numbers = await self._tables.version_numbers(self._form.tenant_id, self._form.id)
        leading: Leading = {
            **about_the_submission(self._form),
            "FormVersion": (CellType.NUMBER, lambda row: numbers[row.version_id]),
            "IsFlagged": (CellType.BOOLEAN, lambda row: row.is_flagged),
            "IsTest": (CellType.BOOLEAN, lambda row: row.is_test),
            "Phase": (CellType.TEXT, lambda row: row.phase.value),
            "CollectionStatus": (CellType.TEXT, lambda row: row.collection_status),
            "ReviewStatus": (CellType.TEXT, lambda row: row.review_status.value),
            "Submitter": (CellType.TEXT, lambda row: row.submitter),
            "Metadata": (CellType.TEXT, lambda row: None if row.metadata == "{}" else row.metadata),
        }
        columns = await asyncio.to_thread(table.columns, extras, leading)
        columns = {path: column for path, column in columns.items() if wants(column)}
        spread = await asyncio.to_thread(table.spreader, list(columns))
        return led_by(leading, Grid(list(columns.values()), lambda rows: spread(decode(rows))))


def about_the_submission(form: Form) -> Leading:
    form_id = str(form.id)
    return {
        "FormId": (CellType.TEXT, lambda _: form_id),
        "Id": (CellType.TEXT, lambda row: str(row.id)),
        "IsComplete": (CellType.BOOLEAN, lambda row: row.phase is Phase.COMPLETED),
        "CreatedAt": (CellType.INSTANT, lambda row: row.created_at),
        "ModifiedAt": (CellType.INSTANT, lambda row: row.modified_at),
        "StartedAt": (CellType.INSTANT, lambda row: row.started_at),
        "CompletedAt": (CellType.INSTANT, lambda row: row.completed_at),
        "DurationSeconds": (CellType.NUMBER, lambda row: row.duration_seconds),
    }


def led_by(leading: Leading, grid: Grid) -> Grid:
    columns = [Column(key, kind, (wording(None, key),)) for key, (kind, _) in leading.items()]

    def spread(rows: Sequence[Row]) -> list[Sequence[Any]]:
        return [*(list(map(read, rows)) for _, read in leading.values()), *grid.spread(rows)]

    return Grid(columns + grid.columns, spread)


def check_columns(table: Table, names: Sequence[str]) -> None:
    for index, name in enumerate(names):
        if name != "unlisted":
            root = table.root_of(table.question(name, ["columns", index]))
            if root != name:
                raise InvalidError(f'Name the whole question, "{root}".', ["columns", index])


def key_test(table: Table, names: Sequence[str] | None) -> Callable[[str], bool]:
    """Return a test of whether a key of the answers belongs to these top-level questions."""
    if names is None:
        return lambda _: True
    roots: dict[str, set[str]] = {}
    for layout in table.layouts.values():
        for name, question in layout.questions.items():
            for key in question.stored_at[:1]:
                roots.setdefault(key, set()).add(table.root_of(table.questions[name]))
    wanted = set(names)
    return lambda key: not wanted.isdisjoint(roots.get(key, ["unlisted"]))
