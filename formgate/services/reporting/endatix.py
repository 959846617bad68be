"""Exports with Endatix's columns. They are flattened as they are read, and never stored."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import compress
from typing import Any

from formgate.domain.clock import time_zone
from formgate.domain.exports import ExportFormat, ExportOptions
from formgate.domain.forms import Form
from formgate.domain.rows import Row
from formgate.domain.statuses import Phase
from formgate.services.exports.profile import Grid, Leading, about_the_submission, led_by
from formgate.services.rows import RowSource, decode, unflattened
from formgate.services.tables import Tables
from formgate.surveyjs.columns import CellType, Column
from formgate.surveyjs.definitions import item_text
from formgate.surveyjs.endatix import LEADING_KEYS, EndatixTable
from formgate.surveyjs.table import Flat, Path


async def endatix_table(tables: Tables, form: Form) -> EndatixTable:
    version_ids = await tables.version_numbers(form.tenant_id, form.id)
    definitions = [await tables.definition(form.tenant_id, v) for v in version_ids]
    return await asyncio.to_thread(lambda: EndatixTable([d.value for d in definitions]))


@dataclass(slots=True)
class EndatixProfile:
    form: Form
    columns: list[Column]
    row: Callable[[Any], list[Any]]
    options: ExportOptions
    # In place of the keys, the leading ones included.
    header: Sequence[str] = ()
    source: RowSource = unflattened

    async def flattener(self, version_id: int) -> Callable[[Any], Flat]:
        if self._is_csv:
            return lambda answers: Flat(list(map(_joined, self.row(answers))), [])
        return lambda answers: Flat(self.row(answers), [])

    async def grid(self, extras: Collection[Path], wants: Callable[[Column], bool]) -> Grid:
        def spread(rows: Sequence[Row]) -> list[Sequence[Any]]:
            return list(zip(*(flat.cells for _, flat in decode(rows)), strict=True))

        whole = led_by(self._leading(), Grid(self.columns, spread))
        keys = self.header or [column.key for column in whole.columns]
        named = [replace(c, key=key) for c, key in zip(whole.columns, keys, strict=True)]
        kept = list(map(wants, named))
        return Grid(
            list(compress(named, kept)), lambda rows: list(compress(whole.spread(rows), kept))
        )

    @property
    def _is_csv(self) -> bool:
        return self.options.format in (ExportFormat.CSV, ExportFormat.SHOJI_CSV)

    def _leading(self) -> Leading:
        known, zone = dict(about_the_submission(self.form)), time_zone(self.options.time_zone)

        def as_text(read: Callable[[Row], datetime | None]) -> Callable[[Row], str | None]:
            return lambda row: (
                f"{at.astimezone(zone):%Y-%m-%d %H:%M:%S}" if (at := read(row)) else None
            )

        for key, (kind, read) in known.items():
            if kind is CellType.INSTANT and self._is_csv:
                known[key] = (CellType.TEXT, as_text(read))
        if self.options.format is ExportFormat.SHOJI_CSV:
            known["IsComplete"] = (CellType.NUMBER, lambda row: int(row.phase is Phase.COMPLETED))
        known["SubmitterDisplayId"] = (CellType.TEXT, lambda row: row.submitter)
        # Submitters have no ids of their own here, so that column is blank.
        return {key: known.get(key, (CellType.TEXT, lambda _: None)) for key in LEADING_KEYS}


def _joined(cell: Any) -> Any:
    is_scalars = type(cell) is list and not any(type(item) in (list, dict) for item in cell)
    return ", ".join(map(item_text, cell)) if is_scalars else cell
