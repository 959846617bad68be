"""Text questions with an input mask."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.date_spellings import advice_as_date, advice_as_text
from formgate.surveyjs.checking.findings import FindingCode, Findings
from formgate.surveyjs.checking.kinds.typed import Text, is_on_the_calendar
from formgate.surveyjs.checking.model import Question
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.checking.validators import outside
from formgate.surveyjs.expressions.dates import iso_text
from formgate.surveyjs.expressions.operators import same
from formgate.surveyjs.expressions.values import (
    Date,
    UndecidableError,
    Value,
    is_blank,
    is_number,
    to_number,
)
from formgate.surveyjs.masks import DateMask, NumberMask, mask_of, unmask

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder

_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def text_kind(source: Source) -> type[Text]:
    takes_mask = source.text("inputType").lower() in ("", "text", "tel")
    return MaskedText if takes_mask and source.text("maskType") not in ("", "none") else Text


class MaskedText(Text):
    """With `saveMaskedValue` it stores the text on screen, while expressions read its value."""

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source = question.source
        settings = source.get("maskSettings")
        place = (*source.place, "maskSettings")
        self._settings = Source(settings if type(settings) is dict else {}, place)
        # None for a mask that only the browser knows.
        self.mask = mask_of(source.json | {"cellType": "text"})
        self._saves_masked = self._settings.flag("saveMaskedValue")
        self._max_length, self._takes_any_text = 0, False
        self.input_type = self.mask.input_type if self.mask else ""
        self._report(builder.findings)

    def _report(self, findings: Findings) -> None:
        if self.mask is None:
            place, rule = self._settings.place, "what its answer means"
            findings.leave_to_browser(place, "this mask, or its pattern is missing", rule)
        for validator in self.question.source.objects("validators") if self._saves_masked else ():
            if validator.type_name.removesuffix("validator") == "numeric":
                message = (
                    "SurveyJS gives this validator the masked text, so it takes 4,500 for 4.5 and "
                    "$30 for no number. Use an expression validator."
                )
                findings.warn(FindingCode.UNANSWERABLE, validator.place, message)
        if (
            self._saves_masked
            and isinstance(self.mask, DateMask)
            and "t" in self.mask.pattern.lower()
        ):
            message = (
                "Formgate's own page fails when an expression reads an empty answer that has am or "
                "pm and is saved masked. Switch saveMaskedValue off, or use 24 hours."
            )
            findings.warn(FindingCode.UNANSWERABLE, (*self._settings.place, "pattern"), message)
        for name in ("min", "max") if isinstance(self.mask, DateMask) else ():
            limit = self._settings.get(name)
            if is_blank(limit):
                continue
            is_time = self.input_type == "time"
            if advice := advice_as_text(limit, "time") if is_time else advice_as_date(limit):
                findings.error(FindingCode.BAD_DATE, (*self._settings.place, name), advice)

    def unwrapper(self, as_stored: bool) -> Callable[[Value], Value] | None:
        return self.unmasked if self._saves_masked and not as_stored else None

    def unmasked(self, value: Value) -> Value:
        if self.mask is None and self._saves_masked and value is not None:
            raise UndecidableError
        meant = unmask(self.mask, value)
        # An empty field unmasks to empty text, which is less than any other.
        is_text = self._saves_masked and not isinstance(self.mask, NumberMask)
        return "" if meant is None and is_text else meant

    def adopt(self, value: Value) -> Value:
        if type(value) is Date:
            if self.input_type != "date":
                raise UndecidableError
            value = iso_text(value, len("2026-01-15"))
        value = super().adopt(value)
        if not self._saves_masked or is_blank(value):
            return value
        if self.mask is None:
            raise UndecidableError
        is_masked = type(value) is str and self.mask.parse(value)
        return value if is_masked else self.mask.format(value) or value

    def is_same(self, one: Value, other: Value) -> bool:
        """Separators and symbols follow the respondent's locale."""
        if super().is_same(one, other):
            return True
        value = unmask(self.mask, one)
        return value is not None and same(value, unmask(self.mask, other))

    def misfit(self, value: Value, scope: Scope) -> str | None:
        mask, meant = self.mask, unmask(self.mask, value)
        if isinstance(mask, NumberMask):
            return _number_misfit(mask, to_number(meant)) if is_number(meant) else "Enter a number."
        if problem := super().misfit(value, scope):
            return problem
        if mask is None or not (self._saves_masked or self.input_type == "date"):
            return None
        wanted = f"Enter this as {mask.pattern if self._saves_masked else 'yyyy-mm-dd'}."
        if self.input_type != "date":
            return wanted if meant is None else None
        if type(meant) is not str or not _DAY.fullmatch(meant) or not is_on_the_calendar(meant):
            return wanted
        first, last = (self._settings.text(name)[:10] for name in ("min", "max"))
        if _DAY.fullmatch(first) and meant < first:
            return f"Enter {mask.format(first)} or later."
        if _DAY.fullmatch(last) and meant > last:
            return f"Enter {mask.format(last)} or earlier."
        return None

    def display(self, value: Value, scope: Scope) -> Value:
        raise UndecidableError


def _number_misfit(mask: NumberMask, number: float) -> str | None:
    """The mask takes no key that leads past a limit. It can't stop someone short of one."""
    low, high = mask.minimum, mask.maximum
    least = min(low, 0) if low is not None else number if mask.allows_negative else 0
    return outside(number, least, high if high and high > 0 else number, "Enter {}.")
