"""Input masks: the text that a masked field shows, and the value that it stands for.

With `saveMaskedValue` the text is what gets stored, such as `$1,200.5` or `25/03/1990`. Whatever
computes with such an answer, compares it or gives it a type must `unmask` it first.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from formgate.surveyjs.expressions.values import Value, is_number, is_truthy, to_number, to_text

# What an unmasked value is, by the name of the `inputType` that holds the same.
InputType = Literal["text", "number", "date", "month", "time", "datetime-local"]

_ACCEPTED = {"9": re.compile("[0-9]"), "a": re.compile("[a-zA-Z]"), "#": re.compile("[a-zA-Z0-9]")}
_DATE_FIELD = re.compile(r"(d+|m+|y+|[hH]+|M+|s+|[tT]+)")
_DATE_PART = re.compile(r"[0-9]+|(?<![a-z])[ap]m?(?![a-z])", re.IGNORECASE)
_NUMBER_IN_TEXT = re.compile(r"[0-9](?:.*[0-9])?", re.DOTALL)
# Decimal and thousands separators: survey-core's default, then those that 3.1 takes from a locale.
_CONVENTIONS = ((".", ","), (",", "."), (",", "\xa0"), (",", "\u202f"))
# A two-digit year up to this is in the 2000s, unless the mask's `max` says otherwise.
_PIVOT_YEAR = 68


@dataclass(frozen=True)
class PatternMask:
    """A fixed shape, such as `(999) 999-9999`. Its value is the text without the punctuation."""

    saves_masked: bool
    pattern: str

    @property
    def input_type(self) -> InputType:
        return "text"

    @cached_property
    def _positions(self) -> list[tuple[str, re.Pattern[str] | None, bool]]:
        """Each character, what may be typed there, and whether it is a literal of the value."""
        return [
            (
                char,
                None if escape else _ACCEPTED.get(char),
                bool(escape or _ACCEPTED["#"].match(char)),
            )
            for escape, char in re.findall(r"(\\*)([^\\])", self.pattern)
        ]

    def parse(self, text: str) -> str | None:
        value = ""
        for index, (char, accepted, is_kept) in enumerate(self._positions):
            if accepted is None:
                value += char if is_kept else ""
            elif accepted.match(text, index):
                value += text[index]
            else:
                return None
        return value or None

    def format(self, value: Value) -> str | None:
        typed, index, text = to_text(value), 0, ""
        for char, accepted, _ in self._positions:
            if accepted is None:
                text += char
                index += typed.startswith(char, index)
            elif found := accepted.search(typed, index):
                text, index = text + found[0], found.end()
            else:
                return None
        return text


@dataclass(frozen=True)
class NumberMask:
    """A numeric or currency mask. A separator that is None depends on the respondent's locale."""

    saves_masked: bool
    decimal: str | None = None
    thousands: str | None = None
    precision: int = 2
    allows_negative: bool = True
    minimum: float | None = None
    maximum: float | None = None
    prefix: str = ""
    suffix: str = ""

    @property
    def input_type(self) -> InputType:
        return "number"

    @cached_property
    def _conventions(self) -> list[tuple[str, str, re.Pattern[str]]]:
        """The pairs of separators that a browser may have used, each with the shape it writes."""
        conventions = []
        for usual_decimal, usual_thousands in _CONVENTIONS:
            decimal = usual_decimal if self.decimal is None else self.decimal
            thousands = usual_thousands if self.thousands is None else self.thousands
            groups = "" if thousands == decimal else re.escape(thousands)
            fraction = f"(?:{re.escape(decimal)}[0-9]{{1,{self.precision or 1}}})?"
            shape = re.compile(f"[0-9]{{1,3}}(?:{groups}[0-9]{{3}})*{fraction}")
            conventions.append((decimal, thousands, shape))
        return conventions

    def parse(self, text: str) -> int | float | None:
        bare = text.replace(self.prefix, "", 1).removesuffix(self.suffix)
        if (digits := _NUMBER_IN_TEXT.search(bare)) is None:
            return None
        fitting = (c for c in self._conventions if c[2].fullmatch(digits[0]))
        decimal, _, _ = next(fitting, self._conventions[0])
        # A currency's symbol, as in "kr. 5", can hold a separator.
        start = digits.start() - (bool(decimal) and bare.lstrip("-").startswith(decimal))
        whole, fraction = bare[max(start, 0) : digits.end()], ""
        if decimal and self.precision:
            whole, _, fraction = whole.partition(decimal)
        whole, fraction = (re.sub("[^0-9]", "", part) for part in (whole, fraction))
        number = float(f"0{whole}.{fraction[: self.precision]}")
        if not math.isfinite(number):
            return None
        if bare.count("-") % 2 and self._takes_minus:
            number = -number
        return int(number) if number.is_integer() and abs(number) < 2**53 else number

    def format(self, value: Value) -> str | None:
        number = to_number(value)
        if not abs(number) < 1e21:
            return None
        decimal, thousands, _ = self._conventions[0]
        whole, _, fraction = to_text(abs(number) if abs(number) >= 1e-6 else 0).partition(".")
        # Without a precision, survey-core passes over the point and keeps the digits after it.
        text = f"{int(whole if self.precision else whole + fraction):,}".replace(",", thousands)
        if fraction and self.precision:
            text += decimal + fraction[: self.precision]
        sign = "-" if number < 0 and self._takes_minus else ""
        return self.prefix + sign + text + self.suffix

    @property
    def _takes_minus(self) -> bool:
        return self.allows_negative and (self.minimum is None or self.minimum < 0)


