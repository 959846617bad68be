"""Reads a filter's conditions, and a sort, by the kind of question that they name."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from formgate.domain.answer_index import (
    SEPARATOR,
    AnswerOrder,
    AnswerSource,
    AnswerTest,
    Keys,
    as_text,
    comparable,
    joined,
)
from formgate.domain.errors import InvalidError, LimitExceededError
from formgate.domain.selections import AnswerCondition, AnswerOperator
from formgate.surveyjs.columns import CellType
from formgate.surveyjs.masks import Mask
from formgate.surveyjs.table.masked import value_if_shown
from formgate.surveyjs.table.questions import Question, QuestionKind
from formgate.surveyjs.table.versions import Table

MAX_VALUES = 100
MAX_VALUE_LENGTH = 2_000
# A longer list, such as one of countries, sorts by its values.
_MAX_LISTED_IN_ORDER = 100
# Each is a term in the SQL.
_MAX_LISTED_BESIDE_OTHER = 300
_LISTS = (QuestionKind.CHOICES, QuestionKind.RANKING)


def answer_test(table: Table, condition: AnswerCondition, place: list[str | int]) -> AnswerTest:
    question = table.question(condition.question, [*place, "question"])
    has_several = question.is_repeated or question.kind in (*_LISTS, QuestionKind.OTHER)
    test, operator = AnswerTest(_source(table, question), has_several), condition.operator
    is_other_text = question.kind is QuestionKind.TEXT and question.listed_beside_other is not None
    if is_other_text:
        listed = _listed(question, place)
        test = replace(test, beyond=listed, ignored=listed)
    if operator in (AnswerOperator.IS_EMPTY, AnswerOperator.IS_NOT_EMPTY):
        return replace(test, is_negated=operator is AnswerOperator.IS_EMPTY)
    _require_values(table, question, [*place, "operator"])

    place = [*place, "value"]
    masks = [own.mask for own in reversed(table.published[question.name].values()) if own.mask]
    given = condition.value if type(condition.value) is list else [condition.value]
    values = [_unmasked(masks, value) for value in given]
    if masks and question.kind in (QuestionKind.TEXT, QuestionKind.DATE):
        if operator is AnswerOperator.CONTAINS:
            return replace(test, words=tuple(_texts(given, place)))
        if operator in (AnswerOperator.EQUALS, AnswerOperator.NOT_EQUALS, AnswerOperator.ANY_OF):
            # Either spelling, since versions differ in which of them they store.
            spellings = (*_suited(question, values, place), *_texts(given, place))
            any_of = tuple(dict.fromkeys(_whole(question, text) for text in spellings))
            return replace(test, any_of=any_of, is_negated=operator is AnswerOperator.NOT_EQUALS)
    texts = _suited(question, values, place)
    if question.listed_beside_other is not None and not is_other_text and "other" in texts:
        texts.remove("other")
        test = replace(test, beyond=_listed(question, place))
    whole = [_whole(question, text) for text in texts]
    if operator is AnswerOperator.ANY_OF:
        return replace(test, any_of=tuple(whole), beyond=None if is_other_text else test.beyond)
    if operator is AnswerOperator.CONTAINS:
        are_picks = question.kind in _LISTS or set(texts) <= set(map(as_text, question.choices))
        return (
            replace(test, all_of=tuple(whole)) if are_picks else replace(test, words=tuple(texts))
        )
    if operator in (AnswerOperator.EQUALS, AnswerOperator.NOT_EQUALS):
        test = replace(test, all_of=tuple(whole), is_negated=operator is AnswerOperator.NOT_EQUALS)
        if question.is_repeated or is_other_text:
            return test
        if test.beyond is not None:
            # Its length is unknown, with a text in Other's place.
            return replace(test, none_of=tuple(joined([v]) for v in test.beyond if v not in texts))
        if question.kind is QuestionKind.RANKING:
            test = replace(test, all_of=(joined(texts),))
        is_exact = question.kind in _LISTS or len(texts) > 1
        return replace(test, length=len(joined(texts)) if is_exact else None)

    if any(map(comparable, test.ignored)):
        message = f'"{question.name}" is stored among numbered choices, so it can\'t be compared.'
        raise InvalidError(message, [*place[:-1], "operator"])
    at_end = operator in (AnswerOperator.AT_MOST, AnswerOperator.GREATER_THAN)
    if len(texts) != 1 or (bound := comparable(texts[0], at_end=at_end)) is None:
        raise InvalidError("Compare with a number, or a date such as 2026-01-31.", place)
    test = replace(test, is_inclusive=operator in (AnswerOperator.AT_MOST, AnswerOperator.AT_LEAST))
    is_below = operator in (AnswerOperator.LESS_THAN, AnswerOperator.AT_MOST)
    return replace(test, below=bound) if is_below else replace(test, above=bound)


def answer_order(table: Table, name: str) -> AnswerOrder:
    question = table.question(name, ["sort", "question"])
    _require_values(table, question, ["sort", "question"])
    source, choices = _source(table, question), question.choices.values()
    is_listed = question.kind is QuestionKind.CHOICE and len(choices) <= _MAX_LISTED_IN_ORDER
    if is_listed and question.cell_type not in (CellType.NUMBER, CellType.BOOLEAN):
        return AnswerOrder(source, listed=tuple(joined([as_text(c.value)]) for c in choices))
    return AnswerOrder(source, by_number=question.kind not in (QuestionKind.TEXT, *_LISTS))


def _listed(question: Question, place: list[str | int]) -> tuple[str, ...]:
    values = tuple(dict.fromkeys(map(as_text, question.listed_beside_other or ())))
    if len(values) > _MAX_LISTED_BESIDE_OTHER:
        raise InvalidError("This question has too many choices to filter by Other.", place)
    return values


def _is_day_or_time(text: str) -> bool:
    is_time = text[2:3] == ":"
    # A month has no day for `fromisoformat` to read.
    moment = f"2000-01-01T{text}" if is_time else f"{text}-01" if len(text) == 7 else text
    try:
        datetime.fromisoformat(moment.upper())
    except ValueError:
        return False
    return is_time or (text[4:5] == "-" and "w" not in text)


def _require_values(table: Table, question: Question, place: list[str | int]) -> None:
    if question.kind is QuestionKind.FILE:
        raise InvalidError(f'"{question.name}" holds files: it is only empty or not.', place)
    if question.kind is QuestionKind.GROUP:
        part = next((q.name for q in table.questions.values() if q.parent == question.name), None)
        hint = f' Name one of them, such as "{part}".' if part else ""
        raise InvalidError(f'"{question.name}" is made of parts.{hint}', place)


def _whole(question: Question, text: str) -> str:
    """The piece of a fact that is this value. A day stands for all of its moments."""
    return SEPARATOR + text if question.kind is QuestionKind.DATE else joined([text])


def _unmasked(masks: list[Mask], value: Any) -> Any:
    """A condition may spell its value as the question's input mask does."""
    read = (value_if_shown(mask, value.strip()) for mask in masks if type(value) is str)
    return next((found for found in read if found is not None), value)


