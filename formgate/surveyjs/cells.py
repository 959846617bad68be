"""Spreads one response over columns, by its definition. docs/export.md states the rules.

Nothing is dropped: what has no column of its own goes, as it is, into the nearest `unlisted` one.
"""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, NamedTuple

from formgate.surveyjs.definitions import Element, item_text, items, questions, type_of


class Extra(Enum):
    """Columns that Formgate adds. Not strings, so that none can be mistaken for a choice."""

    OTHER_TEXT = "other_text"
    COMMENT = "comment"
    TOTAL = "total"
    FILE_NAMES = "file_names"
    UNLISTED = "unlisted"


Column = tuple[str | Extra, ...]
Cells = Iterator[tuple[Column, Any]]
# Given no answer, a reader yields the columns that always exist, each with None.
Reader = Callable[[Column, Any], Cells]

# Columns for this many repeats exist whatever the data; more appear when a response needs them.
_USUAL_REPEATS = 10
# So that one respondent can't make every row of an export millions of columns wide.
_MAX_REPEATS = 1000

_SINGLE_SELECTS = {"radiogroup", "dropdown", "buttongroup", "imagepicker"}
_SPECIAL_CHOICES = (
    ("none", "showNoneItem", "hasNone"),
    ("refused", "showRefuseItem"),
    ("dontknow", "showDontKnowItem"),
    ("other", "showOtherItem", "hasOther"),
)


class _Field(NamedTuple):
    """One key of an object among the answers."""

    stored_as: str
    column: Column
    read: Reader
    # False for a column that appears only once someone has used it.
    always: bool = True


def response_reader(definition: Element) -> Reader:
    return _Readers(definition).response()


class _Readers:
    def __init__(self, definition: Element) -> None:
        self._definition = definition
        suffix = definition.get("commentSuffix") or definition.get("commentPrefix")
        self._comment_suffix = item_text(suffix) or "-Comment"

    def response(self) -> Reader:
        fields = []
        for question in questions(self._definition):
            fields += self._fields(question, self._spread(question), root=True)
        for name, calculated in items(self._definition, "calculatedValues", ("name",)):
            always = calculated.get("includeIntoResult") is not False
            fields.append(_Field(name, (name.strip(),), _raw, always))
        return _record(fields)

    def _fields(self, question: Element, read: Reader, *, root: bool = False) -> list[_Field]:
        """A question's answer, and the comment and the row of totals that are stored beside it."""
        name = item_text(question["name"]).strip()
        stored_as = item_text(question.get("valueName")) or name
        has_area = _is_on(question, "showCommentArea", "hasComment")
        is_other_text = _has_other(question) and not has_area
        comment = (name, Extra.OTHER_TEXT if is_other_text else Extra.COMMENT)
        return [
            _Field(stored_as, (name,), read),
            _Field(stored_as + self._comment_suffix, comment, _raw, always=root and has_area),
            _Field(f"{stored_as}-total", (name, Extra.TOTAL), _raw, always=False),
        ]

    def _spread(self, question: Element) -> Reader:
        kind = type_of(question)
        if kind in ("checkbox", "tagbox") or (
            kind == "imagepicker" and _is_on(question, "multiSelect")
        ):
            return _picks(question, ranked=False)
        if kind == "ranking":
            return _picks(question, ranked=True)
        if kind in _SINGLE_SELECTS and _has_other(question):
            return _pick_or_other(question)
        if kind == "matrix":
            return _named(question, "rows", ("value", "text"), _raw)
        if kind == "multipletext":
            return _named(question, "items", ("name", "value", "text"), _raw)
        if kind == "matrixdropdown":
            return _named(question, "rows", ("value", "text"), self._matrix_row(question))
        if kind == "matrixdynamic":
            return _repeat(_slots(question, "maxRowCount", "rowCount"), self._matrix_row(question))
        if kind == "paneldynamic":
            template = questions(question, ("templateElements", "elements", "questions"))
            fields = [field for child in template for field in self._fields(child, _raw)]
            return _repeat(_slots(question, "maxPanelCount"), _record(fields))
        return _files if kind in ("file", "video") else _raw

    def _matrix_row(self, matrix: Element) -> Reader:
        cells = [
            column | {"name": name}
            for name, column in items(matrix, "columns", ("name", "value", "text"))
        ]
        cells += questions(matrix, ("detailElements",))
        return _record([field for cell in cells for field in self._fields(cell, _raw)])


