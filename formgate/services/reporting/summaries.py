import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import date, tzinfo
from typing import Any

from formgate.auth.callers import Caller
from formgate.domain.permissions import Permission
from formgate.domain.rows import Row
from formgate.domain.selections import SubmissionFilter
from formgate.domain.statuses import Phase
from formgate.persistence.database import Database
from formgate.services.reporting.flat_rows import stored_rows
from formgate.services.rows import RowReader, decode
from formgate.services.tables import Tables
from formgate.surveyjs.columns import Wording
from formgate.surveyjs.summary.amounts import Amounts
from formgate.surveyjs.summary.crosstab import Crosstab, Side
from formgate.surveyjs.summary.tallies import Tallies, Tally
from formgate.surveyjs.table import Flat, Table

# Each holds a batch of rows and keeps a processor busy, so more at once would only share it.
_AT_ONCE = 2


@dataclass(slots=True)
class Summary:
    tallies: Tallies
    pages: dict[str, Wording]
    zone: tzinfo
    phases: Counter[Phase] = field(default_factory=Counter)
    # Unfinished responses by the page that they are on. None is no page that the form has.
    stopped: Counter[str | None] = field(default_factory=Counter)
    durations: Amounts = field(default_factory=Amounts)
    started_on: Counter[date] = field(default_factory=Counter)
    completed_on: Counter[date] = field(default_factory=Counter)

    def add(self, rows: Sequence[Row]) -> None:
        self.tallies.add(decode(rows))
        durations = []
        for row in rows:
            self.phases[row.phase] += 1
            if row.phase is not Phase.PENDING and row.started_at:
                self.started_on[row.started_at.astimezone(self.zone).date()] += 1
            if row.completed_at:
                self.completed_on[row.completed_at.astimezone(self.zone).date()] += 1
                durations.append(row.duration_seconds or 0)
            elif row.phase not in (Phase.PENDING, Phase.CLOSED):
                self.stopped[row.current_page if row.current_page in self.pages else None] += 1
        self.durations.add(durations)


class SummaryService:
    def __init__(self, db: Database, tables: Tables) -> None:
        self._db = db
        self._tables = tables
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def summary(
        self, caller: Caller, form_id: int, where: SubmissionFilter, zone: tzinfo
    ) -> Summary:
        caller.require(Permission.SUBMISSIONS_VIEW)
        table = await self._tables.table(caller.tenant_id, form_id)
        summary = Summary(await asyncio.to_thread(Tallies, table), table.pages, zone)
        await self._read(caller, form_id, where, table, summary.add)
        await self._label(caller, list(summary.tallies.by_name.values()))
        return summary

    async def crosstab(
        self, caller: Caller, form_id: int, where: SubmissionFilter, rows: str, columns: str
    ) -> Crosstab:
        caller.require(Permission.SUBMISSIONS_VIEW)
        table = await self._tables.table(caller.tenant_id, form_id)
        crosstab = await asyncio.to_thread(Crosstab, table, rows, columns)
        await self._read(caller, form_id, where, table, lambda batch: crosstab.add(decode(batch)))
        await self._label(caller, [crosstab.rows, crosstab.columns])
        return crosstab

    async def _label(self, caller: Caller, counted: Sequence[Tally | Side]) -> None:
        """The values that came from data lists."""
        keys = (each.question.data_list for each in counted)
        lists = await self._tables.list_labels(caller.tenant_id, keys)
        for each in counted:
            labels = lists.get(each.question.data_list, {})
            for key in each.choices.keys() & labels.keys():
                each.choices[key] = each.choices[key]._replace(label=labels[key])

    async def _read(
        self,
        caller: Caller,
        form_id: int,
        where: SubmissionFilter,
        table: Table,
        add: Callable[[Sequence[Row]], None],
    ) -> None:
        async def flattener(version_id: int) -> Callable[[Any], Flat]:
            return (await self._tables.layout(caller.tenant_id, version_id)).flatten

        selection = await self._tables.select(caller.tenant_id, form_id, where)
        reader = RowReader(self._db, caller.tenant_id, stored_rows, flattener)
        async with self._turns, aclosing(reader.batches(selection, len(table.paths))) as batches:
            async for rows in batches:
                # A response to a version that is newer than the table began after the request did.
                await asyncio.to_thread(add, [r for r in rows if r.version_id in table.layouts])
