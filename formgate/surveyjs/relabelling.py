"""Finds where a stored answer would be shown to later respondents in other words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.columns import Wording, wording
from formgate.surveyjs.definitions import Element, item_text
from formgate.surveyjs.table.questions import Question, choice_key, listed

_ENDS = {"minRateDescription": "low end", "maxRateDescription": "high end"}
_LABELS = frozenset(["text", "title", "imageLink", "labelTrue", "labelFalse", *_ENDS])


class Relabelling(NamedTuple):
    # Such as `Pare → Pear`.
    details: tuple[str, ...]
    # The choices that are concerned. Empty if every answer is.
    values: tuple[Any, ...]


def relabelling(old: Question, new: Question, was: Element, now: Element) -> Relabelling | None:
    """Compare two versions of a question. `was` and `now` are their elements, if they have any."""
    before, after = Source(was), Source(now)
    # A part's title is the label of a row, a column or a field.
    of_all = [_reworded(old.titles[-1], new.titles[-1])] if old.parent else []
    of_all += _of_scale(old, new, before, after)
    pictures = _pictures(before), _pictures(after)
    by_choice = {
        key: _reworded(choice.label, new.choices[key].label)
        or (pictures[0].get(key) != pictures[1].get(key) and f"{choice.label['default']}: picture")
        for key, choice in old.choices.items()
        if key in new.choices
    }
    details = tuple(detail for detail in (*of_all, *by_choice.values()) if detail)
    keys = [key for key, detail in by_choice.items() if detail]
    values = () if any(of_all) else tuple(old.choices[key].value for key in keys)
    return Relabelling(details, values) if details else None


def without_labels(name: str, value: Any) -> Any:
    """What is left of a question's property when the labels in it are taken out."""
    return None if name in _LABELS - {"title"} or name == "customLabels" else _bare(value)


def _bare(value: Any) -> Any:
    if type(value) is list:
        return list(map(_bare, value))
    if type(value) is not dict:
        return item_text(value).partition("|")[0]
    rest = {key: _bare(inner) for key, inner in value.items() if key not in _LABELS}
    return rest["value"] if rest.keys() == {"value"} else rest


def _reworded(old: Wording, new: Wording) -> str | None:
    """In the first language that both have and that differs. A new translation changes nothing."""
    for locale in (locale for locale in old if locale in new and old[locale] != new[locale]):
        change = f"{old[locale] or 'no label'} → {new[locale] or 'no label'}"
        return change if locale == "default" else f"{change} ({locale})"
    return None


def _of_scale(old: Question, new: Question, was: Source, now: Source) -> Iterator[str | None]:
    """The ends of a scale give every point on it its meaning."""
    if was.type_name == now.type_name == "rating":
        for name, end in _ENDS.items():
            if change := _reworded(wording(was.get(name), ""), wording(now.get(name), "")):
                yield f"{end}: {change}"
        ranges = [_range(question) for question in (old, new)]
        if ranges[0] != ranges[1] and any(map(was.get, _ENDS)):
            yield " → ".join(ranges)
    if was.type_name == now.type_name == "slider":
        before, after = listed(was, "customLabels"), listed(now, "customLabels")
        for key in before | after:
            old_label, new_label = (
                side[key].label if key in side else wording(None, key) for side in (before, after)
            )
            yield _reworded(old_label, new_label)


def _range(rating: Question) -> str:
    points = list(rating.choices)
    return " to ".join(points[:1] + points[-1:])


def _pictures(source: Source) -> dict[str, str]:
    return {
        choice_key(choice.get("value")): wording(choice.get("imageLink"), "")["default"]
        for choice in source.objects("choices")
        if source.type_name == "imagepicker"
    }
