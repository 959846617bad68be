import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formgate.domain.documents import leaves
from formgate.surveyjs.table import Layout, Table

CHECKBOX = {"type": "checkbox", "name": "q", "choices": ["A", {"value": 2, "text": "Two"}]}
PANELS = {"type": "paneldynamic", "name": "q", "maxPanelCount": 1}
TEXT = {"type": "text", "name": "t"}


def flatten(definition, answers):
    layout = Layout(definition)
    table, flat = Table({1: layout}), layout.flatten(answers)
    columns = table.columns(path for path, _ in flat.extras)
    cells = table.spreader(list(columns))([(1, flat)])
    return {column.key: cell for column, (cell,) in zip(columns.values(), cells, strict=True)}


@pytest.mark.parametrize(
    ("question", "answers", "expected"),
    [
        (CHECKBOX, {"q": ["2"]}, {"q__A": 0, "q__2": 1}),
        (CHECKBOX, {}, {"q__A": None, "q__2": None}),
        (CHECKBOX, {"q": "A"}, {"q__A": 1, "q__2": 0}),
        (CHECKBOX, {"q": ["A", "Z"]}, {"q__A": 1, "q__2": 0, "q__unlisted": ["Z"]}),
        (CHECKBOX | {"valueName": "v"}, {"v": [2]}, {"q__A": 0, "q__2": 1}),
        (CHECKBOX | {"hasNone": True}, {"q": ["none"]}, {"q__A": 0, "q__2": 0, "q__none": 1}),
        (
            CHECKBOX | {"showOtherItem": True},
            {"q": ["other"], "q-Comment": "kiwi"},
            {"q__A": 0, "q__2": 0, "q__other": 1, "q__other_text": "kiwi"},
        ),
        (
            CHECKBOX | {"showOtherItem": True, "showCommentArea": True},
            {"q": ["A", "kiwi"], "q-Comment": "note"},
            {"q__A": 1, "q__2": 0, "q__other": 1, "q__other_text": "kiwi", "q__comment": "note"},
        ),
        (
            CHECKBOX | {"type": "dropdown", "hasOther": True},
            {"q": "other", "q-Comment": "kiwi"},
            {"q": "other", "q__other_text": "kiwi"},
        ),
        (
            CHECKBOX | {"showOtherItem": True},
            {"q": ["kiwi"], "q-Comment": "note"},
            {"q__A": 0, "q__2": 0, "q__other": 1}
            | {"q__other_text": "kiwi", "q__other_text__unlisted": "note"},
        ),
        (
            PANELS | {"templateElements": [TEXT]},
            {"q": [{}, {}, {"t": "x"}, None, {}]},
            {"q__0__t": None, "q__2__t": "x"},
        ),
        (CHECKBOX | {"type": "Ranking"}, {"q": [2, "A"]}, {"q__A": 2, "q__2": 1}),
        (
            {"type": "matrix", "name": "q", "rows": [" r ", "s"], "columns": ["lo", "hi"]},
            {"q": {" r ": "hi", "x": 1}},
            {"q__r": "hi", "q__s": None, "q__unlisted": {"x": 1}},
        ),
        (
            {"type": "matrixdropdown", "name": "q", "rows": ["r"], "columns": [{"name": "c"}]},
            {"q": {"r": {"c": [1, 2]}}},
            {"q__r__c": [1, 2]},
        ),
        (
            {"type": "matrixdynamic", "name": "q", "rowCount": 1, "columns": [{"name": "c"}]},
            {"q": [{"c": 1}, {"c": 2, "c-Comment": "why"}]},
            {"q__0__c": 1, "q__1__c": 2, "q__1__c__comment": "why"},
        ),
        (
            PANELS | {"templateElements": [{"type": "panel", "elements": [TEXT]}, CHECKBOX]},
            {"q": [{"t": "x", "q": ["A"]}]},
            {"q__0__t": "x", "q__0__q": ["A"]},
        ),
        (
            {"type": "file", "name": "q"},
            {"q": [{"name": "a.png", "content": "data:1"}, {"name": "b.png"}]},
            {"q": "data:1; b.png", "q__file_names": "a.png; b.png"},
        ),
        (PANELS | {"templateElements": [TEXT]}, {"q": 7}, {"q__0__t": None, "q__unlisted": 7}),
        (TEXT, {"stray": 1, "t": False}, {"t": False, "unlisted": {"stray": 1}}),
    ],
)
def test_cells(question, answers, expected):
    cells = flatten({"pages": [{"questions": [{"type": "html", "name": "h"}, question]}]}, answers)

    assert json.dumps(cells) == json.dumps(expected)


def test_colliding_keys_stay_apart():
    definition = {"elements": [CHECKBOX, TEXT | {"name": "q__A"}, TEXT | {"name": "q__A_2"}]}

    cells = flatten(definition, {"q": ["A"], "q__A": "x", "q__A_2": "y"})

    assert cells == {"q__A": 1, "q__2": 0, "q__A_2": "x", "q__A_2_2": "y"}


def test_repeats_grow_with_the_data_beside_their_question_up_to_a_limit():
    definition = {"elements": [PANELS | {"templateElements": [TEXT]}, TEXT]}

    cells = flatten(definition, {"q": [{"t": n} for n in range(1002)], "t": "last"})

    assert list(cells.items())[999:] == [
        ("q__999__t", 999),
        ("q__unlisted", [{"t": 1000}, {"t": 1001}]),
        ("t", "last"),
    ]


NAMES = st.sampled_from(["q", "q-Comment", "r", "c", "t", "A", "other", "name", "content"])
MARKED = st.uuids().map(str)
ANSWERS = st.recursive(
    MARKED | NAMES | st.integers(0, 3) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)
TYPES = """text checkbox ranking radiogroup matrix matrixdropdown matrixdynamic multipletext
    paneldynamic file"""
QUESTIONS = st.fixed_dictionaries(
    {"type": st.sampled_from(TYPES.split()), "name": st.just("q")},
    optional={
        **dict.fromkeys(["choices", "rows", "columns", "items"], st.lists(NAMES) | ANSWERS),
        **dict.fromkeys(["showOtherItem", "showCommentArea"], st.booleans()),
        "rowCount": ANSWERS,
        "templateElements": st.just([TEXT]),
    },
)


@settings(max_examples=500)
@given(
    QUESTIONS, st.fixed_dictionaries({"q": ANSWERS}, optional={"q-Comment": MARKED, "r": MARKED})
)
def test_whatever_a_respondent_wrote_is_somewhere_in_the_row(question, answers):
    row = json.dumps(flatten({"elements": [question]}, answers))

    written = [leaf for leaf in leaves(answers) if isinstance(leaf, str) and len(leaf) == 36]
    assert [text for text in written if text not in row] == []


# The others use Endatix's loop extensions.
GOLDEN = """boolean-expression calculated-values checkbox file matrix matrixdropdown multilang-title
    multipletext nested-panels number-input paneldynamic radiogroup ranking simple slider tagbox"""


@pytest.mark.parametrize("case", GOLDEN.split())
def test_keys_are_those_of_endatix(shared, case):
    definition, keys = (
        json.loads((shared / "reporting/golden" / f"{case}-{part}.json").read_text("utf-8-sig"))
        for part in ("definition", "expected-keys")
    )

    assert list(flatten(definition, {})) == keys
