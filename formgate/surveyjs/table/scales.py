"""Tells choices whose values are amounts from those whose numbers only name categories."""

import re
from collections.abc import Mapping
from itertools import pairwise

from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.columns import wording
from formgate.surveyjs.table.questions import Choice, Scale

# No leading zero, which only a code has.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_AMOUNT = re.compile(r"[+$€£¥₹]? ?(-?[0-9]+(?:\.[0-9]+)?) ?([%$€£]|[^\W\d]*)")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=[0-9])[,. ](?=[0-9]{3}(?![0-9]))")
# What surveys give to answers such as "Don't know".
_MISSING_CODE = re.compile(r"-[0-9]+|9*[6-9]|7+|8+")
_PICTURES = ("imagepicker", "imagemap")


def scale_of(source: Source, choices: Mapping[str, Choice]) -> Scale | None:
    """The scale of a question with one pick, if respondents were shown it as one.

    A rating is a scale. Other choices are if their labels show their numbers, apart from words at
    matching places such as both ends.
    """
    if source.type_name in _PICTURES or source.text("dataList"):
        return None
    points = sorted(filter(_NUMBER.fullmatch, choices), key=float)
    if not points:
        return (
            Scale(None, {}) if source.number("choicesMax") > source.number("choicesMin") else None
        )
    worded = _in_words(points, choices)
    codes = _missing_codes(points, worded)
    points = [key for key in points if key not in codes]
    anchors = {choices[key].label["default"]: key for key in points}
    if source.type_name == "rating":
        return Scale(frozenset(points), anchors | _ends(source, points))
    pattern = [key in worded for key in points]
    is_scale = not all(pattern) and pattern == pattern[::-1]
    return Scale(frozenset(points), anchors) if is_scale else None


def _in_words(points: list[str], choices: Mapping[str, Choice]) -> set[str]:
    """The points whose label is more than their number and a unit that all share."""
    units = {key: _unit(key, choices[key].label["default"]) for key in points}
    # By their start, so that "hour" is "hours".
    is_shared = len({unit[:3].lower() for unit in units.values() if unit}) <= 1
    return {key for key, unit in units.items() if unit is None or (unit and not is_shared)}


def _unit(key: str, label: str) -> str | None:
    """What follows the number in a label such as `5 stars` or `$1,000`. None for other labels."""
    label = label.replace("\N{MINUS SIGN}", "-")
    for text in (label, label.replace(",", "."), _THOUSANDS_SEPARATOR.sub("", label)):
        if (amount := _AMOUNT.fullmatch(text)) and float(amount[1]) == float(key):
            return amount[2]
    return None


def _missing_codes(points: list[str], worded: set[str]) -> set[str]:
    """Worded values such as 99 or -1 that stand apart from the longest evenly spaced run."""
    gaps = [round(float(high) - float(low), 9) for low, high in pairwise(points)]
    step, runs = min(gaps, default=0), [[points[0]]]
    for key, gap in zip(points[1:], gaps, strict=True):
        if gap > step:
            runs.append([])
        runs[-1].append(key)
    longest = max(runs, key=len)
    apart = worded.difference(longest)
    return set(filter(_MISSING_CODE.fullmatch, apart))


def _ends(rating: Source, points: list[str]) -> dict[str, str]:
    """A label has no line break, so these names can't be taken for one."""
    ends = {"\nmin": points[0], "\nmax": points[-1]}
    for name, key in (("minRateDescription", points[0]), ("maxRateDescription", points[-1])):
        if description := wording(rating.get(name), "")["default"]:
            ends[description] = key
    return ends
