"""Rules that parse and can never work are reported, in the form and in a quota's condition."""

import pytest

from formgate.surveyjs import Checker, lint
from tests.surveyjs.elements import column, element, form, matrix, number, panels, radio, text

SEXES = [{"value": "f", "text": {"default": "Female", "de": "Weiblich"}}, "m|Male"]
SCALE = [{"value": 1, "text": "Bad"}, {"value": 2, "text": "Good"}]
MASKED = {"maskType": "numeric", "maskSettings": {"saveMaskedValue": True}}
QUESTIONS = [
    radio("sex", SEXES, showOtherItem=True, showRefuseItem=True),
    element("checkbox", "pets", choices=["cat", "dog"], showNoneItem=True),
    radio("best", [], choicesFromQuestion="pets"),
    element("dropdown", "town", choices=["Oslo"], allowCustomChoices=True),
    element("rating", "stars"),
    element("boolean", "agrees"),
    element("matrix", "grid", rows=["food"], columns=SCALE),
    element("matrixdropdown", "table", rows=["r"], columns=[{"name": "c"}], choices=SCALE),
    panels("people", radio("role", ["boss"])),
    number("age"),
    number("limit"),
    text("day", inputType="date"),
    text("pay", **MASKED),
    text("fee", maskType="currency", maskSettings={"prefix": "$"}),
    text("code", maskType="pattern", maskSettings={"pattern": "99-99"}),
    matrix("costs", column("net", **MASKED), column("tax", maskType="numeric")),
    panels("jobs", text("wage", **MASKED)),
]


def findings(condition):
    """The same, whether the condition is the form's or a quota's."""
    in_form = lint(form(*QUESTIONS, text("last", visibleIf=condition)))
    (outside,) = Checker(form(*QUESTIONS), [condition]).condition_findings
    assert [(f.code, f.message) for f in in_form] == [(f.code, f.message) for f in outside]
    return outside


@pytest.mark.parametrize(
    ("condition", "code", "words"),
    [
        ("{sex} = 'Female'", "UNKNOWN_CHOICE", "stores that choice as 'f'"),
        ("'weiblich' != {sex}", "UNKNOWN_CHOICE", "as 'f'"),
        ("{age} > 1 and {sex} anyof ['f', 'Male']", "UNKNOWN_CHOICE", "as 'm'"),
        ("{sex} = 'Refuse to answer'", "UNKNOWN_CHOICE", "as 'refused'"),
        ("iif({sex} = 'x', true, false)", "UNKNOWN_CHOICE", "{sex} has no choice 'x'"),
        ("{pets} contains 'fish'", "UNKNOWN_CHOICE", "no choice 'fish'"),
        ("{pets} = 'cat'", "UNKNOWN_CHOICE", "{pets} contains 'cat'"),
        ("{best} = fish", "UNKNOWN_CHOICE", "no choice 'fish'"),
        ("{stars} = 10", "UNKNOWN_CHOICE", "no choice 10"),
        ("{agrees} = 'Yes'", "UNKNOWN_CHOICE", "as true"),
        ("{grid.food} >= 'Good'", "UNKNOWN_CHOICE", "as 2"),
        ("{table.r.c} = 3", "UNKNOWN_CHOICE", "no choice 3"),
        ("{people[0].role} = 'cook'", "UNKNOWN_CHOICE", "no choice 'cook'"),
        ("{pay} > '4,500'", "UNKNOWN_CHOICE", "Write '4,500' as 4500"),
        ("{fee} = '$30'", "UNKNOWN_CHOICE", "as 30"),
        ("{code} = '12-34'", "UNKNOWN_CHOICE", "as '1234'"),
        ("{costs[0].net} = '1,200.5'", "UNKNOWN_CHOICE", "as 1200.5"),
        ("{age} > '18 years'", "UNKNOWN_CHOICE", "is a number"),
        ("sumInArray({costs}, 'net') > 9", "UNANSWERABLE", "saveMaskedValue off"),
        ("maxInArray({jobs}, 'wage') > 9", "UNANSWERABLE", "saveMaskedValue off"),
        ("18 < {age} < 30", "BAD_EXPRESSION", "can't be chained"),
        ("{sex} = 'f' or 'm'", "BAD_EXPRESSION", "'m' isn't compared"),
        ("{stars} = 4 or 5", "BAD_EXPRESSION", "5 isn't compared"),
        ("{gone} = 1", "UNKNOWN_NAME", "{gone}"),
        ("{grid.drink} = 1", "UNKNOWN_NAME", "{grid.drink}"),
        ("{table.gone.c} = 1", "UNKNOWN_NAME", "{table.gone.c}"),
        ("countInArray({people}, 'gone') > 1", "UNKNOWN_NAME", '"gone"'),
        ("displayValue('gone') = 'x'", "UNKNOWN_NAME", '"gone"'),
        ("sex = 'f'", "MISSING_BRACES", "{sex}"),
        ("gender = female", "MISSING_BRACES", "{gender}"),
        ("'{sex}' = 'f'", "MISSING_BRACES", "{sex}"),
        ("[sex] = 'f'", "MISSING_BRACES", "{sex}"),
        ("{sex} = 'f' and age >= 18", "MISSING_BRACES", "{age}"),
        ("{age} > limit", "MISSING_BRACES", "{limit}"),
        ("age notempty", "MISSING_BRACES", "{age}"),
        ("age(day) > 17", "MISSING_BRACES", "{day}"),
        ("age + 1 > 17", "MISSING_BRACES", "{age}"),
        ("Female", "MISSING_BRACES", "only a text"),
        ("random() < 0.5", "UNKNOWN_FUNCTION", "no function random()"),
        ("Age({day}) > 17", "UNKNOWN_FUNCTION", "Did you mean age()?"),
        ("{day} < '04.03.2026'", "BAD_DATE", "2026-03-04"),
        ("today() > '04/03/2026'", "BAD_DATE", "2026-03-04"),
        ("diffDays({day}, '4.3.2026') > 1", "BAD_DATE", "2026-03-04"),
    ],
)
def test_a_condition_that_cannot_work_is_reported(condition, code, words):
    (finding,) = findings(condition)

    assert finding.code.value == code
    assert words in finding.message


