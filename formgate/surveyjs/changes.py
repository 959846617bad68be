"""What differs between two definitions of a form."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from formgate.surveyjs.custom_types import expanded
from formgate.surveyjs.definitions import CONTENT_LISTS, Element, all_elements, item_text, questions
from formgate.surveyjs.relabelling import relabelling, without_labels
from formgate.surveyjs.table import Layout, Question

# Elements by the first and the last key of their answers.
_Places = dict[tuple[str, str], Element]


class ChangeKind(Enum):
    REMOVED = "REMOVED"
    RETYPED = "RETYPED"
    CHOICES_REMOVED = "CHOICES_REMOVED"
    RELABELLED = "RELABELLED"
    ADDED = "ADDED"
    EDITED = "EDITED"


@dataclass(frozen=True, slots=True)
class QuestionChange:
    kind: ChangeKind
    name: str
    title: str
    # The two types, the labels of the choices, old and new labels, or the names of the properties.
    details: tuple[str, ...] = ()
    # Of the removed or relabelled choices. Without any, every answer is affected.
    values: tuple[Any, ...] = ()

    @property
    def affects_answers(self) -> bool:
        return self.kind not in (ChangeKind.ADDED, ChangeKind.EDITED)


@dataclass(frozen=True, slots=True)
class Changes:
    # In the order of their kinds, so those that affect answers come first.
    questions: list[QuestionChange]
    # The form's own properties. `pages` stands for pages, panels, texts and the order of it all.
    properties: list[str]


def changes(before: Element, after: Element) -> Changes:
    old, new = Layout(before).questions, Layout(after).questions
    found = list(_of_answers(old, new))
    told = {change.name for change in found if change.kind is ChangeKind.RETYPED}
    was, now = (_by_name(expanded(side)) for side in (before, after))
    relabelled = list(_relabelled(old, new, _by_place(was), _by_place(now)))
    found += relabelled
    reworded = {old[change.name].stored_at[0] for change in relabelled}
    for name in (name for name in now if name in was and name not in told):
        one, other = was[name], now[name]
        if _stored_as(one) in reworded:
            one, other = ({k: without_labels(k, v) for k, v in e.items()} for e in (one, other))
        if differing := _differing(one, _with_removed_choices(other, one)):
            title = new[name].title() if name in new else name
            found.append(QuestionChange(ChangeKind.EDITED, name, title, tuple(differing)))
    properties = [name for name in _differing(before, after) if name not in CONTENT_LISTS]
    both = was.keys() & now.keys()
    if _frame(before, both, was.keys() - both) != _frame(after, both, now.keys() - both):
        properties.append("pages")
    return Changes(sorted(found, key=lambda c: list(ChangeKind).index(c.kind)), properties)


def _of_answers(old: dict[str, Question], new: dict[str, Question]) -> Iterator[QuestionChange]:
    retyped = {name for name in old.keys() & new.keys() if _type(old[name]) != _type(new[name])}
    for kind, these, others in ((ChangeKind.REMOVED, old, new), (ChangeKind.ADDED, new, old)):
        for name, question in these.items():
            parent = question.parent
            # A question's parts go without saying.
            is_part = parent is not None and (parent not in others or parent in retyped)
            if name not in others and not is_part:
                yield QuestionChange(kind, name, question.title())
    for name, question in ((name, q) for name, q in old.items() if name in new):
        if name in retyped:
            types = (_type(question), _type(new[name]))
            yield QuestionChange(ChangeKind.RETYPED, name, question.title(), types)
        elif gone := [c for key, c in question.choices.items() if key not in new[name].choices]:
            labels, values = tuple(c.label["default"] for c in gone), tuple(c.value for c in gone)
            yield QuestionChange(ChangeKind.CHOICES_REMOVED, name, question.title(), labels, values)


def _relabelled(
    old: dict[str, Question], new: dict[str, Question], was: _Places, now: _Places
) -> Iterator[QuestionChange]:
    for name, question in old.items():
        if name in new and _type(question) == _type(new[name]):
            elements = was.get(_place(question), {}), now.get(_place(new[name]), {})
            if found := relabelling(question, new[name], *elements):
                yield QuestionChange(ChangeKind.RELABELLED, name, question.title(), *found)


def _place(question: Question) -> tuple[str, str]:
    return question.stored_at[0], question.stored_at[-1]


def _by_place(elements: dict[str, Element]) -> _Places:
    return {
        (_stored_as(outer), _stored_as(inner)): inner | {"type": _type_name(inner, outer)}
        for outer in elements.values()
        for inner in (*all_elements(outer), outer)
    }


def _type_name(element: Element, outer: Element) -> Any:
    """A matrix's column names its type otherwise, or has the matrix's."""
    return element.get("type") or element.get("cellType") or outer.get("cellType")


def _stored_as(element: Element) -> str:
    return item_text(element.get("valueName")) or item_text(element.get("name"))


def _type(question: Question) -> str:
    return f"{'repeated ' if question.is_repeated else ''}{question.kind.value.lower()}"


def _by_name(definition: Element) -> dict[str, Element]:
    return {item_text(element["name"]): element for element in questions(definition)}


def _with_removed_choices(new: Element, old: Element) -> Element:
    """If that is all that happened to them, it has been told already."""
    choices, before = new.get("choices"), old.get("choices")
    if type(choices) is not list or type(before) is not list:
        return new
    rest = iter(before)
    return new | {"choices": before} if all(choice in rest for choice in choices) else new


def _differing(before: Element, after: Element) -> list[str]:
    return [name for name in after | before if before.get(name) != after.get(name)]


def _frame(container: Element, kept: set[str], left_out: set[str]) -> list[Any]:
    """Everything between the form and its questions, which stand in it by name."""
    frame: list[Any] = []
    for child in (child for name in CONTENT_LISTS for child in container.get(name) or ()):
        name = item_text(child.get("name"))
        if name in kept:
            frame.append(name)
        elif name not in left_out:
            own = {key: value for key, value in child.items() if key not in CONTENT_LISTS}
            frame.append((own, _frame(child, kept, left_out)))
    return frame
