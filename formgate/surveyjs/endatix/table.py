"""The columns of all of a form's versions, merged as Endatix merges them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from formgate.surveyjs.columns import Category, CellType, Column
from formgate.surveyjs.definitions import Element
from formgate.surveyjs.endatix.catalog import Catalog, Coded, ListKey, list_of
from formgate.surveyjs.endatix.codebook import codebook
from formgate.surveyjs.endatix.fields import Field, Scale
from formgate.surveyjs.endatix.headings import column_of, type_held
from formgate.surveyjs.endatix.layout import lay_out
from formgate.surveyjs.endatix.limits import MAX_COLUMNS, check_limit
from formgate.surveyjs.endatix.questions import Form
from formgate.surveyjs.endatix.rows import RowReader


class EndatixTable:
    """`definitions` come oldest first. `max_rows` caps matrix rows and dynamic panels."""

    def __init__(self, definitions: Sequence[Element], *, max_rows: int = 10) -> None:
        self.catalog = Catalog(len(definitions))
        self._forms = [Form(definition) for definition in definitions]
        self._newest: dict[str, Field] = {}
        merged: dict[str, Field] = {}
        for version, form in enumerate(self._forms, 1):
            for field in lay_out(form, max_rows):
                key = field.key
                self._newest[key] = field
                merged[key] = _merge(merged[key], field) if key in merged else field
            check_limit(len(merged), MAX_COLUMNS, "it", "columns over all its versions")
            for question in form.questions:
                self.catalog.add(question, version)
        self.fields = self._retitled(list(merged.values()))
        self.columns = self._columns()
        self._reader = RowReader(self.fields)

    def row(self, answers: Any) -> list[Any]:
        return self._reader.read(answers)

    def codebook(self) -> dict[str, Any]:
        return codebook(self._forms, self._newest.values(), self.catalog)

    def _retitled(self, fields: list[Field]) -> list[Field]:
        """The column of a removed choice or row goes by its question's newest title."""
        newest = {(q.identity, q.type): q for form in self._forms for q in form.questions}
        return [
            replace(field, question=newest[field.question.identity, field.question.type])
            if field.suffix
            else field
            for field in fields
        ]

    def _columns(self) -> list[Column]:
        @cache
        def held(key: ListKey, scale: Scale | None) -> tuple[tuple[Category, ...], CellType | None]:
            offered = self.catalog.offered(key)
            found = tuple(
                Category(item.value, code, item.label, self.catalog.history(key, item))
                for code, item in offered
            )
            return (_points(offered, found, scale), None) if scale else (found, type_held(found))

        return [
            column_of(field, *held(list_of(field), field.scale), self.catalog.part_history(field))
            for field in self.fields
        ]


def _points(offered: Coded, categories: tuple[Category, ...], scale: Scale) -> tuple[Category, ...]:
    """A point whose value is a number is held as that number, any other as its position."""
    found: dict[float, Category] = {}
    for (_, point), category in zip(offered, categories, strict=True):
        held = point.value if type(point.value) in (int, float) else scale.positions.get(point.id)
        if held is not None:
            found.setdefault(held, replace(category, value=held))
    return tuple(found.values())


def _merge(old: Field, new: Field) -> Field:
    """A key keeps the way it was first read, and takes new labels while they fit that way."""
    if (old.kind, old.suffix, old.question.name) != (new.kind, new.suffix, new.question.name):
        return old
    return replace(new, scope=old.scope, inside=old.inside, scale=old.scale)
