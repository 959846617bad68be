"""The browser's own validation of a page, on values that have been settled."""

from contextlib import suppress

from formgate.surveyjs.checking.kinds.base import Rows
from formgate.surveyjs.checking.model import Node, Question
from formgate.surveyjs.checking.passed_over import is_entered
from formgate.surveyjs.checking.problems import Problem, problem_at
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.expressions.values import UndecidableError, Value


def find_faults(node: Node, scope: Scope) -> list[Problem]:
    found: list[Problem] = []
    if node.can_fail and scope.shows(node) is not False:
        _validate(node, scope, found)
    return found


def _validate(node: Node, scope: Scope, found: list[Problem]) -> None:
    try:
        problem = _fault(node, scope) if type(node) is Question else _panel_fault(node, scope)
    except UndecidableError:
        problem = None
    if problem:
        found.append(problem)
    if type(node) is Question and isinstance(node.kind, Rows):
        _validate_rows(node.kind, scope.rows.get(node.slot, []), found)
    for child in node.fallible_children:
        if scope.shows(child) is not False:
            _validate(child, scope, found)


def _validate_rows(kind: Rows, rows: list[Scope], found: list[Problem]) -> None:
    for row in rows:
        found += find_faults(kind.template, row)
    message = kind.question.source.wording("keyDuplicationError") or "Another row has this answer."
    found += [problem_at(question, row, message) for row, question in kind.repeats(rows)]


def _fault(question: Question, scope: Scope) -> Problem | None:
    kind, slot = question.kind, question.slot
    if not (kind.can_be_required or question.validators) or slot in scope.misfits:
        return None
    scope.run.budget.check()
    # An expression question is validated although nobody can edit it.
    if kind.takes_input and not (question.is_always_enabled or scope.enables(question)):
        return None
    value = scope.known(slot.key)
    is_empty = kind.is_empty(value)
    # Where the server can't tell what was shown, an answer that wasn't cleared shows that it was.
    if (is_empty or question.clearing == "none") and not scope.shows(question):
        return None
    if is_empty and kind.can_be_required and scope.decides(question.required):
        message = question.source.wording("requiredErrorText") or "This question needs an answer."
        return problem_at(question, scope, message, is_missing=True)
    if not (kind.has_faults or question.validators):
        return None
    if wrong := _broken_rule(question, value, scope):
        # The form's own value can break a rule for want of an answer.
        return problem_at(question, scope, wrong, is_missing=not is_entered(slot, scope))
    short = kind.has_faults and kind.shortfall(value, scope)
    return problem_at(question, scope, short, is_missing=True) if short else None


def _broken_rule(question: Question, value: Value, scope: Scope) -> str | None:
    if question.kind.has_faults and (message := question.kind.fault(value, scope)):
        return message
    for validator in question.validators:
        with suppress(UndecidableError):
            if message := validator(value, scope):
                return message
    return None


def _panel_fault(panel: Node, scope: Scope) -> Problem | None:
    if panel.required is False:
        return None
    if not (scope.decides(panel.required) and scope.shows(panel) and scope.enables(panel)):
        return None
    shown = [question for question in panel.questions() if scope.shows(question) is not False]
    if any(scope.shows(question) for question in shown) and all(
        question.kind.is_empty(scope.known(question.slot.key)) for question in shown
    ):
        message = panel.source.wording("requiredErrorText") or "Answer at least one question here."
        return problem_at(panel, scope, message, is_missing=True)
    return None
