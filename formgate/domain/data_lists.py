"""Lists of choices that forms share, with a label for each locale."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum
from functools import lru_cache

from msgspec import UNSET, UnsetType

from formgate.domain.changes import with_changes
from formgate.domain.errors import ConflictError, InvalidError
from formgate.domain.text import alphabetical, checked_description, checked_name, searchable

MAX_LISTS = 500
# Room for every municipality of a large country.
MAX_ITEMS = 50_000
MAX_LOCALES = 20
MAX_ITEM_TEXT = 200
DEFAULT = "default"
# One for each language that a list is being searched in.
_INDEXES_KEPT = 8
_LOCALE = re.compile("[a-z]{2,3}(-[a-z0-9]{2,8}){0,2}")


@dataclass(frozen=True, slots=True)
class ListItem:
    value: str
    # By locale. `default` is always there.
    labels: dict[str, str]

    def label(self, locale: str) -> str:
        language = locale.partition("-")[0]
        return self.labels.get(locale) or self.labels.get(language) or self.labels[DEFAULT]


@dataclass(frozen=True)
class ListChanges:
    name: str | UnsetType = UNSET
    description: str | UnsetType | None = UNSET
    is_active: bool | UnsetType = UNSET
    default_locale: str | UnsetType = UNSET
    locales: tuple[str, ...] | UnsetType = UNSET


@dataclass(frozen=True, slots=True)
class DataList:
    id: int
    # What definitions know it by. It never changes.
    key: str
    modified_at: datetime
    name: str = ""
    description: str | None = None
    is_active: bool = True
    default_locale: str = "en"
    # Besides the default.
    locales: tuple[str, ...] = ()
    item_count: int = 0
    revision: int = 0

    def expect_revision(self, revision: int) -> None:
        if revision != self.revision:
            raise ConflictError("Someone has changed this list since you read it.", ["revision"])

    def changed(self, changes: ListChanges) -> "DataList":
        new = with_changes(self, changes)
        default = _checked_locale(new.default_locale, "defaultLocale")
        locales = dict.fromkeys(_checked_locale(locale, "locales") for locale in new.locales)
        if default in self.locales:
            locales[self.default_locale] = None
        locales.pop(default, None)
        if len(locales) > MAX_LOCALES:
            raise InvalidError(f"A list has at most {MAX_LOCALES} further locales.", ["locales"])
        return replace(
            new,
            name=checked_name(new.name),
            description=checked_description(new.description),
            default_locale=default,
            locales=tuple(locales),
        )

    def relabelled(self, before: "DataList", items: Sequence[ListItem]) -> Sequence[ListItem]:
        """A further locale that becomes the default changes places with it."""
        if self.default_locale not in before.locales:
            return items
        return [
            ListItem(
                i.value,
                i.labels
                | {before.default_locale: i.labels[DEFAULT], DEFAULT: i.label(self.default_locale)},
            )
            for i in items
        ]

    def within_locales(self, items: Iterable[ListItem]) -> list[ListItem]:
        kept = {DEFAULT, *self.locales}
        return [ListItem(i.value, {k: v for k, v in i.labels.items() if k in kept}) for i in items]


def is_key(text: str) -> bool:
    return re.fullmatch("[a-z0-9-]{1,100}", text) is not None


def checked_key(key: str) -> str:
    if not is_key(key := key.strip().lower()):
        raise InvalidError("A key has up to 100 small letters, digits and -.", ["key"])
    return key


def as_locale(text: str) -> str | None:
    code = text.strip().lower().replace("_", "-")
    return code if len(code) <= 16 and _LOCALE.fullmatch(code) else None


def _checked_locale(text: str, field: str) -> str:
    if (code := as_locale(text)) is None:
        raise InvalidError(f'"{text[:30]}" is not a language code, such as de or pt-br.', [field])
    return code


class MatchMode(Enum):
    CONTAINS = "CONTAINS"
    STARTS_WITH = "STARTS_WITH"
    EXACT = "EXACT"


@dataclass(frozen=True, slots=True)
class ChoiceSearch:
    text: str = ""
    match: MatchMode = MatchMode.CONTAINS
    locale: str = ""
    # Further locales whose labels may match.
    also_in: tuple[str, ...] = ()
    # If given, just these items.
    values: tuple[str, ...] | None = None


class Choices:
    """A list's items at one revision, ready to be searched."""

    def __init__(self, items: Sequence[ListItem]) -> None:
        self.items = items
        self.labels = {item.value: item.labels for item in items}
        self._locales = {locale for item in items for locale in item.labels}
        self._index = lru_cache(_INDEXES_KEPT)(self._make_index)

    def find(self, search: ChoiceSearch) -> list[ListItem]:
        """In the order of their labels."""
        locale = as_locale(search.locale) or DEFAULT
        wanted = (locale, locale.partition("-")[0], DEFAULT)
        shown = tuple(dict.fromkeys(each for each in wanted if each in self._locales))
        searched = frozenset(self._locales.intersection([*shown, *map(as_locale, search.also_in)]))
        text = " ".join((searchable(search.text) or search.text).split())
        start = "" if search.match is MatchMode.CONTAINS else "\n"
        piece = text and start + text + "\n" * (search.match is MatchMode.EXACT)
        found = [item for item, lines in self._index(shown, searched) if piece in lines]
        values = set(search.values or ())
        return found if search.values is None else [i for i in found if i.value in values]

    def _make_index(
        self, shown: tuple[str, ...], searched: frozenset[str]
    ) -> list[tuple[ListItem, str]]:
        """Each item with its texts, one on a line, folded and without accents."""

        def place(item: ListItem) -> tuple[str, str]:
            return alphabetical(next(filter(None, map(item.labels.get, shown)))), item.value

        def lines(item: ListItem) -> str:
            labels = (item.labels.get(locale, "") for locale in searched)
            return searchable("\n".join(["", item.value, *labels, ""]))

        return [(item, lines(item)) for item in sorted(self.items, key=place)]
