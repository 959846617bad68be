"""Finds what parses in an expression, yet can't work: a label, a lost choice, missing braces."""

from dataclasses import dataclass

from formgate.surveyjs.checking.date_spellings import advice_as_date, advice_as_text
from formgate.surveyjs.checking.findings import FindingCode, Findings
from formgate.surveyjs.checking.lookups import ABOUT_THE_FORM
from formgate.surveyjs.checking.model import Question
from formgate.surveyjs.checking.names import Site, destination, resolve
from formgate.surveyjs.checking.paths import Step, split
from formgate.surveyjs.checking.source import Place
from formgate.surveyjs.expressions import functions, operators
from formgate.surveyjs.expressions.syntax import (
    Array,
    Call,
    Chain,
    Constant,
    Expression,
    Unary,
    Variable,
)
from formgate.surveyjs.expressions.values import (
    Value,
    as_number,
    interpret,
    is_empty,
    is_number,
    to_text,
)
from formgate.surveyjs.masks import DateMask, Mask, NumberMask

_EQUALITIES = ("=", "!=")
_ORDERINGS = ("<", ">", "<=", ">=")
_COMPARISONS = (*_EQUALITIES, *_ORDERINGS, *operators.SEARCHES)
# How many of a function's first arguments are dates.
_DATE_ARGUMENTS = {
    **dict.fromkeys(("age", "getDate", "getYear", "dateAdd", "year", "month", "day", "weekday"), 1),
    **dict.fromkeys(("dateDiff", "diffDays"), 2),
}
_GIVING_DATES = ("today", "currentDate", "getDate", "dateAdd")


