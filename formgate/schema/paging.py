from collections.abc import Awaitable, Callable
from datetime import date
from enum import Enum
from typing import Any, Generic, TypeVar

import strawberry
from graphql import FieldNode

from formgate.domain import paging
from formgate.schema.fields import field, flat_input

Entity = TypeVar("Entity")
Item = TypeVar("Item")


@flat_input
@strawberry.input(description="A page by number or by cursor. With neither, the first page.")
class PageInput:
    size: int = strawberry.field(
        default=paging.DEFAULT_PAGE_SIZE, description=f"At most {paging.MAX_PAGE_SIZE}."
    )
    number: int | None = strawberry.field(
        default=None, description="From 1. A number past the end gives the last page."
    )
    after: str | None = strawberry.field(
        default=None,
        description="The `endCursor` of the page before, read with the same sort.",
    )


def page_request(page: PageInput | None, *, is_counted: bool = False) -> paging.PageRequest:
    page = page or PageInput()
    return paging.PageRequest(page.size, page.number, page.after, is_counted)


def asks_for_count(info: strawberry.Info[Any, Any]) -> bool:
    """False where a fragment or a directive has a say. The count is then read by itself."""
    selected = info._raw_info.field_nodes[0].selection_set
    return selected is not None and any(
        isinstance(node, FieldNode) and node.name.value == "totalCount" and not node.directives
        for node in selected.selections
    )


@strawberry.enum
class SortDirection(Enum):
    ASC = "ASC"
    DESC = "DESC"


@strawberry.input(description="Calendar days, both ends included.")
class DateRange:
    from_: date | None = strawberry.field(name="from", default=None)
    to: date | None = None
    time_zone: str = strawberry.field(
        default="UTC", description="Where the days begin and end, such as `Asia/Tokyo`."
    )


def date_range(days: DateRange | None) -> paging.DateRange:
    return paging.DateRange(days.from_, days.to, days.time_zone) if days else paging.DateRange()


@strawberry.type
class PageInfo:
    number: int | None = strawberry.field(description="Null on a page reached by cursor.")
    size: int
    has_next: bool
    end_cursor: str | None = strawberry.field(description="Null on an empty page.")


@strawberry.type
class Page(Generic[Item]):
    items: list[Item]
    page_info: PageInfo
    count: strawberry.Private[Callable[[], Awaitable[int]]]

    @field("Of all pages. It costs a count, so select it only when needed.")
    async def total_count(self) -> int:
        return await self.count()


def page_of(page: paging.Page[Entity], item: Callable[[Entity], Item]) -> Page[Item]:
    return Page(
        items=[item(entity) for entity in page.items],
        page_info=PageInfo(
            number=page.number, size=page.size, has_next=page.has_next, end_cursor=page.end_cursor
        ),
        count=page.count,
    )
