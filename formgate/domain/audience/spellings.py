"""How people write numbers, dates, yes and no, and addresses. Where a spelling has two meanings,
both are given, and the column as a whole decides."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from urllib.parse import unquote

from formgate.domain.text import alphabetical

# Only a workbook has numbers that aren't text.
Cell = str | int | float
# By a decimal point and by a comma, or day first and month first. None where that can't be it.
Readings = tuple[str | None, str | None]

_YES = {
    *("1", "true", "t", "yes", "y", "x", "on", "✓", "✔"),
    *("ja", "wahr", "oui", "vrai", "si", "sim", "verdadero", "verdadeiro", "vero", "waar"),
}
_NO = {
    *("0", "false", "f", "no", "n", "off"),
    *("nein", "falsch", "non", "faux", "nao", "falso", "nee", "onwaar"),
}
_MISSING = frozenset(("na", "n/a", "n.a.", "nan", "null", "none", "\\n", "-", "--", ".", "—"))

_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+")
_NAMED_ADDRESS = re.compile(r"([^<\[]*)[<\[]([^<>\[\]]+)[>\]]")
_LINK = re.compile(r"(?:mailto|smtp):/*([^?]*)(?:\?.*)?", re.IGNORECASE | re.DOTALL)
# Quotes, and what is left of a list or a sentence.
_AROUND_ADDRESS = " '\"`\u2018\u2019\u201a“”„«».,;"

_CURRENCY = re.compile(r"\A([+-]?)[$€£¥₹]\s*|\s*[$€£¥₹]\Z")
_GROUP_GAP = re.compile(r"(?<=[0-9])[\s'\u2019](?=[0-9]{3}(?![0-9]))")
# The second kind of group is India's: 12,34,567.
_NUMBER = (
    r"([+-]?)([1-9][0-9]{{0,2}}(?:{g}[0-9]{{3}})+|[1-9][0-9]?(?:{g}[0-9]{{2}})+{g}[0-9]{{3}}|[0-9]*)"
    r"(?:{d}([0-9]*))?([eE][+-]?[0-9]+)?"
)
_NUMBERS = [re.compile(_NUMBER.format(d=d, g=g)) for d, g in ((r"\.", ","), (",", r"\."))]

_MONTHS = (
    "january januar janner janvier enero gennaio januari janeiro",
    "february februar fevrier febrero febbraio februari fevereiro",
    "march marz mrz mars marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_FILLER = re.compile(
    r"\A(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=[0-9])(st|nd|rd|th|er)\b|\b(of|de)\b"
)
_TIME = re.compile(
    r"(?:t|,? (?:at )?)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)?"
    r" ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|[+-][0-9]{2}(?::?[0-9]{2})?)?\Z"
)
_YEAR_FIRST = re.compile(r"([0-9]{4})(?:[-/.年] ?([0-9]{1,2})[-/.月] ?([0-9]{1,2})[.日]?|(..)(..))")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-/. ] ?([0-9]{1,2})[-/. ] ?([0-9]{4}|[0-9]{2})")
_DOTTED = re.compile(r"[0-9]{1,2}\. ?[0-9]{1,2}\.")
_FULL_YEAR = re.compile("(?<![+0-9])[0-9]{4}")
# What is left of a date when a spreadsheet loses its format. With fewer digits it may be a year.
_DAY_NUMBER = re.compile(r"[1-6][0-9]{4}([.,][0-9]+)?")
_DAY_ZERO = datetime.fromisoformat("1899-12-30")
# As East Asian keyboards type digits and signs.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Excel's rule for a year of two digits.
CENTURY_TURNS_AT = 30
# Longer than any number or date, so nothing longer is looked at or remembered.
_LONGEST = 64


def is_missing(text: str) -> bool:
    """What programs write for an empty cell. In a text it may be meant: NA is Namibia."""
    return text.lower() in _MISSING


def yes_or_no(text: str) -> bool | None:
    word = text.lower() if text.isascii() else alphabetical(text)
    return True if word in _YES else False if word in _NO else None


def looks_like_address(text: str) -> bool:
    """Whether it is meant as one. A mistyped one must be rejected, not taken for a heading."""
    return "@" in text and len(text) < 400 and bool(_ADDRESS.fullmatch(bare_address(text)))


def bare_address(text: str) -> str:
    """The address in "Jo <jo@example.org>", in quotes, or in a link."""
    text = text.strip(_AROUND_ADDRESS)
    name, address = found.groups() if (found := _NAMED_ADDRESS.fullmatch(text)) else ("", text)
    address = address.strip(_AROUND_ADDRESS)
    if link := _LINK.fullmatch(address):
        address = unquote(link[1]).strip(_AROUND_ADDRESS)
    # Mail programs repeat the address as the name. Another there is a second person.
    is_second = "@" in name and name.strip(_AROUND_ADDRESS).lower() != address.lower()
    return text if is_second else address


def number_readings(text: str) -> Readings:
    return _number_readings(text) if len(text) <= _LONGEST else (None, None)


def date_readings(text: str) -> Readings:
    """In ISO 8601, with a time if it has one."""
    return _date_readings(text) if len(text) <= _LONGEST else (None, None)


def is_dotted_date(text: str) -> bool:
    """Wherever dates are written with dots, the day comes first."""
    return bool(_DOTTED.match(text))


def is_day_number(text: str) -> bool:
    return bool(_DAY_NUMBER.fullmatch(text))


def has_short_year(text: str) -> bool:
    return not _FULL_YEAR.search(text.translate(_FULL_WIDTH))


@lru_cache(maxsize=1024)
def _number_readings(text: str) -> Readings:
    text = text.translate(_FULL_WIDTH).replace("\u2212", "-").replace("\u2013", "-")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    elif text.endswith("-"):
        text = f"-{text[:-1]}"
    text = _GROUP_GAP.sub("", _CURRENCY.sub(r"\1", text))

    def by(pattern: re.Pattern[str]) -> str | None:
        found = pattern.fullmatch(text)
        if found is None or not (found[2] or found[3]):
            return None
        whole = found[2].replace(",", "").replace(".", "")
        fraction = (found[3] or "").rstrip("0")
        return f"{found[1]}{whole or 0}{fraction and '.'}{fraction}{found[4] or ''}"

    return by(_NUMBERS[0]), by(_NUMBERS[1])


@lru_cache(maxsize=1024)
def _date_readings(text: str) -> Readings:
    if is_day_number(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        moment = (_DAY_ZERO + timedelta(seconds=seconds)).isoformat()
        return moment, moment
    text, time = " ".join(alphabetical(text.translate(_FULL_WIDTH)).split()), ""
    if found := _TIME.search(text):
        text, time = text[: found.start()], _time(*found.groups())
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = found.groups()
        return _iso(year, second, first, time), _iso(year, first, second, time)
    if found := _YEAR_FIRST.fullmatch(text):
        day = _iso(found[1], found[2] or found[4], found[3] or found[5], time)
    else:
        day = _with_month_name(text, time)
    return day, day


def _with_month_name(text: str, time: str) -> str | None:
    text = _FILLER.sub(" ", text)
    words, numbers = re.findall(r"[^\W\d]+", text), re.findall("[0-9]+", text)
    if len(words) != 1 or len(words[0]) < 3 or len(numbers) != 2:
        return None
    months = [str(n) for n, names in enumerate(_MONTHS, 1) if f" {words[0]}" in f" {names}"]
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _iso(year, months[0], day, time) if len(months) == 1 and len(year) in (2, 4) else None


def _time(
    hour: str, minute: str, second: str | None, part: str | None, half: str | None, zone: str | None
) -> str:
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour)
    offset = "Z" if zone in ("z", "utc", "gmt") else zone or ""
    return f"T{hours:02}:{minute}:{second or '00'}{f'.{part}' if part else ''}{offset}"


def _iso(year: str, month: str, day: str, time: str) -> str | None:
    with suppress(ValueError):
        century = 0 if len(year) == 4 else 2000 if int(year) < CENTURY_TURNS_AT else 1900
        written = f"{century + int(year):04}-{int(month):02}-{int(day):02}{time}"
        datetime.fromisoformat(written)
        return written
    return None
