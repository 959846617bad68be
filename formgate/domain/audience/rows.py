"""Reads a row of a file as a person, once its columns are settled."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from formgate.domain.audience.formats import FORMATS, day_of, readings_for
from formgate.domain.audience.imports import ColumnRole, ImportColumn
from formgate.domain.audience.mapping import OTHER, OTHER_TEXT, TEST_HEADING
from formgate.domain.audience.people import Audience, MatchKey
from formgate.domain.audience.properties import Property, PropertyType, Value
from formgate.domain.audience.spellings import Cell, bare_address, is_missing, yes_or_no
from formgate.domain.errors import InvalidError
from formgate.domain.spreadsheets import is_error_value
from formgate.domain.text import fold

# What a spreadsheet makes of a long number.
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+")
_MOST_EXACT = 10**15
_LIST_SEPARATORS = ("|", "\n", ";", ",")

_Read = Callable[[Sequence[Cell]], Value | None]


class RowReader:
    def __init__(self, audience: Audience, columns: Sequence[ImportColumn]) -> None:
        self._audience = audience
        self._width = len(columns)
        self._identifying = next(c for c in columns if c.role is ColumnRole.IDENTIFIER)
        self._used = [column for column in columns if column.role is not ColumnRole.SKIP]
        self._test_marks = [column.index for column in columns if column.header == TEST_HEADING]
        self._readers = {
            each.variable_name: _reader(each, own)
            for each in audience.properties
            if (own := [column for column in columns if column.variable_name == each.variable_name])
        }

    def written_identifier(self, cells: Sequence[Cell]) -> str:
        return "".join(map(str, cells[self._identifying.index :][:1]))

    def is_test(self, cells: Sequence[Cell]) -> bool:
        """By the column that a download of people has."""
        return any(yes_or_no(str(cells[i])) for i in self._test_marks if i < len(cells))

    def read(self, cells: Sequence[Cell]) -> tuple[str, dict[str, Value]]:
        """Their identifier, and the values that are filled in."""
        if any(cell != "" for cell in cells[self._width :]):
            raise InvalidError("It has more cells than the header. Is a quote missing?")
        cells = [*cells, *[""] * (self._width - len(cells))]
        for column in self._used:
            if type(cell := cells[column.index]) is str and is_error_value(cell):
                raise InvalidError(
                    f"In {column.name}, {cell} is a spreadsheet's error. Mend or empty the cell."
                )
        identifier = self._identifier(cells[self._identifying.index])
        values = {name: v for name, read in self._readers.items() if (v := read(cells)) is not None}
        if key := self._audience.key_property:
            self._audience.check_identifier(key, identifier, values.pop(key.variable_name, None))
        if (holder := self._audience.address_property) and holder.variable_name in values:
            written = str(values.pop(holder.variable_name))
            if not is_missing(written):
                values[holder.variable_name] = MatchKey.EMAIL.identifier(bare_address(written))
        return identifier, values

    def _identifier(self, cell: Cell) -> str:
        text, match_key = str(cell), self._audience.match_key
        if not text:
            raise InvalidError(f"There is nothing in {self._identifying.name}.")
        if match_key is MatchKey.EMAIL:
            return match_key.identifier(bare_address(text))
        if _ROUNDED.fullmatch(text) or (not isinstance(cell, str) and abs(cell) >= _MOST_EXACT):
            raise InvalidError("A spreadsheet has rounded this id. Store the column as text.")
        return match_key.identifier(text)


def items_of(cell: str, is_listed: Callable[[str], bool] = lambda _: False) -> list[str]:
    """Several choices in one cell. A choice may itself have a comma in it."""
    with suppress(msgspec.DecodeError):
        return list(map(str, msgspec.json.decode(cell, type=list[str | int | float])))
    ways = [
        [item.strip() for item in cell.split(separator) if item.strip()]
        for separator in _LIST_SEPARATORS
        if separator in cell
    ]
    fitting = (way for way in ([cell], *ways) if all(map(is_listed, way)))
    return next(fitting, ways[0] if ways else [cell])


def _reader(target: Property, columns: Sequence[ImportColumn]) -> _Read:
    if target.type.has_choices:
        return _Choices(target, columns).read
    (column,) = columns

    def read(cells: Sequence[Cell]) -> Value | None:
        cell = cells[column.index]
        if target.type is PropertyType.TEXT:
            return target.value_of(cell)
        if cell == "" or is_missing(str(cell)):
            return None
        if (meant := _meant(target.type, column, cell)) is None:
            raise _misfit(target, column, cell)
        return target.value_of(meant)

    return read


def _meant(type: PropertyType, column: ImportColumn, cell: Cell) -> Any:
    if type is PropertyType.BOOLEAN:
        return yes_or_no(str(cell))
    if type is PropertyType.NUMBER and not isinstance(cell, str):
        return cell
    reading = readings_for(type)(str(cell))[column.format is FORMATS[type][1]]
    if reading is None or type is PropertyType.NUMBER:
        return reading
    if type is PropertyType.DATE:
        return day_of(reading)
    return reading if "T" in reading else f"{reading}T00:00"


def _misfit(target: Property, column: ImportColumn, cell: Cell) -> InvalidError:
    how = column.format and column.format.name.lower().replace("_", " ")
    return InvalidError(target.misfit(cell).message + (f" Its format is: {how}." if how else ""))


class _Choices:
    """From one column that names them, from a column of ticks for each, or from both."""

    def __init__(self, target: Property, columns: Sequence[ImportColumn]) -> None:
        self._target = target
        self._is_multiple = target.type is PropertyType.MULTIPLE_CHOICE
        self._listed = {fold(choice): choice for choice in target.choices}
        self._named = [column for column in columns if column.role is ColumnRole.PROPERTY]
        self._ticks = [column for column in columns if column.role is ColumnRole.CHOICE]
        has_text = self._is_multiple and OTHER_TEXT not in self._listed
        self._text = next((c for c in self._ticks if has_text and c.choice == OTHER_TEXT), None)
        if self._text:
            self._ticks.remove(self._text)

    def read(self, cells: Sequence[Cell]) -> Value | None:
        chosen = [item for column in self._named for item in self._items(str(cells[column.index]))]
        ticked = [c.choice or "" for c in self._ticks if _is_ticked(c, str(cells[c.index]))]
        chosen += self._with_other(ticked, cells) if self._is_multiple else ticked
        chosen = list(dict.fromkeys(self._listed.get(fold(item), item) for item in chosen))
        if self._is_multiple or not chosen:
            return self._target.value_of(chosen)
        if len(chosen) > 1:
            raise InvalidError(f"{self._target.label} takes one choice, not {len(chosen)}.")
        return self._target.value_of(chosen[0])

    def _items(self, cell: str) -> list[str]:
        is_meant = self._target.allows_other or fold(cell) in self._listed
        if not cell or (is_missing(cell) and not is_meant):
            return []
        return (
            items_of(cell, lambda item: fold(item) in self._listed) if self._is_multiple else [cell]
        )

    def _with_other(self, ticked: list[str], cells: Sequence[Cell]) -> list[str]:
        label, allows_other = self._target.label, self._target.allows_other
        has_tick = any(choice.lower() == OTHER for choice in ticked)
        text = str(cells[self._text.index]) if self._text else ""
        if text and not allows_other:
            raise InvalidError(f'{label} takes no "Other" text.')
        if text and not has_tick:
            raise InvalidError(f'{label} has an "Other" text, but "Other" is not ticked.')
        if has_tick and allows_other and OTHER not in self._listed:
            if self._text is None:
                raise InvalidError(f'{label} has "Other" ticked, but no column for its text.')
            ticked = [choice for choice in ticked if choice != OTHER]
        return [*ticked, *(items_of(text) if text.startswith('["') else [text] if text else [])]


def _is_ticked(column: ImportColumn, cell: str) -> bool:
    if (is_ticked := yes_or_no(cell)) is None and cell and not is_missing(cell):
        raise InvalidError(f'In {column.name}, "{cell:.60}" is neither a tick nor a blank.')
    return bool(is_ticked)
