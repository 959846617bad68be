import pytest

from formgate.domain.errors import InvalidError
from formgate.surveyjs import Checker, lint
from tests.surveyjs.oracle import NOW


def text(name="a", **properties):
    return {"type": "text", "name": name, **properties}


def expression(name, source):
    return {"type": "expression", "name": name, "expression": source}


def found(*elements, **form):
    return [
        (f.severity.value, f.code.value, ".".join(map(str, f.path)).removeprefix("elements."))
        for f in lint({"elements": list(elements), **form})
    ]


@pytest.mark.parametrize(
    ("elements", "finding"),
    [
        ([text(visibleIf="{a} = ")], ("ERROR", "BAD_EXPRESSION", "0.visibleIf")),
        (
            [text(validators=[{"type": "regex", "regex": "(a"}])],
            ("ERROR", "BAD_PATTERN", "0.validators.0.regex"),
        ),
        ([{"type": "checkbox", "name": "a"}], ("WARNING", "UNANSWERABLE", "0.choices")),
        ([{"type": "matrix", "name": "a", "columns": [1]}], ("WARNING", "UNANSWERABLE", "0.rows")),
        ([text(requiredIf="{nobody} = 1")], ("WARNING", "UNKNOWN_NAME", "0.requiredIf")),
        ([text(enableIf="{panel.a} = 1")], ("WARNING", "UNKNOWN_NAME", "0.enableIf")),
        (
            [{"type": "dropdown", "name": "a", "choicesFromQuestion": "b"}],
            ("WARNING", "UNKNOWN_NAME", "0.choicesFromQuestion"),
        ),
        ([text(), text()], ("ERROR", "DUPLICATE", "1.name")),
        ([text(), text("A")], ("ERROR", "DUPLICATE", "1.name")),
        (
            [{"type": "checkbox", "name": "a", "choices": [1, "1"]}],
            ("WARNING", "DUPLICATE", "0.choices.1"),
        ),
        ([expression("a", "{b}"), expression("b", "{a}")], ("ERROR", "CYCLE", "0.expression")),
        ([text(visibleIf="{a} empty")], ("WARNING", "CYCLE", "0.visibleIf")),
        ([{"type": "text"}], ("ERROR", "UNANSWERABLE", "0")),
        ([text(readOnly=True)], ("WARNING", "UNANSWERABLE", "0")),
        ([{"type": "txet", "name": "a"}], ("WARNING", "LEFT_TO_BROWSER", "0.type")),
        ([text(visibleIf="isMember()")], ("ERROR", "UNKNOWN_FUNCTION", "0.visibleIf")),
        ([text(visibleIf="{pageno} = 1")], ("WARNING", "LEFT_TO_BROWSER", "0.visibleIf")),
        (
            [{"type": "dropdown", "name": "a", "choicesByUrl": {"url": "https://example.test"}}],
            ("WARNING", "LEFT_TO_BROWSER", "0.choicesByUrl"),
        ),
        ([text(5)], ("ERROR", "REFUSED", "0.name")),
    ],
)
def test_a_mistake_is_found_at_its_place(elements, finding):
    assert found(*elements) == [finding]


@pytest.mark.parametrize(
    ("elements", "words"),
    [
        ([{"type": "radiogrup", "name": "a"}], "Formgate's own page won't show this question"),
        ([{"type": "radiogrup", "name": "a"}], 'Did you mean "radiogroup"?'),
        (
            [{"type": "matrixdynamic", "name": "m", "columns": [{"name": "c", "cellType": "txt"}]}],
            "shows a text field instead",
        ),
        (
            [{"type": "html", "name": "intro"}, text(visibleIf="{Intro} = 1")],
            "The html element called {Intro} holds no answer",
        ),
        (
            [{"type": "panel", "name": "box"}, text(visibleIf="{box} = 1")],
            "The page or panel called {box} holds no answer",
        ),
    ],
)
def test_a_finding_names_the_cause(elements, words):
    (finding,) = lint({"elements": elements})

    assert words in finding.message


