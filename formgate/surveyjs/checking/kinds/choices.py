"""Questions answered by picking from a list."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from formgate.domain.text import fold
from formgate.surveyjs.checking.kinds.base import Kind
from formgate.surveyjs.checking.kinds.items import OFF_THE_LIST, Item, key_of, labelled, spelling
from formgate.surveyjs.checking.kinds.options import OTHER, Options
from formgate.surveyjs.checking.kinds.typed import too_long
from formgate.surveyjs.checking.model import Question
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.checking.validators import outside
from formgate.surveyjs.checking.vocabulary import Vocabulary, translations
from formgate.surveyjs.expressions.values import UndecidableError, Value, is_blank, to_text

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder

# Each stands alone among the picks.
_SPECIAL_ITEMS = {
    "none": ("showNoneItem", "hasNone"),
    "refused": ("showRefuseItem",),
    "dontknow": ("showDontKnowItem",),
}
# The property that holds each built-in item's label, and its default in English.
_BUILT_IN_LABELS = {
    OTHER: ("otherText", "Other (describe)"),
    "none": ("noneText", "None"),
    "refused": ("refuseText", "Refuse to answer"),
    "dontknow": ("dontKnowText", "Don't know"),
}


class Select(Kind):
    """One pick. A pick is a choice's value, an object that wraps it, or the text for "other"."""

    can_be_required = True
    list_name = "choices"

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source = question.source
        matrix = question.template and question.template.owner
        around = matrix.source if matrix else Source({})
        self.options = Options(self, builder, self.list_name, around)
        self._special = {key for key, names in _SPECIAL_ITEMS.items() if source.flag(*names)}
        self._max_text = builder.max_comment_length
        items = self.options.items.values()
        # The property of the object that wraps a pick, if there can be one.
        self.wrapper = "value" if any(i.source.flag("showCommentArea") for i in items) else ""
        self.has_other = source.flag("showOtherItem", "hasOther")
        self._has_comment_area = question.has_comment
        by_form = builder.form.flag("storeOthersAsComment", default=True)
        setting = source.get("storeOthersAsComment")
        as_comment = (
            by_form if setting in (None, "default") else source.flag("storeOthersAsComment")
        )
        self._is_other_inline = question.has_comment or not (as_comment or self.wrapper)
        question.has_comment |= self.has_other
        self._needing_comment = {OTHER} if self.has_other else set()
        self._needing_comment |= {
            key
            for key, item in self.options.items.items()
            if item.source.flag("showCommentArea") and item.source.flag("isCommentRequired")
        }
        self.has_faults = bool(self._needing_comment)
        for item in items:
            if item.source.entries("elements"):
                builder.add_choice_panel(question, item.source, self._is_chosen(item))
        if source.flag("hideIfChoicesEmpty"):
            builder.hide_unless(question, self.options.offers_any)

    @staticmethod
    def as_select(question: Question) -> "Select | None":
        return question.kind if isinstance(question.kind, Select) else None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        options, source = self.options.first_in_chain, self.question.source
        built_in = [
            (key, translations(source, *label))
            for key, label in _BUILT_IN_LABELS.items()
            if self._lists(key)
        ]
        return Vocabulary(
            [*labelled(options.items), *built_in],
            is_closed=options.is_listed and not (self.has_other and self._is_other_inline),
            is_list=isinstance(self, MultiSelect),
        )

    def _is_chosen(self, item: Item) -> Callable[[Scope], bool]:
        def is_chosen(scope: Scope) -> bool:
            scope.run.budget.check()
            return key_of(item.value) in self.keys(scope.known(self.question.slot.key))

        return is_chosen

    def picks(self, value: Value) -> list[Value]:
        return [] if value is None else [value]

    def from_picks(self, picks: list[Value]) -> Value:
        return picks[0] if picks else None

    def _bare(self, pick: Value) -> Value:
        return pick.get(self.wrapper) if self.wrapper and type(pick) is dict else pick

    def keys(self, value: Value) -> list[str | None]:
        picks = self.picks(value)
        return list(map(key_of, map(self._bare, picks) if self.wrapper else picks))

    def chosen(self, value: Value, scope: Scope) -> set[str | None]:
        """The keys of the chosen items, where the text typed as Other stands for that item."""
        pairs = zip(self.picks(value), self.keys(value), strict=True)
        return {OTHER if self._is_other_text(pick, scope) else key for pick, key in pairs}

    def is_plain(self, value: Value) -> bool:
        return type(value) in (str, int) and value in self.options.always_offered

    def _is_built_in(self, key: str | None) -> bool:
        return key in self._special or (key == OTHER and self.has_other)

    def _lists(self, key: str | None) -> bool:
        return key is not None and (self._is_built_in(key) or self.options.find(key) is not None)

    def _has(self, key: str | None, scope: Scope) -> bool:
        return self._is_built_in(key) or (self._lists(key) and not self.options.lacks(key, scope))

    def _is_other_text(self, pick: Value, scope: Scope) -> bool:
        text = self._bare(pick)
        is_text = self.has_other and self._is_other_inline and type(text) is str
        return is_text and not self._has(text, scope)

    def adopt(self, value: Value) -> Value:
        picks = value if type(value) is list else [super().adopt(value)]
        return self.from_picks([self._as_listed(pick) for pick in picks if pick is not None])

    def _as_listed(self, pick: Value) -> Value:
        item = self.options.items.get(key_of(pick) or "")
        return pick if item is None else item.value

    def narrow(self, value: Value, scope: Scope, *, listed_only: bool = False) -> Value:
        picks = self.picks(value)
        if self.from_picks(picks) != value:
            return value
        keys = self.keys(value)
        offered = set(self.options.offered(keys, scope))
        kept = [
            pick
            for pick, key in zip(picks, keys, strict=True)
            if key in offered or self._is_built_in(key) or not (listed_only or self._lists(key))
        ]
        return self.from_picks(kept)

    def misfit(self, value: Value, scope: Scope) -> str | None:
        scope.run.budget.check()
        sharers = list(filter(None, map(self.as_select, self.question.slot.questions)))
        unlisted = [
            pick
            for pick, key in zip(self.picks(value), self.keys(value), strict=True)
            if not self._is_well_formed(pick) or not any(s._has(key, scope) for s in sharers)
        ]
        if len(unlisted) == 1 and self._is_other_text(unlisted[0], scope):
            return too_long(self._bare(unlisted[0]), self._max_text)
        if unlisted:
            return OFF_THE_LIST + self._nearest(unlisted[0])
        disabled = self.options.never_enabled
        if disabled and self._is_all_by_hand() and not disabled.isdisjoint(self.keys(value)):
            return OFF_THE_LIST
        return None

    def _is_all_by_hand(self) -> bool:
        """Whether each pick must have been made by the respondent, in this question."""
        slot = self.question.slot
        return not (self.is_ordered or slot.has_source or slot.is_trusted or slot.questions[1:])

    def _nearest(self, pick: Value) -> str:
        """Names the cause where a script sent a choice's label, or spelt its value another way."""
        if type(pick) is not str:
            return ""
        sent = fold(pick).strip()
        for key, item in self.options.items.items():
            if sent and sent in (fold(key).strip(), fold(item.source.wording("text")).strip()):
                return f' The value for "{pick.strip()}" is "{spelling(key)}", spelt exactly so.'
        return ""

    def _is_well_formed(self, pick: Value) -> bool:
        if type(pick) not in (dict, list):
            return True
        if not self.wrapper or type(pick) is list:
            item = self.options.find(key_of(pick) or "")
            return item is not None and item.value == pick
        # A dynamic panel that shares the answer keeps its own answers in these objects.
        is_row = self.question.slot.rows is not None
        return is_row or (
            pick.keys() <= {self.wrapper, "comment"} and type(pick.get("comment", "")) is str
        )

    def shortfall(self, value: Value, scope: Scope) -> str | None:
        for key in self._needing_comment.intersection(self.keys(value)):
            if is_blank(self.comment_on(key, scope)):
                return self.question.source.wording("otherErrorText") or "Describe your choice."
        return None

    def comment_on(self, choice: Value, scope: Scope) -> Value:
        """The text that goes with a chosen item. Without a choice, that of "other"."""
        scope.run.budget.check()
        slot, wanted = self.question.slot, OTHER if choice is None else key_of(choice)
        value = scope.known(slot.key)
        for pick, key in zip(self.picks(value), self.keys(value), strict=True):
            if wanted == OTHER and self._is_other_text(pick, scope):
                return self._bare(pick)
            if key == wanted and type(pick) is dict and "comment" in pick:
                return pick["comment"]
            if key == wanted == OTHER and not self._has_comment_area:
                return scope.values.get(slot.comment_key or "", "")
        return ""

    def keeps_comment(self, value: Value) -> bool:
        return self._has_comment_area or (self.has_other and OTHER in self.keys(value))

    def unwrapper(self, as_stored: bool) -> Callable[[Value], Value] | None:
        return self._bare if self.wrapper and not as_stored else None

    def display(self, value: Value, scope: Scope) -> Value:
        labels = []
        for key in self.keys(value):
            if key == OTHER and self.has_other and (text := self.comment_on(None, scope)):
                labels.append(to_text(text))
            elif key is not None and key in self.options.items:
                labels.append(self.options.items[key].label)
            else:
                # The labels of "none" and its kin are in the respondent's language.
                raise UndecidableError
        scope.run.budget.check_size(labels)
        return ", ".join(labels)


