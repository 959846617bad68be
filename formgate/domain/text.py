"""Rules for the text that users bring."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from itertools import chain, count, filterfalse

from formgate.domain.errors import InvalidError

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Accents, and the points of Hebrew and Arabic. Other scripts' marks make another letter.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]")
# Letters that Unicode doesn't take apart, as people type them without. Stored search text depends
# on this, so a change needs a migration. `codegen/src/search.ts` has the same.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("łøđðħŧıȷŋĸəɛɔƒɓɗƙƴƶǥ", "loddhtijnkeeofbdkyzg", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("\u2018\u2019\u02bb\u02bc", "'")
)


def storable(text: str) -> str:
    """PostgreSQL refuses U+0000, and half a surrogate pair has no UTF-8 form."""
    return text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)


def fold(text: str) -> str:
    """The same for any letter case. Done here, as SQL folds case differently everywhere."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def searchable(text: str) -> str:
    """The form in which text is searched: folded, and without accents. Łódź becomes lodz."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text)))
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))


def search_term(text: str) -> str:
    """Return typed text as a search compares it. A lone accent stays, or it would match all."""
    return searchable(text) or text


def alphabetical(text: str) -> str:
    """A sort key that puts É beside E."""
    return "".join(
        c for c in unicodedata.normalize("NFKD", searchable(text)) if not unicodedata.combining(c)
    )


def slug_of(name: str, taken: Collection[str]) -> str:
    """One that isn't taken."""
    plain = re.sub("[^a-z0-9]+", "-", alphabetical(name))[:90].strip("-") or "item"
    return _first_free(plain, lambda number: f"{plain}-{number}", lambda slug: slug in taken)


def free_name(name: str, taken: Iterable[str]) -> str:
    used = set(map(fold, taken))
    return _first_free(
        name, lambda number: f"{name[:90]} ({number})", lambda each: fold(each.strip()) in used
    )


def _first_free(first: str, numbered: Callable[[int], str], is_taken: Callable[[str], bool]) -> str:
    return next(filterfalse(is_taken, chain([first], map(numbered, count(2)))))


def checked_name(name: str, field: str = "name") -> str:
    name = name.strip()
    if not 2 <= len(name) <= 100:
        raise InvalidError("A name has 2 to 100 characters.", [field])
    return name


def checked_description(description: str | None, field: str = "description") -> str | None:
    description = (description or "").strip()
    if len(description) > 500:
        raise InvalidError(f"A {field} has at most 500 characters.", [field])
    return description or None
