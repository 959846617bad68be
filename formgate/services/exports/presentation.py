"""Applies an export's options to its cells and headers, alike for every format."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta, tzinfo
from typing import Any

from formgate.adapters.sheets import Batch, Heading, Sheet
from formgate.domain.clock import time_zone
from formgate.domain.exports import (
    ExportFormat,
    ExportHeaders,
    ExportOptions,
    ExportValues,
)
from formgate.services.exports.labelling import Labeller, Labelling
from formgate.surveyjs.columns import CellType, Column
from formgate.surveyjs.table.questions import choice_key

Convert = Callable[[Any], Any]

_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_NAMES_IN_A_NOTE = 5
_MICROSECOND = timedelta(microseconds=1)


def present(
    raw: Sheet,
    columns: list[Column],
    labelling: Labelling,
    options: ExportOptions,
    notes: list[str],
) -> Sheet:
    """Each batch of `raw` ends with one more column, which has the rows themselves."""
    zone = time_zone(options.time_zone)
    values = ExportValues.CODES if options.format is ExportFormat.SPSS else options.values
    coded = _codable(raw, columns, notes) if values is ExportValues.CODES else set()
    if relabelled := [column.key for column in columns if labelling.is_relabelled(column)]:
        notes.append(
            f"Labels changed between versions of the form in: {_some_of(relabelled)}. An export "
            "of labels has the one that each respondent saw, and the codebook lists them all."
        )
    titles = list(map(labelling.title, columns))
    is_titled = options.headers is ExportHeaders.TITLES
    names = _distinct(titles, columns) if is_titled else [column.key for column in columns]
    headings: list[Heading] = []
    labellers: list[tuple[int, Labeller]] = []
    conversions: list[tuple[int, Convert]] = []
    for place, (column, name, title) in enumerate(zip(columns, names, titles, strict=True)):
        heading = Heading(name, column.type, title)
        if column.type is CellType.INSTANT:
            conversions.append((place, _in_zone(zone)))
        elif place in coded:
            heading = replace(
                heading,
                type=CellType.NUMBER,
                value_labels=labelling.value_labels(column),
                value_label_endings=labelling.value_label_endings(column),
            )
            codes = {choice_key(category.value): category.code for category in column.categories}
            conversions.append((place, _as_code(codes)))
        elif values is ExportValues.LABELS and (labeller := labelling.labeller(column)):
            heading = replace(heading, type=CellType.TEXT)
            labellers.append((place, labeller))
        if options.flatten_line_breaks and column.root:
            conversions.append((place, _on_one_line))
        headings.append(heading)

    def batches() -> Iterator[Batch]:
        for *batch, rows in raw.batches():
            for place, label in labellers:
                cells = zip(batch[place], rows, strict=True)
                batch[place] = [None if cell is None else label(cell, row) for cell, row in cells]
            for place, convert in conversions:
                batch[place] = [None if cell is None else convert(cell) for cell in batch[place]]
            yield batch

    return replace(raw, headings=headings, batches=batches, time_zone=zone)


def _distinct(titles: Sequence[str], columns: Sequence[Column]) -> list[str]:
    names: dict[str, str] = {}
    for title, column in zip(titles, columns, strict=True):
        name = title
        # The key tells apart columns with one title, and doesn't depend on their order.
        while name.casefold() in names:
            name = f"{name} ({column.key})"
        names[name.casefold()] = name
    return list(names.values())


def _some_of(keys: Sequence[str]) -> str:
    more = f" and {len(keys) - _NAMES_IN_A_NOTE} more" if keys[_NAMES_IN_A_NOTE:] else ""
    return ", ".join(keys[:_NAMES_IN_A_NOTE]) + more


def _codable(raw: Sheet, columns: Sequence[Column], notes: list[str]) -> set[int]:
    """The columns in which every answer has a code. Codes among values could be taken for them."""
    listed = {
        place: {choice_key(category.value) for category in column.categories}
        for place, column in enumerate(columns)
        if column.categories
    }
    uncoded: set[int] = set()
    for batch in raw.batches() if listed else ():
        for place in listed.keys() - uncoded:
            if not listed[place].issuperset(choice_key(c) for c in batch[place] if c is not None):
                uncoded.add(place)
    if keys := [columns[place].key for place in sorted(uncoded)]:
        notes.append(
            "These columns hold lists, or answers that the form doesn't list, so they have values "
            f"rather than codes: {_some_of(keys)}."
        )
    return listed.keys() - uncoded


def _as_code(codes: dict[str, int]) -> Convert:
    return lambda cell: codes[choice_key(cell)]


def _in_zone(zone: tzinfo) -> Convert:
    """To the second. Instants arrive in UTC, and this is three times as fast as `replace`."""
    if str(zone) == "UTC":
        return lambda instant: instant - _MICROSECOND * instant.microsecond
    return lambda instant: (instant - _MICROSECOND * instant.microsecond).astimezone(zone)


def _on_one_line(cell: Any) -> Any:
    return _LINE_BREAK.sub(" ", cell) if type(cell) is str else cell
