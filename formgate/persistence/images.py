from datetime import datetime

import sqlalchemy as sa

from formgate.domain.images import Image
from formgate.persistence.dialects import contains
from formgate.persistence.forms import is_in_trash
from formgate.persistence.scope import TenantScope, columns_of, values_of
from formgate.persistence.tables import form_versions, forms, images, library_items
from formgate.persistence.types import Words

IMAGE_COLUMNS = columns_of(Image, images)


class Images:
    def __init__(self, scope: TenantScope) -> None:
        self._scope = scope

    async def get(self, image_id: int) -> Image | None:
        return await self._one(images.c.id == image_id)

    async def named(self, name: str) -> Image | None:
        return await self._one(images.c.name == name)

    async def total_size(self) -> int:
        query = self._scope.select(images, sa.func.coalesce(sa.func.sum(images.c.size), 0))
        return int((await self._scope.all(query))[0][0])

    async def is_shown(self, image: Image, now: datetime) -> bool:
        """By a library item, or the draft or any version of a form that is or can be restored."""

        def names_it(column: sa.Column[object]) -> sa.ColumnElement[bool]:
            return contains(sa.cast(column, Words), image.name)

        scope, is_kept = self._scope, forms.c.deleted_at.is_(None) | is_in_trash(now)
        of_kept = form_versions.c.form_id.in_(scope.select(forms, forms.c.id).where(is_kept))
        return bool(
            await scope.count(library_items, names_it(library_items.c.content))
            or await scope.count(forms, is_kept, names_it(forms.c.draft))
            or await scope.count(form_versions, of_kept, names_it(form_versions.c.definition))
        )

    async def add(self, image: Image) -> None:
        await self._scope.insert(images, values_of(image))

    async def sweep_later(self, image: Image, sweep_at: datetime) -> bool:
        """False if it has been removed meanwhile."""
        return await self._scope.update(images, {"sweep_at": sweep_at}, images.c.id == image.id)

    async def delete_if_due(self, image: Image, now: datetime) -> bool:
        """False if it has been uploaded again meanwhile."""
        return await self._scope.delete(images, images.c.id == image.id, images.c.sweep_at <= now)

    async def _one(self, where: sa.ColumnElement[bool]) -> Image | None:
        row = await self._scope.first(self._scope.select(images, *IMAGE_COLUMNS).where(where))
        return Image(*row) if row else None
