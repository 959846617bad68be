"""Fills in the `{name}` in a title or a label, as SurveyJS's text piping did for the respondent."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

from formgate.domain.documents import leaves
from formgate.domain.uploads import upload_at
from formgate.surveyjs.checking.paths import Step, readings, split
from formgate.surveyjs.columns import Wording, in_locale
from formgate.surveyjs.custom_types import COMPOSITE
from formgate.surveyjs.definitions import COMMENT_SUFFIX, TOTALS_SUFFIX, item_text
from formgate.surveyjs.table.layout import Layout
from formgate.surveyjs.table.masked import as_shown
from formgate.surveyjs.table.questions import Question, QuestionKind, choice_key
from formgate.surveyjs.table.shapes import Enclosure

# Given the key of a data list and a value, gives its label.
ListLabel = Callable[[str, str], Wording | None]

_PLACEHOLDER = re.compile(r"\{([^{}:]+)\}")
# The respondent's page shows such a name as empty when nothing has it.
_VARIABLE_NAME = re.compile(r"[a-z_]\w*", re.ASCII | re.IGNORECASE)
# These stood for something that only the browser knew, as did a `{$question.property}`.
_OF_THE_BROWSER = re.compile(r"\$.*|page(no|count)|questioncount|(in)?correct(ed)?answer(s|count)")
_PREFIXES = {
    "paneldynamic": "panel",
    "matrixdynamic": "row",
    "matrixdropdown": "row",
    COMPOSITE: "composite",
}
# One long answer could otherwise be repeated in the title of every line.
_MAX_LENGTH = 200


class Piping:
    def __init__(
        self, layout: Layout, answers: Any, variables: Mapping[str, Any], list_label: ListLabel
    ) -> None:
        self._layout, self._variables, self._list_label = layout, variables, list_label
        self._answers = answers if type(answers) is dict else {}
        self._is_inside_label = False
        self._questions: dict[tuple[str, ...], Question] = {}
        for question in layout.questions.values():
            self._questions.setdefault(tuple(map(str.lower, question.stored_at)), question)

    def text(self, text: Wording, around: Sequence[Enclosure] = ()) -> str:
        """`around` are the panels and rows that the text is in, the outermost first."""

        def filled(placeholder: re.Match[str]) -> str:
            value = self._value(placeholder[1].strip(), around)
            words = placeholder[0] if value is None else " ".join(value.split())
            return words if len(words) <= _MAX_LENGTH else f"{words[:_MAX_LENGTH]}…"

        return " ".join(_PLACEHOLDER.sub(filled, in_locale(text, self._layout.locale)).split())

    def answer(
        self, value: Any, question: Question | None, around: Sequence[Enclosure] | None = None
    ) -> str:
        """An answer in words. Its labels are filled in if `around` says where it is."""

        def word(value: Any) -> str:
            if question and (label := self._label(question, choice_key(value))):
                locale = self._layout.locale
                return in_locale(label, locale) if around is None else self.text(label, around)
            text = item_text(
                as_shown(question.mask, value) if question and question.mask else value
            )
            is_file = (text.startswith("data:") and ";base64," in text) or upload_at(text)
            return "(a file)" if is_file else text

        return ", ".join(word(each) for each in leaves(value) if each is not None)

    def _label(self, question: Question, key: str) -> Wording | None:
        choice = question.choices.get(key)
        return choice.label if choice else self._list_label(question.data_list, key)

    def _value(self, name: str, around: Sequence[Enclosure]) -> str | None:
        """None for what SurveyJS leaves as it is."""
        steps = split(name)
        if _OF_THE_BROWSER.fullmatch(name.lower()):
            return "…"
        if steps == ["locale"]:
            return self._layout.locale or "en"
        if (found := self._in_any_repeat(steps, around)) is not None:
            return found
        # In a static panel, `{panel.x}` is the question beside it.
        for wanted in (steps, steps[1:] if steps[0] == "panel" else []):
            for values in (self._answers, self._variables):
                if (found := self._looked_up(values, (), wanted)) is not None:
                    return found
        is_known = any((first,) in self._questions for first, _ in readings(steps))
        is_beside = steps[0] == "panel" and tuple(steps[1:]) in self._questions
        return "" if is_known or is_beside or _VARIABLE_NAME.fullmatch(name) else None

    def _in_repeat(self, steps: list[Step], around: Sequence[Enclosure]) -> str | None:
        *outer, inner = around
        parent = self._layout.questions.get(inner.question.parent or "")
        is_named_row = parent is not None and parent.type_name == "matrixdropdown"
        owner = parent if parent and is_named_row else inner.question
        prefix = _PREFIXES.get(owner.type_name)
        if prefix is None or (owner.type_name == "matrixdropdown" and not is_named_row):
            return None
        keys, (first, *rest) = inner.question.stored_at, steps
        index, repeats = inner.place, inner.repeats
        if is_named_row:
            index = list(owner.rows).index(choice_key(keys[-1]))
            stored = outer[-1].values
            repeats = [stored.get(item_text(row.value)) for row in owner.rows.values()]
            if steps == ["rowtitle"]:
                return in_locale(inner.question.titles[-1], self._layout.locale)
            if steps in (["rowname"], ["rowvalue"], ["item"]):
                return keys[-1]
        if steps in ([f"{prefix}index"], [f"visible{prefix}index"]):
            return str(index + 1)
        neighbours = {prefix: 0, f"prev{prefix}": -1, f"next{prefix}": 1}
        if rest and first in neighbours:
            at = index + neighbours[str(first)]
            values = inner.values if at == index else repeats[at] if 0 <= at < len(repeats) else {}
            return self._looked_up(values, keys, rest) or ""
        if rest and first == "parentpanel" and prefix == "panel":
            return self._in_any_repeat(["panel", *rest], outer) or ""
        if rest and first == "totalrow" and prefix == "row":
            holders = outer[:-1] if is_named_row else outer
            totals = owner.stored_at[-1].lower() + TOTALS_SUFFIX
            values = holders[-1].values if holders else self._answers
            return self._looked_up(values, owner.stored_at[:-1], [totals, *rest]) or ""
        return None

    def _in_any_repeat(self, steps: list[Step], around: Sequence[Enclosure]) -> str | None:
        found = (self._in_repeat(steps, around[:depth]) for depth in range(len(around), 0, -1))
        return next((text for text in found if text is not None), None)

    def _looked_up(self, value: Any, keys: Sequence[str], steps: list[Step]) -> str | None:
        """The answer that the steps lead to, in words. `keys` are where they start."""
        keys, comment = [key.lower() for key in keys], None
        if not steps:
            return None
        while steps:
            if type(value) is list and isinstance(at := steps[0], int):
                value, steps = value[at] if -len(value) <= at < len(value) else None, steps[1:]
            elif type(value) in (list, str) and steps == ["length"]:
                return str(len(value))
            elif type(value) is dict:
                members = {key.lower(): member for key, member in value.items()}
                name, steps = next((r for r in readings(steps) if r[0] in members), ("", []))
                value, comment = members.get(name), members.get(name + COMMENT_SUFFIX.lower())
                keys.append(name)
            else:
                return None
        question = self._questions.get(tuple(keys))
        return None if value is None else self._piped(value, question, comment)

    def _piped(self, value: Any, question: Question | None, comment: Any) -> str:
        """A title shows a file's name, and the text that was typed for Other."""
        words = []
        for item in value if type(value) is list else [value]:
            if question and question.kind is QuestionKind.FILE and type(item) is dict:
                words.append(item_text(item.get("name")))
            elif item == "other" and comment and question and question.listed_beside_other is None:
                words.append(item_text(comment))
            else:
                words.append(self._piped_answer(item, question))
        return ", ".join(words)

    def _piped_answer(self, value: Any, question: Question | None) -> str:
        """Its label is filled in too, but only one level deep, as a label can name itself."""
        if self._is_inside_label:
            return self.answer(value, question)
        inner = copy(self)
        inner._is_inside_label = True
        return inner.answer(value, question, ())