@dataclass(frozen=True, slots=True)
class Proofreader:
    site: Site
    place: Place
    findings: Findings

    def read(self, expression: Expression, *, is_condition: bool = False) -> None:
        match expression:
            case Constant(str(text), is_bare=True) if is_condition or self._is_name(text):
                self._lacks_braces(text)
            case Unary(_, operand):
                self.read(operand, is_condition=True)
            case Chain(first, ((operator, second), *rest)):
                self._shorthand(expression, is_condition)
                if operator in _COMPARISONS:
                    self._comparison(first, operator, second)
                else:
                    self.read(first, is_condition=operator in ("and", "or") and is_condition)
                    rest = [(operator, second), *rest]
                for operator, operand in rest:
                    if operator not in _COMPARISONS or not isinstance(operand, Constant):
                        self.read(operand, is_condition=operator in ("and", "or") and is_condition)
            case Call():
                self._call(expression)

    def _shorthand(self, chain: Chain, is_condition: bool) -> None:
        """Report `18 < {age} < 30` and `{pet} = 'cat' or 'dog'`."""
        if sum(operator in _ORDERINGS for operator, _ in chain.rest) > 1:
            message = "Comparisons can't be chained. Write two, as in {age} > 18 and {age} < 30."
            self.findings.error(FindingCode.BAD_EXPRESSION, self.place, message)
        for operator, operand in chain.rest if is_condition else ():
            match operator, operand:
                case "or", Constant(value, is_bare=False) if type(interpret(value)) is not bool:
                    message = (
                        f"{_written(value)} isn't compared with anything. Repeat the comparison "
                        "after or, or write a list, as in {pet} anyof ['cat', 'dog']."
                    )
                    self.findings.error(FindingCode.BAD_EXPRESSION, self.place, message)

    def _call(self, call: Call) -> None:
        for index, argument in enumerate(call.arguments):
            # These take the name of a column or a question, and iif() may give any word.
            takes_words = call.name in ABOUT_THE_FORM or (
                index > 0 and (call.name in functions.OVER_COLUMN or call.name == "iif")
            )
            if not (takes_words and isinstance(argument, Constant)):
                self.read(argument, is_condition=call.name == "iif" and index == 0)
        for argument in call.arguments[: _DATE_ARGUMENTS.get(call.name, 0)]:
            self._date(argument)
        if call.name in functions.OVER_COLUMN and call.name != "countInArray":
            self._column(call)

    def _column(self, call: Call) -> None:
        """Report a masked column. Unlike a `{name}`, these functions don't unmask it."""
        match call.arguments:
            case (Variable(table), Constant(str(column)), *_):
                meaning = resolve(split(table), self.site)
                rows = meaning.slot.rows if meaning and meaning.slot else None
                found = rows.by_name.get(column.lower()) if rows else None
                masks = (question.kind.mask for question in found[0].questions) if found else ()
                if any(isinstance(m, NumberMask | DateMask) and m.saves_masked for m in masks):
                    message = (
                        f'SurveyJS gives {call.name}() the masked text of "{column}", so it takes '
                        "4,500 for 4.5 and $30 for no number. Switch saveMaskedValue off there."
                    )
                    self.findings.error(FindingCode.UNANSWERABLE, self.place, message)

    def _date(self, operand: Expression) -> None:
        match operand:
            case Constant(str(text), is_bare=False) if text and (advice := advice_as_date(text)):
                self.findings.error(FindingCode.BAD_DATE, self.place, advice)

    def _comparison(self, left: Expression, operator: str, right: Expression) -> None:
        if _constants(left) is not None and _constants(right) is not None:
            self._without_variable(left, right)
            return
        for side, other in ((left, right), (right, left)):
            values = _constants(side)
            if values is None:
                self.read(side)
            elif isinstance(other, Variable):
                self._with_answer(other.name, operator, side, values)
            elif isinstance(other, Call) and other.name in _GIVING_DATES:
                self._date(side)

    def _without_variable(self, left: Expression, right: Expression) -> None:
        texts = [v for side in (left, right) for v in _constants(side) or () if type(v) is str]
        named = [name for text in texts if self._is_name(name := text.strip("{} "))]
        bare = [side.value for side in (left, right) if isinstance(side, Constant) and side.is_bare]
        for name in (named or bare)[:1]:
            self._lacks_braces(name)

    def _with_answer(self, name: str, operator: str, side: Expression, values: list[Value]) -> None:
        meaning = resolve(split(name.removeprefix("#")), self.site)
        if meaning is None or (found := destination(meaning)) is None:
            return
        slot, rest = found
        if not slot.questions:
            return
        for value in values:
            if not is_empty(value):
                self._with_value(name, slot.questions, rest, operator, side, value)

    def _with_value(
        self,
        name: str,
        questions: list[Question],
        rest: list[Step],
        operator: str,
        side: Expression,
        value: Value,
    ) -> None:
        listed = [question.kind.vocabulary_at(rest) for question in questions]
        known = [vocabulary for vocabulary in listed if vocabulary]
        is_one = isinstance(side, Constant)
        if any(vocabulary.has(value) for vocabulary in known):
            if is_one and operator in _EQUALITIES and all(v and v.is_list for v in listed):
                self._unknown_choice(
                    f"{{{name}}} is a list, so it never equals one choice. "
                    f"Write {{{name}}} {'contains' if operator == '=' else 'notcontains'} "
                    f"{_written(value)}."
                )
            return
        meant = (vocabulary.value_labelled(value) for vocabulary in known)
        # In one text, `contains` looks for a part of it.
        is_whole = operator in _EQUALITIES or not is_one or all(v.is_list for v in known)
        is_closed = all(v and v.is_closed for v in listed) and not questions[0].slot.computed_from
        if (stored := next((each for each in meant if each is not None), None)) is not None:
            self._unknown_choice(
                f"{_written(value)} is a label. Conditions compare values, and {{{name}}} stores "
                f"that choice as {_written(stored)}."
            )
        elif isinstance(side, Constant) and side.is_bare and self._is_name(value):
            self._lacks_braces(value)
        elif is_closed and is_whole and operator not in _ORDERINGS:
            self._unknown_choice(f"{{{name}}} has no choice {_written(value)}.")
        elif operator not in operators.SEARCHES and not rest and type(value) is str:
            self._with_typed_answer(name, questions[0], value)

    def _with_typed_answer(self, name: str, question: Question, text: str) -> None:
        input_type = question.kind.input_type
        # A year or a month alone sorts well among dates.
        is_start = input_type != "time" and text[:4].isdigit() and len(text) in (4, 7)
        if not is_start and (advice := advice_as_text(text, input_type)):
            self.findings.error(FindingCode.BAD_DATE, self.place, advice)
        elif (value := _behind_mask(question.kind.mask, text)) is not None:
            self._unknown_choice(
                f"Conditions read {{{name}}} without its mask. Write {_written(text)} as "
                f"{_written(value)}."
            )
        elif input_type == "number" and as_number(text) is None:
            self._unknown_choice(f"{{{name}}} is a number, and {_written(text)} isn't one.")

    def _is_name(self, text: str) -> bool:
        return any(text.lower() in group.by_name for group in self.site.group.lineage())

    def _lacks_braces(self, name: str) -> None:
        message = (
            f'Without braces, "{name}" is only a text. To read the answer of that name, write '
            f"{{{name}}}, with no quotes around it."
        )
        self.findings.error(FindingCode.MISSING_BRACES, self.place, message)

    def _unknown_choice(self, message: str) -> None:
        self.findings.error(FindingCode.UNKNOWN_CHOICE, self.place, message)


def _constants(expression: Expression) -> list[Value] | None:
    """The values of a constant, or of a list of them."""
    items = expression.items if isinstance(expression, Array) else (expression,)
    values = [item.value for item in items if isinstance(item, Constant)]
    return values if len(values) == len(items) else None


def _behind_mask(mask: Mask | None, text: str) -> Value:
    """The value that the mask shows as this text, unless a condition reads the two alike."""
    if mask is None or isinstance(mask, DateMask):
        return None
    value = mask.parse(text)
    is_shown_so = value is not None and mask.format(value) == text
    return value if is_shown_so and interpret(value) != interpret(text) else None


def _written(value: Value) -> str:
    return to_text(value) if is_number(value) or type(value) is bool else f"'{to_text(value)}'"
