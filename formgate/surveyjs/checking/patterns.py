"""Authors' regular expressions, translated from JavaScript's dialect and run against the clock."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from formgate.surveyjs.expressions.values import WHITESPACE, utf16

# A match takes microseconds unless it backtracks without end, which a browser can't finish either.
TIMEOUT_SECONDS = 0.25
# `regex` writes `x{1000}` out a thousand times, so nested counts could fill the memory.
MAX_SIZE = 50_000

_LAST = 0xFFFF
_WORD = [(48, 57), (65, 90), (95, 95), (97, 122)]
_CLASSES = {"d": [(48, 57)], "w": _WORD, "s": sorted((ord(c), ord(c)) for c in WHITESPACE)}
_CONTROLS = {"t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "b": 8}
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|c[A-Za-z]|[0-3][0-7]{0,2}|[4-7][0-7]?|.)"
_CLASS_MEMBER = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_TOKEN = re.compile(
    r"(?P<set>\[(?:\\.|[^\]\\])*+\])"
    r"|(?P<open>\((?:\?(?:[:=!]|<[=!]|<[A-Za-z_]\w*>))?)"
    r"|(?P<repeat>(?:[*+?]|\{(?P<least>[0-9]{1,9})(?:,[0-9]{0,9})?\})\??)"
    r"|\\(?P<group>[1-9](?![0-9]))|\\k<(?P<name>\w+)>"
    rf"|{_ESCAPE}|.",
    re.DOTALL | re.ASCII,
)
_FIXED = {
    "^": r"\A",
    "$": r"\Z",
    "|": "|",
    ".": r"[^\n\r\u2028\u2029]",
    r"\b": r"(?:(?<=[0-9A-Z_a-z])(?![0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?=[0-9A-Z_a-z]))",
    r"\B": r"(?:(?<=[0-9A-Z_a-z])(?=[0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?![0-9A-Z_a-z]))",
}

Ranges = list[tuple[int, int]]


class BadPatternError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Pattern:
    translated: str
    # Its length with every counted repeat written out.
    size: int

    def compile(self) -> regex.Pattern[str]:
        try:
            return _compile(self.translated)
        except (regex.error, RecursionError) as error:
            raise BadPatternError(getattr(error, "msg", "it nests too deep")) from None


@lru_cache(maxsize=256)
def _compile(translated: str) -> regex.Pattern[str]:
    return regex.compile(translated, cache_pattern=False)


def matches(pattern: regex.Pattern[str], text: str) -> bool | None:
    """None if it ran out of time."""
    try:
        return pattern.search(utf16(text), timeout=TIMEOUT_SECONDS, concurrent=True) is not None
    except (TimeoutError, MemoryError):
        return None


def translate(source: str, *, ignore_case: bool = False) -> Pattern:
    parts = ["(?i)"] if ignore_case else []
    # The size of each open group, and of the last thing that a count could repeat.
    sizes, last = [0], 0
    for token in _TOKEN.finditer(utf16(source)):
        text = token[0]
        if token["repeat"]:
            if not last:
                raise BadPatternError(f'"{text}" has nothing to repeat')
            sizes[-1] += last * int(token["least"] or 1)
            last = 0
        elif token["open"]:
            sizes.append(1)
            last = 0
        elif text == ")":
            if len(sizes) == 1:
                raise BadPatternError('a ")" closes nothing')
            last = sizes.pop()
            sizes[-1] += last
        else:
            last = int(text not in ("^", "$", "|", r"\b", r"\B"))
            sizes[-1] += 1
            text = _atom(token)
        parts.append(text)
        if sizes[-1] > MAX_SIZE:
            break
    return Pattern("".join(parts), sum(sizes))


def _atom(token: re.Match[str]) -> str:
    text = token[0]
    if text in _FIXED:
        return _FIXED[text]
    if group := token["group"] or token["name"]:
        # In JavaScript a group that took no part matches nothing, rather than failing.
        return rf"(?({group})\g<{group}>)"
    if text in ("[", "\\"):
        raise BadPatternError(f'a "{text}" is not finished')
    if not token["set"]:
        return _written(_ranges(text))
    is_negated = text.startswith("[^")
    return _written(list(_members(text[1 + is_negated : -1])), is_negated)


def _members(inside: str) -> Iterator[tuple[int, int]]:
    members = _CLASS_MEMBER.findall(inside)[::-1]
    while members:
        first = _ranges(members.pop())
        if len(members) < 2 or members[-1] != "-":
            yield from first
            continue
        members.pop()
        last = _ranges(members.pop())
        (low, also_low), (high, also_high) = first[0], last[0]
        if len(first) + len(last) > 2 or low != also_low or high != also_high:
            yield from [*first, (ord("-"), ord("-")), *last]
        elif low > high:
            raise BadPatternError("a range runs backwards")
        else:
            yield low, high


def _ranges(member: str) -> Ranges:
    if len(member) == 1:
        return [(ord(member), ord(member))]
    kind, rest = member[1], member[2:]
    if kind in "dws":
        return _CLASSES[kind]
    if kind in "DWS":
        ranges = _CLASSES[kind.lower()]
        starts, ends = (
            [0, *(high + 1 for _, high in ranges)],
            [*(low - 1 for low, _ in ranges), _LAST],
        )
        return [(start, end) for start, end in zip(starts, ends, strict=True) if start <= end]
    if kind in "01234567":
        code = int(member[1:], 8)
    elif rest:
        code = ord(rest) % 32 if kind == "c" else int(rest, 16)
    else:
        code = _CONTROLS.get(kind, ord(kind))
    return [(code, code)]


def _written(ranges: Ranges, is_negated: bool = False) -> str:
    if not ranges:
        ranges, is_negated = [(0, _LAST)], not is_negated
    members = (rf"\u{low:04x}" + rf"-\u{high:04x}" * (low != high) for low, high in ranges)
    return f"[{'^' * is_negated}{''.join(members)}]"
