"""Lists of choices, rows and columns."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.findings import FindingCode, Limit
from formgate.surveyjs.checking.model import Rule
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.paths import Step, readings
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.checking.vocabulary import translations
from formgate.surveyjs.expressions.values import (
    Date,
    UndecidableError,
    Value,
    is_empty,
    is_true,
    to_text,
)

if TYPE_CHECKING:
    from formgate.surveyjs.checking.rules import Rules

OFF_THE_LIST = "Choose from the options given."
# Starts the key of an object or a list, which no text may match.
_STRUCTURE = "\0"


@dataclass(frozen=True, slots=True)
class Item:
    value: Value
    source: Source
    visible: Rule | None = None
    # Later items with the same value, which may be shown when this one isn't.
    twins: list["Item"] = field(default_factory=list, compare=False)

    @property
    def label(self) -> str:
        text = self.source.get("text")
        if type(text) is dict and set(text) == {"default"}:
            text = text["default"]
        # A translation or a piped answer.
        if type(text) is dict or "{" in str(text):
            raise UndecidableError
        return to_text(self.value if is_empty(text) else text)


def key_of(value: Value) -> str | None:
    """Equal for a number and its text, which SurveyJS takes for the same choice."""
    if type(value) is str:
        return None if value.startswith(_STRUCTURE) else value
    if type(value) in (dict, list):
        return _STRUCTURE + json.dumps(value, ensure_ascii=False, sort_keys=True, default=repr)
    return None if value is None or type(value) is Date else to_text(value)


def spelling(key: str) -> str:
    return key.removeprefix(_STRUCTURE)


def read_items(source: Source, name: str, site: Site, rules: "Rules") -> dict[str, Item]:
    items: dict[str, Item] = {}
    entries = source.entries(name)
    rules.findings.spend(Limit.CHOICES, (*source.place, name), len(entries))
    for entry, place in entries:
        written = entry if type(entry) is dict else {"value": entry}
        value = written.get("value", written.get("text", written or None))
        if type(value) is str and "|" in value:
            value, _, text = value.partition("|")
            written = {"text": text} | written
        if (key := key_of(value)) is None:
            continue
        own = Source(written, place, source.locale)
        item = Item(value, own, item_rule(own, "visibleIf", site, rules))
        if (first := items.setdefault(key, item)) is not item:
            first.twins.append(item)
            # With a condition on each, it is one choice under several labels.
            if not (first.visible and item.visible):
                message = f'"{spelling(key)}" is listed twice.'
                rules.findings.warn(FindingCode.DUPLICATE, place, message)
    return items


def labelled(items: dict[str, Item]) -> list[tuple[Value, list[str]]]:
    every = (each for item in items.values() for each in (item, *item.twins))
    return [(item.value, translations(item.source, "text")) for item in every]


def names_none(steps: list[Step], names: Collection[str]) -> bool:
    """Whether a path starts with a name, and with none of these, which are in lower case."""
    starts = [name for name, _ in readings(steps)]
    return bool(starts) and not any(start in names for start in starts)


def item_rule(source: Source, name: str, site: Site, rules: "Rules") -> Rule | None:
    return rules.read(source, name, site, then=is_true, if_broken=False)


def is_offered(item: Item, otherwise: Rule | None, scope: Scope) -> bool | None:
    """`otherwise` is the condition for items that have none of their own."""
    rule = item.visible or otherwise
    if rule is None:
        return True
    scope.run.budget.check()
    outer, scope.run.item = scope.run.item, item.value
    try:
        verdict = rule.holds(scope)
    finally:
        scope.run.item = outer
    if verdict or not item.twins:
        return verdict
    verdicts = {verdict, *(is_offered(twin, otherwise, scope) for twin in item.twins)}
    return True if True in verdicts else None if None in verdicts else False


def conditions(items: dict[str, Item], *more: Rule | None) -> list[Rule]:
    own = (each.visible for item in items.values() for each in (item, *item.twins))
    return [rule for rule in (*own, *more) if rule]
