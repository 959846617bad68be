"""What statistics count of a response that was never checked."""

from copy import deepcopy

import pytest

from formgate.surveyjs import Checker
from formgate.surveyjs.unfinished import valid_part
from tests.surveyjs.oracle import NOW

NUMBER = {"type": "text", "inputType": "number"}
AGE = NUMBER | {"name": "age", "min": 18, "max": 120}
NAME = {"type": "text", "name": "name", "isRequired": True}
PICKS = {"type": "checkbox", "name": "q", "choices": ["a", "b", "c"]}
GRID = {"type": "matrix", "name": "q", "rows": ["r", "s"], "columns": [1, 2]}


def sifted(definition, answers):
    sent = deepcopy(answers)
    found = valid_part(Checker(definition), answers, NOW, {}, started=NOW, lists={"towns": ["x"]})
    assert answers == sent
    return found


def computed(name, expression, **more):
    return {"type": "expression", "name": name, "expression": expression, **more}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        (AGE, 3000),
        (AGE, "old"),
        (NUMBER | {"validators": [{"type": "numeric", "maxValue": 5}]}, 6),
        (NUMBER | {"validators": [{"type": "expression", "expression": "{q} < 5"}]}, 6),
        ({"type": "text", "inputType": "date", "maxValueExpression": "today()"}, "2999-01-01"),
        ({"type": "text", "inputType": "email"}, "nobody"),
        ({"type": "text", "validators": [{"type": "regex", "regex": "^a+$"}]}, "b"),
        ({"type": "text", "maskType": "numeric", "min": 1, "maskSettings": {"max": 9}}, 4500),
        ({"type": "rating"}, 99),
        ({"type": "dropdown", "dataList": "towns"}, "y"),
        (PICKS | {"maxSelectedChoices": 1}, ["a", "b"]),
        (GRID, {"r": 9}),
    ],
)
def test_a_value_that_breaks_a_rule_goes_and_the_rest_stays(question, value):
    definition = {"elements": [NAME, question | {"name": "q"}]}

    assert sifted(definition, {"name": "Bo", "q": value}) == ({"name": "Bo"}, 1)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        (GRID | {"eachRowRequired": True}, {"r": 1}),
        (PICKS | {"minSelectedChoices": 2}, ["a"]),
        (PICKS | {"showOtherItem": True}, ["a", "other"]),
        ({"type": "multipletext", "name": "q", "items": [NAME, AGE]}, {"age": 30}),
    ],
)
def test_an_answer_that_is_only_incomplete_stays(question, value):
    assert sifted({"elements": [NAME, question]}, {"q": value}) == ({"q": value}, 0)


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"timeLimit": 1},
        {"checkErrorsMode": "onComplete"},
        {"triggers": [{"type": "complete", "expression": "{name} = 'Bo'"}]},
        {"triggers": [{"type": "skip", "expression": "{name} = 'Bo'", "gotoName": "last"}]},
    ],
)
def test_no_route_through_the_form_excuses_a_value(more):
    pages = [{"elements": [each]} for each in (NAME, AGE, {"type": "text", "name": "last"})]

    assert sifted({"pages": pages} | more, {"name": "Bo", "age": 3000}) == ({"name": "Bo"}, 1)


def test_a_skip_from_the_same_page_excuses_no_value():
    pages = [{"elements": [AGE, NAME]}, {"elements": [{"type": "text", "name": "last"}]}]
    skip = {"type": "skip", "expression": "{name} = 'Bo'", "gotoName": "last"}

    found = sifted({"pages": pages, "triggers": [skip]}, {"name": "Bo", "age": 3000})

    assert found == ({"name": "Bo"}, 1)


@pytest.mark.parametrize(
    ("kind", "parts"), [("paneldynamic", "templateElements"), ("matrixdynamic", "columns")]
)
def test_only_the_cell_goes_from_a_repeat(kind, parts):
    cells = [each | {"cellType": "text"} for each in (NAME, AGE | {"valueName": "age"})]
    answers = {"kids": [{}, {"name": "Al", "age": 3000}, {"age": 20}]}

    found = sifted({"elements": [{"type": kind, "name": "kids", parts: cells}]}, answers)

    assert found == ({"kids": [{}, {"name": "Al"}, {"age": 20}]}, 1)


def test_a_hidden_row_before_it_moves_nothing_else_out():
    cells = [each | {"cellType": "text"} for each in (NAME, AGE)]
    rows = {"type": "matrixdynamic", "name": "m", "rowsVisibleIf": "{row.name} != 'Gone'"}
    answers = {"m": [{"name": "Gone"}, {"name": "Al", "age": 3000}, {"name": "Bo", "age": 20}]}

    found = sifted({"elements": [rows | {"columns": cells}]}, answers)

    assert found == ({"m": [{"name": "Al"}, {"name": "Bo", "age": 20}]}, 1)


def test_what_was_computed_from_it_goes_and_what_it_led_to_stays():
    job = {"type": "text", "name": "job", "visibleIf": "{age} >= 18"}
    sums = [computed("months", "{age} * 12"), computed("same", "{age}"), computed("two", "1 + 1")]
    copy = {"name": "copy", "expression": "{age}", "includeIntoResult": True}
    definition = {"elements": [AGE | {"name": "q", "valueName": "age"}, job, *sums]}
    answers = {"age": 3000, "job": "Cook", "months": 36000, "same": 3000, "two": 2, "copy": 3000}

    found = sifted(definition | {"calculatedValues": [copy]}, answers)

    assert found == ({"job": "Cook", "two": 2}, 1)


def test_a_total_that_breaks_its_rule_goes():
    total = computed("sum", "{age} + 1", validators=[{"type": "numeric", "minValue": 100}])

    assert sifted({"elements": [AGE, total]}, {"age": 20, "sum": 21}) == ({"age": 20}, 1)


def test_a_withdrawn_answer_goes_and_nothing_is_added():
    elements = [NAME, AGE | {"visibleIf": "{name} = 'Al'"}, computed("two", "1 + 1")]

    assert sifted({"elements": elements}, {"name": "Bo", "age": 30}) == ({"name": "Bo"}, 0)
