from collections.abc import Callable, Collection

from formgate.domain.history import HistoryEntry
from formgate.domain.paging import NEWEST_FIRST, Page, PageRequest
from formgate.persistence.paging import Pager
from formgate.persistence.scope import Query, TenantScope, columns_of, values_of
from formgate.persistence.tables import submission_history as history

_COLUMNS = columns_of(HistoryEntry, history)


class History:
    def __init__(self, scope: TenantScope, pager: Pager, new_id: Callable[[], int]) -> None:
        self._scope = scope
        self._pager = pager
        self._new_id = new_id

    async def page(self, submission_id: int, request: PageRequest) -> Page[HistoryEntry]:
        query = self._of(submission_id).add_columns(history.c.id)
        return await self._pager.page(
            query,
            lambda *row: HistoryEntry(*row[:-1]),
            history.c.occurred_at,
            NEWEST_FIRST,
            request,
        )

    async def all(self, submission_id: int) -> list[HistoryEntry]:
        return [HistoryEntry(*row) for row in await self._scope.all(self._of(submission_id))]

    async def add(self, entries: list[HistoryEntry]) -> None:
        """Empties the list, so that none is written twice."""
        await self._scope.insert(history, *(values_of(e) | {"id": self._new_id()} for e in entries))
        entries.clear()

    async def remove(self, submission_ids: Collection[int]) -> None:
        await self._scope.delete(history, history.c.submission_id.in_(submission_ids))

    def _of(self, submission_id: int) -> Query:
        query = self._scope.select(history, *_COLUMNS)
        return query.where(history.c.submission_id == submission_id)
