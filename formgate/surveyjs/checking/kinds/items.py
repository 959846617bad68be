"""Lists of choices, rows and columns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.findings import FindingCode, Limit
from formgate.surveyjs.checking.model import Rule
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.source import Source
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


@dataclass(frozen=True, slots=True)
class Item:
    value: Value
    source: Source
    visible: Rule | None = None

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
        return value
    return None if value is None or type(value) in (list, Date) else to_text(value)


def read_items(source: Source, name: str, site: Site, rules: "Rules") -> dict[str, Item]:
    items: dict[str, Item] = {}
    entries = source.entries(name)
    rules.findings.spend(Limit.CHOICES, (*source.place, name), len(entries))
    for entry, place in entries:
        json = entry if type(entry) is dict else {"value": entry}
        value = json.get("value", json.get("text"))
        if type(value) is str and "|" in value:
            value, _, text = value.partition("|")
            json = {"text": text} | json
        if (key := key_of(value)) is None:
            continue
        if key in items:
            rules.findings.warn(FindingCode.DUPLICATE, place, f'"{key}" is listed twice.')
            continue
        item = Source(json, place)
        items[key] = Item(value, item, item_rule(item, "visibleIf", site, rules))
    return items


def item_rule(source: Source, name: str, site: Site, rules: "Rules") -> Rule | None:
    return rules.read(source, name, site, then=is_true, if_broken=False)


def is_offered(item: Item, otherwise: Rule | None, scope: Scope) -> bool | None:
    """`otherwise` is the condition for items that have none of their own."""
    rule = item.visible or otherwise
    if rule is None:
        return True
    outer, scope.run.item = scope.run.item, item.value
    try:
        return rule.holds(scope)
    finally:
        scope.run.item = outer


def conditions(items: dict[str, Item], *more: Rule | None) -> list[Rule]:
    return [rule for rule in (*(item.visible for item in items.values()), *more) if rule]
