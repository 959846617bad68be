"""What a trigger or a default can have given earlier: it runs once, and its value stays."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations, islice

from formgate.surveyjs.checking.model import Evaluate, Part, Rule, Setter, Slot
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.expressions.dates import HOUR
from formgate.surveyjs.expressions.values import Date, Value

# Hours ahead of UTC. With UTC itself, the two ends of the world see every date that it is anywhere.
OUTER_ZONES = (14, -12)
INNER_ZONES = tuple(hours for hours in range(-11, 14) if hours)
# Every order of answering a formula's inputs, for up to six of them.
_MAX_ORDERS = 64


def last_to_run(slot: Slot, in_force: list[Setter]) -> Iterator[Setter]:
    """The setters whose value can still be in the slot, though their condition is now false."""
    if not all(setter.causes for setter in in_force):
        return
    causes = [_inputs(setter.causes) for setter in in_force]
    for setter in reversed(slot.setters):
        if setter.when is not None and setter.when.is_never_true:
            continue
        # The change that ended its condition may have set off another setter.
        ended_by = _inputs([setter.when] if setter.when else setter.causes)
        if not any(ended_by <= others for others in causes) or setter in in_force:
            yield setter


def values_of(setter: Setter, scope: Scope) -> Iterator[Value]:
    """With the answers as they stand, and while those that don't set it off were still empty."""
    scope.run.budget.check()
    yield setter.value(scope)
    yield from at_the_start(setter.value, scope)
    keys = [slot.key for slot in _unheeded(setter) if slot.key in scope.values]
    orders = chain.from_iterable(combinations(keys, size) for size in range(len(keys), 0, -1))
    for empty in map(set, islice(orders, _MAX_ORDERS)):
        values = {key: value for key, value in scope.values.items() if key not in empty}
        yield setter.value(replace(scope, values=values, shown={}))


def at_the_start(source: Evaluate, scope: Scope) -> list[Value]:
    """Its values in each time zone when the response was begun. Empty unless it reads the clock."""
    if (started := scope.run.started) is None:
        return []
    then = replace(scope, run=scope.run.afresh(started))
    values = [source(then)]
    if not then.run.clock_readings:
        return []
    for hours in OUTER_ZONES + INNER_ZONES * then.run.has_read_time:
        then.run.now = Date(started.ms + hours * HOUR)
        values.append(source(then))
    return values


def may_hold_anything(slot: Slot, in_force: list[Setter]) -> bool:
    """Whether a formula can have run on answers that were changed afterwards."""
    return any(
        _unheeded(setter) if setter in in_force else setter.when and setter.formula.inputs
        for setter in last_to_run(slot, in_force)
        if setter.formula is not None
    )


def _unheeded(setter: Setter) -> list[Slot]:
    """The slots that its formula reads, and whose change doesn't run it again."""
    causes = _inputs(setter.causes)
    read = dict.fromkeys(setter.formula.needs if setter.formula else ())
    return [part for part in read if isinstance(part, Slot) and part not in causes]


def _inputs(rules: Iterable[Rule]) -> set[Part]:
    return {part for rule in rules for part in rule.needs}
