"""Inputs in which a field that is left out keeps its value."""

from typing import TypeVar

import strawberry
from msgspec import UNSET, UnsetType

from formgate.domain.errors import InvalidError

T = TypeVar("T")

KEEPS = "A field that is left out keeps its value; null clears it."


def given(field: strawberry.Some[T] | None) -> T | UnsetType:
    return UNSET if field is None else field.value


def not_cleared(field: strawberry.Some[T | None] | None, name: str) -> T | UnsetType:
    if field is None:
        return UNSET
    if field.value is None:
        raise InvalidError(f"`{name}` can't be null. Leave it out to keep its value.", [name])
    return field.value
