"""The values that the form itself gives a slot: by a formula, a trigger or a default."""

from collections.abc import Iterator
from contextlib import suppress

from formgate.domain.documents import MAX_DEPTH
from formgate.surveyjs.checking import history
from formgate.surveyjs.checking.model import Evaluate, Question, Setter, Slot
from formgate.surveyjs.checking.scope import AS_SENT, UNKNOWN, Scope
from formgate.surveyjs.expressions.budget import Budget, TooCostlyError
from formgate.surveyjs.expressions.operators import same
from formgate.surveyjs.expressions.values import UndecidableError, Value, is_empty


def own_value(slot: Slot, scope: Scope, sent: Value) -> Value:
    """Where the value depends on the order of answering, `sent` picks."""
    if not slot.has_source:
        return None
    try:
        in_force = _in_force(slot, scope)
        present = _present(slot, scope, in_force)
        if sent is not None:
            for value in present:
                if _is_same(slot, value, sent):
                    return value
        if not slot.is_stored:
            return _guess(slot, scope, present, in_force)
        if sent is not None or present[0] is not None:
            for value in _past(slot, scope, in_force):
                # A missing value is explained only by a formula that gave nothing.
                if _is_same(slot, value, sent) and (sent is not None or in_force):
                    return value
    except UndecidableError:
        return UNKNOWN if sent is None else sent
    if sent is not None and history.may_hold_anything(slot, in_force):
        scope.run.doubts[slot] = [AS_SENT]
        if slot in scope.run.assumed:
            return sent
    return present[0]


def is_own(slot: Slot, scope: Scope, value: Value) -> bool:
    """An author's default may break the question's own limits, and the browser then sends it."""
    if not slot.has_source:
        return False
    try:
        in_force = _in_force(slot, scope)
        values = [*_present(slot, scope, in_force), *_past(slot, scope, in_force)]
        return any(_is_same(slot, own, value) for own in values)
    except UndecidableError:
        return False


def _is_same(slot: Slot, one: Value, other: Value) -> bool:
    if slot.questions:
        return slot.questions[0].kind.is_same(one, other)
    return same(one, other, any_order=False)


def _guess(slot: Slot, scope: Scope, present: list[Value], in_force: list[Setter]) -> Value:
    """A variable isn't sent, so only the other answers can tell which value it had."""
    likeliest, *others = *present, *_past(slot, scope, in_force)
    if others := [value for value in others if value != likeliest]:
        scope.run.doubts[slot] = others
    return scope.run.assumed.get(slot, likeliest)


def _in_force(slot: Slot, scope: Scope) -> list[Setter]:
    """The setters that have certainly run, the last first."""
    return [
        setter
        for setter in reversed(slot.setters)
        if (setter.when is None or setter.when.evaluate(scope) is True)
        and (not setter.causes or any(rule.has_input(scope) for rule in setter.causes))
    ]


def _present(slot: Slot, scope: Scope, in_force: list[Setter]) -> list[Value]:
    """What the form gives for the answers as they stand, the likeliest first."""
    values = [setter.value(scope) for setter in in_force]
    values = values or [*_defaults(slot, scope), *slot.leftovers]
    return [_as_stored(slot, scope, value) for value in values]


def _past(slot: Slot, scope: Scope, in_force: list[Setter]) -> Iterator[Value]:
    """What it can have given earlier, and not replaced since."""
    sources: list[Evaluate] = [] if in_force else [q.default for q in slot.questions if q.default]
    for source in sources:
        for value in history.at_the_start(source, scope):
            yield _as_stored(slot, scope, value)
    for setter in history.last_to_run(slot, in_force):
        with suppress(UndecidableError):
            for value in history.values_of(setter, scope):
                yield _as_stored(slot, scope, value)


def _as_stored(slot: Slot, scope: Scope, value: Value) -> Value:
    value = _copied(value, scope.run.budget)
    if slot.is_variable:
        return value
    if slot.questions:
        value = slot.questions[0].kind.adopt(value)
    return None if is_empty(value) else value


def _defaults(slot: Slot, scope: Scope) -> Iterator[Value]:
    if slot.name in scope.preset:
        yield scope.preset[slot.name]
    defaults = [q.default(scope) for q in slot.questions if q.default and _gets_default(q, scope)]
    yield from defaults or [None]


def _gets_default(question: Question, scope: Scope) -> bool:
    if question.clearing == "onHidden":
        return scope.decides(question.visible) is not False
    return question.clearing != "onHiddenContainer" or scope.shows(question) is not False


def _copied(value: Value, budget: Budget, depth: int = 0) -> Value:
    """Charges for a computed value, since a chain of them can double at each step."""
    budget.keep(value)
    if depth > MAX_DEPTH:
        raise TooCostlyError
    if value is UNKNOWN:
        raise UndecidableError
    if type(value) is list:
        return [_copied(item, budget, depth + 1) for item in value]
    if type(value) is dict:
        return {key: _copied(item, budget, depth + 1) for key, item in value.items()}
    return value
