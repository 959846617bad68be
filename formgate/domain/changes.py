from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from msgspec import UNSET

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Entity = TypeVar("Entity", bound="DataclassInstance")


def with_changes(entity: Entity, changes: object) -> Entity:
    """A copy, with each field of `changes` that is set."""
    return replace(entity, **{k: v for k, v in vars(changes).items() if v is not UNSET})
