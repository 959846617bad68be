"""Collects the answers as the browser would send them on completion."""

import math

from formgate.surveyjs.checking.kinds.base import Row
from formgate.surveyjs.checking.model import Slot
from formgate.surveyjs.checking.problems import Problem, problem_at
from formgate.surveyjs.checking.scope import UNKNOWN, RowKey, Scope
from formgate.surveyjs.expressions.dates import iso_text
from formgate.surveyjs.expressions.values import Date, Value


def clean(scope: Scope, misfits: list[Problem]) -> dict[str, Value]:
    """Adds a problem for each value that is kept and that no browser would send."""
    scope.run.budget.check()
    answers = {}
    values = scope.values
    for slot in scope.group.slots.values():
        value = values.get(slot.key)
        if value is None and slot.comment_key not in values and not slot.is_variable:
            continue
        if slot in scope.dropped or not slot.is_stored:
            continue
        if slot in scope.misfits:
            shown = (question for question in slot.questions if scope.shows(question))
            misfits.append(problem_at(next(shown, slot.questions[0]), scope, scope.misfits[slot]))
        # The browser sends null for a calculated value without a result, and for an invalid date.
        is_null = slot.is_variable or type(value) is Date
        if slot in scope.rows:
            value = _clean_rows(slot, scope, misfits)
        elif type(value) is not str:
            value = as_json(value)
        if value is not None or (is_null and slot.name in scope.given):
            answers[slot.name] = value
        if slot.comment_key in values:
            answers[slot.comment_key] = values[slot.comment_key]
    return answers


def _clean_rows(slot: Slot, scope: Scope, misfits: list[Problem]) -> Value:
    layout, rows = slot.layout, scope.rows[slot]
    if layout is None:
        return None
    kept: dict[RowKey, Row] = {row.row_key: clean(row, misfits) for row in layout.kept(rows)}
    sent = scope.given.get(slot.name)
    return layout.join(kept, sent if layout.holds_rows(sent) else None)


def as_json(value: Value) -> Value:
    kind = type(value)
    if kind is float:
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    if kind is list:
        return [as_json(item) for item in value]
    if kind is dict:
        return {key: as_json(item) for key, item in value.items()}
    if kind is Date:
        return iso_text(value)
    return None if value is UNKNOWN else value
