"""Respondents who answer in a given order in survey-core. The server must agree with it."""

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
    when_k_is_a,
)
from tests.surveyjs.oracle import CORES, NOW, ask

K = radio("k")
IF_A = {"visibleIf": "{k} = 'a'"}
TWINS = [{"value": "x", **IF_A}, {"value": "x", "visibleIf": "{k} = 'b'"}]
OBJECTS = [{"value": {"id": 1}}, {"value": {"id": 2}}]
DOUBLE = column("e", "expression", expression="{row.a} * 2", totalType="sum")
A_PLUS_1 = form(
    K,
    number("a"),
    number("b", readOnly=True),
    required("t", visibleIf="{b} > 10"),
    text("small", visibleIf="{b} <= 10"),
    triggers=when_k_is_a("runexpression", "b", runExpression="{a} + 1"),
)
TWO_PAGES = [text("a")], [required("b")]
AT_LEAST_1 = {"type": "numeric", "minValue": 1}
ROWS = matrix("m", column("a", inputType="number"), DOUBLE, minRowCount=1)
SKIP = [{"type": "skip", "expression": "{k} = 'a'", "gotoName": "z"}]
FROM_C = {"choicesFromQuestion": "c", "choicesFromQuestionMode": "selected"}
ONE = {"defaultValue": "1"}


def fields(**properties):
    return form(element("multipletext", "m", items=[{"name": "a", **properties}]))


def with_hidden_panels(*readers, inner=None, **properties):
    return form(K, panels("p", inner or text("x"), panelCount=1, **IF_A), *readers, **properties)


