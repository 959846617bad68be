"""Describes a field as a `Column`, which is what the export formats read."""

from formgate.surveyjs.columns import Category, CellType, Column, LabelHistory, Wording
from formgate.surveyjs.endatix.fields import Field, Kind
from formgate.surveyjs.endatix.questions import trimmed

# Stands for the driver's label in the titles of a loop's questions.
DRIVER_LABEL = "{panel.itemText}"

_INPUTS = {"number": CellType.NUMBER, "date": CellType.DATE}


def column_of(
    field: Field,
    categories: tuple[Category, ...],
    held: CellType | None,
    part_history: LabelHistory = (),
) -> Column:
    """`held` is the type that `type_held` gave for the categories."""
    root, titles = (field.panel or field.question).name, _titles(field)
    # A matrix's column follows the label of its row.
    histories = {len(titles) - (2 if field.column else 1): part_history} if part_history else {}
    return Column(field.key, _type(field, held), titles, root, categories, "", histories)


def type_held(categories: tuple[Category, ...]) -> CellType | None:
    kinds = {type(category.value) for category in categories}
    if not kinds:
        return None
    if kinds <= {int, float}:
        return CellType.NUMBER
    return CellType.BOOLEAN if kinds == {bool} else CellType.TEXT


def _type(field: Field, held: CellType | None) -> CellType:
    question = field.question
    if field.kind in (Kind.PICK, Kind.RANK, Kind.BOUND):
        return CellType.NUMBER
    if field.kind is Kind.SCALE:
        return CellType.NUMBER if field.scale else CellType.ANY
    if field.column:
        numeric = trimmed(field.column.element.get("inputType")) == "number"
        return CellType.NUMBER if numeric else CellType.ANY
    if field.kind is not Kind.WHOLE or question.type in ("comment", "signaturepad"):
        return CellType.TEXT
    if question.type == "text":
        return _INPUTS.get(question.input_type, CellType.TEXT)
    if question.type in ("rating", "slider") and not question.is_range:
        return CellType.NUMBER
    return (held or CellType.TEXT) if field.is_single_select or field.is_boolean else CellType.ANY


def _titles(field: Field) -> tuple[Wording, ...]:
    titles = [field.panel.label] if field.panel else []
    titles += [step.driver.label for step in field.iterations]
    if field.slot is not None:
        titles.append({"default": str(field.slot + 1)})
    titles.append({k: text.replace(DRIVER_LABEL, "…") for k, text in field.question.label.items()})
    if field.kind is Kind.OTHER_TEXT:
        titles.append({"default": "Other text"})
    elif field.kind is Kind.BOUND:
        titles.append({"default": field.suffix[0].capitalize()})
    elif field.inside and isinstance(field.inside[0], int):
        titles.append({"default": str(field.inside[0] + 1)})
    return (*titles, *(item.label for item in (field.choice, field.row, field.column) if item))
