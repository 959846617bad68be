"""What can be known of each person, and which values it takes."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum
from typing import Any

from msgspec import UNSET, UnsetType

from formgate.domain.errors import InvalidError
from formgate.domain.text import fold

MAX_PROPERTIES = 200
MAX_CHOICES = 1_000
MAX_TEXT_LENGTH = 2_000
MAX_NAME_LENGTH = 64
MAX_LABEL_LENGTH = 100
# Between a property's name and one of its choices, in the heading of a column.
CHOICE_MARK = "__"

_NAME = re.compile(r"[^\W\d_]\w*")
# SurveyJS sets these itself.
RESERVED_NAMES = frozenset({"pageno", "pagecount", "locale", "questioncount"})
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
_DATE_TIME = re.compile(
    _DATE.pattern + r"T[0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?(Z|[+-][0-9]{2}(:?[0-9]{2})?)?"
)
# Above this, a browser can't tell one whole number from the next.
_MAX_WHOLE = 2**53

Value = str | int | float | bool | list[str]


class PropertyType(Enum):
    TEXT = "TEXT"
    NUMBER = "NUMBER"
    BOOLEAN = "BOOLEAN"
    DATE = "DATE"
    DATE_TIME = "DATE_TIME"
    SINGLE_CHOICE = "SINGLE_CHOICE"
    MULTIPLE_CHOICE = "MULTIPLE_CHOICE"

    @property
    def has_choices(self) -> bool:
        return self in (PropertyType.SINGLE_CHOICE, PropertyType.MULTIPLE_CHOICE)


_EXPECTED = {
    PropertyType.TEXT: "text",
    PropertyType.NUMBER: "a number",
    PropertyType.BOOLEAN: "true or false",
    PropertyType.DATE: "a date such as 2026-10-05",
    PropertyType.DATE_TIME: "a date and time such as 2026-10-05T09:30",
    PropertyType.SINGLE_CHOICE: "one of its choices",
    PropertyType.MULTIPLE_CHOICE: "a list of its choices",
}


@dataclass(frozen=True)
class PropertyChanges:
    label: str | UnsetType = UNSET
    choices: tuple[str, ...] | UnsetType = UNSET
    allows_other: bool | UnsetType = UNSET
    is_shared: bool | UnsetType = UNSET


@dataclass(frozen=True, slots=True)
class Property:
    id: int
    form_id: int
    # Neither of these changes: definitions, responses and mail rely on them.
    variable_name: str
    type: PropertyType
    label: str
    created_at: datetime
    choices: tuple[str, ...] = ()
    allows_other: bool = False
    # Respondents are sent it even where the form doesn't name it.
    is_shared: bool = False
    # How many people have a value. Kept up by whatever writes people.
    filled_real: int = 0
    filled_test: int = 0
    # The row stays until its values have been taken out of every person.
    deleted_at: datetime | None = None

    @property
    def key(self) -> str:
        """Among a person's stored values. Not the name, which a later property may have again."""
        return f"p{self.id}"

    def check(self) -> None:
        name = self.variable_name
        if not _NAME.fullmatch(name) or len(name) > MAX_NAME_LENGTH or CHOICE_MARK in name:
            raise InvalidError(
                f"A variable name is a letter, then up to {MAX_NAME_LENGTH - 1} letters, digits "
                "and single underscores.",
                ["variableName"],
            )
        if name.lower() in RESERVED_NAMES:
            raise InvalidError(f'SurveyJS sets "{name}" itself.', ["variableName"])
        if not 0 < len(self.label) <= MAX_LABEL_LENGTH:
            raise InvalidError(f"A label has 1 to {MAX_LABEL_LENGTH} characters.", ["label"])
        if self.type.has_choices:
            _check_choices(self.choices, may_be_empty=self.allows_other)
        elif self.choices or self.allows_other:
            raise InvalidError("Only a choice property has choices.", ["choices"])

    def value_of(self, given: Any) -> Value | None:
        """In the one form in which it is stored and reaches a survey. None is empty."""
        if is_empty(given):
            return None
        if type(given) is str and len(given := given.strip()) > MAX_TEXT_LENGTH:
            raise InvalidError(f"{self.label} has at most {MAX_TEXT_LENGTH:,} characters.")
        with suppress(ValueError, OverflowError):
            if (value := self._read(given)) is not None:
                return value
        raise self.misfit(given)

    def misfit(self, given: object) -> InvalidError:
        return InvalidError(f'{self.label} takes {_EXPECTED[self.type]}, not "{given!s:.60}".')

    def _read(self, given: Any) -> Value | None:
        is_text, is_number = type(given) is str, type(given) in (int, float)
        match self.type:
            case PropertyType.TEXT if is_text or is_number:
                return str(given)
            case PropertyType.NUMBER if is_number or (is_text and _NUMBER.fullmatch(given)):
                return _number(given)
            case PropertyType.BOOLEAN if type(given) is bool or given in ("true", "false"):
                return given in (True, "true")
            case PropertyType.DATE if is_text and _DATE.fullmatch(given):
                return date.fromisoformat(given).isoformat()
            case PropertyType.DATE_TIME if is_text and _DATE_TIME.fullmatch(given):
                at = datetime.fromisoformat(given)
                precision = "auto" if at.second or at.microsecond else "minutes"
                return at.isoformat(timespec=precision).replace("+00:00", "Z")
            case PropertyType.SINGLE_CHOICE if is_text or is_number:
                return str(given) if self.allows_other or str(given) in self.choices else None
            case PropertyType.MULTIPLE_CHOICE if type(given) is list:
                return self._chosen(given)
        return None

    def _chosen(self, given: list[Any]) -> list[str] | None:
        """In the order of the choices, so that the same ones are the same value."""
        if any(type(item) not in (str, int, float) or is_empty(item) for item in given):
            return None
        wanted = dict.fromkeys(str(item).strip() for item in given)
        listed = dict.fromkeys(key for key in self.choices if key in wanted)
        others = [key for key in wanted if key not in listed]
        if others and not self.allows_other:
            raise self.misfit(others[0])
        if sum(map(len, others)) > MAX_TEXT_LENGTH:
            raise InvalidError(f"{self.label} has at most {MAX_TEXT_LENGTH:,} characters.")
        return [*listed, *others]


def is_empty(given: Any) -> bool:
    return given is None or given == [] or (type(given) is str and not given.strip())


def _number(given: str | float) -> int | float | None:
    """None too for a whole number whose last digits would change."""
    number = float(given)
    if not math.isfinite(number) or (str(given).lstrip("+-").isdigit() and int(given) != number):
        return None
    return int(number) if number.is_integer() and abs(number) <= _MAX_WHOLE else number


def _check_choices(choices: Sequence[str], *, may_be_empty: bool) -> None:
    if len(choices) > MAX_CHOICES or not (choices or may_be_empty):
        raise InvalidError(f"Give 1 to {MAX_CHOICES:,} choices.", ["choices"])
    seen: set[str] = set()
    for index, choice in enumerate(choices):
        # SurveyJS would read "a|b" as the value a with the text b.
        if not 0 < len(choice) <= MAX_LABEL_LENGTH or "|" in choice:
            message = f"A choice has 1 to {MAX_LABEL_LENGTH} characters, and no |."
            raise InvalidError(message, ["choices", index])
        if fold(choice) in seen:
            raise InvalidError(f'"{choice}" is there twice.', ["choices", index])
        seen.add(fold(choice))
