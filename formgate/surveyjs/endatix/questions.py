"""A definition's questions and their items, as Endatix reads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from formgate.surveyjs.columns import Wording, wording
from formgate.surveyjs.definitions import WITHOUT_ANSWER, Element, item_text, type_of
from formgate.surveyjs.endatix.limits import MAX_CHOICES, MAX_DEPTH, MAX_QUESTIONS, check_limit

# Text by locale, exactly as the author wrote it.
Texts = dict[str, str]

_SHAPES = {
    **dict.fromkeys(("radiogroup", "dropdown", "buttongroup", "imagepicker"), "categorical"),
    **dict.fromkeys(("checkbox", "tagbox"), "multiple_response"),
    **dict.fromkeys(("matrixdropdown", "matrixdynamic"), "matrix_cell"),
    **dict.fromkeys(("file", "video"), "file"),
    "matrix": "categorical_array",
    "ranking": "ranking",
    "multipletext": "multiple_text",
    "paneldynamic": "panel_dynamic",
}


def token(value: object) -> str:
    """The text by which an answer matches a choice. Only strings and numbers have one."""
    if isinstance(value, str):
        return value.strip()
    return "" if isinstance(value, bool) else item_text(value)


def trimmed(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def listed(element: Element, name: str) -> list[Any]:
    value = element.get(name)
    return value if isinstance(value, list) else []


def texts(text: object, otherwise: str = "") -> Texts:
    given = text if isinstance(text, dict) else {"default": text}
    found = {code: words for code, words in given.items() if isinstance(words, str) and words}
    return found or ({"default": otherwise} if otherwise else {})


@dataclass(frozen=True)
class Item:
    """A choice, a matrix row or column, or a box of a multiple text."""

    id: str
    text: Texts
    # What an answer holds, where `id` is always text.
    value: Any
    element: Element

    @cached_property
    def label(self) -> Wording:
        return wording(self.text, self.id)


def choices_in(element: Element, name: str = "choices") -> list[Item]:
    found = []
    for entry in listed(element, name):
        item = entry if isinstance(entry, dict) else {"value": entry}
        value = item.get("value", item.get("text"))
        if text := token(value):
            found.append(Item(text, texts(item.get("text"), text), value, item))
    return found


def _parts_in(element: Element, name: str) -> list[Item]:
    found = []
    for entry in listed(element, name):
        item = entry if isinstance(entry, dict) else {"value": entry}
        if text := next(
            filter(None, (trimmed(item.get(k)) for k in ("name", "value", "text"))), ""
        ):
            title = texts(item.get("title")) or texts(item.get("text"), text)
            found.append(Item(text, title, item.get("value"), item))
    return found


class Question:
    """Any element with a name, panels included."""

    def __init__(self, element: Element, loop: str = "", panel_title: str = "") -> None:
        self.element = element
        self.name = trimmed(element.get("name"))
        self.type = type_of(element)
        # Two dynamic panels may each have a question of the same name.
        self.identity = (loop, self.name)
        self.panel_title = panel_title
        self.title = texts(element.get("title"), self.name)
        self.label = wording(self.title, self.name)
        self.description = texts(element.get("description"))
        self.is_static = self.type in ("panel", "page")
        self.is_dynamic = self.type == "paneldynamic"
        self.is_range = self.type == "slider" and element.get("sliderType") == "range"
        self.input_type = trimmed(element.get("inputType"))
        self.value_name = trimmed(element.get("valueName"))
        self.loop_sources = [trimmed(name) for name in listed(element, "loopSource")]
        can_drive = self.type in ("checkbox", "radiogroup")
        self.driver_property = trimmed(element.get("valuePropertyName")) if can_drive else ""
        many = self.type == "imagepicker" and element.get("multiSelect") is True
        self.shape = "multiple_response" if many else _SHAPES.get(self.type, "scalar")
        self.is_select = self.shape in ("categorical", "multiple_response")
        self.has_other = self.is_select and element.get("showOtherItem") is True
        self.choices = choices_in(element)
        self.rows = choices_in(element, "rows")
        self.columns = _parts_in(element, "columns")
        # A matrix's scale by value. Endatix knows a column with a numeric value only by its text.
        self.points = choices_in(element, "columns")
        self.items = _parts_in(element, "items")
        self.children: list[Question] = []
        for things in ("choices", "rows", "columns", "items"):
            check_limit(len(getattr(self, things)), MAX_CHOICES, f'"{self.name}"', things)

    @cached_property
    def options(self) -> list[Item]:
        """The answers on offer: the choices and then `other`, or a boolean's two."""
        if self.type == "boolean":
            return [self._state(True, "Yes"), self._state(False, "No")]
        other = Item("other", texts(self.element.get("otherText"), "Other"), "other", {})
        return [*self.choices, other] if self.has_other else self.choices

    def _state(self, state: bool, label: str) -> Item:
        text = texts(self.element.get(f"label{state}"), label)
        return Item(item_text(state), text, self.element.get(f"value{state}", state), {})

    def cell_choices(self, column: Item) -> list[Item]:
        kind = trimmed(column.element.get("cellType") or self.element.get("cellType")).lower()
        if kind not in ("", "default", "dropdown", "radiogroup", "checkbox", "tagbox"):
            return []
        return choices_in(column.element) or self.choices


class Form:
    def __init__(self, definition: Element) -> None:
        self.definition = definition
        # At every depth, in document order.
        self.questions: list[Question] = []
        self._count = 0
        pages = [*listed(definition, "pages"), definition]
        read = [each for page in pages for each in self._read(page, "elements", "", "", 0)]
        self.roots = list(_through_panels(read))
        self.calculated = []
        for value in listed(definition, "calculatedValues"):
            if isinstance(value, dict) and (name := trimmed(value.get("name"))):
                self._count_question()
                if value.get("includeIntoResult") is not False:
                    self.calculated.append(Question({"type": "calculated", "name": name}))
        self.by_name = {question.name: question for question in reversed(self.questions)}
        self.drivers = {q.name: q for q in reversed(self.questions) if q.driver_property}

    def _count_question(self) -> None:
        self._count += 1
        check_limit(self._count, MAX_QUESTIONS, "it", "questions")

    def _read(self, holder: Element, key: str, loop: str, title: str, depth: int) -> list[Question]:
        found = []
        for element in listed(holder, key):
            question = Question(element, loop, title)
            if question.type in WITHOUT_ANSWER:
                continue
            if question.name:
                self.questions.append(question)
            elif not question.is_static:
                continue
            found.append(question)
            inner = wording(element.get("title"), title)["default"]
            if question.is_static:
                question.children = self._read(element, "elements", loop, inner, depth)
            elif question.is_dynamic:
                check_limit(depth + 1, MAX_DEPTH, "it", "levels of dynamic panels")
                question.children = self._read(
                    element, "templateElements", question.name, inner, depth + 1
                )
            else:
                self._count_question()
        return found


def _through_panels(questions: list[Question]) -> Iterator[Question]:
    for question in questions:
        if question.is_static:
            yield from _through_panels(question.children)
        else:
            yield question