@pytest.mark.parametrize(
    ("rule", "place"),
    [
        ({"visibleIf": "{b} = 1"}, "visibleIf"),
        ({"requiredIf": "{b} = 1"}, "requiredIf"),
        (
            {"validators": [{"type": "expression", "expression": "{b} = 1"}]},
            "validators.0.expression",
        ),
    ],
)
def test_a_rule_that_reads_a_later_page_is_found(rule, place):
    pages = [{"elements": [text(**rule)]}, {"elements": [text("b")]}]

    assert found(pages=pages) == [("WARNING", "LATER_PAGE", f"pages.0.elements.0.{place}")]
    assert found(pages=pages[::-1]) == []
    assert found(pages=pages, questionsOnPageMode="singlePage") == []


def test_names_in_any_case_and_shared_answers_are_no_mistake():
    rows = {"type": "paneldynamic", "name": "p", "templateElements": [text("x")]}
    condition = "{NAME} = {shared} and {p[0].x} = {twice}"
    twice = {"name": "twice", "expression": "{name} * 2"}
    sharers = text("b", valueName="shared"), text("c", valueName="shared")

    assert (
        found(text("Name"), *sharers, rows, text(visibleIf=condition), calculatedValues=[twice])
        == []
    )


def test_only_the_rule_that_the_server_cannot_judge_is_left_to_the_browser():
    validators = [{"type": "expression", "expression": "isFree({a})"}, {"type": "email"}]
    by_url = {"type": "dropdown", "name": "b", "isRequired": True, "choicesByUrl": {"url": "x"}}
    maybe = text("c", visibleIf="isMember()", isRequired=True, maxLength=2)
    checker = Checker({"elements": [text(validators=validators), by_url, maybe]})

    def refused(**answers):
        return [problem.path[0] for problem in checker.check(answers, NOW).problems]

    assert refused(a="ann@example.org", b="anything") == []
    assert refused(a="ann", c="long") == ["a", "b", "c"]


def nested_panels(depth):
    element = text()
    for _ in range(depth):
        element = {"type": "panel", "elements": [element]}
    return element


def test_panels_may_nest_as_deep_as_the_refusal_says():
    assert lint({"elements": [nested_panels(20)]}) == ()


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (lambda: {"elements": [text(f"q{n}") for n in range(10_000)]}, "at most 10,000 pages"),
        (lambda: {"elements": [nested_panels(21)]}, "nest at most 20"),
        (lambda: {"elements": [nested_panels(2000)]}, "at most 100 levels"),
        (lambda: {"elements": [text(visibleIf="1 + " * 5000 + "1")]}, "20,000 characters"),
        (lambda: {"elements": [text(visibleIf="!" * 5000 + "1")]}, "nests at most 100"),
        (lambda: {"elements": [], "triggers": [{}] * 2001}, "at most 2,000 triggers"),
        (
            lambda: {"elements": [{"type": "tagbox", "name": "a", "choices": [1] * 200_001}]},
            "at most 200,000 choices",
        ),
    ],
)
def test_a_form_past_a_limit_is_refused(form, message):
    with pytest.raises(InvalidError, match=message):
        Checker(form())


def test_a_chain_of_conditions_may_be_as_long_as_the_form():
    chain = [text(f"q{n}", visibleIf=f"{{q{n + 1}}} notempty") for n in range(3000)]
    checker = Checker({"elements": [*chain, text("q3000")]})
    answers = {f"q{n}": "x" for n in range(3000)}

    assert len(checker.check(answers | {"q3000": "x"}, NOW).answers) == 3001
    assert checker.check(answers, NOW).answers == {}


def test_a_cycle_that_never_settles_is_taken_as_sent():
    checker = Checker({"elements": [expression("n", "{n} + 1")]})

    assert checker.check({"n": 7}, NOW).answers == {"n": 7}


def test_an_element_without_an_answer_reads_as_empty():
    note = {"type": "html", "name": "note", "visibleIf": "{self} empty"}
    pick = {"type": "dropdown", "name": "pick", "choicesFromQuestion": "note"}

    verdict = Checker({"elements": [note, pick, text("a")]}).check({"pick": "x", "a": "y"}, NOW)

    assert verdict.answers == {"a": "y"}


def test_values_that_double_at_each_step_are_cut_off():
    doubling = [expression(f"e{n + 1}", f"[{{e{n}}}, {{e{n}}}]") for n in range(60)]

    (problem,) = Checker({"elements": [text("e0"), *doubling]}).check({"e0": "x"}, NOW).problems

    assert problem.message == "These answers are too large to check."
