import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import date, tzinfo
from typing import Any

from formgate.auth.callers import Caller
from formgate.domain.list_history import ListHistory
from formgate.domain.permissions import Permission
from formgate.domain.rows import Row
from formgate.domain.selections import Selection, SubmissionFilter
from formgate.domain.statuses import Phase, StatusCount, status_counts
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.checking import Checking
from formgate.services.reporting.flat_rows import stored_rows
from formgate.services.reporting.unchecked import InvalidValueSieve
from formgate.services.rows import RowReader, decode
from formgate.services.tables import Tables
from formgate.surveyjs.columns import Wording
from formgate.surveyjs.summary.amounts import Amounts
from formgate.surveyjs.summary.crosstab import Crosstab
from formgate.surveyjs.summary.tallies import Tallies
from formgate.surveyjs.table import Flat, Table

# Each holds a batch of rows and keeps a processor busy, so more at once would only share it.
_AT_ONCE = 2


@dataclass(slots=True)
class Summary:
    tallies: Tallies
    pages: dict[str, Wording]
    zone: tzinfo
    # Whether the tallies have responses that weren't completed. The rest has them in any case.
    counts_unfinished: bool
    # Those that the tallies lack, by collection status, and in `left_out` with their labels.
    excluded: Counter[tuple[str, Phase]] = field(default_factory=Counter)
    left_out: Sequence[StatusCount] = ()
    invalid_value_count: int = 0
    phases: Counter[Phase] = field(default_factory=Counter)
    # Unfinished responses by the page that they are on. None is no page that the form has.
    stopped: Counter[str | None] = field(default_factory=Counter)
    durations: Amounts = field(default_factory=Amounts)
    started_on: Counter[date] = field(default_factory=Counter)
    completed_on: Counter[date] = field(default_factory=Counter)

    def add(self, rows: Sequence[Row]) -> None:
        counted, durations = [], []
        for row in rows:
            if self.counts_unfinished or row.phase is Phase.COMPLETED:
                counted.append(row)
            else:
                self.excluded[row.collection_status, row.phase] += 1
            self.phases[row.phase] += 1
            if row.phase is not Phase.PENDING and row.started_at:
                self.started_on[row.started_at.astimezone(self.zone).date()] += 1
            if row.completed_at:
                self.completed_on[row.completed_at.astimezone(self.zone).date()] += 1
                durations.append(row.duration_seconds or 0)
            elif row.phase not in (Phase.PENDING, Phase.CLOSED):
                self.stopped[row.current_page if row.current_page in self.pages else None] += 1
        self.durations.add(durations)
        if counted:
            self.tallies.add(decode(counted), [row.answered_at for row in counted])


class SummaryService:
    def __init__(self, db: Database, tables: Tables, checking: Checking) -> None:
        self._db = db
        self._tables = tables
        self._checking = checking
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def summary(
        self, caller: Caller, form_id: int, where: SubmissionFilter, zone: tzinfo
    ) -> Summary:
        caller.require(Permission.SUBMISSIONS_VIEW)
        table = await self._tables.table(caller.tenant_id, form_id)
        tallies = await asyncio.to_thread(Tallies, table, await self._lists(caller, table))
        summary = Summary(tallies, table.pages, zone, counts_unfinished=where.names_phases)
        summary.invalid_value_count = await self._read(caller, form_id, where, table, summary.add)
        if summary.excluded:
            async with self._db.read(caller.tenant_id) as work:
                summary.left_out = status_counts(summary.excluded, await work.statuses.all())
        return summary

    async def crosstab(
        self, caller: Caller, form_id: int, where: SubmissionFilter, rows: str, columns: str
    ) -> Crosstab:
        caller.require(Permission.SUBMISSIONS_VIEW)
        table = await self._tables.table(caller.tenant_id, form_id)
        lists = await self._lists(caller, table)
        crosstab = await asyncio.to_thread(Crosstab, table, rows, columns, lists)

        def add(batch: Sequence[Row]) -> None:
            crosstab.add(decode(batch), [row.answered_at for row in batch])

        await self._read(caller, form_id, where.for_analysis(), table, add)
        return crosstab

    async def _lists(self, caller: Caller, table: Table) -> dict[str, ListHistory]:
        keys = (question.data_list for question in table.questions.values())
        return await self._tables.list_histories(caller.tenant_id, keys)

    async def _read(
        self,
        caller: Caller,
        form_id: int,
        where: SubmissionFilter,
        table: Table,
        add: Callable[[Sequence[Row]], None],
    ) -> int:
        """Give `add` each batch, and return how many invalid values were kept from it."""
        # Without cells, an unfinished response is read again and sifted. The funnel needs none.
        unfinished_cells = None if where.names_phases else "[]"

        async def source(
            work: TenantWork, selection: Selection, after: Row | None, size: int
        ) -> list[Row]:
            return [
                row if row.phase is Phase.COMPLETED else row._replace(cells=unfinished_cells)
                for row in await stored_rows(work, selection, after, size)
            ]

        async def flattener(version_id: int) -> Callable[[Any], Flat]:
            return (await self._tables.layout(caller.tenant_id, version_id)).flatten

        selection = await self._tables.select(caller.tenant_id, form_id, where)
        sieve = InvalidValueSieve(self._checking, self._tables, caller.tenant_id)
        reader = RowReader(self._db, caller.tenant_id, source, flattener, sieve)
        async with self._turns, aclosing(reader.batches(selection, len(table.paths))) as batches:
            async for rows in batches:
                # A response to a version that is newer than the table began after the request did.
                await asyncio.to_thread(add, [r for r in rows if r.version_id in table.layouts])
        return sieve.count
