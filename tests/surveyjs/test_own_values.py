"""Values that no respondent can edit: the form's own stand, and forged ones don't."""

from datetime import UTC, datetime

import pytest

from formgate.surveyjs import Checker
from tests.surveyjs.elements import (
    column,
    element,
    form,
    formula,
    matrix,
    number,
    radio,
    required,
    text,
    when_k_is_a,
)
from tests.surveyjs.oracle import NOW


def stored(definition, answers, **options):
    verdict = Checker(definition).check(answers, NOW, **options)
    assert verdict.problems == ()
    return verdict.answers


@pytest.mark.parametrize("lock", [{"readOnly": True}, {"enableIf": "{row.a} < 5"}])
def test_a_formula_column_is_recomputed_whatever_locks_it(lock):
    double = column("e", "expression", expression="{row.a} * 2", totalType="sum", **lock)
    definition = form(matrix("m", column("a", inputType="number"), double))

    answers = stored(definition, {"m": [{"a": 100, "e": 1}], "m-total": {"e": 1}})

    assert answers == {"m": [{"a": 100, "e": 200}], "m-total": {"e": 200}}


@pytest.mark.parametrize(
    "locked",
    [
        formula("q", "5", readOnly=True),
        formula("q", "5", enableIf="false"),
        element("panel", "p", readOnly=True, elements=[formula("q", "5")]),
        number("q", enableIf="false"),
        element("panel", "p", enableIf="1 = 2", elements=[number("q")]),
    ],
)
def test_what_is_never_enabled_has_no_value(locked):
    assert stored(form(locked), {"q": 9}) == {}


def test_a_question_that_closes_on_a_date_keeps_its_answer():
    assert stored(form(number("q", enableIf="currentYear() > 2000")), {"q": 9}) == {"q": 9}


@pytest.mark.parametrize(
    ("hiding", "kept"),
    [
        ({"visible": False}, {}),
        ({"visibleIf": "false"}, {}),
        ({"visible": False, "defaultValue": 2}, {"h": 2}),
        ({"visible": False, "clearIfInvisible": "none"}, {"h": 9}),
    ],
)
def test_a_cell_that_is_never_shown_takes_no_answer(hiding, kept):
    cells = matrix("m", column("a"), column("h", inputType="number", **hiding))
    definition = form(cells, formula("sum", "sumInArray({m}, 'h')"))

    answers = stored(definition, {"m": [{"a": "x", "h": 9}]})

    assert answers == {"m": [{"a": "x", **kept}], "sum": kept.get("h", 0)}


@pytest.mark.parametrize(("sent", "kept"), [(75, 75), (1, 1), (999, 75), (None, 75)])
def test_a_triggered_value_stands_if_an_order_of_answering_explains_it(sent, kept):
    trigger = when_k_is_a("runexpression", "b", runExpression="{a} + 1")
    definition = form(radio("k"), number("a"), number("b", readOnly=True), triggers=trigger)

    assert stored(definition, {"k": "a", "a": 74, "b": sent})["b"] == kept


def test_a_trigger_that_reads_its_own_inputs_is_never_stale():
    trigger = when_k_is_a("runexpression", "b", runExpression="{a} + 1", expression="{a} > 0")
    elements = number("a"), number("b", readOnly=True), required("t", visibleIf="{b} > 10")

    verdict = Checker(form(*elements, triggers=trigger)).check({"a": 74, "b": 1}, NOW)

    assert ([p.path for p in verdict.problems], verdict.answers["b"]) == ([("t",)], 75)


def test_a_variable_that_another_trigger_resets_does_not_outlive_its_condition():
    triggers = [
        *when_k_is_a("setvalue", "v", setValue=1, isVariable=True),
        *when_k_is_a("setvalue", "v", setValue=0, isVariable=True, expression="{k} != 'a'"),
    ]
    checker = Checker(form(radio("k"), required("u", visibleIf="{v} != 1"), triggers=triggers))

    assert [checker.check({"k": k}, NOW).is_valid for k in "ab"] == [True, False]


@pytest.mark.parametrize(
    ("sent", "kept"), [(10, 10), (11, 11), (15, 15), (9, 15), (13, 15)], ids=str
)
def test_a_default_may_date_from_the_start_in_any_time_zone(sent, kept):
    definition = form(text("d", inputType="date", readOnly=True, defaultValueExpression="today()"))
    answers, started = {"d": f"2026-01-{sent:02}"}, datetime(2026, 1, 10, 20, tzinfo=UTC)

    assert stored(definition, answers, started=started) == {"d": f"2026-01-{kept}"}
    assert stored(definition, answers) == {"d": "2026-01-15"}