class MultiSelect(Select):
    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source = question.source
        self._own_wrapper = source.text("valuePropertyName")
        self.wrapper = self._own_wrapper or self.wrapper
        self._is_other_inline |= bool(self.wrapper)
        self._least = source.count("minSelectedChoices", "minSelectedAreas")
        self._most = source.count("maxSelectedChoices", "maxSelectedAreas") or math.inf
        # A default with too many picks can lose one, and still have too many.
        self._most = max(self._most, len(source.entries("defaultValue")))
        self._exclusive = self._special | {
            key for key, item in self.options.items.items() if item.source.flag("isExclusive")
        }
        self.has_faults |= self._least > 0

    def is_plain(self, value: Value) -> bool:
        if type(value) is not list or not 0 < len(value) <= self._most:
            return False
        picks = set(filter(super().is_plain, value))
        return len(picks) == len(value) and (
            not self._exclusive or self._exclusive.isdisjoint(map(key_of, picks))
        )

    def picks(self, value: Value) -> list[Value]:
        return value if type(value) is list else super().picks(value)

    def from_picks(self, picks: list[Value]) -> Value:
        return picks or None

    def _as_listed(self, pick: Value) -> Value:
        pick = super()._as_listed(pick)
        return {self.wrapper: pick} if self.wrapper and type(pick) is not dict else pick

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if type(value) is not list:
            return "Give a list of choices."
        if problem := super().misfit(value, scope):
            return problem
        keys = self.keys(value)
        if len(set(keys)) < len(keys) and self._has_repeat(keys):
            return "Choose each option only once."
        if len(self.question.slot.questions) > 1:
            return None
        if len(keys) > 1 and (alone := self._exclusive.intersection(keys)):
            return f'"{min(alone)}" can\'t be chosen together with other options.'
        return outside(len(keys), 0, self._most, "Choose {}.")

    def _has_repeat(self, keys: list[str | None]) -> bool:
        """Selecting all, or ranking, gives a value as often as it is listed."""
        for key, count in Counter(keys).items():
            item = self.options.find(key or "")
            if count > 1 + (len(item.twins) if item else 0):
                return True
        return False

    def shortfall(self, value: Value, scope: Scope) -> str | None:
        if (message := super().shortfall(value, scope)) or not self._least:
            return message
        keys = self.keys(value)
        least = 0 if self._exclusive.intersection(keys) else self._least
        return outside(len(keys), least, math.inf, "Choose {}.")

    def unwrapper(self, as_stored: bool) -> Callable[[Value], Value] | None:
        if not self.wrapper or (as_stored and self._own_wrapper):
            return None
        return lambda value: [self._bare(pick) for pick in self.picks(value)]


class Ranking(MultiSelect):
    is_ordered = True

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        self._ranks_all = not question.source.flag("selectToRankEnabled")
        if self._ranks_all:
            self._most = math.inf
            question.slot.can_answer_itself = True

    def answers_itself(self, scope: Scope) -> bool:
        """One option needs no ranking."""
        return self._ranks_all and self.options.count_offered(scope, up_to=2) == 1

    def is_plain(self, value: Value) -> bool:
        return super().is_plain(value) and len(value) == len(self.options.items)

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if problem := super().misfit(value, scope):
            return problem
        is_short = (
            self._ranks_all and self.options.is_fixed and len(value) < len(self.options.items)
        )
        return "Rank all the options." if is_short else None


class Area(Select):
    list_name = "areas"


class Areas(MultiSelect):
    list_name = "areas"
