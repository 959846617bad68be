"""What survey-core lets through, and a server can't."""

from datetime import UTC, datetime

import pytest

from formgate.surveyjs import Checker
from tests.surveyjs.oracle import NOW

PICK = {"choices": ["a", "b", {"value": 3}]}
NUMBER = {"type": "text", "inputType": "number"}
TEXT = {"type": "text", "name": "t"}
ROWS = {"type": "matrixdynamic", "columns": [{"name": "c", "choices": [1, 2]}], "maxRowCount": 2}
PANELS = {"type": "paneldynamic", "templateElements": [TEXT], "maxPanelCount": 2}
GRID = {"type": "matrix", "rows": ["r"], "columns": ["lo", "hi"]}
FILE = {"name": "a.txt", "content": "data:text/plain;base64,AAAA"}


def check(elements, answers, now=NOW, **form):
    return Checker({"elements": elements, **form}).check(answers, now)


def paths(verdict):
    return [problem.path for problem in verdict.problems]


@pytest.mark.parametrize(
    ("question", "honest", "forged"),
    [
        ({"type": "text"}, "x", [5, True, ["x"], {"x": 1}]),
        ({"type": "text", "maxLength": 2}, "😀", ["abc", "😀😀"]),
        ({"type": "comment", "maxLength": 2}, "ab", ["abc", 1]),
        (NUMBER, 1.5, ["1", "x", True, [1]]),
        ({"type": "text", "inputType": "date"}, "2024-02-29", ["2025-02-29", "today", 20240229]),
        ({"type": "text", "inputType": "time"}, "23:59", ["24:01", "noon"]),
        ({"type": "text", "inputType": "month"}, "2026-12", ["2026-13"]),
        ({"type": "radiogroup", **PICK}, 3, ["z", "A", "other", "none", ["a"], {"a": 1}, True]),
        ({"type": "dropdown", "choicesMin": 2, "choicesMax": 6, "choicesStep": 2}, 4, [3, 8]),
        ({"type": "checkbox", **PICK}, ["a", 3], ["a", ["z"], ["a", "a"], [["a"]], [None, "a"]]),
        ({"type": "tagbox", "maxSelectedChoices": 1, **PICK}, ["a"], [["a", "b"]]),
        ({"type": "checkbox", "hasNone": True, **PICK}, ["none"], [["none", "a"]]),
        ({"type": "ranking", **PICK}, [3, "b", "a"], [["a"], ["a", "b", "b"], ["a", "b", "z"]]),
        ({"type": "imagepicker", **PICK}, "a", ["z", ["a"]]),
        ({"type": "rating"}, 5, [0, 6, 2.5, "five"]),
        ({"type": "slider", "max": 10}, 10, [11, -1, "5", [1, 2]]),
        ({"type": "slider", "sliderType": "range", "allowSwap": False}, [10, 90], [[90, 10]]),
        ({"type": "text", "inputType": "range"}, 100, [1e9, -1, "5"]),
        ({"type": "text", "inputType": "range", "max": 500}, 400, [501, -1]),
        ({"type": "radiogroup", "choices": [1, {"value": 2, "enableIf": "false"}]}, 1, [2]),
        ({"type": "checkbox", "choices": [1, {"value": 2, "enableIf": "1 = 2"}]}, [1], [[1, 2]]),
        ({"type": "radiogroup", "choicesMax": 5, "allowCustomChoices": True, **PICK}, 3, [4, "z"]),
        (
            {"type": "dropdown", "choices": [{"value": {"id": 1}}, {"value": {"id": 2}}]},
            {"id": 2},
            [{"id": 3}, "[object Object]", '{"id": 2}', '\0{"id": 2}'],
        ),
        ({"type": "boolean"}, False, [0, "true", "maybe"]),
        ({"type": "file", "maxSize": 3}, [FILE], ["a.txt", [FILE, FILE], [{"name": "a"}]]),
        ({"type": "file", "maxSize": 3}, [FILE], [[FILE | {"content": FILE["content"] + "AAAA"}]]),
        ({"type": "signaturepad"}, FILE["content"], [1, [FILE]]),
        (GRID, {"r": "lo"}, ["lo", {"r": "mid"}, {"r": ["lo"]}]),
        (ROWS, [{"c": 1}, {"c": 2}], [{"c": 1}, [1], [{"c": 1}] * 3, [{"c": 9}]]),
        (PANELS, [{"t": "x"}], ["x", [{"t": "x"}] * 3, [{"t": ["x"]}]]),
        (PANELS | {"panelCount": 1, "allowAddPanel": False}, [{"t": "x"}], [[{"t": "x"}] * 2]),
        ({"type": "multipletext", "items": [{"name": "t"}]}, {"t": "x"}, ["x", {"t": {"x": 1}}]),
    ],
    ids=lambda value: value.get("type") if isinstance(value, dict) else "",
)
def test_a_value_that_no_browser_sends_is_refused(question, honest, forged):
    elements = [question | {"name": "q"}]

    verdict = check(elements, {"q": honest})

    assert (verdict.problems, verdict.answers) == ((), {"q": honest})
    for value in forged:
        assert [path[0] for path in paths(check(elements, {"q": value}))] == ["q"], value


