"""Searching a data list."""

from collections.abc import Sequence

import strawberry
from strawberry.scalars import JSON

from formgate.domain import data_lists
from formgate.domain.data_lists import MAX_LOCALES, MatchMode, as_locale
from formgate.domain.errors import InvalidError, LimitExceededError
from formgate.domain.paging import MAX_PAGE_SIZE, search_text

strawberry.enum(MatchMode)


@strawberry.type
class ListChoice:
    value: str
    label: str = strawberry.field(description="In the locale asked for, or else the default one.")
    labels: JSON = strawberry.field(description="By locale, and under `default`.")

    @staticmethod
    def of(item: data_lists.ListItem, locale: str = "") -> "ListChoice":
        return ListChoice(value=item.value, label=item.label(locale), labels=JSON(item.labels))


@strawberry.type
class ListChoices:
    items: list[ListChoice] = strawberry.field(description="By label, then by value.")
    total_count: int


@strawberry.input(description="It pages as SurveyJS's lazy loading does.")
class ChoiceSearch:
    text: str = strawberry.field(
        default="", description="In the value or a label, whatever its case and accents."
    )
    match: MatchMode = MatchMode.CONTAINS
    locale: str | None = None
    also_in: list[str] | None = strawberry.field(
        default=None, description="Further locales whose labels may match."
    )
    values: list[str] | None = strawberry.field(
        default=None, description="Only these items: to turn stored values into labels."
    )
    skip: int = 0
    take: int = strawberry.field(default=25, description=f"At most {MAX_PAGE_SIZE}.")

    def search(self) -> data_lists.ChoiceSearch:
        if self.take > MAX_PAGE_SIZE or len(self.also_in or ()) > MAX_LOCALES:
            raise LimitExceededError(
                f"Take at most {MAX_PAGE_SIZE} choices, in {MAX_LOCALES} locales."
            )
        if self.skip < 0 or self.take < 0:
            raise InvalidError("`skip` and `take` can't be negative.", ["search"])
        return data_lists.ChoiceSearch(
            search_text(self.text),
            self.match,
            self.locale or "",
            tuple(self.also_in or ()),
            None if self.values is None else tuple(self.values),
        )

    def page_of(self, found: Sequence[data_lists.ListItem]) -> ListChoices:
        locale, shown = as_locale(self.locale or "") or "", found[self.skip : self.skip + self.take]
        return ListChoices(
            items=[ListChoice.of(item, locale) for item in shown], total_count=len(found)
        )