COMPLETED = {
    "limits on tel": (form(text("t", inputType="tel", min=10, max=10)), [["t", "5551234567"]]),
    "limits on text": (form(text("t", max=50)), [["t", "12345"]]),
    "limits on a mask": (form(text("t", maskType="numeric", max=5)), [["t", 10]]),
    "limits on a cell": (form(matrix("m", column("c", max=5))), [["m/0/c", "9"]]),
    "a number as a date's limit": (
        form(text("t", inputType="date", max=5)),
        [["t", "2020-01-01"]],
    ),
    "a field's max": (fields(inputType="number", max=5, step=2), [["m/a", 9]]),
    "a field's requiredIf": (fields(requiredIf="true"), []),
    "a field's valueName": (fields(valueName="z"), [["m/a", "x"]]),
    "a field's readOnly": (fields(readOnly=True, visible=False), [["m/a", "x"]]),
    "an image picker's least": (
        form(element("imagepicker", "i", choices=[1, 2], multiSelect=True, minSelectedChoices=2)),
        [["i", [1]]],
    ),
    "a fixed matrix's key": (
        form(element("matrixdropdown", "m", columns=[column("c")], rows=["r", "s"], keyName="c")),
        [["m", {"r": {"c": "x"}, "s": {"c": "x"}}]],
    ),
    "a misspelt permission": (
        form(panels("p", text("x"), allowAddPanels=False)),
        [["p", [{"x": "1"}]]],
    ),
    "elements in a dropdown's choice": (
        form(element("dropdown", "d", choices=[{"value": 1, "elements": [required("x")]}])),
        [["d", 1]],
    ),
    "questions after elements": (form(required("a"), questions=[text("b", **ONE)]), []),
    "questions after pages": (paged([required("a")], questions=[text("b", **ONE)]), []),
    "pages after questions": ({"questions": [required("a")], **paged([text("b", **ONE)])}, []),
    "both lists in a page": ({"pages": [form(required("a"), questions=[text("b", **ONE)])]}, []),
    "an older name comes last": (
        form(radio("r", showNoneItem=False, hasNone=True)),
        [["r", "none"]],
    ),
    "a read-only formula column": (
        form(matrix("m", column("a", inputType="number"), DOUBLE | {"readOnly": True})),
        [["m/0/a", 2]],
    ),
    "formulas with defaults": (
        form(
            number("n"),
            element("expression", "a", defaultValue=3),
            element("expression", "b", defaultValueExpression="{n} + 1"),
            formula("c", "{n} * 2", defaultValue=3),
            formula("d", "{n} * 2", defaultValue=3, readOnly=True),
        ),
        [["n", 2]],
    ),
    "time runs out": (paged(*TWO_PAGES, timeLimit=1), ["timeout"]),
    "time runs out, by its older name": (paged(*TWO_PAGES, maxTimeToFinish=1), ["timeout"]),
    "time runs out before validation": (
        paged([required("a")], [text("b")], timeLimit=1, checkErrorsMode="onComplete"),
        ["timeout"],
    ),
    "time runs out after going back": (
        paged([text("a")], [text("b"), required("c")], timeLimit=1),
        ["next", ["b", "x"], "back", "timeout"],
    ),
    "time runs out before a default that is too low": (
        paged([text("a")], [number("n", defaultValue=0, validators=[AT_LEAST_1])], timeLimit=1),
        ["timeout"],
    ),
    "time runs out before a matrix is drawn": (
        paged([text("a")], [ROWS], timeLimit=1),
        ["timeout"],
    ),
    "a skip passes over a matrix": (paged([K], [ROWS], [text("z")], triggers=SKIP), [["k", "a"]]),
    "a skipped page is answered after all": (
        paged([K], [text("b")], [text("z")], triggers=SKIP),
        [["k", "a"], "back", "next", ["b", "x"]],
    ),
    "a withdrawn answer held a trigger back": (
        paged(
            [K, text("j", **IF_A)],
            [text("b")],
            triggers=[{"type": "complete", "expression": "{k} = 'b' and {j} empty"}],
        ),
        [["k", "a"], ["j", "x"], ["k", "b"], "next", ["b", "x"]],
    ),
    "a later answer sets a trigger off": (
        paged(
            [K],
            [text("b"), text("c")],
            [text("z")],
            triggers=[{"type": "complete", "expression": "{k} = 'a' and {b} = 'x'"}],
        ),
        [["k", "a"], "next", ["c", "y"], ["b", "x"]],
    ),
    "a read-only count follows its panels": (
        form(number("n", readOnly=True), panels("p", text("x"), bindings={"panelCount": "n"})),
        [["p", [{"x": "1"}, {"x": "2"}]]],
    ),
    "one carried choice needs no ranking": (
        form(
            element("checkbox", "c", choices=["x", "y"]),
            element("ranking", "r", isRequired=True, **FROM_C),
        ),
        [["c", ["x"]]],
    ),
    "time runs out between questions": (
        form(text("a"), required("b"), timeLimit=1, questionsOnPageMode="questionPerPage"),
        ["timeout"],
    ),
    "time runs out between inputs": (
        form(
            element("panel", "p", elements=[text("a"), required("b")]),
            timeLimit=1,
            questionsOnPageMode="inputPerPage",
        ),
        ["timeout"],
    ),
    "a choice listed twice": (form(K, radio("r", TWINS)), [["k", "b"], ["r", "x"]]),
    "objects as choices": (form(radio("r", OBJECTS)), [["r", {"id": 2}]]),
    "objects as picks": (
        form(element("checkbox", "c", choices=OBJECTS)),
        [["c", [{"id": 1}, {"id": 2}]]],
    ),
    "a trigger before its input": (A_PLUS_1, [["k", "a"], ["a", 74]]),
    "a trigger after its input": (A_PLUS_1, [["a", 74], ["k", "a"], ["t", "x"]]),
    "an input changed after the trigger": (A_PLUS_1, [["a", 4], ["k", "a"], ["a", 74]]),
    "an answer under a stale value": (
        A_PLUS_1 | {"elements": [e for e in A_PLUS_1["elements"] if e["name"] != "t"]},
        [["a", 4], ["k", "a"], ["small", "x"], ["a", 74]],
    ),
    "a copy outlives its condition": (
        form(
            K,
            text("a"),
            text("b", readOnly=True),
            triggers=when_k_is_a("copyvalue", "b", fromName="a"),
        ),
        [["a", "x"], ["k", "a"], ["k", "b"]],
    ),
    "a set value outlives its condition": (
        form(K, text("b", readOnly=True, setValueIf="{k} = 'a'", setValueExpression="'x'")),
        [["k", "a"], ["k", "b"]],
    ),
    "a variable outlives its condition": (
        form(
            K,
            required("t", visibleIf="{v} = 1"),
            required("u", visibleIf="{v} != 1"),
            triggers=when_k_is_a("setvalue", "v", setValue=1, isVariable=True),
        ),
        [["k", "a"], ["k", "b"], ["t", "x"]],
    ),
    "hidden panels are counted": (
        with_hidden_panels(formula("n", "{p.length}"), formula("any", "{p} notempty")),
        [["k", "b"]],
    ),
    "hidden panels in hidden panels": (
        with_hidden_panels(
            text("t", visibleIf="{p} notempty"), inner=panels("z", text("x"), panelCount=1)
        ),
        [["k", "b"], ["t", "x"]],
    ),
    "hiding clears the panels": (
        with_hidden_panels(
            required("t", visibleIf="{p.length} = 1"), clearInvisibleValues="onHidden"
        ),
        [["k", "a"], ["k", "b"]],
    ),
    "blank panels are empty": (
        form(panels("p", text("x"), panelCount=1), required("t", visibleIf="{p} notempty")),
        [],
    ),
    "one thumb passes the other": (
        form(element("slider", "s", sliderType="range")),
        [["s", [5, 10]], ["s", {"thumb": 0, "to": 90}]],
    ),
    "a long default is cut a little": (
        form(text("t", maxLength=3, defaultValue="abcdef")),
        [["t", "abcde"]],
    ),
}
STOPPED = {
    "a computed limit on text": (form(required("t", maxValueExpression="10")), [["t", "55"]]),
    "time runs out on a bad page": (paged([required("a")], [text("b")], timeLimit=1), ["timeout"]),
    "time runs out after a hidden page": (
        paged([text("h", visible=False)], [required("a")], [text("b")], timeLimit=1),
        ["timeout"],
    ),
    "time runs out on a single page": (
        paged(*TWO_PAGES, timeLimit=1, questionsOnPageMode="singlePage"),
        ["timeout"],
    ),
    "a page's time runs out": (paged(*TWO_PAGES, timeLimitPerPage=1), ["timeout", "timeout"]),
    "hidden panels ask for an answer": (
        with_hidden_panels(required("t", visibleIf="{p.length} = 1")),
        [["k", "b"]],
    ),
}
SESSIONS = COMPLETED | STOPPED
# survey-core 3.0 keeps limits that 3.1 clears. The server takes what either completes.
STOPPED_BY_THE_HUB = {
    *("limits on tel", "limits on text", "limits on a mask", "limits on a cell"),
    "a number as a date's limit",
}


@pytest.fixture(scope="module", params=CORES)
def core(request):
    return request.param


@pytest.fixture(scope="module")
def outcomes(core):
    sessions = [{"form": definition, "steps": steps} for definition, steps in SESSIONS.values()]
    return dict(zip(SESSIONS, ask("sessions.js", sessions=sessions, core=core), strict=True))


@pytest.mark.parametrize("name", COMPLETED)
def test_what_the_browser_completes_is_stored_as_it_is(name, outcomes, core):
    outcome = outcomes[name]

    verdict = Checker(SESSIONS[name][0]).check(outcome["data"], NOW)

    assert outcome["isCompleted"] or (core == "survey-core" and name in STOPPED_BY_THE_HUB)
    assert (verdict.problems, verdict.answers) == ((), outcome["data"])


@pytest.mark.parametrize("name", STOPPED)
def test_what_the_browser_stops_is_refused(name, outcomes):
    outcome = outcomes[name]

    verdict = Checker(SESSIONS[name][0]).check(outcome["data"], NOW)

    assert (outcome["isCompleted"], verdict.is_valid) == (False, False)


def test_a_slider_can_send_its_ends_in_reverse(outcomes):
    assert outcomes["one thumb passes the other"]["data"] == {"s": [90, 10]}
