"""Names such as `{parcels[0].zip}`, and following them into a value."""

import re

from formgate.surveyjs.checking.scope import UNKNOWN
from formgate.surveyjs.expressions.values import UndecidableError, Value, text_length

Step = str | int

# A name with more dots than this is not a path.
_MAX_STEPS = 50
_INDEXED = re.compile(r"(.*)\[ *(-?[0-9]{1,9}) *\]", re.DOTALL)


def split(name: str) -> list[Step]:
    """The steps of a path, in lower case because names ignore case."""
    steps: list[Step] = []
    for part in name.lower().split(".", _MAX_STEPS):
        indexed = _INDEXED.fullmatch(part)
        steps += [indexed[1], int(indexed[2])] if indexed else [part]
    return steps


def readings(steps: list[Step]) -> list[tuple[str, list[Step]]]:
    """Each way to read the first steps as one name, which may hold dots. The longest is first."""
    found: list[tuple[str, list[Step]]] = []
    for count, step in enumerate(steps, 1):
        if not isinstance(step, str):
            break
        found.append((f"{found[-1][0]}.{step}" if found else step, steps[count:]))
    return found[::-1]


def follow(value: Value, steps: list[Step]) -> Value:
    while steps and value is not None and value is not UNKNOWN:
        step = steps[0]
        if isinstance(step, int):
            in_range = type(value) is list and -len(value) <= step < len(value)
            value, steps = value[step] if in_range else None, steps[1:]
        elif type(value) is dict:
            value, steps = _member(value, steps)
        elif step == "length" and type(value) in (list, str):
            value, steps = len(value) if type(value) is list else text_length(value), steps[1:]
        else:
            value = None
    if value is UNKNOWN:
        raise UndecidableError
    return value


def _member(members: dict[str, Value], steps: list[Step]) -> tuple[Value, list[Step]]:
    for name, rest in readings(steps):
        for key, member in members.items():
            if key.lower() == name:
                return member, rest
    return None, []
