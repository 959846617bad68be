"""What a column of flat rows is, in any profile."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

# Text by locale. "default" is always there.
Wording = Mapping[str, str]
# Of data lists' items, by the list's key and then by value.
ListLabels = Mapping[str, Mapping[str, Wording]]


class PublishedLabel(NamedTuple):
    label: Wording
    # The numbers of the versions that had it.
    versions: tuple[int, ...]


# Every label that a value has had, oldest first. Empty if every version gives it the same one.
LabelHistory = tuple[PublishedLabel, ...]


class CellType(Enum):
    """What the form means a column to hold. Unchecked answers can put anything in any column."""

    TEXT = "TEXT"
    NUMBER = "NUMBER"
    BOOLEAN = "BOOLEAN"
    # The text 2026-01-31: a day on the calendar, in no time zone.
    DATE = "DATE"
    # A moment. Only the columns about a submission itself have these.
    INSTANT = "INSTANT"
    # Whatever JSON it is: computed values, lists, custom questions.
    ANY = "ANY"


@dataclass(frozen=True, slots=True)
class Category:
    value: Any
    # Never changes from one version of the form to the next.
    code: int
    # In the newest version that has it.
    label: Wording
    history: LabelHistory = ()


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    type: CellType
    # The question's title, then those of the row, choice or other part that the column holds.
    titles: tuple[Wording, ...]
    # The top-level question or calculated value. Empty for a column about the submission itself.
    root: str = ""
    # The values that its cells, or the items of a list in a cell, are expected to be.
    categories: tuple[Category, ...] = ()
    # The key of the data list that its values come from. Lists change, so they have no codes.
    data_list: str = ""
    # Of the titles that are the label of a choice or a row, by their place in `titles`.
    title_histories: Mapping[int, LabelHistory] = field(default_factory=dict)

    def title(self, locale: str | None = None) -> str:
        return title_in(self.titles, locale)


def wording(text: object, otherwise: str) -> Wording:
    """Reads a SurveyJS text, which is a string or an object of translations."""
    given = text if isinstance(text, dict) else {"default": text}
    found = {
        locale.lower(): " ".join(words.split())
        for locale, words in given.items()
        if isinstance(words, str) and words.strip()
    }
    return {"default": found.get("en") or next(iter(found.values()), otherwise)} | found


def locale_of(definition: Mapping[str, Any]) -> str | None:
    """The language that a form opens in, if it names one."""
    locale = definition.get("locale")
    return locale if type(locale) is str and locale else None


def in_locale(text: Wording, locale: str | None) -> str:
    """`pt-BR` falls back to `pt`, and that to the default."""
    wanted = (locale or "").lower()
    return text.get(wanted) or text.get(wanted.partition("-")[0]) or text["default"]


def title_in(titles: tuple[Wording, ...], locale: str | None) -> str:
    return " - ".join(in_locale(title, locale) for title in titles)
