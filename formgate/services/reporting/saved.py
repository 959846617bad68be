"""The rules that views and presets share."""

from collections.abc import Sequence
from typing import Any

from formgate.domain.errors import ConflictError, LimitExceededError
from formgate.domain.reporting import MAX_SAVED, Saved
from formgate.domain.text import fold


def check_room(saved: Saved[Any], siblings: Sequence[Saved[Any]], what: str) -> None:
    others = [other for other in siblings if other.id != saved.id]
    if any(fold(other.name) == fold(saved.name) for other in others):
        raise ConflictError(f"Another {what} has this name.", ["name"])
    if len(others) >= MAX_SAVED:
        raise LimitExceededError(f"There can be at most {MAX_SAVED} {what}s. Delete one first.")