def test_unknown_keys_are_dropped_at_every_level():
    elements = [TEXT, PANELS | {"name": "p"}, GRID | {"name": "g"}, {"type": "html", "name": "h"}]
    answers = {"t": "x", "T": "y", "t-Comment": "z", "h": 1, "p": [{"t": "x", "u": 1}]}

    verdict = check(elements, answers | {"g": {"r": "lo", "s": "hi"}})

    assert (verdict.problems, verdict.answers) == (
        (),
        {"t": "x", "p": [{"t": "x"}], "g": {"r": "lo"}},
    )


@pytest.mark.parametrize(
    "element",
    [
        {"type": "text", "name": "unrelated"},
        {"type": "text", "name": "vip", "visibleIf": "1 = 2"},
        {"type": "panel", "visibleIf": "1 = 2", "elements": [{"type": "text", "name": "vip"}]},
        {"type": "text", "name": "vip", "readOnly": True, "defaultValue": "no"},
        {"type": "expression", "name": "vip", "expression": "'no'"},
    ],
)
def test_a_value_that_the_respondent_cannot_give_does_not_steer_the_logic(element):
    payment = {"type": "text", "name": "card", "isRequired": True, "visibleIf": "{vip} != 'yes'"}

    verdict = check([payment, element], {"vip": "yes"})

    assert paths(verdict) == [("card",)]
    assert verdict.answers.get("vip") != "yes"


def test_a_forged_key_does_not_end_the_form_early():
    form = {
        "pages": [{"elements": [TEXT]}, {"elements": [TEXT | {"name": "u", "isRequired": True}]}],
        "triggers": [{"type": "complete", "expression": "{t} = 'stop' or {done} = 1"}],
    }

    assert Checker(form).check({"t": "stop"}, NOW).is_valid
    assert paths(Checker(form).check({"t": "go", "done": 1}, NOW)) == [("u",)]


def test_computed_values_are_recomputed():
    total = {"name": "n", "cellType": "text", "inputType": "number", "totalType": "sum"}
    elements = [
        {"type": "matrixdynamic", "name": "m", "columns": [total]},
        NUMBER | {"name": "vat", "readOnly": True, "setValueExpression": "{m-total.n} / 5"},
        {"type": "text", "name": "size", "readOnly": True},
    ]
    form = {
        "calculatedValues": [{"name": "due", "expression": "{vat} * 6", "includeIntoResult": True}],
        "triggers": [
            {"type": "setvalue", "expression": "{due} > 9", "setToName": "size", "setValue": "big"}
        ],
    }
    rows = [{"n": 4}, {"n": 6}]
    forged = {"m": rows, "m-total": {"n": 0}, "vat": 0, "due": 0, "size": "free"}

    verdict = check(elements, forged, **form)

    assert verdict.answers == {"m": rows, "m-total": {"n": 10}, "vat": 2, "due": 12, "size": "big"}


