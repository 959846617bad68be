"""The part of an unfinished response that its form would accept."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from datetime import datetime
from functools import partial

from formgate.surveyjs.checking.checker import Checker, Verdict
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
    check = partial(
        checker.check,
        now=now,
        variables=variables,
        started=started,
        lists=lists,
        has_shortcuts=False,
    )
    verdict = check(answers)
    valid = {key: value for key, value in verdict.answers.items() if key in answers}
    broken = _broken(checker, verdict)
    if broken and valid != answers:
        # Cleaning may have taken out a row, which moves those after it.
        broken = _broken(checker, check(valid))
    if not broken:
        return valid, 0
    valid = deepcopy(valid)
    invalid_count = sum(_remove(valid, keys) for keys in broken)
    recomputed = check(valid).answers
    # An answer still counts if only an invalid value led to its question.
    followers = {k: v for k, v in valid.items() if k not in checker.computed_keys}
    _keep_unchanged(valid, followers | recomputed)
    return valid, invalid_count


def _broken(checker: Checker, verdict: Verdict) -> list[tuple[str, ...]]:
    """Half an answer is right as far as it goes. A total that breaks its own rule isn't."""
    return [
        problem.keys
        for problem in verdict.problems
        if not problem.is_missing or not checker.computed_keys.isdisjoint(problem.keys[:1])
    ]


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
            if type(value) in (list, dict) and key in recomputed:
                _keep_unchanged(value, recomputed[key])
            elif recomputed.get(key) != value:
                del values[key]
