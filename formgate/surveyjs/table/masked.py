"""Answers that are stored as their input mask showed them, such as `$4,500` or `25/03/1990`."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import partial
from typing import Any

from formgate.domain.answer_index import Keys, Unmasked
from formgate.surveyjs.definitions import item_text
from formgate.surveyjs.masks import DateMask, Mask, NumberMask, unmask
from formgate.surveyjs.table.questions import Question

_LETTER_AMONG_DIGITS = re.compile(r"[0-9][\W_]*[^\W\d_]\D*[0-9]")
# Longer than any mask writes.
_MAX_LENGTH = 200


class SavedMasks:
    """The masks of one version of a form whose questions have `saveMaskedValue`."""

    def __init__(self, questions: Iterable[Question]) -> None:
        self._masks: dict[Keys, Mask] = {}
        for question in questions:
            if question.mask and question.mask.saves_masked:
                self._masks.setdefault(question.stored_at, question.mask)

    def typed(self, answers: Any) -> Any:
        """The answers with numbers and ISO dates in place of masked ones. Other text stays."""
        for keys, mask in self._masks.items():
            if mask.input_type != "text":
                answers = _replaced(answers, keys, mask)
        return answers

    def for_index(self) -> Mapping[Keys, Callable[[str], Unmasked | None]]:
        return {keys: partial(_for_index, mask) for keys, mask in self._masks.items()}


def value_of(mask: Mask, text: str) -> Any:
    """What masked text stands for. None if reading it so would lose or invent something."""
    value = unmask(mask, text) if len(text) <= _MAX_LENGTH else None
    if value is not None and isinstance(mask, NumberMask):
        bare = text.removeprefix(mask.prefix).removesuffix(mask.suffix)
        is_whole = _digits(bare) == _digits(item_text(value))
        return value if is_whole and not _LETTER_AMONG_DIGITS.search(bare) else None
    if value is not None and isinstance(mask, DateMask) and mask.input_type.startswith("date"):
        return value if _is_real_day(value[:10]) else None
    return value


def value_if_shown(mask: Mask, text: str) -> Any:
    """The value that the mask shows exactly as this text, or None."""
    value = mask.parse(text) if len(text) <= _MAX_LENGTH else None
    shown = None if value is None else mask.format(value)
    return value if shown is not None and shown.casefold() == text.casefold() else None


def as_shown(mask: Mask, answer: Any) -> Any:
    """An answer as its field showed it, whether or not it was stored so."""
    shown = None if mask.saves_masked and type(answer) is str else mask.format(answer)
    return shown if shown is not None and mask.parse(shown) == answer else answer


def _for_index(mask: Mask, text: str) -> Unmasked | None:
    value = value_of(mask, text)
    # The text 4.125 could be found as another number.
    return None if value is None else Unmasked(value, is_text_kept=mask.input_type != "number")


def _replaced(answer: Any, keys: Keys, mask: Mask) -> Any:
    if type(answer) is list and keys:
        return [_replaced(item, keys, mask) for item in answer]
    if type(answer) is dict and keys and keys[0] in answer:
        return answer | {keys[0]: _replaced(answer[keys[0]], keys[1:], mask)}
    value = value_of(mask, answer) if type(answer) is str and not keys else None
    return answer if value is None else value


def _digits(text: str) -> str:
    return re.sub("[^0-9]", "", text).strip("0")


def _is_real_day(text: str) -> bool:
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True
