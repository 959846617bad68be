from collections.abc import Collection

import sqlalchemy as sa

from formgate.domain.submission_links import SubmissionLink
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import submission_links as links

_COLUMNS = columns_of(SubmissionLink, links)


class SubmissionLinks:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def get(self, link_id: int) -> SubmissionLink | None:
        return next(iter(await self._list(links.c.id == link_id)), None)

    async def of_submission(self, submission_id: int) -> list[SubmissionLink]:
        return await self._list(links.c.submission_id == submission_id)

    async def add(self, link: SubmissionLink) -> None:
        await self._scope.insert(links, values_of(link))

    async def save(self, link: SubmissionLink) -> None:
        await self._scope.update(links, values_of(link), links.c.id == link.id)

    async def remove(self, submission_ids: Collection[int]) -> None:
        await self._scope.delete(links, links.c.submission_id.in_(submission_ids))

    async def _list(self, where: sa.ColumnElement[bool]) -> list[SubmissionLink]:
        query = self._scope.select(links, *_COLUMNS).where(where).order_by(links.c.id.desc())
        return [SubmissionLink(*row) for row in await self._scope.all(query)]