@dataclass(frozen=True)
class DateMask:
    """A date or a time, such as `dd/mm/yyyy hh:MM tt`. Its value is ISO 8601 text."""

    saves_masked: bool
    pattern: str
    pivot_year: int = _PIVOT_YEAR

    @cached_property
    def _fields(self) -> list[str]:
        return [
            field.replace("H", "h").replace("T", "t") for field in _DATE_FIELD.findall(self.pattern)
        ]

    @property
    def input_type(self) -> InputType:
        letters = {field[0] for field in self._fields}
        has_time = letters >= {"h", "M"}
        if letters >= {"y", "m", "d"}:
            return "datetime-local" if has_time else "date"
        if has_time:
            return "text" if "y" in letters else "time"
        return "month" if letters >= {"y", "m"} else "text"

    def parse(self, text: str) -> str | None:
        parts = _DATE_PART.findall(text)
        numbers = [part for part in parts if part.isdigit()]
        fields = [field for field in self._fields if field[0] != "t"]
        if len(numbers) < len(fields):
            return None
        read: dict[str, int] = {}
        for field, digits in zip(fields, numbers, strict=False):
            is_year = field[0] == "y"
            if not len(field) <= len(digits) <= (min(len(field), 6) if is_year else 2):
                return None
            read[field[0]] = int(digits)
            if is_year and len(field) <= 2:
                read["y"] += 1900 if read["y"] > self.pivot_year else 2000
        marker = next((part[0].lower() for part in parts if not part.isdigit()), None)
        if marker and "h" in read and len(fields) < len(self._fields):
            read["h"] = read["h"] % 12 + (12 if marker == "p" else 0)
        return _iso_text(read) or None

    def format(self, value: Value) -> str | None:
        text = to_text(value)
        if re.match("[0-9]{2}:", text):
            text = f"1970-01-01T{text}"
        elif re.fullmatch("[0-9]{4}(-[0-9]{2})?", text):
            text = f"{text}-01-01"[:10]
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return None
        return _DATE_FIELD.sub(lambda field: _date_field(field[0], moment), self.pattern)


Mask = PatternMask | NumberMask | DateMask


def mask_of(question: Mapping[str, Value]) -> Mask | None:
    """The input mask of a text question, a matrix column or a field of a multiple text.

    None if it has none, or a date mask without a pattern, whose order only the browser knows.
    """
    type_name = str(question.get("cellType") or question.get("type") or "text").lower()
    input_type = str(question.get("inputType") or "text").lower()
    if type_name not in ("text", "default") or input_type not in ("text", "tel"):
        return None
    settings = question.get("maskSettings")
    settings = settings if type(settings) is dict else {}
    saves_masked = is_truthy(settings.get("saveMaskedValue"))
    mask_type, pattern = str(question.get("maskType")).lower(), _text(settings, "pattern")
    if mask_type in ("numeric", "currency"):
        return _number_mask(settings, saves_masked, is_currency=mask_type == "currency")
    if mask_type == "pattern" and pattern:
        return PatternMask(saves_masked, pattern)
    if mask_type == "datetime" and pattern:
        last_year = re.match("[0-9]{2}([0-9]{2})", _text(settings, "max") or "")
        return DateMask(saves_masked, pattern, int(last_year[1]) if last_year else _PIVOT_YEAR)
    return None


def unmask(mask: Mask | None, answer: Value) -> Value:
    """The value that a stored answer stands for: a number, ISO 8601 text or bare characters.

    An answer that isn't stored masked comes back as it is. Text that doesn't fit gives None.
    """
    if mask is None or not mask.saves_masked or type(answer) is not str:
        return answer
    value = mask.parse(answer)
    if value is None and (text := mask.format(answer) if answer.strip() else None):
        # A program may have sent the value itself, which a browser would mask on loading.
        return mask.parse(text)
    return value


def _number_mask(settings: dict[str, Value], saves_masked: bool, *, is_currency: bool) -> Mask:
    precision, minimum, maximum = (_number(settings, name) for name in ("precision", "min", "max"))
    return NumberMask(
        saves_masked,
        decimal=_text(settings, "decimalSeparator") or None,
        thousands=_text(settings, "thousandsSeparator"),
        precision=2 if precision is None else int(min(max(precision, 0), 100)),
        allows_negative=is_truthy(settings.get("allowNegativeValues", True)),
        minimum=minimum,
        maximum=maximum,
        prefix=(is_currency and _text(settings, "prefix")) or "",
        suffix=(is_currency and _text(settings, "suffix")) or "",
    )


def _text(settings: dict[str, Value], name: str) -> str | None:
    value = settings.get(name)
    return value if type(value) is str else None


def _number(settings: dict[str, Value], name: str) -> float | None:
    value = settings.get(name)
    number = to_number(value) if is_number(value) or (type(value) is str and value) else math.nan
    return number if math.isfinite(number) else None


def _iso_text(read: dict[str, int]) -> str:
    """As much of a date and a time as the fields give, counting from the year and the hour."""

    def leading(letters: str) -> list[str]:
        count = next((i for i, letter in enumerate(letters) if letter not in read), len(letters))
        return [f"{read[letter]:0{4 if letter == 'y' else 2}}" for letter in letters[:count]]

    day, time = leading("ymd"), leading("hMs")
    return "T".join(filter(None, ("-".join(day), ":".join(time) if len(time) > 1 else "")))


def _date_field(field: str, moment: datetime) -> str:
    letter = field[0]
    if letter in "tT":
        marker = "pm" if moment.hour >= 12 else "am"
        return marker.upper() if letter == "T" else marker
    numbers = {
        "y": moment.year % 100 if len(field) == 2 else moment.year,
        "m": moment.month,
        "d": moment.day,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "M": moment.minute,
        "s": moment.second,
    }
    return str(numbers[letter]).zfill(len(field))
