"""The choices that a question offers: its own, a range of numbers, or another question's."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.findings import FindingCode
from formgate.surveyjs.checking.kinds.items import (
    Item,
    conditions,
    is_offered,
    item_rule,
    key_of,
    read_items,
)
from formgate.surveyjs.checking.model import Question, Rule, is_never
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.scope import UNKNOWN, Scope
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.expressions.values import Value, as_number, is_empty

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder
    from formgate.surveyjs.checking.kinds.choices import Select

OTHER = "other"
_MAX_CARRIES = 20


class Options:
    def __init__(self, select: "Select", builder: "Builder", name: str, inherited: Source) -> None:
        question, rules = select.question, builder.rules
        source, site = question.source, replace(select.site, has_item=True)
        self._question = question
        self.items = read_items(source if source.entries(name) else inherited, name, site, rules)
        self._filter = item_rule(source, "choicesVisibleIf", site, rules)
        question.needs += conditions(self.items, self._filter)
        enabled = item_rule(source, "choicesEnableIf", site, rules)
        gates = {
            key: [
                item_rule(each.source, "enableIf", site, rules) or enabled
                for each in (item, *item.twins)
            ]
            for key, item in self.items.items()
        }
        # A choice stays chosen once it is disabled, so only one that always was is ruled out.
        self.never_enabled: set[str] = set()
        rules.later(lambda: self._rule_out(gates))

        self._range = (source.number("choicesMin"), source.number("choicesMax"))
        self._step = source.number("choicesStep", default=1) or 1
        takes_any, key = source.flag("allowCustomChoices"), source.text("dataList")
        self._data_list = "" if takes_any else key
        if key:
            builder.data_lists.setdefault(key, (*source.place, "dataList"))
        self._is_open = takes_any or bool(key) or self._comes_from_elsewhere(builder)
        # The question that the choices come from, and its options if it has any.
        self._origin: Question | None = None
        self._carried: Select | None = None
        self._mode = source.text("choicesFromQuestionMode")
        if source.text("choicesFromQuestion"):
            rules.later(lambda: self._find_origin(select, site, builder))
        is_own_list = not (source.text("choicesFromQuestion") or self._filter or key)
        self.always_offered = {
            item.value
            for item in self.items.values()
            if is_own_list and type(item.value) in (str, int) and not item.visible
        }

    def _rule_out(self, gates: dict[str, list[Rule | None]]) -> None:
        self.never_enabled = {key for key, rules in gates.items() if all(map(is_never, rules))}
        if self.never_enabled:
            self.always_offered.clear()

    def _comes_from_elsewhere(self, builder: "Builder") -> bool:
        source = self._question.source
        by_url = source.get("choicesByUrl")
        for name, is_set in (
            ("choicesByUrl", by_url.get("url") if type(by_url) is dict else by_url),
            ("choicesLazyLoadEnabled", source.flag("choicesLazyLoadEnabled")),
        ):
            if is_set:
                place = (*source.place, name)
                builder.findings.leave_to_browser(place, "choices that load later", "the list")
                return True
        return False

    def _find_origin(self, select: "Select", site: Site, builder: "Builder") -> None:
        source = self._question.source
        name, place = source.text("choicesFromQuestion"), (*source.place, "choicesFromQuestion")
        origin = site.group.question(name.removeprefix("panel.").removeprefix("row."))
        if origin is None:
            builder.findings.warn(
                FindingCode.UNKNOWN_NAME, place, f'No question is called "{name}".'
            )
            return
        self._origin, self._carried = origin, select.as_select(origin)
        self._question.needs.append(origin.slot)
        builder.rules.later(lambda: self._break_loop(builder))

    def _break_loop(self, builder: "Builder") -> None:
        carried = self._carried
        for _ in range(_MAX_CARRIES):
            carried = carried and carried.options._carried
        if carried is not None:
            place = (*self._question.place, "choicesFromQuestion")
            message = f"These choices lead back here, or through over {_MAX_CARRIES} questions."
            builder.findings.error(FindingCode.CYCLE, place, message)
            self._origin, self._carried, self._is_open = None, None, True

    @property
    def is_fixed(self) -> bool:
        return not (self._is_open or self._origin or conditions(self.items, self._filter))

    @property
    def first_in_chain(self) -> "Options":
        """The options that these are carried from in the end, or else themselves."""
        return self if self._carried is None else self._carried.options.first_in_chain

    @property
    def is_listed(self) -> bool:
        """Whether `items` are all that it can offer."""
        return not (self._is_open or self._origin or self._range[0] < self._range[1])

    def find(self, key: str) -> Item | None:
        """The item, whether or not it is on offer."""
        if self._carried is not None:
            is_other = key == OTHER and self._carried.has_other
            return _bare(key) if is_other else self._carried.options.find(key)
        if self._origin is None and key in self.items:
            return self.items[key]
        return _bare(key) if self._origin or self._is_open or self._is_in_range(key) else None

    def lacks(self, key: str | None, scope: Scope) -> bool:
        """Whether the data list is known, and doesn't have it. Lists change, unlike the form."""
        values = scope.run.lists.get(self._data_list)
        return values is not None and key not in values

    def _is_in_range(self, key: str) -> bool:
        (low, high), number = self._range, as_number(key)
        if number is None or not low <= number <= high or low == high:
            return False
        steps = (number - low) / self._step
        return math.isfinite(steps) and math.isclose(steps, round(steps), abs_tol=1e-9)

    def offered(self, keys: Iterable[str | None], scope: Scope) -> Iterator[str]:
        """Those on offer, and those of which only the browser can tell."""
        if self._origin is not None:
            yield from self._carried_over(keys, self._origin, scope)
            return
        for key in keys:
            if key is not None and (item := self.find(key)) and self._lets_through(item, scope):
                yield key

    def _lets_through(self, item: Item, scope: Scope) -> bool:
        return is_offered(item, self._filter, scope) is not False

    def _carried_over(
        self, keys: Iterable[str | None], origin: Question, scope: Scope
    ) -> Iterable[str]:
        scope.run.budget.check()
        found = {key: item for key in keys if key is not None and (item := self.find(key))}
        home = scope.within(origin.group)
        value = home.values.get(origin.slot.key)
        if value is UNKNOWN:
            return found
        if self._carried is None:
            carried = set(self._keys_in_rows(value))
        else:
            chosen = self._carried.chosen(value, home)
            carried = {
                key
                for key in (OTHER, *self._carried.options.offered(found, home))
                if self._mode != ("unselected" if key in chosen else "selected")
            }
        return (
            key
            for key, item in found.items()
            if key in carried and (item.visible or self._lets_through(item, scope))
        )

    def offers_any(self, scope: Scope) -> bool:
        return self.count_offered(scope, up_to=1) > 0

    def count_offered(self, scope: Scope, *, up_to: int) -> int:
        origin = self.first_in_chain
        if origin._is_open or origin._range[0] < origin._range[1]:
            return up_to
        keys = [*origin.items, *([OTHER] if self._mode == "selected" else [])]
        if origin._origin is not None:
            rows = scope.within(origin._origin.group).values.get(origin._origin.slot.key)
            keys = list(origin._keys_in_rows(rows))
        return len(list(islice(self.offered(keys, scope), up_to)))

    def _keys_in_rows(self, rows: Value) -> Iterator[str]:
        # Without a column, the browser takes whichever was filled in first.
        column = self._question.source.text("choiceValuesFromQuestion")
        for row in rows if type(rows) is list else ():
            if type(row) is dict:
                cells = [row.get(column)] if column else row.values()
                known = (cell for cell in cells if cell is not UNKNOWN and not is_empty(cell))
                yield from filter(None, map(key_of, known))


def _bare(key: str) -> Item:
    return Item(key, Source({}))