@pytest.mark.parametrize(
    "condition",
    [
        "{sex} = 'F' or {sex} = m or {sex} = 'other' or {sex} = '' or {sex-Comment} = 'x'",
        "{pets} = ['none'] or {pets} allof ['cat', 'dog'] or {pets.length} = 2",
        "{best} contains 'ca' or {town} = 'Rome'",
        "{stars} = '5' or {stars} > 0 or {agrees} = true or {agrees} = 'false' or {agrees} = 1",
        "{grid.Food} = 2 or {table.r.c} = 1 or {people.length} = 1",
        "countInArray({people}, role) > 0 and iif({age} > 1, age, limit) = 'age'",
        "{pay} = '500' or {pay} > '4500.5' or {code} = '1234' or {age} = '18' or true",
        "sumInArray({costs}, 'tax') > countInArray({costs}, 'net')",
        "{day} > '2026' and {day} <= '2026-03-04' and today() > 'March 4, 2026'",
    ],
)
def test_a_condition_that_can_work_is_not(condition):
    assert findings(condition) == ()


@pytest.mark.parametrize("name", ["completedHtmlOnCondition", "navigateToUrlOnCondition"])
def test_a_closing_condition_is_read_too(name):
    texts = ["{sex} = 'Female'", "random() > 0.5", "{correctAnswers} > 1", "{sex} = 'f'", "passed"]

    found = lint(form(*QUESTIONS, **{name: [{"expression": text} for text in texts]}))

    assert [(f.code.value, f.path) for f in found] == [
        ("UNKNOWN_CHOICE", (name, 0, "expression")),
        ("UNKNOWN_FUNCTION", (name, 1, "expression")),
        ("MISSING_BRACES", (name, 4, "expression")),
    ]


def test_only_a_quota_is_told_that_it_is_never_true():
    ((finding,),) = Checker(form(text("a", visibleIf="1 = 2")), ["1 = 2"]).condition_findings

    assert finding.code.value == "NEVER_TRUE"
    assert lint(form(text("a", visibleIf="1 = 2"))) == ()


@pytest.mark.parametrize(
    ("condition", "default", "is_reported"),
    [
        ("{k} != 'a'", None, True),
        ("{k} empty", None, True),
        ("{score} < 5", None, True),
        ("!(age({born}) >= 18)", None, True),
        ("{k} = 'b'", "b", True),
        ("{k} != 'a'", "a", False),
        ("{k} notempty and {k} != 'a'", None, False),
        ("age({born}) < 18", None, False),
        ("today() > '2026-03-04'", None, False),
    ],
)
def test_a_screen_out_that_holds_before_any_answer_is_reported(condition, default, is_reported):
    definition = form(
        radio("k", defaultValue=default),
        text("born", inputType="date"),
        calculatedValues=[{"name": "score", "expression": "iif({k} = 'a', 9, 0)"}],
        screenOutIf=condition,
    )

    found = [(f.code.value, f.path) for f in lint(definition)]

    assert found == [("HOLDS_UNANSWERED", ("screenOutIf",))] * is_reported


def test_a_screen_out_by_an_audiences_value_is_no_mistake():
    assert Checker(form(text("a"), screenOutIf="{team} != 'North'")).findings_with(["team"]) == ()


@pytest.mark.parametrize(
    ("input_type", "limit", "is_reported"),
    [
        ("date", "04.03.2026", True),
        ("date", "04/03/2026", True),
        ("date", "2026-02-30", True),
        ("date", "today", True),
        ("date", 2026, True),
        ("datetime-local", "04.03.2026 10:00", True),
        ("month", "03/2026", True),
        ("time", "9:00", True),
        ("date", "2026-03-04", False),
        ("date", "4 March 2026", False),
        ("date", "=today()", False),
        ("datetime-local", "2026-03-04T10:00", False),
        ("time", "09:00", False),
    ],
)
def test_a_limit_that_would_be_misread_is_reported(input_type, limit, is_reported):
    found = [(f.code.value, f.path) for f in lint(form(text("d", inputType=input_type, max=limit)))]

    assert found == [("BAD_DATE", ("elements", 0, "max"))] * is_reported


def test_a_masks_limit_is_reported_too():
    settings = {"pattern": "dd.mm.yyyy", "min": "04.03.2026"}

    (finding,) = lint(form(text("d", maskType="datetime", maskSettings=settings)))

    assert finding.path == ("elements", 0, "maskSettings", "min")


def test_rows_shared_through_a_value_name_may_repeat_a_name():
    first = matrix("names", column("who"), valueName="people")
    second = panels("details", text("who", readOnly=True), text("job"), valueName="people")
    twice = panels("details", text("job"), text("job"), valueName="people")

    assert lint(form(first, second)) == ()
    assert [f.code.value for f in lint(form(first, twice))] == ["DUPLICATE"]
