"""Variable names that SPSS accepts."""

import unicodedata
from collections.abc import Sequence

import regex

from formgate.adapters.sheets.cells import cut

MAX_NAME_BYTES = 64
_RESERVED = ("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with")
_NOT_IN_A_NAME = regex.compile(r"[^\p{L}\p{M}0-9_.]+")


def variable_names(wanted: Sequence[str]) -> list[str]:
    """A name that is legal as it stands is never given to another variable."""
    stems = [_legal(name) for name in wanted]
    names = list(stems)
    taken = set(_RESERVED)
    last_number: dict[str, int] = {}
    for at in sorted(range(len(stems)), key=lambda at: stems[at] != wanted[at]):
        stem = stems[at]
        while _folded(names[at]) in taken:
            last_number[stem] = last_number.get(stem, 1) + 1
            suffix = f"_{last_number[stem]}"
            names[at] = cut(stem, MAX_NAME_BYTES - len(suffix)) + suffix
        taken.add(_folded(names[at]))
    return names


def _legal(name: str) -> str:
    name = _NOT_IN_A_NAME.sub("_", name)
    return cut(name if name[:1].isalpha() else f"v{name}", MAX_NAME_BYTES).rstrip("._")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
