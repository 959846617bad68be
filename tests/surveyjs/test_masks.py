import pytest

from formgate.surveyjs import Checker
from formgate.surveyjs.masks import mask_of, unmask
from tests.surveyjs.oracle import NOW


def masked(mask_type, **settings):
    settings = {"saveMaskedValue": True, **settings}
    return {"type": "text", "maskType": mask_type, "maskSettings": settings}


GERMAN = {"decimalSeparator": ",", "thousandsSeparator": "."}


@pytest.mark.parametrize(
    ("question", "stored", "value"),
    [
        (masked("numeric"), "4,500", 4500),
        (masked("numeric"), "-1,234,567.25", -1234567.25),
        (masked("numeric"), "4500.5", 4500.5),
        (masked("numeric"), ".5", 0.5),
        (masked("numeric"), 0, 0),
        (masked("numeric"), "none", None),
        (masked("numeric"), "", None),
        (masked("numeric"), "9" * 400, None),
        (masked("numeric", **GERMAN), "4.500,5", 4500.5),
        (masked("numeric", **GERMAN), "4.500", 4500),
        (masked("numeric", precision=3), "4.500", 4.5),
        # As survey-core 3.1 writes them in German and in French.
        (masked("numeric"), "4.500", 4500),
        (masked("currency"), "4\u202f500,25\xa0€", 4500.25),
        (masked("currency", prefix="$"), "$1,200.5", 1200.5),
        (masked("currency", prefix="$"), "$-30", -30),
        (masked("currency", prefix="$"), "-$30", -30),
        (masked("currency", prefix="Rs."), "Rs.500", 500),
        (masked("currency", suffix=" m2"), "75 m2", 75),
        (masked("currency", suffix=",-", **GERMAN), "1.200,-", 1200),
        (masked("pattern", pattern="+1 (999) 999-99"), "+1 (555) 010-99", "155501099"),
        (masked("pattern", pattern="aa-99"), "ab12", "ab12"),
        (masked("pattern", pattern="aa-99"), "ab-1_", None),
        (masked("datetime", pattern="dd/mm/yyyy"), "25/03/1990", "1990-03-25"),
        (masked("datetime", pattern="dd/mm/yyyy"), "1990-03-25", "1990-03-25"),
        (masked("datetime", pattern="dd/mm/yyyy"), "25/03/yyyy", None),
        (masked("datetime", pattern="m/d/yy"), "3/5/90", "1990-03-05"),
        (masked("datetime", pattern="m/d/yy"), "3/5/30", "2030-03-05"),
        (masked("datetime", pattern="m/d/yy", max="2026-01-01"), "3/5/30", "1930-03-05"),
        (masked("datetime", pattern="mm/yyyy"), "03/1990", "1990-03"),
        (masked("datetime", pattern="hh:MM TT"), "12:05 AM", "00:05"),
        (
            masked("datetime", pattern="dd.mm.yyyy h:MM tt"),
            "25.03.1990 1:05 pm",
            "1990-03-25T13:05",
        ),
        (masked("numeric", saveMaskedValue=False), "4,500", "4,500"),
        (masked("numeric") | {"inputType": "email"}, "4,500", "4,500"),
        (masked("numeric") | {"type": "comment"}, "4,500", "4,500"),
    ],
)
def test_a_masked_answer_stands_for_its_value(question, stored, value):
    assert unmask(mask_of(question), stored) == value


@pytest.mark.parametrize(
    ("question", "good", "bad"),
    [
        (masked("numeric"), "4,500", "many"),
        (masked("currency", max=5000), "4,500", "5,500"),
        (masked("numeric", allowNegativeValues=False, saveMaskedValue=False), 4, -4),
        (masked("pattern", pattern="999-99"), "123-45", "12"),
        (masked("datetime", pattern="dd/mm/yyyy"), "28/02/1990", "31/02/1990"),
        (masked("datetime", pattern="dd/mm/yyyy", min="2000-01-01"), "01/01/2000", "31/12/1999"),
        (masked("datetime", pattern="d/m/yy", saveMaskedValue=False), "1990-03-25", "25/3/90"),
    ],
)
def test_what_a_mask_would_not_take_is_refused(question, good, bad):
    checker = Checker({"elements": [question | {"name": "q"}]})

    assert [checker.check({"q": value}, NOW).is_valid for value in (good, bad)] == [True, False]


@pytest.mark.parametrize(("sent", "kept"), [("$1", "$4,500.5"), ("4.500,5\xa0€", "$4,500.5")])
def test_a_masked_value_that_the_form_computes_is_recomputed(sent, kept):
    total = masked("currency", prefix="$") | {"name": "q", "readOnly": True}
    checker = Checker({"elements": [total | {"defaultValueExpression": "4000 + 500.5"}]})

    assert checker.check({"q": sent}, NOW).answers == {"q": kept}


def test_a_quota_and_a_screen_out_read_the_value():
    form = {"elements": [masked("numeric") | {"name": "n"}], "screenOutIf": "{n} > 1000"}
    checker = Checker(form, ["{n} = 4500"])

    assert checker.meets({"n": "4,500"}, NOW, {}) == [True]
    assert checker.screens_out({"n": "4,500"}, NOW, {})
