"""JSON as it is stored: kept as text, and parsed only by those who look inside."""

import hashlib
import math
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import msgspec

from formgate.domain.errors import InvalidError, LimitExceededError
from formgate.domain.text import storable

# Real forms nest about 20 deep. The limit keeps every recursive walk far from Python's own.
MAX_DEPTH = 100
MAX_METADATA_LENGTH = 16_000
_CONTAINERS = (dict, list)


class Document:
    def __init__(self, text: str) -> None:
        self.text = text

    @classmethod
    def of(cls, value: object) -> "Document":
        document = cls(msgspec.json.encode(value, enc_hook=embed).decode())
        document.__dict__["value"] = value
        return document

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def value(self) -> Any:
        return msgspec.json.decode(self.text)

    @cached_property
    def digest(self) -> str:
        """Equal for equal content, in any key order. Unlike Python, it tells `true` from `1`."""
        content = msgspec.json.encode(self.value, order="sorted", enc_hook=_content)
        return hashlib.sha256(content).hexdigest()


EMPTY = Document("{}")


def checked_metadata(metadata: Document) -> Document:
    if type(metadata.value) is not dict or len(metadata.text) > MAX_METADATA_LENGTH:
        raise InvalidError(
            f"Metadata is a JSON object of at most {MAX_METADATA_LENGTH:,} characters.",
            ["metadata"],
        )
    return metadata


def merged_metadata(
    stored: Document, changes: Document | None, *, protected: Collection[str] = ()
) -> Document:
    """Merges at the top level, except for the protected keys. Null takes a key out."""
    if changes is None:
        return stored
    wanted = checked_metadata(changes).value
    both = stored.value | {key: value for key, value in wanted.items() if key not in protected}
    return checked_metadata(Document.of({k: v for k, v in both.items() if v is not None}))


def embed(document: Document) -> msgspec.Raw:
    """An encoding hook that passes a nested document through unparsed."""
    return msgspec.Raw(document.text)


def _content(document: Document) -> Any:
    return document.value


def storable_json(value: Any, depth: int = 0) -> Any:
    """A copy of a parsed JSON value that every supported database can hold."""
    if isinstance(value, str):
        return storable(value)
    if type(value) is int:
        return value
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidError("A number is too large for JSON, or is not a number.")
    if not isinstance(value, _CONTAINERS):
        return value
    if depth >= MAX_DEPTH:
        raise LimitExceededError(f"JSON may be nested at most {MAX_DEPTH} levels deep.")
    if isinstance(value, list):
        return [storable_json(item, depth + 1) for item in value]
    return {storable(key): storable_json(item, depth + 1) for key, item in value.items()}


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value
