"""Custom question types, as SurveyJS's ComponentCollection takes them.

A definition carries its own under `questionTypes`, so a version means the same for good.
"""

import re
from collections.abc import Mapping
from typing import Any

from formgate.domain.errors import InvalidError
from formgate.surveyjs.definitions import NESTING_LISTS, Element, all_elements, item_text

KEY = "questionTypes"
# What a type made of several questions becomes. No type's name has a space.
COMPOSITE = "custom composite"
BUILT_IN = frozenset(
    [
        "boolean",
        "buttongroup",
        "checkbox",
        "comment",
        "dropdown",
        "empty",
        "expression",
        "file",
        "flowpanel",
        "html",
        "image",
        "imagemap",
        "imagepicker",
        "matrix",
        "matrixdropdown",
        "matrixdynamic",
        "multipletext",
        "page",
        "panel",
        "paneldynamic",
        "question",
        "radiogroup",
        "ranking",
        "rating",
        "signaturepad",
        "slider",
        "survey",
        "tagbox",
        "text",
    ]
)
_NAME = re.compile("[a-z][a-z0-9_-]{1,99}")
# Types that use types could otherwise multiply, or never end.
_MAX_DEPTH = 5
_MAX_ELEMENTS = 20_000
# What a form can set on a question of any type. The rest needs `inheritBaseProps`.
_OF_ANY_QUESTION = frozenset(
    [
        "name",
        "valueName",
        "title",
        "description",
        "visible",
        "visibleIf",
        "readOnly",
        "enableIf",
        "isRequired",
        "requiredIf",
        "requiredErrorText",
        "defaultValue",
        "defaultValueExpression",
        "resetValueIf",
        "setValueIf",
        "setValueExpression",
        "clearIfInvisible",
        "validators",
    ]
)
# The question inside has no name or place of its own.
_ONLY_OUTSIDE = frozenset({"name", "valueName", "visible", "visibleIf", "type"})


def checked_type(name: str, content: Any) -> Element:
    """The type, under this name."""
    if not _NAME.fullmatch(name) or name in BUILT_IN:
        raise InvalidError(
            "A question type's name has small letters, digits, - and _, and isn't one of "
            "SurveyJS's own.",
            ["name"],
        )
    if not _is_type(content):
        raise InvalidError(
            'A question type has either "questionJSON", which is a question with a "type", or '
            '"elementsJSON", a list of questions.',
            ["content"],
        )
    return {**content, "name": name}


def _is_type(content: Any) -> bool:
    if type(content) is not dict:
        return False
    one, several = content.get("questionJSON"), content.get("elementsJSON")
    if one is not None:
        return several is None and type(one) is dict and bool(item_text(one.get("type")))
    return type(several) is list and bool(several) and all(type(e) is dict for e in several)


def carried(definition: Element) -> dict[str, Element]:
    listed = definition.get(KEY)
    valid = filter(_is_type, listed if type(listed) is list else ())
    named = {item_text(entry.get("name")).lower(): entry for entry in valid}
    return {name: entry for name, entry in named.items() if name and name not in BUILT_IN}


def foreign_names(container: Element) -> set[str]:
    """Of the types in it that aren't SurveyJS's own."""
    names = (e.get(key) for e in all_elements(container) for key in ("type", "cellType"))
    return {name.lower() for name in names if type(name) is str} - BUILT_IN - {"", "default"}


def names_inside(entry: Element) -> set[str]:
    """The names of the custom types that a type is made of."""
    return foreign_names({"elements": _parts(entry)})


def with_types(definition: Element, library: Mapping[str, Element]) -> Element:
    """Adds the types that it uses and doesn't carry. Each follows those that it is made of."""
    known, used = {**library, **carried(definition)}, dict[str, Element]()

    def add(container: Element, depth: int) -> None:
        for name in sorted(foreign_names(container) & known.keys()):
            if name not in used and depth <= _MAX_DEPTH:
                add({"elements": _parts(known[name])}, depth + 1)
                used[name] = known[name]

    add(definition, 0)
    return {**definition, KEY: list(used.values())} if used else definition


def without_types(definition: Element, library: Mapping[str, Element]) -> Element:
    """Takes out those that the library has just so, and the form follows the library again."""
    own = [entry for name, entry in carried(definition).items() if library.get(name) != entry]
    rest = {key: value for key, value in definition.items() if key != KEY}
    return {**rest, KEY: own} if own else rest


def _parts(entry: Element) -> list[Element]:
    return entry.get("elementsJSON") or [entry["questionJSON"]]


def expanded(definition: Element) -> Element:
    """With each question of a custom type written out, in its place."""
    types = carried(definition)
    return _Expansion(types).inside(definition, 0) if types else definition


class _Expansion:
    def __init__(self, types: Mapping[str, Element]) -> None:
        self._types = types
        self._room = _MAX_ELEMENTS

    def inside(self, container: Element, depth: int) -> Element:
        lists = {
            name: [self._element(child, name, depth) for child in children]
            for name in NESTING_LISTS
            if type(children := container.get(name)) is list
        }
        return container | lists

    def _element(self, element: Any, listed_in: str, depth: int) -> Any:
        if type(element) is not dict:
            return element
        key = "cellType" if listed_in == "columns" else "type"
        self._room -= depth > 0 and listed_in != "choices"
        if self._room < 0 or depth > _MAX_DEPTH:
            raise InvalidError(
                f"Custom question types nest at most {_MAX_DEPTH} deep, and add at most "
                f"{_MAX_ELEMENTS:,} questions. Does one contain itself?",
                ["definition", KEY],
            )
        if (entry := self._types.get(item_text(element.get(key)).lower())) is None:
            return self.inside(element, depth)
        return self._element(_written_out(element, entry, key), listed_in, depth + 1)


def _written_out(element: Element, entry: Element, type_key: str) -> Element:
    inherits, inner = entry.get("inheritBaseProps"), entry.get("questionJSON") or {}

    def counts(name: str) -> bool:
        if name in _OF_ANY_QUESTION:
            return True
        return name in inherits if type(inherits) is list else bool(inherits) and name not in inner

    if not inner:
        outer = {name: value for name, value in element.items() if name in _OF_ANY_QUESTION}
        return outer | {type_key: COMPOSITE, "elements": entry["elementsJSON"]}
    outer = {name: value for name, value in element.items() if counts(name)}
    merged = {name: value for name, value in inner.items() if name not in _ONLY_OUTSIDE} | outer
    lists = (side.get("validators") for side in (inner, outer))
    if validators := [v for listed in lists if type(listed) is list for v in listed]:
        merged["validators"] = validators
    if inner.get("isRequired"):
        merged["isRequired"] = inner["isRequired"]
    return merged | {type_key: inner["type"]}
