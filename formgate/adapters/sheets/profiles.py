"""Finds one type for each column, for the formats that must know it before the first row."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from math import inf
from typing import Any

from formgate.adapters.sheets import Heading
from formgate.adapters.sheets.cells import as_day, some_of
from formgate.surveyjs.columns import CellType

# Up to here a double holds every whole number.
MAX_EXACT = 2**53

_TYPES: dict[type, CellType] = {
    bool: CellType.BOOLEAN,
    int: CellType.NUMBER,
    float: CellType.NUMBER,
    datetime: CellType.INSTANT,
}


@dataclass(slots=True)
class Profile:
    """What the cells of a column have been so far."""

    heading: Heading
    # The format's range.
    earliest_day: date = date.min
    max_integer: int = MAX_EXACT
    max_float: float = inf

    found: set[CellType] = field(default_factory=set)
    largest_integer: int = 0
    # Whether every number is an integer that the format holds, though perhaps written like 3.0.
    whole: bool = True

    def add(self, cells: Sequence[Any]) -> None:
        if self.heading.type is CellType.TEXT:
            return
        classes = set(map(type, cells)) - {type(None)}
        if int in classes:
            largest = max(abs(cell) for cell in cells if type(cell) is int)
            self.largest_integer = max(self.largest_integer, largest)
        if float in classes:
            sizes = [abs(cell) for cell in cells if type(cell) is float]
            self.whole &= max(sizes) <= MAX_EXACT and all(map(float.is_integer, sizes))
            if max(sizes) > self.max_float:
                self.found.add(CellType.TEXT)
        if self.heading.type is not CellType.DATE:
            self.found |= {_TYPES.get(each, CellType.TEXT) for each in classes}
        elif not all(cell is None or as_day(cell, self.earliest_day) for cell in cells):
            self.found.add(CellType.TEXT)

    @property
    def type(self) -> CellType:
        """Holds every cell unchanged. Never ANY."""
        types = (self.found | {self.heading.type}) - {CellType.ANY}
        too_large = self.largest_integer > (self.max_integer if self.whole else MAX_EXACT)
        return types.pop() if len(types) == 1 and not too_large else CellType.TEXT


def misfit_notes(profiles: Sequence[Profile]) -> list[str]:
    names = [
        each.heading.name for each in profiles if each.heading.type not in (each.type, CellType.ANY)
    ]
    if not names:
        return []
    return [f"Written as text, because an answer doesn't fit the column's type: {some_of(names)}."]
