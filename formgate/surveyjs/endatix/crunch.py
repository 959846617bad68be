"""The table as Crunch takes it: ids for choices, two columns for a range, and short aliases."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from formgate.surveyjs.columns import Category, CellType, Column
from formgate.surveyjs.endatix.catalog import ListKey, list_of
from formgate.surveyjs.endatix.fields import LEADING_KEYS, Field, Kind
from formgate.surveyjs.endatix.headings import column_of
from formgate.surveyjs.endatix.limits import check_distinct
from formgate.surveyjs.endatix.questions import token
from formgate.surveyjs.endatix.rows import RowReader
from formgate.surveyjs.endatix.shoji import Shoji
from formgate.surveyjs.endatix.table import EndatixTable


class CrunchTable:
    def __init__(self, table: EndatixTable) -> None:
        self._catalog = table.catalog
        self._codes = cache(self._list_codes)
        projected = [
            pair
            for field, column in zip(table.fields, table.columns, strict=True)
            for pair in self._project(field, column)
        ]
        self._fields = [field for field, _ in projected]
        self.columns = [column for _, column in projected]
        self._keys = [*LEADING_KEYS, *(column.key for column in self.columns)]
        check_distinct(self._keys)
        numbered = _numbered(self._fields)
        self.aliases = {key: numbered.get(key, key) for key in self._keys}
        self._reader = RowReader(self._fields)

    def row(self, answers: Any) -> list[Any]:
        return [int(cell) if type(cell) is bool else cell for cell in self._reader.read(answers)]

    def header(self, *, separator: str = "--", aliased: bool = False) -> list[str]:
        names = [self.aliases[k] if aliased else k.replace("__", separator) for k in self._keys]
        check_distinct(names)
        return names

    def shoji(
        self, name: str, *, locale: str | None = None, separator: str = "--", aliased: bool = False
    ) -> dict[str, Any]:
        header = self.header(separator=separator, aliased=aliased)
        writer = Shoji(self._catalog, header, locale, separator, aliased)
        return writer.document(name, self._fields)

    def _project(self, field: Field, column: Column) -> Iterator[tuple[Field, Column]]:
        if field.is_single_select or field.kind is Kind.SCALE:
            ids, categories = self._codes(list_of(field))
            column = replace(column, type=CellType.NUMBER, categories=categories)
            yield replace(field, scale=None, project=partial(_id_of, ids)), column
        elif field.kind is Kind.WHOLE and field.question.is_range:
            for end, name in enumerate(("min", "max")):
                bound = replace(field, kind=Kind.BOUND, suffix=(name,), inside=(end,))
                yield bound, column_of(bound, (), None)
        elif column.type is CellType.BOOLEAN:
            states = tuple(
                replace(c, value=int(c.value), code=int(c.value)) for c in column.categories
            )
            yield field, replace(column, type=CellType.NUMBER, categories=states)
        else:
            yield field, column

    def _list_codes(self, key: ListKey) -> tuple[dict[str, int], tuple[Category, ...]]:
        offered = self._catalog.offered(key)
        ids = {item.id: code for code, item in offered}
        return ids, tuple(
            Category(code, code, item.label, self._catalog.history(key, item))
            for code, item in offered
        )


def _id_of(ids: Mapping[str, int], answer: Any) -> int | None:
    return ids.get(token(answer))


def _numbered(fields: list[Field]) -> dict[str, str]:
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for field in fields:
        by_parent = field.panel or (field.row and field.column)
        groups[field.segments[:-1] if by_parent else (field.question.name,)].append(field.key)
    return {
        key: f"Q{number}_{member}" if len(keys) > 1 else f"Q{number}"
        for number, keys in enumerate(groups.values(), 1)
        for member, key in enumerate(keys, 1)
    }
