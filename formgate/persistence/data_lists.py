from collections.abc import Collection

import sqlalchemy as sa

from formgate.domain.data_lists import DataList
from formgate.domain.documents import Document
from formgate.domain.forms import Form
from formgate.domain.statuses import Phase
from formgate.persistence.forms import FORM_COLUMNS
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import data_lists, forms, list_uses, submissions

_COLUMNS = columns_of(DataList, data_lists)
DRAFT = 0


class DataLists:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def all(self) -> list[DataList]:
        return await self._list()

    async def get(self, list_id: int) -> DataList | None:
        return next(iter(await self._list(data_lists.c.id == list_id)), None)

    async def by_key(self, keys: Collection[str]) -> dict[str, DataList]:
        found = await self._list(data_lists.c["key"].in_(keys)) if keys else []
        return {data_list.key: data_list for data_list in found}

    async def items(self, list_id: int) -> Document:
        query = self._scope.select(data_lists, data_lists.c["items"])
        row = await self._scope.first(query.where(data_lists.c.id == list_id))
        return row[0] if row else Document("[]")

    async def former_labels(self, list_id: int) -> Document:
        query = self._scope.select(data_lists, data_lists.c.former_labels)
        row = await self._scope.first(query.where(data_lists.c.id == list_id))
        return row[0] if row else Document("[]")

    async def save_former_labels(self, list_id: int, former: Document) -> None:
        await self._scope.update(data_lists, {"former_labels": former}, data_lists.c.id == list_id)

    async def add(self, data_list: DataList, items: Document) -> None:
        await self._scope.insert(data_lists, values_of(data_list) | {"items": items})

    async def save(self, data_list: DataList, items: Document) -> None:
        values = values_of(data_list) | {"items": items}
        await self._scope.update(data_lists, values, data_lists.c.id == data_list.id)

    async def delete(self, data_list: DataList) -> None:
        await self._scope.delete(data_lists, data_lists.c.id == data_list.id)

    async def set_uses(self, form_id: int, version_id: int, keys: Collection[str]) -> None:
        its = (list_uses.c.form_id == form_id, list_uses.c.version_id == version_id)
        await self._scope.delete(list_uses, *its)
        rows = ({"form_id": form_id, "version_id": version_id, "key": key} for key in keys)
        await self._scope.insert(list_uses, *rows)

    async def is_named_by(self, key: str, form_id: int, version_id: int) -> bool:
        its = (list_uses.c.form_id == form_id, list_uses.c.version_id == version_id)
        return await self._scope.count(list_uses, list_uses.c["key"] == key, *its) > 0

    async def any_missing(self, form_id: int, version_id: int) -> bool:
        """Whether this version names a list that has been deleted."""
        its = (list_uses.c.form_id == form_id, list_uses.c.version_id == version_id)
        known = self._scope.select(data_lists, data_lists.c["key"])
        return await self._scope.count(list_uses, *its, list_uses.c["key"].not_in(known)) > 0

    async def users(self, key: str) -> list[Form]:
        """The forms whose draft or active version names it, or one that is still being answered."""
        use, answer = list_uses.c, submissions.c
        is_being_answered = sa.exists().where(
            answer.tenant_id == use.tenant_id,
            answer.form_id == use.form_id,
            answer.version_id == use.version_id,
            answer.phase.in_([Phase.PENDING, Phase.ACTIVE]),
            answer.deleted_at.is_(None),
        )
        names_it = sa.exists().where(
            use.tenant_id == forms.c.tenant_id,
            use.form_id == forms.c.id,
            use["key"] == key,
            (use.version_id == DRAFT)
            | (use.version_id == forms.c.active_version_id)
            | is_being_answered,
        )
        query = self._scope.select(forms, *FORM_COLUMNS).order_by(forms.c.sort_name)
        rows = await self._scope.all(query.where(forms.c.deleted_at.is_(None), names_it))
        return [Form(*row) for row in rows]

    async def _list(self, *where: sa.ColumnElement[bool]) -> list[DataList]:
        rows = await self._scope.all(self._scope.select(data_lists, *_COLUMNS).where(*where))
        return [DataList(*row) for row in rows]
