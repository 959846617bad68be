"""Parquet. One pass over the rows finds the types, and a second writes them."""

from collections.abc import Callable, Sequence
from datetime import date, tzinfo
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from formgate.adapters.sheets import Sheet
from formgate.adapters.sheets.cells import as_text
from formgate.adapters.sheets.profiles import Profile, misfit_notes
from formgate.surveyjs.columns import CellType

# A row group is held in memory until it reaches either size. Smaller groups would cost more: the
# writer keeps a record of every column of every group until the end.
GROUP_ROWS = 10_000
GROUP_BYTES = 16 * 2**20


def write(sheet: Sheet, path: Path) -> list[str]:
    profiles = [Profile(heading, max_integer=2**63 - 1) for heading in sheet.headings]
    for batch in sheet.batches():
        for profile, cells in zip(profiles, batch, strict=True):
            profile.add(cells)

    schema = pa.schema([_field(profile, sheet.time_zone) for profile in profiles])
    try:
        with pq.ParquetWriter(path, schema, compression="zstd") as writer:
            group, rows, size = [], 0, 0
            for batch in sheet.batches():
                table = pa.table(list(map(_array, batch, schema.types)), schema=schema)
                group.append(table)
                rows, size = rows + table.num_rows, size + table.nbytes
                if rows >= GROUP_ROWS or size >= GROUP_BYTES:
                    writer.write_table(pa.concat_tables(group))
                    group, rows, size = [], 0, 0
            if rows:
                writer.write_table(pa.concat_tables(group))
    except BaseException:
        # The writer has closed it, so it would look complete.
        path.unlink(missing_ok=True)
        raise
    return misfit_notes(profiles)


def _field(profile: Profile, zone: tzinfo) -> pa.Field:
    heading = profile.heading
    types = {
        CellType.TEXT: pa.string(),
        CellType.NUMBER: pa.int64() if profile.whole else pa.float64(),
        CellType.BOOLEAN: pa.bool_(),
        CellType.DATE: pa.date32(),
        CellType.INSTANT: pa.timestamp("us", zone),
    }
    endings = heading.value_label_endings
    labels = {code: label + endings.get(code, "") for code, label in heading.value_labels.items()}
    metadata = {"label": heading.label, "value_labels": labels}
    given = {key: as_text(value) for key, value in metadata.items() if value}
    return pa.field(heading.name, types[profile.type], metadata=given)


_CONVERSIONS: dict[pa.DataType, Callable[[Any], object]] = {
    pa.string(): as_text,
    pa.int64(): int,
    pa.date32(): date.fromisoformat,
}


def _array(cells: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if convert := _CONVERSIONS.get(kind):
        cells = [None if cell is None else convert(cell) for cell in cells]
    return pa.array(cells, kind)
