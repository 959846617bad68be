"""One attempt at an export. Rows wait on disk, since the header is known only after the last."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

import msgspec

from formgate.adapters.sheets import Batch, Sheet, Writer
from formgate.domain.exports import ExportFormat, ExportRequest
from formgate.domain.forms import Form
from formgate.domain.rows import Row
from formgate.domain.selections import Selection
from formgate.domain.statuses import status_counts
from formgate.jobs.runner import Report
from formgate.persistence.database import Database
from formgate.services.directory import Directory
from formgate.services.exports.labelling import Labelling
from formgate.services.exports.notes import unfinished_note
from formgate.services.exports.presentation import present
from formgate.services.exports.profile import Grid, Profile, key_test
from formgate.services.exports.set_aside import SetAsideReader, with_set_aside
from formgate.services.rows import RowReader, batch_rows, extras_of
from formgate.services.tables import Tables
from formgate.surveyjs import table
from formgate.surveyjs.columns import Column
from formgate.surveyjs.table.versions import OVERFLOW

T = TypeVar("T")

# So that a few respondents can't make every row of an export millions of columns wide.
MAX_ADDED_COLUMNS = 20_000
# The share of the progress bar for reading submissions; writing the file takes the rest.
_READING = 0.4
_REPORT_EVERY_SECONDS = 0.1
_ROWS_IN_CACHE = 125


class Attempt:
    def __init__(
        self,
        db: Database,
        tables: Tables,
        directory: Directory,
        form: Form,
        request: ExportRequest,
        scratch: Path,
        report: Report,
    ) -> None:
        self.tables = tables
        self.form = form
        self.options = request.options
        self.row_count: int | None = None
        self.notes: list[str] = []
        self._db = db
        self._directory = directory
        self.request = request
        self._spool = scratch / "rows"
        # The size of each batch in the spool.
        self._pieces: list[int] = []
        self._version_ids: set[int] = set()
        self.report = report
        self._progress = _READING
        self._is_stopped = False

    async def write_rows(self, profile: Profile, writer: Writer, path: Path) -> None:
        self.notes += await self.with_sheet(profile, lambda sheet, *_: writer(sheet, path))

    async def locale(self) -> str | None:
        """The language that was asked for, or else the form's own."""
        table = await self.tables.table(self.form.tenant_id, self.form.id)
        return self.options.locale or table.locale

    async def with_sheet(
        self, profile: Profile, use: Callable[[Sheet, list[Column], Labelling], T]
    ) -> T:
        """`use` runs in a thread, and is stopped if the job is."""
        if self.options.include_audience:
            async with self._db.read(self.form.tenant_id) as work:
                profile = await self._directory.with_columns(work, self.form.id, profile)
        grid = await profile.grid(await self._collect(profile), self._wants)
        if self.options.include_set_aside_answers:
            grid = with_set_aside(grid)
        lists = await self.tables.list_histories(
            self.form.tenant_id, (c.data_list for c in grid.columns)
        )
        numbers = await self.tables.version_numbers(self.form.tenant_id, self.form.id)
        # Without rows, a header or a codebook still describes the form.
        exported = {numbers[each]: each for each in self._version_ids or numbers}
        labelling = Labelling(await self.locale(), lists, exported)

        def run() -> T:
            batches = partial(self._read, grid)
            raw = Sheet(self.form.name, (), self.row_count or 0, batches, UTC)
            sheet = present(raw, grid.columns, labelling, self.options, self.notes)
            return use(sheet, grid.columns, labelling)

        running = asyncio.ensure_future(asyncio.to_thread(run))
        try:
            while not running.done():
                await asyncio.wait([running], timeout=_REPORT_EVERY_SECONDS)
                await self.report(self._progress)
        finally:
            self._is_stopped = True
            await asyncio.gather(running, return_exceptions=True)
        return running.result()

    async def selection(self) -> Selection:
        """Return the responses to export, and note those among the filter's that are unfinished."""
        tenant_id, where = self.form.tenant_id, self.request.where
        selected = await self.tables.select(tenant_id, self.form.id, where)
        async with self._db.read(tenant_id) as work:
            unfinished = await work.submissions.count_unfinished(selected)
            counts = status_counts(unfinished, await work.statuses.all())
        if counts and self.options.format is not ExportFormat.CODEBOOK:
            self.notes.append(unfinished_note(counts, are_included=where.names_phases))
        return replace(selected, where=where.for_analysis())

    async def key_test(self) -> Callable[[str], bool]:
        """Return a test of whether a key of the answers belongs to the export's questions."""
        table = await self.tables.table(self.form.tenant_id, self.form.id)
        return await asyncio.to_thread(key_test, table, self.request.columns)

    def _wants(self, column: Column) -> bool:
        wanted = self.request.columns
        return wanted is None or not column.root or column.root in wanted

    async def _collect(self, profile: Profile) -> set[table.Path]:
        """Spools the rows, and returns the columns that only some of them need."""
        tenant_id = self.form.tenant_id
        selection = await self.selection()
        width = len((await profile.grid((), lambda _: True)).columns)
        async with self._db.read(tenant_id) as work:
            total = await work.submissions.count(selection)
        reader = RowReader(self._db, tenant_id, profile.source, profile.flattener)
        set_aside = None
        if self.options.include_set_aside_answers:
            set_aside = SetAsideReader(self._db, tenant_id, await self.key_test())
        extras: set[table.Path] = set()
        self.row_count = 0
        with self._spool.open("wb") as spool:

            def keep(rows: list[Row]) -> None:
                self._pieces.append(spool.write(msgspec.msgpack.encode(rows)))
                self._version_ids.update(row.version_id for row in rows)
                for row in (row for row in rows if row.extras):
                    for path, _ in extras_of(row):
                        is_full = len(extras) >= MAX_ADDED_COLUMNS and path not in extras
                        extras.add(OVERFLOW if is_full else path)

            async with aclosing(reader.batches(selection, width)) as batches:
                async for rows in batches:
                    if set_aside:
                        async for piece in set_aside.filled(rows):
                            await asyncio.to_thread(keep, piece)
                    else:
                        await asyncio.to_thread(keep, rows)
                    self.row_count += len(rows)
                    await self.report(_READING * self.row_count / max(total, self.row_count, 1))
        if OVERFLOW in extras:
            self.notes.append(
                f"Responses needed over {MAX_ADDED_COLUMNS:,} columns of their own. "
                "The rest are in unlisted__more, as JSON."
            )
        return extras

    def _read(self, grid: Grid) -> Iterator[Batch]:
        """A writer may read several times, so each pass takes most of what is left of the bar."""
        start, size = self._progress, self._spool.stat().st_size
        # Parquet makes a row group of each batch. The others gain from one that fits the cache.
        is_parquet = self.options.format is ExportFormat.PARQUET
        at_once = batch_rows(len(grid.columns)) if is_parquet else _ROWS_IN_CACHE
        with self._spool.open("rb") as spool:
            for piece in self._pieces:
                rows = iter(msgspec.msgpack.decode(spool.read(piece), type=list[Row]))
                while batch := list(islice(rows, at_once)):
                    if self._is_stopped:
                        raise InterruptedError
                    yield [*grid.spread(batch), batch]
                self._progress = start + 0.7 * (1 - start) * spool.tell() / size