def test_a_choice_that_is_not_on_offer_is_dropped():
    choices = ["a", {"value": "b", "visibleIf": "{t} = 'member'"}]
    elements = [TEXT, {"type": "radiogroup", "name": "q", "choices": choices, "isRequired": True}]

    assert check(elements, {"t": "member", "q": "b"}).is_valid
    assert paths(check(elements, {"t": "guest", "q": "b"})) == [("q",)]


def test_a_timer_does_not_excuse_a_value_that_no_browser_sends():
    pages = [{"elements": [TEXT]}, {"elements": [NUMBER | {"name": "n"}]}]

    assert paths(Checker({"pages": pages, "timeLimit": 9}).check({"n": "x"}, NOW)) == [("n",)]


@pytest.mark.parametrize(
    ("locale", "message"), [("de", "Bitte"), ("de-CH", "Bitte"), ("fr", "Please"), ("", "Please")]
)
def test_the_authors_message_is_in_the_forms_language(locale, message):
    wording = {"default": "Please", "de": "Bitte"}
    empty = TEXT | {"isRequired": True, "requiredErrorText": wording}
    wrong = TEXT | {"name": "e", "validators": [{"type": "email", "text": wording}]}

    verdict = check([empty, wrong], {"e": "x"}, locale=locale)

    assert [problem.message for problem in verdict.problems] == [message, message]


def test_a_problem_has_its_questions_name_and_its_answers_key():
    inner = TEXT | {"valueName": "text", "isRequired": True}
    elements = [PANELS | {"name": "p", "valueName": "list", "templateElements": [inner]}]

    (problem,) = check(elements, {"list": [{"text": "x"}, {}]}).problems

    assert (problem.path, problem.keys) == (("p", "1", "t"), ("list", "1", "text"))


@pytest.mark.parametrize(
    ("hour", "valid_days"), [(0, [14, 15]), (11, [14, 15, 16]), (23, [15, 16])]
)
def test_today_is_any_day_that_it_is_somewhere(hour, valid_days):
    limits = {"minValueExpression": "today()", "maxValueExpression": "today()"}
    elements = [{"type": "text", "name": "d", "inputType": "date", **limits}]
    now = datetime(2026, 1, 15, hour, tzinfo=UTC)

    accepted = [d for d in range(12, 19) if check(elements, {"d": f"2026-01-{d}"}, now).is_valid]

    assert accepted == valid_days


def test_a_birthday_comes_when_it_does_for_the_respondent():
    elements = [
        {"type": "text", "name": "born", "inputType": "date"},
        {"type": "expression", "name": "age", "expression": "age({born})"},
    ]

    ages = [check(elements, {"born": "2008-01-16", "age": n}).answers["age"] for n in (17, 18, 40)]

    assert ages == [17, 18, 17]


@pytest.mark.parametrize("sent", ["THÉ", " thé", "the\u0301", "Green tea"])
def test_a_near_miss_names_the_choice(sent):
    choices = ["coffee", {"value": "thé", "text": "Green tea"}]
    checker = Checker({"elements": [{"type": "dropdown", "name": "q", "choices": choices}]})

    (problem,) = checker.check({"q": sent}, NOW).problems

    assert problem.message.endswith('is "thé", spelt exactly so.')


def test_nobody_is_screened_out_on_a_birthday_that_has_come_where_they_are():
    born = {"type": "text", "name": "born", "inputType": "date"}
    checker = Checker({"elements": [born], "screenOutIf": "age({born}) < 18"})

    verdicts = [checker.screens_out({"born": f"2008-01-{day}"}, NOW, {}) for day in (16, 17)]

    assert verdicts == [False, True]
