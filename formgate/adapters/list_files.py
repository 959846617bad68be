"""A data list's items, from and to CSV and JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from formgate.adapters.encodings import UNCLEAR_ENCODING, encoding_of
from formgate.adapters.list_tables import (
    FOR_LABEL,
    ListFileError,
    item_rows,
    layout_of,
    tidy,
)
from formgate.adapters.sheets.csv import as_typed, line
from formgate.domain.data_lists import (
    DEFAULT,
    MAX_ITEM_TEXT,
    MAX_ITEMS,
    DataList,
    ListItem,
    as_locale,
)
from formgate.domain.list_layouts import VALUE, Layout, LayoutChoice
from formgate.domain.spreadsheets import is_error_value
from formgate.domain.text import fold
from formgate.surveyjs.definitions import item_text

_MAX_REPORTED = 10

# Where it is in the file, its value, and its labels.
_Entry = tuple[str, str, dict[str, str]]


def decoded(data: bytes, encoding: str | None) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ListFileError("This is a workbook. Save it as CSV.")
    if (found := encoding_of(data, encoding)) is None:
        raise ListFileError(UNCLEAR_ENCODING)
    return data.decode(found)


def layout_for(text: str, data_list: DataList, chosen: LayoutChoice) -> Layout | None:
    """How a CSV is laid out. None for JSON."""
    if re.match(r'\s*(\[\s*([\[\]{"]|[-0-9.]+\s*[,\]])|\{\s*")', text := _bare(text)):
        return None
    return layout_of(text, (data_list.default_locale, *data_list.locales), chosen)


def read_items(text: str, layout: Layout | None, default_locale: str) -> list[ListItem]:
    if layout is None:
        return items_of(_parsed(_bare(text)), default_locale)
    if not (items := _items(_of_csv(_bare(text), layout), default_locale)):
        raise ListFileError(
            f"The file has no rows{' below its header' if layout.header_row else ''}."
        )
    return items


def items_of(value: Any, default_locale: str) -> list[ListItem]:
    """From JSON that is already parsed."""
    return _items(_of_json(value), default_locale)


def as_csv(items: Sequence[ListItem], locales: Sequence[str]) -> str:
    names = [DEFAULT, *locales]
    rows = ([item.value, *(item.labels.get(name, "") for name in names)] for item in items)
    return "".join(map(line, (["value", *names], *rows)))


def _items(entries: Iterator[_Entry], default_locale: str) -> list[ListItem]:
    items, places, problems = list[ListItem](), dict[str, str](), list[str]()
    for place, value, labels in entries:
        if len(items) >= MAX_ITEMS:
            raise ListFileError(f"A list has at most {MAX_ITEMS:,} items.")
        labels = {locale: label for locale, label in labels.items() if label}
        if (own := labels.pop(default_locale, None)) and labels.setdefault(DEFAULT, own) != own:
            problems.append(f'{place}, "{default_locale}": it differs from the default label.')
        if not value:
            problems.append(f'{place}, "value": it is empty.')
        elif (first := places.setdefault(fold(value), place)) != place:
            problems.append(f'{place}, "value": "{value[:40]}" repeats {first.lower()}.')
        if DEFAULT not in labels:
            problems.append(f'{place}, "{DEFAULT}": the label is empty.')
        for name, text in {"value": value, **labels}.items():
            if len(text) > MAX_ITEM_TEXT:
                problems.append(f'{place}, "{name}": it has over {MAX_ITEM_TEXT} characters.')
        items.append(ListItem(value, labels))
    if problems:
        more = len(problems) - _MAX_REPORTED
        rest = [f"There are {more:,} more problems."] if more > 0 else []
        raise ListFileError("\n".join([*problems[:_MAX_REPORTED], *rest]))
    return items


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise ListFileError(f"This is not valid JSON. {error}.") from None


def _of_json(listed: Any) -> Iterator[_Entry]:
    if type(listed) is not list:
        raise ListFileError('Expected a list such as [{"value": "a", "labels": {"default": "A"}}].')
    for number, entry in enumerate(listed, 1):
        place, given = f"Item {number}", entry if type(entry) is dict else {"value": entry}
        fields = {name.strip().lower(): content for name, content in given.items()}
        value = _text(fields.pop("value", None))
        if unknown := fields.keys() - {"labels", *FOR_LABEL}:
            raise ListFileError(
                f'{place} has "{min(unknown)[:40]}". Expected "value" and "labels".'
            )
        labels = next(iter(fields.values()), value)
        named = labels.items() if type(labels) is dict else [(DEFAULT, labels)]
        yield place, value, {_label_name(name, place): _text(label) for name, label in named}


def _of_csv(text: str, layout: Layout) -> Iterator[_Entry]:
    has_labels = any(column.holds not in (None, VALUE) for column in layout.columns)
    for number, cells in item_rows(text, layout):
        if stray := next(filter(None, cells[len(layout.columns) :]), None):
            raise ListFileError(
                f'Row {number} has "{stray[:40]}" under no heading. Is a quote missing?'
            )
        pairs = zip(layout.columns, cells, strict=False)
        labels = {column.holds: as_typed(cell) for column, cell in pairs if column.holds}
        if error := next(filter(is_error_value, labels.values()), None):
            raise ListFileError(f"Row {number} has {error}, which is a spreadsheet's error.")
        value = labels.pop(VALUE, "")
        yield f"Row {number}", value, labels if has_labels else {DEFAULT: value}


def _bare(text: str) -> str:
    """Fixed-width exports pad with NUL, and DOS ends a file with SUB."""
    return text.replace("\0", "").removeprefix("\ufeff").removesuffix("\x1a")


def _label_name(heading: str, place: str) -> str:
    name = DEFAULT if heading.strip().lower() in FOR_LABEL else as_locale(heading)
    if name is None:
        raise ListFileError(
            f'{place}: "{heading[:40]}" is neither "{DEFAULT}" nor a language code such as de.'
        )
    return name


def _text(value: Any) -> str:
    return tidy(item_text(value))
