"""Paging, sorting and date ranges for every list."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from formgate.domain.paging import DateRange, Page, PageRequest, Sort
from formgate.persistence.scope import Query
from formgate.persistence.types import Timestamp

T = TypeVar("T")
Counter = Callable[[Query], Awaitable[int]]

# In place of a missing time, to put such rows last in either direction.
_BEFORE_ALL = datetime(1900, 1, 1, tzinfo=UTC)
_AFTER_ALL = datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Pager:
    connection: AsyncConnection
    # Counts on a connection of its own, as a page's count is read after its unit of work ends.
    count_later: Counter

    async def page(
        self,
        query: Query,
        entity: Callable[..., T],
        column: sa.ColumnElement[Any],
        sort: Sort[Any],
        request: PageRequest,
    ) -> Page[T]:
        """The rows of `query` ordered by `column`, and then by id so that ties keep their place."""
        key, row_id = _sort_key(column, sort), query.selected_columns.id
        order = (key.desc(), row_id.desc()) if sort.descending else (key.asc(), row_id.asc())
        # One row more than asked for tells whether there is a next page.
        ordered = query.add_columns(key.label("sort_key")).order_by(*order).limit(request.size + 1)
        counting = query.with_only_columns(sa.func.count())

        if request.after is not None:
            number = None
            value_type = datetime if isinstance(column.type, Timestamp) else str
            place = sort.place(request.after, value_type)
            rows = await self._all(
                ordered.where(beyond(key, row_id, *place, descending=sort.descending))
            )
        else:
            number = request.number or 1
            offset = sa.literal((number - 1) * request.size, sa.BigInteger)
            rows = await self._all(ordered.offset(offset) if number > 1 else ordered)
            if not rows and number > 1:
                total = (await self.connection.execute(counting)).scalar_one()
                number = max(1, -(-total // request.size))
                rows = await self._all(ordered.offset((number - 1) * request.size))

        shown = rows[: request.size]
        return Page(
            items=[entity(*row[:-1]) for row in shown],
            size=request.size,
            number=number,
            has_next=len(rows) > request.size,
            end_cursor=sort.cursor(shown[-1].sort_key, shown[-1].id) if shown else None,
            count=lambda: self.count_later(counting),
        )

    async def _all(self, query: Query) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        return (await self.connection.execute(query)).all()


def within(column: sa.Column[datetime], days: DateRange) -> list[sa.ColumnElement[bool]]:
    return [
        *([column >= days.earliest] if days.earliest else []),
        *([column <= days.latest] if days.latest else []),
    ]


def _sort_key(column: sa.ColumnElement[Any], sort: Sort[Any]) -> sa.ColumnElement[Any]:
    if not (isinstance(column, sa.Column) and column.nullable):
        return column
    missing = sa.literal(_BEFORE_ALL if sort.descending else _AFTER_ALL, Timestamp)
    return sa.func.coalesce(column, missing)


def beyond(
    key: sa.ColumnElement[Any],
    row_id: sa.ColumnElement[int],
    value: object,
    last_id: int,
    *,
    descending: bool = False,
) -> sa.ColumnElement[bool]:
    """Spelled out, as SQL Server can't compare tuples. The first term lets an index seek.

    With `>` in place of `!=`, PostgreSQL counts the range twice, expects too few rows, and starts
    parallel workers that take longer than the query.
    """
    if descending:
        return (key <= value) & ((key != value) | (row_id < last_id))
    return (key >= value) & ((key != value) | (row_id > last_id))