def _texts(values: list[Any], place: list[str | int]) -> list[str]:
    texts = list(dict.fromkeys(map(as_text, values)))
    if not texts or not all(texts):
        raise InvalidError("Give a value, or a list of them. For no answer, use IS_EMPTY.", place)
    if len(texts) > MAX_VALUES or max(map(len, texts)) > MAX_VALUE_LENGTH:
        raise LimitExceededError(
            f"A condition has at most {MAX_VALUES} values of {MAX_VALUE_LENGTH:,} characters."
        )
    return texts


def _suited(question: Question, values: list[Any], place: list[str | int]) -> list[str]:
    """The values' texts, once they are known to be of the question's kind."""
    texts = _texts(values, place)
    if question.kind is QuestionKind.NUMBER:
        try:
            return [as_text(float(text)) if "." in text else str(int(text)) for text in texts]
        except ValueError:
            raise InvalidError(f'"{question.name}" holds numbers, such as 1.5.', place) from None
    if question.kind is QuestionKind.DATE and not all(map(_is_day_or_time, texts)):
        raise InvalidError("Give a date such as 2026-01-31, or a time such as 14:30.", place)
    return texts


def _source(table: Table, question: Question) -> AnswerSource:
    versions: dict[Keys, list[int]] = {}
    for version_id, layout in table.layouts.items():
        if own := layout.questions.get(question.name):
            versions.setdefault(own.stored_at, []).append(version_id)
    return tuple(
        (keys, None if len(ids) == len(table.layouts) else tuple(ids))
        for keys, ids in versions.items()
    )
