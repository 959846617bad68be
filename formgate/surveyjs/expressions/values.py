"""JSON values under JavaScript's conversions. None stands for both `null` and `undefined`."""

import math
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

Value = Any

NAN = math.nan
WHITESPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
_DECIMAL = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_WITH_RADIX = re.compile(r"0(?:[xX][0-9a-fA-F]{1,256}|[oO][0-7]{1,256}|[bB][01]{1,256})")
_HEX_PREFIX = re.compile(r"0x[0-9a-fA-F]+")
_INFINITIES = {"Infinity": math.inf, "+Infinity": math.inf, "-Infinity": -math.inf}
# Wide enough for 21 digits before the point and 100 after it.
_ROUNDING = Context(prec=130, rounding=ROUND_HALF_UP)


class UndecidableError(Exception):
    """Only the respondent's browser knows the result."""


@dataclass(frozen=True, slots=True)
class Date:
    """A reading of the respondent's wall clock, in milliseconds since 1970. NaN if invalid."""

    ms: float


def is_number(value: Value) -> bool:
    return type(value) is int or type(value) is float


def is_truthy(value: Value) -> bool:
    if type(value) is list or type(value) is dict:
        return True
    return bool(value) and value == value


def is_empty(value: Value) -> bool:
    """SurveyJS's `empty`: 0 and false are answers, and an object of empty values isn't."""
    kind = type(value)
    if kind is str or kind is list:
        return not value
    if kind is dict:
        return all(map(is_empty, value.values()))
    return value is None or value != value


def is_blank(value: Value) -> bool:
    """Empty as a question sees it, to which white space is no answer."""
    return not value.strip(WHITESPACE) if type(value) is str else is_empty(value)


def is_true(value: Value) -> bool:
    """JavaScript's `value == true`."""
    return value is True or (value is not None and to_number(value) == 1)


def to_number(value: Value) -> float:
    kind = type(value)
    if kind is float:
        return float(value)
    if kind is int or kind is bool:
        try:
            return float(value)
        except OverflowError:
            return math.inf if value > 0 else -math.inf
    if kind is Date:
        return float(value.ms)
    if value is None:
        return 0.0
    text = to_text(value).strip(WHITESPACE)
    if _DECIMAL.fullmatch(text):
        return float(text)
    if _WITH_RADIX.fullmatch(text):
        return to_number(int(text, 0))
    return _INFINITIES.get(text, NAN) if text else 0.0


def as_number(value: Value) -> float | None:
    """The finite number that SurveyJS reads in a value. It takes `1,5`, and spares long ids."""
    kind = type(value)
    if kind is str:
        text = value.strip(WHITESPACE)
        if text.startswith("0x"):
            digits = _HEX_PREFIX.match(text) if len(text) <= 32 else None
            return float(int(digits[0], 16)) if digits else None
        if len(text) > 15 and text.isdigit():
            return None
        text = text.replace(",", ".", 1)
    elif kind is int or kind is float:
        number = to_number(value)
        return number if math.isfinite(number) else None
    elif kind is list and len(value) == 1 and type(value[0]) is not Date:
        text = to_text(value).strip(WHITESPACE)
    else:
        return None
    leading = _DECIMAL.match(text)
    return float(leading[0]) if leading and math.isfinite(to_number(text)) else None


def to_text(value: Value) -> str:
    kind = type(value)
    if kind is str:
        return str(value)
    if kind is bool:
        return "true" if value else "false"
    if kind is int or kind is float:
        return _number_text(to_number(value))
    if kind is list:
        return join(value, ",")
    if kind is dict:
        return "[object Object]"
    if value is None:
        return "null"
    # A date's text names the respondent's time zone.
    raise UndecidableError


def join(items: list[Value], separator: str) -> str:
    return separator.join("" if item is None else to_text(item) for item in items)


def _number_text(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if number != number else "Infinity" if number > 0 else "-Infinity"
    if number.is_integer() and abs(number) < 1e15:
        return str(int(number))
    text = repr(number)
    if "e" not in text:
        return text.removesuffix(".0")
    if 1e-6 <= abs(number) < 1e21:
        return f"{Decimal(text):f}"
    digits, exponent = text.split("e")
    return f"{digits}e{int(exponent):+}"


def to_fixed(number: float, places: int) -> float:
    """JavaScript's `toFixed`, which rounds an exact half away from zero."""
    if places > 100:
        raise UndecidableError
    if not abs(number) < 1e21:
        return number
    return float(_ROUNDING.quantize(Decimal(number), Decimal(1).scaleb(-places)))


def round_half_up(number: float) -> float:
    if not math.isfinite(number):
        return number
    floor = math.floor(number)
    return float(floor + (number - floor >= 0.5))


def utf16(text: str) -> str:
    """The text as JavaScript counts and cuts it, where an emoji is two characters."""
    if text.isascii() or max(text) <= "\uffff":
        return text
    return "".join(map(chr, memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]))


def from_utf16(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def text_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def interpret(value: Value) -> Value:
    """An answer as an expression sees it: text that spells a number or a boolean becomes one."""
    if type(value) is not str or not value:
        return value
    first = value[0]
    if first.isalpha():
        spelled = value.lower() if len(value) < 6 else ""
        return True if spelled == "true" else False if spelled == "false" else value
    if first in "'\"" and len(value) > 1 and value[-1] in "'\"":
        return value[1:-1]
    # A leading zero marks a code, such as a postcode.
    if first == "0" and len(value) > 1 and value[1] not in ".,x":
        return value
    number = as_number(value)
    return value if number is None else number
