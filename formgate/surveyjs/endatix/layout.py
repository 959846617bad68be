"""The fields of one definition, in Endatix's order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, product
from math import prod

from formgate.surveyjs.endatix.fields import LEADING_KEYS, Field, Iteration, Kind, Scale
from formgate.surveyjs.endatix.limits import (
    MAX_CHOICES,
    MAX_COLUMNS,
    MAX_COMBINATIONS,
    check_distinct,
    check_limit,
    refusal,
)
from formgate.surveyjs.endatix.questions import Form, Item, Question

# For each loop from the outermost in, its iterations.
_Levels = list[list[Iteration]]


def lay_out(form: Form, max_rows: int) -> list[Field]:
    fields = _within_limit(_blocks(form, min(max_rows, MAX_COLUMNS + 1)))
    check_distinct([*LEADING_KEYS, *(field.key for field in fields)])
    return fields


def is_driven(panel: Question, form: Form) -> bool:
    return panel.is_dynamic and not panel.loop_sources and panel.value_name in form.drivers


def _within_limit(fields: Iterable[Field]) -> list[Field]:
    taken = list(islice(fields, MAX_COLUMNS + 1))
    check_limit(len(taken), MAX_COLUMNS, "it", "columns")
    return taken


def _blocks(form: Form, max_rows: int) -> Iterator[Field]:
    driven = Counter(panel.value_name for panel in form.questions if is_driven(panel, form))
    for name, count in driven.items():
        if count > 1:
            raise refusal(f'two dynamic panels loop over "{name}"')
    for question in form.roots:
        if not question.is_dynamic:
            yield from _explode(question, max_rows)
        elif not question.loop_sources and not is_driven(question, form):
            yield from _plain_panel(question, max_rows)
    for panel in form.roots:
        if panel.is_dynamic and panel.loop_sources:
            yield from _source_loop(form, panel, panel, [], max_rows)
    for panel in form.roots:
        if is_driven(panel, form):
            yield from _driven_loop(form, panel, panel, [])
    yield from map(Field, form.calculated)


def _explode(question: Question, max_rows: int) -> Iterator[Field]:
    if question.driver_property:
        return
    match question.shape:
        case "multiple_response" | "ranking":
            kind = Kind.RANK if question.shape == "ranking" else Kind.PICK
            for choice in question.options:
                yield Field(question, kind, suffix=(choice.id,), choice=choice)
        case "categorical_array":
            positions: dict[str, int] = {}
            for position, point in enumerate(question.columns, 1):
                positions.setdefault(point.id, position)
            scale = Scale(positions) if positions else None
            for row in question.rows:
                yield replace(_part(question, row, None, row.id), kind=Kind.SCALE, scale=scale)
        case "matrix_cell":
            yield from _cells(question, max_rows)
        case "multiple_text":
            yield from (_part(question, item, None, item.id) for item in question.items)
        case "file":
            yield Field(question, Kind.FILES)
        case _:
            yield Field(question)
    if question.has_other:
        yield Field(question, Kind.OTHER_TEXT, suffix=("other_text",))


def _part(question: Question, row: Item | None, column: Item | None, *inside: str | int) -> Field:
    suffix = tuple(map(str, inside))
    return Field(question, Kind.PART, suffix=suffix, inside=inside, row=row, column=column)


def _cells(matrix: Question, max_rows: int) -> Iterator[Field]:
    slots = _slots(matrix, max_rows, "maxRowCount", "rowCount")
    rows = matrix.rows if matrix.type == "matrixdropdown" else [None for _ in slots]
    check_limit(len(rows) * len(matrix.columns), MAX_CHOICES, f'"{matrix.name}"', "cells")
    for (slot, row), column in product(enumerate(rows), matrix.columns):
        yield _part(matrix, row, column, row.id if row else slot, column.id)


def _slots(question: Question, max_rows: int, *settings: str) -> range:
    given = (question.element.get(name) for name in settings)
    return range(min(max_rows, next((count for count in given if type(count) is int), max_rows)))


def _plain_panel(panel: Question, max_rows: int) -> Iterator[Field]:
    children = [child for child in panel.children if child.name and not child.is_dynamic]
    for slot, child in product(_slots(panel, max_rows, "maxPanelCount"), children):
        prefix = (panel.name, str(slot))
        yield Field(child, prefix=prefix, scope=(panel.name, slot), panel=panel, slot=slot)


def _source_loop(
    form: Form, root: Question, panel: Question, outer: _Levels, max_rows: int
) -> Iterator[Field]:
    names = [name for name in dict.fromkeys(panel.loop_sources) if name in form.by_name]
    sources = [form.by_name[name] for name in names if form.by_name[name].type != "boolean"]
    levels = _deepen(outer, panel, "itemValue", (item for q in sources for item in q.options))
    template = _within_limit(chain.from_iterable(_explode(q, max_rows) for q in _own(panel)))
    for path in product(*levels) if template else ():
        yield from (_in_loop(field, root, path, panel.name) for field in template)
    for child in panel.children:
        if child.is_dynamic and child.loop_sources:
            yield from _source_loop(form, root, child, levels, max_rows)


def _driven_loop(form: Form, root: Question, panel: Question, outer: _Levels) -> Iterator[Field]:
    driver = form.drivers[panel.value_name]
    levels = _deepen(outer, panel, driver.driver_property, driver.choices)
    if inner := next((child for child in panel.children if is_driven(child, form)), None):
        yield from _driven_loop(form, root, inner, levels)
    else:
        for child in _own(panel):
            yield from (_in_loop(Field(child), root, path) for path in product(*levels))


def _own(panel: Question) -> list[Question]:
    return [q for q in panel.children if not (q.is_static or q.is_dynamic or q.driver_property)]


def _deepen(outer: _Levels, panel: Question, held_in: str, drivers: Iterable[Item]) -> _Levels:
    level: dict[str, Iteration] = {}
    for driver in drivers:
        level.setdefault(driver.id, Iteration(panel.value_name or panel.name, held_in, driver))
    levels = [*outer, list(level.values())]
    check_limit(prod(map(len, levels)), MAX_COMBINATIONS, f'"{panel.name}"', "loop combinations")
    return levels


def _in_loop(field: Field, root: Question, path: tuple[Iteration, ...], *lead: str) -> Field:
    prefix = (*lead, *(step.driver.id for step in path))
    return replace(field, prefix=prefix, scope=path, panel=root)
