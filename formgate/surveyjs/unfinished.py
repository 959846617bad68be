"""The part of an unfinished response that its form would accept."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from datetime import datetime
from functools import partial

from formgate.surveyjs.checking.checker import Checker
from formgate.surveyjs.expressions.values import Value, is_blank


def valid_part(
    checker: Checker,
    answers: dict[str, Value],
    now: datetime,
    variables: Mapping[str, Value],
    *,
    started: datetime | None,
    lists: Mapping[str, Collection[str]],
) -> tuple[dict[str, Value], int]:
    """Return the answers that break no rule, and how many values do.

    Answers that were withdrawn go as they would on completion, and so does whatever was computed
    from an invalid value. Nothing is added.
    """
    check = partial(checker.check, now=now, variables=variables, started=started, lists=lists)
    verdict = check(answers)
    valid = {key: value for key, value in verdict.answers.items() if key in answers}
    if verdict.is_valid:
        return valid, 0
    valid = deepcopy(valid)
    invalid_count = sum(_remove(valid, problem.keys) for problem in verdict.problems)
    if invalid_count:
        _keep_unchanged(valid, check(valid).answers)
    return valid, invalid_count


def _remove(holder: Value, keys: Sequence[str]) -> bool:
    """Return whether there was a value. A problem without keys is with all of the answers."""
    for key in keys[:-1]:
        if type(holder) is list:
            holder = holder[int(key)] if key.isdecimal() and int(key) < len(holder) else None
        else:
            holder = holder.get(key) if type(holder) is dict else None
    if type(holder) is not dict:
        return False
    if not keys:
        holder.clear()
        return True
    return not is_blank(holder.pop(keys[-1], None))


def _keep_unchanged(values: Value, recomputed: Value) -> None:
    if type(values) is list and type(recomputed) is list:
        for row, other in zip(values, recomputed, strict=False):
            _keep_unchanged(row, other)
    elif type(values) is dict and type(recomputed) is dict:
        for key, value in list(values.items()):
            if type(value) in (list, dict):
                _keep_unchanged(value, recomputed.get(key))
            elif recomputed.get(key, value) != value:
                del values[key]
