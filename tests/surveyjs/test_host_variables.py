"""A name that nothing in the form has may be a variable that only the host page knows."""

import pytest

from formgate.surveyjs import Checker
from tests.surveyjs.elements import (
    column,
    element,
    form,
    formula,
    matrix,
    number,
    paged,
    panels,
    radio,
    required,
    text,
)
from tests.surveyjs.oracle import NOW

IF_PRO = {"visibleIf": "{plan} = 'pro'"}
FOR_OTHERS = {"visibleIf": "{Plan} != 'pro'"}


@pytest.mark.parametrize(
    ("definition", "answers"),
    [
        (form(text("q", **IF_PRO)), {"q": "x"}),
        (form(text("q", visibleIf="{user.seats} > 1")), {"q": "x"}),
        (form(element("panel", "p", elements=[text("q")], **IF_PRO)), {"q": "x"}),
        (form(radio("q", ["a", {"value": "b", **IF_PRO}])), {"q": "b"}),
        (form(panels("p", text("q", **IF_PRO))), {"p": [{"q": "x"}]}),
        (form(required("q", **FOR_OTHERS), formula("e", "5", **FOR_OTHERS)), {}),
        (form(number("n"), formula("e", "{n} * {rate}")), {"n": 2, "e": 7}),
        (form(text("q", readOnly=True, defaultValueExpression="{plan}")), {"q": "pro"}),
        (
            form(number("n", validators=[{"type": "expression", "expression": "{n} < {most}"}])),
            {"n": 2},
        ),
        (
            form(matrix("m", column("n")), formula("e", "countInArray({m}, 'n', {n} = {plan})")),
            {"m": [{"n": "pro"}], "e": 1},
        ),
        (
            form(
                text("q", visibleIf="{isPro}"),
                calculatedValues=[{"name": "isPro", "expression": "{plan} = 'pro'"}],
            ),
            {"q": "x"},
        ),
        (form(text("q", **IF_PRO), calculatedValues=[{"name": "plan"}]), {"q": "x"}),
        (
            paged(
                [text("a")],
                [required("q")],
                triggers=[{"type": "complete", "expression": "{plan} = 'pro'"}],
            ),
            {},
        ),
    ],
)
def test_what_depends_on_it_is_stored_as_sent(definition, answers):
    verdict = Checker(definition).check(answers, NOW)

    assert (verdict.problems, verdict.answers) == ((), answers)


def test_the_answer_is_still_validated():
    assert not Checker(form(number("q", min=18, **IF_PRO))).check({"q": 7}, NOW).is_valid


@pytest.mark.parametrize("plan", ["free", None])
def test_a_variable_that_the_server_was_given_decides(plan):
    assert Checker(form(text("q", **IF_PRO))).check({"q": "x"}, NOW, {"Plan": plan}).answers == {}


def test_the_rest_of_a_condition_decides_where_it_can():
    both = text("both", visibleIf="{plan} = 'pro' and {k} = 'a'")
    either = required("either", visibleIf="{plan} = 'pro' or {k} = 'b'")

    verdict = Checker(form(radio("k"), both, either)).check({"k": "b", "both": "x"}, NOW)

    assert ([p.path for p in verdict.problems], verdict.answers) == ([("either",)], {"k": "b"})


def test_a_value_that_the_host_put_among_the_answers_erases_no_typing():
    verdict = Checker(form(text("q", **IF_PRO))).check({"plan": "pro", "q": "x"}, NOW)

    assert (verdict.problems, verdict.answers) == ((), {"q": "x"})


def test_a_quota_counts_it_as_empty_and_sees_the_answers_under_it():
    checker = Checker(form(text("q", **IF_PRO)), ["{q} = 'x'", "{plan} = 'pro'", "{plan} empty"])

    assert checker.meets({"q": "x"}, NOW, {}) == [True, False, True]


def test_the_server_screens_nobody_out_by_it():
    checker = Checker(form(text("q"), screenOutIf="{plan} != 'pro'"))

    assert [checker.screens_out({}, NOW, known) for known in ({}, {"plan": None})] == [False, True]
