"""Endatix's format-neutral codebook."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from formgate.surveyjs.endatix.catalog import Catalog, list_of
from formgate.surveyjs.endatix.fields import Field, Kind
from formgate.surveyjs.endatix.layout import is_driven
from formgate.surveyjs.endatix.questions import Form, Item, Question, texts, trimmed

Entry = dict[str, Any]

_TEXTS = {"title", "description", "text"}


def codebook(forms: Sequence[Form], fields: Iterable[Field], catalog: Catalog) -> Entry:
    fields = sorted(fields, key=lambda field: field.key)
    newest = {q.name: (q, form) for form in forms for q in form.questions}
    questions = {name: _question(*newest[name]) for name in sorted(newest)}
    catalogs = {
        name: {"choices": _choices(catalog.named(name))}
        for name in questions
        if catalog.named(name) or newest[name][0].is_select or newest[name][0].type == "matrix"
    }
    headings = [{name: texts(form.definition.get(name)) for name in _TEXTS} for form in forms]
    locales = set(_locales([*headings, *questions.values(), *catalogs.values()]))
    return {
        "version": 1,
        "locales": ["default", *sorted(locales - {"default"})],
        "questions": questions,
        "columns": {field.key: _column(field) | _relabelled(field, catalog) for field in fields},
        "choiceCatalogs": catalogs,
    }


def _locales(entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        for name, value in entry.items():
            if name in _TEXTS:
                yield from value
            elif isinstance(value, list) and name != "loopSource":
                yield from _locales(value)


def _given(**values: Any) -> Entry:
    return {name: value for name, value in values.items() if value}


def _choices(coded: Iterable[tuple[int, Item]]) -> list[Entry]:
    return [{"value": item.id, "id": code, "text": item.text} for code, item in coded]


def _question(question: Question, form: Form) -> Entry:
    loops = question.is_dynamic and (bool(question.loop_sources) or is_driven(question, form))
    entry = _given(
        surveyJsType=question.type,
        title=question.title,
        description=question.description,
        parentPanelTitle=question.panel_title,
        loopSource=loops and question.loop_sources,
        exportShape="loop_panel" if loops else question.shape,
        inputType=question.input_type,
        sliderType=trimmed(question.element.get("sliderType")),
    )
    rows = [{"value": row.id, "text": row.text} for row in question.rows]
    match question.shape:
        case "categorical" | "multiple_response" | "ranking":
            entry["choices"] = _choices(enumerate(question.options, 1))
        case "categorical_array":
            entry |= {"columns": _choices(enumerate(question.columns, 1)), "rows": rows}
        case "matrix_cell":
            entry |= {"columns": [_cell(question, c) for c in question.columns], "rows": rows}
        case "multiple_text":
            entry["items"] = [{"name": item.id, "title": item.text} for item in question.items]
    return entry


def _cell(matrix: Question, column: Item) -> Entry:
    return _given(
        name=column.id,
        title=column.text,
        cellType=trimmed(column.element.get("cellType")),
        inputType=trimmed(column.element.get("inputType")),
        choices=_choices(enumerate(matrix.cell_choices(column), 1)),
    )


def _relabelled(field: Field, catalog: Catalog) -> Entry:
    """Not in Endatix: the texts that a field's values, choice or row had in earlier versions."""
    key, part = list_of(field), field.choice or field.row
    histories = [(item, catalog.history(key, item)) for _, item in catalog.offered(key)]
    histories += [(part, catalog.part_history(field))] if part else []
    earlier = [
        {"value": item.id, "text": dict(label), "versions": list(versions)}
        for item, history in histories
        for label, versions in history
        if not label.items() <= item.label.items()
    ]
    return _given(earlierLabels=earlier)


def _column(field: Field) -> Entry:
    question, choice, row, column = field.question, field.choice, field.row, field.column
    shape = "multiple_response" if field.kind is Kind.OTHER_TEXT else question.shape
    return _given(
        parentKey=question.name,
        surveyJsType=question.type,
        exportShape=shape if field.slot is None else "panel_dynamic",
        title=question.title,
        description=question.description,
        choiceValue=choice and choice.id,
        choiceLabel=choice and choice.text,
        matrixRowValue=row and row.id,
        # Endatix labels the boxes of a multiple text by name here, not by title.
        rowLabel=row and (texts(row.id) if shape == "multiple_text" else row.text),
        matrixColumnValue=column and column.id,
        columnLabel=column and column.text,
        inputType=column and trimmed(column.element.get("inputType")),
        loopPath=[
            {"panelValueName": i.value_name, "propertyName": i.property, "choiceValue": i.driver.id}
            for i in field.iterations
        ],
    )
