"""What the timer excuses, and what becomes of answers on pages that the final route passes over."""

from datetime import timedelta

import pytest

from formgate.surveyjs import Checker
from tests.surveyjs.elements import (
    column,
    element,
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

EMAIL = {"validators": [{"type": "email"}]}
GRID = element("matrix", "grid", rows=["r", "s"], columns=[1, 2], eachRowRequired=True)
TIMED = [text("name")], [number("age", min=18), required("town"), GRID], [text("mail", **EMAIL)]
WHOLE = {"town": "Oslo", "grid": {"r": 1, "s": 2}}


def refused(definition, answers, **options):
    return [p.path[0] for p in Checker(definition).check(answers, NOW, **options).problems]


@pytest.mark.parametrize("mode", ["onNextPage", "onComplete"])
@pytest.mark.parametrize(
    ("answers", "wrong"),
    [
        ({"name": "A"}, []),
        ({"age": 20, "grid": {"r": 1}}, []),
        ({"age": 7}, ["age"]),
        (WHOLE | {"mail": "nonsense"}, ["mail"]),
    ],
)
def test_a_timer_excuses_what_is_missing_and_nothing_that_was_sent(mode, answers, wrong):
    assert refused(paged(*TIMED, timeLimit=60, checkErrorsMode=mode), answers) == wrong


def test_a_timer_does_not_excuse_a_page_that_was_left_by_next():
    assert refused(paged(*TIMED, timeLimit=60), {"mail": "a@example.org"}) == ["town", "grid"]


def test_without_a_way_back_time_runs_out_on_the_last_page_with_an_answer():
    definition = paged(*TIMED, timeLimit=60, showPrevButton=False)

    assert refused(definition, {"age": 20}) == ["town", "grid"]
    assert refused(definition, {"name": "A"}) == []


@pytest.mark.parametrize(
    ("seconds", "is_start_exact", "missing"),
    [(10, True, ["town", "grid"]), (60, True, []), (10, False, [])],
)
def test_a_timer_excuses_nothing_before_it_can_have_run_out(seconds, is_start_exact, missing):
    start = {"started": NOW - timedelta(seconds=seconds), "is_start_exact": is_start_exact}

    assert refused(paged(*TIMED, timeLimit=60), {"name": "A"}, **start) == missing


STOP = [{"type": "complete", "expression": "{k} = 'a'"}]
SKIP = [{"type": "skip", "expression": "{k} = 'a'", "gotoName": "last"}]


def shop(*later, **properties):
    first = radio("k"), formula("price", "10 + {boxes} * 5")
    return paged([*first], [*later], [text("last")], **{"triggers": STOP, **properties})


def stored(definition, answers):
    verdict = Checker(definition).check(answers, NOW)
    assert verdict.problems == ()
    return verdict.answers


@pytest.mark.parametrize("mode", ["standard", "questionPerPage"])
def test_answers_after_the_end_are_neither_stored_nor_totalled(mode):
    definition = shop(number("boxes"), radio("r", showCommentArea=True), questionsOnPageMode=mode)
    sent = {"k": "a", "boxes": 4, "r-Comment": "x", "last": "x", "price": 30}

    assert stored(definition, sent) == {"k": "a", "price": 10}
    assert stored(definition, sent | {"k": "b"}) == sent | {"k": "b"}


def test_a_trigger_on_a_calculated_value_ends_the_form_too():
    definition = shop(
        number("boxes"),
        triggers=[{"type": "complete", "expression": "{done} = true"}],
        calculatedValues=[{"name": "done", "expression": "{k} = 'a'"}],
    )

    assert stored(definition, {"k": "a", "boxes": 4}) == {"k": "a", "price": 10}


def test_a_page_that_is_passed_over_keeps_only_what_the_form_or_its_host_gives():
    definition = shop(
        number("boxes", defaultValue=1),
        text("source", visible=False, clearIfInvisible="none"),
        matrix("m", column("n", inputType="number", totalType="sum")),
    )

    answers = stored(definition, {"k": "a", "boxes": 4, "source": "ad", "m": [{"n": 3}]})

    assert answers == {"k": "a", "boxes": 1, "price": 15, "source": "ad", "m-total": {"n": 0}}


def test_what_a_trigger_made_of_a_passed_over_answer_goes_with_it():
    fee = number("fee", readOnly=True, setValueIf="{boxes} > 2", setValueExpression="5")

    answers = stored(shop(number("boxes"), fee), {"k": "a", "boxes": 4, "fee": 5})

    assert answers == {"k": "a", "price": 10}


def test_shared_rows_lose_only_the_columns_that_were_passed_over():
    first = [matrix("names", column("who"), valueName="people"), radio("k")]
    definition = paged(first, [panels("jobs", text("job"), valueName="people")], triggers=STOP)

    answers = stored(definition, {"k": "a", "people": [{"who": "Ann", "job": "cook"}]})

    assert answers == {"k": "a", "people": [{"who": "Ann"}]}


@pytest.mark.parametrize("way_round", [{"showTOC": True}, {"triggers": SKIP}])
def test_a_page_that_can_be_reached_all_the_same_keeps_its_answers(way_round):
    sent = {"k": "a", "boxes": 4, "price": 30}

    assert stored(shop(number("boxes"), **way_round), sent) == sent


@pytest.mark.parametrize("blocker", [required("card"), number("boxes", max=3)])
def test_a_skipped_page_that_next_would_not_leave_was_passed_over(blocker):
    later = [blocker] if blocker["name"] == "boxes" else [number("boxes"), blocker]

    assert stored(shop(*later, triggers=SKIP), {"k": "a", "boxes": 4}) == {"k": "a", "price": 10}


def test_a_skip_excuses_what_is_missing_from_its_page_and_nothing_that_was_sent():
    first = [number("age", min=18), radio("k"), required("town")]
    definition = paged(first, [text("b")], [text("last")], triggers=SKIP)

    assert refused(definition, {"age": 7, "k": "a"}) == ["age"]
    assert refused(definition, {"age": 70, "k": "a"}) == []


def test_rows_that_the_route_leads_past_are_computed_though_they_are_left_out():
    fee = matrix("m", column("fee", "expression", expression="5", totalType="sum"), minRowCount=1)
    definition = paged([radio("k")], [fee], triggers=STOP)

    assert stored(definition, {"k": "b"})["m-total"] == {"fee": 5}
    assert "m" not in stored(definition, {"k": "a"})
