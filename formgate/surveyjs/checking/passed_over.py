"""Takes out what was entered on pages that the final route doesn't lead through."""

from collections.abc import Collection, Iterable

from formgate.surveyjs.checking.cleaning import as_json
from formgate.surveyjs.checking.model import Node, Question, Slot, is_never, sources_of
from formgate.surveyjs.checking.own_values import is_own, own_value
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.expressions.values import Value, is_empty


def questions_in(steps: Iterable[Node]) -> set[Question]:
    return {
        question
        for step in steps
        for question in (step, *step.questions())
        if isinstance(question, Question)
    }


def is_entered(slot: Slot, scope: Scope) -> bool:
    """Whether it holds something that the respondent gave, and not the form or a host page."""
    if slot in scope.dropped or not any(map(_is_within_reach, slot.questions)):
        return False
    if slot.comment_key in scope.values:
        return True
    value = scope.given.get(slot.name)
    if is_empty(value) or is_own(slot, scope, value):
        return False
    if slot not in scope.rows:
        return True
    return any(
        is_entered(cell, row) for row in scope.rows[slot] for cell in row.group.slots.values()
    )


def without_entries(passed: Collection[Question], scope: Scope) -> dict[str, Value]:
    """The answers as they would be, had these questions never been on screen."""
    answers = dict(scope.given)
    for slot in scope.group.slots.values():
        own = [question for question in slot.questions if _is_among(question, passed)]
        if not own or any(q.clearing == "none" for q in own) or not is_entered(slot, scope):
            continue
        if len(own) == len(slot.questions):
            answers.pop(slot.comment_key or "", None)
            answers[slot.name] = as_json(own_value(slot, scope, None))
        elif slot.layout is not None and slot in scope.rows:
            # Questions that share rows each have columns of their own.
            rows = {row.row_key: without_entries(passed, row) for row in scope.rows[slot]}
            answers[slot.name] = slot.layout.join(rows, answers[slot.name])
        if answers.get(slot.name) is None:
            answers.pop(slot.name, None)
    changed = {name for name, value in scope.given.items() if answers.get(name) != value}
    # What a trigger made of those answers would outlive them.
    for slot in scope.group.slots.values() if changed else ():
        if slot.is_locked and any(setter.causes for setter in slot.setters):
            scope.run.budget.check()
            if any(source.name in changed for source in sources_of(slot)):
                answers.pop(slot.name, None)
    return answers


def _is_among(question: Question, passed: Collection[Question]) -> bool:
    return any(node in passed for node in question.surroundings())


def _is_within_reach(question: Question) -> bool:
    is_hidden = any(is_never(node.visible) for node in question.lineage())
    return question.kind.takes_input and not (question.slot.is_locked or is_hidden)
