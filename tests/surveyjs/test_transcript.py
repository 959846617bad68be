"""A transcript's titles and labels read as they did for the respondent."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formgate.surveyjs.table import Layout
from formgate.surveyjs.table.transcript import transcript
from tests.surveyjs.test_table import ANSWERS, TEXT, elements

PETS = [{"value": "c", "text": "Cat"}, {"value": "d", "text": "Dog"}]
MONEY = {"type": "text", "maskType": "currency", "maskSettings": {"prefix": "$"}}


def lines(questions, answers, variables=None, **form):
    return transcript(Layout({"elements": questions, **form}), answers, variables).splitlines()


def asked(title):
    return {"type": "text", "name": "q", "title": title}


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Hi {first_name}, { First_Name }", "Hi Ada, Ada"),
        ("Hi {skipped} {nobody_has_this}!", "Hi !"),
        ("{team} {pets} {pets.length} {pets[0]}", "Sales Cat, newt 2 Cat"),
        ("{ok} {grid.r} {kids[1].name} {kids[5].name}.", "Yes Dog Cy ."),
        ("{cost} {cv} {panel.first_name}", "$4,500 cv.png Ada"),
        ("{essay}", "{first_name} again"),
        ("Page {pageno}", "Page …"),
        ("{0} {a: 1} {no.such}", "{0} {a: 1} {no.such}"),
    ],
)
def test_a_title_names_answers_and_variables(title, expected):
    questions = [
        asked(title),
        *({"type": "text", "name": name} for name in ("first_name", "skipped", "essay")),
        {"type": "checkbox", "name": "pets", "choices": PETS, "showOtherItem": True},
        {"type": "boolean", "name": "ok"},
        {"type": "matrix", "name": "grid", "rows": ["r"], "columns": PETS},
        {"type": "paneldynamic", "name": "kids", "templateElements": [TEXT | {"name": "name"}]},
        MONEY | {"name": "price", "valueName": "cost"},
        {"type": "file", "name": "cv"},
    ]
    answers = {"q": "x", "first_name": "Ada", "pets": ["c", "other"], "pets-Comment": "newt"}
    answers |= {"ok": True, "grid": {"r": "d"}, "kids": [{"name": "Bo"}, {"name": "Cy"}]}
    answers |= {"cost": 4500, "essay": "{first_name}\nagain"}
    answers |= {"cv": [{"name": "cv.png", "content": "data:image/png;base64,AA"}]}

    assert lines(questions, answers, {"Team": "Sales"})[0] == f"{expected}: x"


def test_a_title_in_a_panel_names_that_panel_and_those_around_it():
    toy = asked("Toy {panelIndex} of {parentPanel.t}, after {prevPanel.q}.")
    toys = {"type": "paneldynamic", "name": "toys", "title": "Toys of {panel.t} ({panelIndex})"}
    template = [TEXT, toys | {"templateElements": [toy]}]
    kids = {"type": "paneldynamic", "name": "kids", "templateElements": template}

    found = lines([kids], {"kids": [{}, {"t": "Cy", "toys": [{"q": "top"}, {"q": "ball"}]}]})

    assert found[1:] == [
        "kids - 2 - Toys of Cy (2) - 1 - Toy 1 of Cy, after .: top",
        "kids - 2 - Toys of Cy (2) - 2 - Toy 2 of Cy, after top.: ball",
    ]


def test_a_title_in_a_matrix_names_its_row():
    cell = {"name": "c", "cellType": "text", "title": "{rowIndex} {rowTitle} {row.c} {totalRow.c}"}
    named = {"type": "matrixdropdown", "name": "m", "rows": PETS, "columns": [cell]}
    numbered = {"type": "matrixdynamic", "name": "n", "columns": [cell]}

    found = lines(
        [named, numbered], {"m": {"d": {"c": "x"}}, "n": [{}, {"c": 5}], "n-total": {"c": 9}}
    )

    assert found[:2] == ["m - Dog - 2 Dog x: x", "n - 2 - 2 5 9: 5"]


def test_a_title_in_a_loop_or_a_custom_type_names_its_own_answers():
    loop = {"type": "paneldynamic", "name": "loop", "loopSource": ["pets"]}
    pair = {"name": "pair", "elementsJSON": [TEXT, asked("After {composite.t}")]}
    questions = [
        {"type": "checkbox", "name": "pets", "choices": PETS},
        loop | {"templateElements": [asked("{panelIndex}. {panel.itemText}")]},
        {"type": "pair", "name": "p"},
    ]
    panels = [{"itemValue": v, "itemText": v.upper(), "q": "x"} for v in ("d", "z")]

    found = lines(questions, {"loop": panels, "p": {"t": "one", "q": "two"}}, questionTypes=[pair])

    assert {"p - After one: two", "loop - Dog - 1. D: x", "loop - Extra - 1 - 2. Z: x"} < {*found}


def test_labels_are_filled_in_too_and_in_the_forms_own_language():
    choices = [{"value": 1, "text": {"default": "With {t}", "de": "Mit {t}"}}]
    questions = [
        TEXT,
        *({"type": t, "name": t, "choices": choices} for t in ("dropdown", "tagbox")),
    ]

    found = lines(questions, {"t": "Ada", "dropdown": 1, "tagbox": [1]}, locale="de")

    assert found[1:] == ["dropdown: Mit Ada", "tagbox: Mit Ada"]


def test_a_label_in_a_title_is_filled_in_too():
    choices = [{"value": 1, "text": "fine, {t}"}, {"value": 2, "text": "{mood}!"}]
    mood = {"type": "dropdown", "name": "mood", "choices": choices}
    questions = [asked("Why {mood}?"), {"type": "text", "name": "t"}, mood]

    assert lines(questions, {"q": "x", "t": "Ada", "mood": 1})[0] == "Why fine, Ada?: x"
    assert lines(questions, {"q": "x", "mood": 2})[0] == "Why {mood}!!?: x"


def test_carried_picks_stand_on_their_questions_line():
    pets = {"type": "checkbox", "name": "pets", "choices": PETS, "showOtherItem": True}
    carrying = [
        {"type": t, "name": t, "choicesFromQuestion": "pets"} for t in ("ranking", "tagbox")
    ]

    found = lines([pets, *carrying], {"ranking": ["other", "c"], "tagbox": ["d", "other"]})

    assert found == ["ranking: Other, Cat", "tagbox: Dog, Other"]


def test_a_masked_answer_reads_as_its_field_showed_it():
    saved = MONEY | {"name": "b", "maskSettings": {"prefix": "$", "saveMaskedValue": True}}

    found = lines([MONEY | {"name": "a"}, saved], {"a": 1200.5, "b": "$1,200.5"})

    assert found == ["a: $1,200.5", "b: $1,200.5"]


def titled(value):
    if type(value) is list:
        return list(map(titled, value))
    if type(value) is not dict:
        return value
    names = "{q} {q.r} {q[0].t} {panel.t} {nextRow.t} {parentPanel.q} {rowIndex} {totalRow.t}"
    return {key: titled(member) for key, member in value.items()} | {"title": f"<{names}>"}


@settings(max_examples=150)
@given(elements(elements(st.just([TEXT]))), st.dictionaries(st.sampled_from("qrt"), ANSWERS))
def test_any_answers_to_any_form_can_be_written_out(questions, answers):
    assert not any("{rowIndex}" in line for line in lines(titled(questions), answers))
