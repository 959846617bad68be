"""Finds the separator, the header and the columns of a data list's CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from statistics import median_low
from unicodedata import normalize

from formgate.domain.data_lists import DEFAULT, as_locale
from formgate.domain.errors import InvalidError
from formgate.domain.list_layouts import HEADER_WITHIN, VALUE, Column, Layout, LayoutChoice
from formgate.domain.text import searchable, storable

FOR_LABEL = (DEFAULT, "label", "text", "name")
_FOR_VALUE = (VALUE, "code", "id", "key")
# Words that make a first row likelier a header than an item.
_USUAL_HEADINGS = frozenset(
    (
        *_FOR_VALUE,
        *FOR_LABEL,
        *("city", "town", "country", "state", "region", "language", "department", "company"),
        *("school", "product", "category", "title", "description", "option", "choice", "item"),
        *("cities", "countries", "stadt", "ort", "land", "ville", "pays", "nom", "ciudad", "pais"),
    )
)
_TITLE_WITHIN = 6
_MAX_COLUMNS = 200
_SAMPLES = 3
_SEPARATORS = ",;\t|"
# For a list with one item on each line, which may have commas in it.
_NO_SEPARATOR = "\x1f"
# How Excel is told the separator, on the first line.
_SEPARATOR_HINT = re.compile(r'\A"?sep=.?"?[,;]*[\r\n]+', re.IGNORECASE)

# With its number in the file, from 1.
Row = tuple[int, list[str]]


class ListFileError(InvalidError):
    def __init__(self, message: str) -> None:
        super().__init__(f"{message} Nothing was imported.")


def item_rows(text: str, layout: Layout) -> Iterator[Row]:
    held = Counter(column.holds for column in layout.columns if column.holds)
    for name, times in held.items():
        if times > 1:
            raise ListFileError(f'Two columns are for "{name}".')
    if VALUE not in held:
        raise ListFileError("Choose the column that has the values.")
    return (row for row in _rows(text, layout.separator) if row[0] > layout.header_row)


def layout_of(text: str, locales: Collection[str], chosen: LayoutChoice) -> Layout:
    heads = {each: _head(text, each) for each in (_NO_SEPARATOR, *_SEPARATORS)}
    named = [(each, row) for each in _SEPARATORS if (row := _named_header(heads[each]))]
    if named:
        separator, (found, _) = min(named, key=lambda each: (each[1][0], -len(each[1][1])))
    else:
        separator = max(heads, key=lambda each: _usual_width(heads[each]))
        found = _likely_header(heads[separator])
    header_row = found if chosen.header_row is None else chosen.header_row
    headings = dict(heads[separator]).get(header_row, [])
    body = [row for row in heads[separator] if row[0] > header_row]
    # A cell beyond these has slipped, which the reader reports.
    width = _width(headings) if named and header_row == found else _usual_width(body)
    width = max(width, _width(headings), 1)
    if width > _MAX_COLUMNS:
        raise ListFileError(f"A list's file has at most {_MAX_COLUMNS} columns.")
    headings = (headings + [""] * width)[:width]
    cells = [[row[i] for _, row in body if i < len(row) and row[i]] for i in range(width)]
    holds, is_sure = _proposed(headings, cells, locales)
    if chosen.columns is not None:
        if any(not 0 <= index < width for index in chosen.columns):
            raise ListFileError(f"The file's columns have the indexes 0 to {width - 1}.")
        holds = dict(chosen.columns)
    columns = [Column(i, headings[i], cells[i][:_SAMPLES], holds.get(i)) for i in range(width)]
    is_said = chosen.columns is not None or (chosen.header_row is not None and width == 1)
    return Layout(separator, header_row, columns, not (is_said or (named and is_sure)))


def tidy(text: str) -> str:
    return " ".join(normalize("NFC", storable(text)).split())


def _named_header(head: list[Row]) -> Row | None:
    """The first row with a heading for values. Below other items, "ID" is Idaho."""
    for place, (number, cells) in enumerate(head):
        words = {cell.lower() for cell in cells}
        is_first = all(_filled(above) < _filled(cells) for _, above in head[:place])
        if VALUE in words or (words & {*_FOR_VALUE} and (is_first or words & {*FOR_LABEL})):
            return number, cells
    return None


def _likely_header(head: list[Row]) -> int:
    """The last row that is no item. In doubt there is none, which loses nothing."""
    usual = _usual_width(head)
    # Above one column, a title is as wide as the table. An empty row sets it off.
    for (above, _), (number, cells) in pairwise(head[:_TITLE_WITHIN]):
        if number > above + 1 and searchable(cells[0]) in _USUAL_HEADINGS:
            return number
    # A title is narrower than its table.
    table = head[next((i for i, (_, row) in enumerate(head) if _filled(row) * 2 > usual), 0) :]
    if not table:
        return 0
    (number, first), rest = table[0], [row for _, row in table[1:]]

    def stands_out(index: int, has_form: Callable[[str], bool]) -> bool:
        below = [row[index] for row in rest if index < len(row)]
        return bool(below) and all(map(has_form, below)) and not has_form(first[index])

    is_header = any(
        _is_usual_heading(cell) or stands_out(index, str.isdigit) or stands_out(index, str.isupper)
        for index, cell in enumerate(first)
    )
    return number if is_header else number - 1 if table != head else 0


def _is_usual_heading(cell: str) -> bool:
    """Whether it is like "City" or "City name". "Mexico City" is an item."""
    *before, last = searchable(cell).replace("_", " ").split(" ")
    return last in ((*_FOR_VALUE, *FOR_LABEL) if before else _USUAL_HEADINGS)


def _proposed(
    headings: list[str], cells: list[list[str]], locales: Collection[str]
) -> tuple[dict[int, str], bool]:
    """What each column holds, and whether the headings leave no doubt of it."""

    def label_in(heading: str) -> str | None:
        locale = as_locale(heading) or ""
        # Of three letters, "zip" or "url" is likelier than a language that the list lacks.
        is_locale = locale in locales or len(locale.partition("-")[0]) == 2
        return DEFAULT if heading in FOR_LABEL else locale if is_locale else None

    lowered = [heading.lower() for heading in headings]
    # "id" is Indonesian too, so it is the value only where nothing else is.
    named = next((lowered.index(name) for name in _FOR_VALUE if name in lowered), None)
    at = named or 0
    labels = {i: name for i, text in enumerate(lowered) if i != at and (name := label_in(text))}
    others = [i for i in range(len(headings)) if i != at and (headings[i] or cells[i])]
    is_sure = named is not None and bool(labels or not others)
    are_codes = named is not None or 2 * sum(map(str.istitle, cells[at])) < len(cells[at])
    if not labels and others and are_codes:
        labels = {others[0]: DEFAULT}
    return {at: VALUE, **labels}, is_sure


def _head(text: str, separator: str) -> list[Row]:
    head: list[Row] = []
    # By a wrong separator, quotes are out of place.
    with suppress(ListFileError):
        head.extend(islice(_rows(text, separator), HEADER_WITHIN + _SAMPLES))
    return head


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Those that aren't empty."""
    lines, number = io.StringIO(_SEPARATOR_HINT.sub("\n", text), newline=""), 0
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            if any(row := list(map(tidy, cells))):
                yield number, row
    except csv.Error:
        raise ListFileError(
            f"Row {number + 1} has a quote out of place, or one that isn't closed."
        ) from None


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _width(cells: list[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def _usual_width(rows: list[Row]) -> int:
    return median_low([len(cells) for _, cells in rows] or [0])