def _raw(column: Column, answer: Any) -> Cells:
    yield column, answer


def _unlisted(column: Column, rest: Any) -> Cells:
    if rest not in (None, [], {}):
        yield (*column, Extra.UNLISTED), rest


def _record(fields: list[_Field]) -> Reader:
    known = {field.stored_as for field in fields}

    def read(column: Column, answer: Any) -> Cells:
        values = answer if isinstance(answer, dict) else {}
        for field in fields:
            if field.always or field.stored_as in values:
                yield from field.read(column + field.column, values.get(field.stored_as))
        rest = {key: value for key, value in values.items() if key not in known}
        yield from _unlisted(column, rest if values is answer else answer)

    return read


def _named(question: Element, name: str, id_properties: tuple[str, ...], read: Reader) -> Reader:
    return _record([_Field(i, (i.strip(),), read) for i, _ in items(question, name, id_properties)])


def _repeat(slots: int, read_one: Reader) -> Reader:
    def read(column: Column, answer: Any) -> Cells:
        repeats = answer[:_MAX_REPEATS] if isinstance(answer, list) else []
        for index, repeat in enumerate(repeats + [None] * (slots - len(repeats))):
            if index < slots or repeat not in (None, {}):
                yield from read_one((*column, str(index)), repeat)
        yield from _unlisted(column, answer[_MAX_REPEATS:] if isinstance(answer, list) else answer)

    return read


def _picks(question: Element, *, ranked: bool) -> Reader:
    choices = _choices(question)
    has_other = _has_other(question) and not ranked
    types_other = _has_other(question) and not _has_outside_choices(question)

    def read(column: Column, answer: Any) -> Cells:
        picked = answer if isinstance(answer, list) else [] if answer is None else [answer]
        places: dict[str, int] = {}
        other_text, rest = None, []
        for place, pick in enumerate(picked, start=1):
            choice = item_text(pick).strip()
            if choice not in choices and types_other and isinstance(pick, str) and not other_text:
                choice, other_text = "other", pick
            if choice in choices:
                places.setdefault(choice, place if ranked else 1)
            else:
                rest.append(pick)
        for choice in choices:
            yield (*column, choice), places.get(choice, 0) if picked else None
        if has_other or other_text:
            yield (*column, Extra.OTHER_TEXT), other_text
        # The order of a ranking's unlisted items can only be told from the whole answer.
        yield from _unlisted(column, picked if ranked and rest else rest)

    return read


def _pick_or_other(question: Element) -> Reader:
    choices = _choices(question)
    types_other = not _has_outside_choices(question)

    def read(column: Column, answer: Any) -> Cells:
        yield column, answer
        typed = types_other and isinstance(answer, str) and answer.strip() not in choices
        yield (*column, Extra.OTHER_TEXT), answer if typed else None

    return read


def _files(column: Column, answer: Any) -> Cells:
    if not isinstance(answer, list) or not all(isinstance(file, dict) for file in answer):
        yield column, answer
        return
    yield column, "; ".join(item_text(file.get("content") or file.get("name")) for file in answer)
    if answer:
        yield (*column, Extra.FILE_NAMES), "; ".join(item_text(f.get("name")) for f in answer)


def _choices(question: Element) -> dict[str, None]:
    """In order, and each once."""
    listed = [choice.strip() for choice, _ in items(question, "choices", ("value", "text"))]
    special = [choice for choice, *flags in _SPECIAL_CHOICES if _is_on(question, *flags)]
    return dict.fromkeys(listed + special)


def _slots(question: Element, *limits: str) -> int:
    stated = (question[name] for name in limits if type(question.get(name)) is int)
    return max(0, min(_USUAL_REPEATS, next(stated, _USUAL_REPEATS)))


def _has_other(question: Element) -> bool:
    return _is_on(question, "showOtherItem", "hasOther")


def _has_outside_choices(question: Element) -> bool:
    """Then a value that isn't in `choices` need not be something the respondent typed."""
    return _is_on(question, "choicesByUrl", "choicesFromQuestion", "choicesMax")


def _is_on(question: Element, *properties: str) -> bool:
    return any(question.get(name) not in (None, False, "", "false") for name in properties)
