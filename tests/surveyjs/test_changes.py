import pytest

from formgate.surveyjs.changes import ChangeKind, Changes, QuestionChange, changes
from tests.surveyjs.elements import element, form, text


@pytest.mark.parametrize("kind", ["panel", "flowpanel"])
def test_an_edit_inside_a_panel_is_told_of_its_question(kind):
    before, after = (form(element(kind, "p", elements=[text("a", title=t)])) for t in "xy")

    edit = QuestionChange(ChangeKind.EDITED, "a", "y", ("title",))
    assert changes(before, after) == Changes([edit], [])


def labelled(*labels):
    return [{"value": value, "text": label} for value, label in enumerate(labels, 1)]


@pytest.mark.parametrize(
    ("kind", "before", "after", "expected"),
    [
        ("dropdown", {"choices": [1, 2]}, {"choices": [1, "2|Two"]}, [("q", ("2 → Two",), (2,))]),
        (
            "radiogroup",
            {"choices": labelled({"default": "Yes", "de": "Nein"})},
            {"choices": labelled({"default": "Yes", "de": "Ja"})},
            [("q", ("Nein → Ja (de)",), (1,))],
        ),
        ("boolean", {}, {"labelTrue": "Never"}, [("q", ("Yes → Never",), (True,))]),
        (
            "matrix",
            {"rows": ["a", "b"], "columns": labelled("Bad", "Good")},
            {"rows": ["a", "b"], "columns": labelled("Bad", "Fair")},
            [(f"q__{row}", ("Good → Fair",), (2,)) for row in "ab"],
        ),
        (
            "matrixdynamic",
            {"cellType": "rating", "columns": [{"name": "c"}]},
            {"cellType": "rating", "columns": [{"name": "c", "minRateDescription": "Best"}]},
            [("q__c", ("low end: no label → Best",), ())],
        ),
        (
            "slider",
            {"customLabels": labelled("Cold")},
            {"customLabels": labelled("Hot")},
            [("q", ("Cold → Hot",), ())],
        ),
        (
            "imagepicker",
            {"choices": [{"value": "a", "imageLink": "https://x.test/cat.png"}]},
            {"choices": [{"value": "a", "imageLink": "https://x.test/dog.png"}]},
            [("q", ("a: picture",), ("a",))],
        ),
    ],
)
def test_other_words_for_a_stored_answer_are_a_relabelling(kind, before, after, expected):
    found = changes(*(form(element(kind, "q", **side)) for side in (before, after))).questions

    assert [(change.name, change.details, change.values) for change in found] == expected
    assert {change.kind for change in found} == {ChangeKind.RELABELLED}


def test_a_longer_scale_moves_its_labelled_end():
    before, after = (
        form(element("rating", "q", rateMax=n, maxRateDescription="Best")) for n in (5, 7)
    )

    assert changes(before, after).questions[0] == QuestionChange(
        ChangeKind.RELABELLED, "q", "q", ("1 to 5 → 1 to 7",)
    )


@pytest.mark.parametrize(
    "choices", [labelled({"default": "Yes", "de": "Ja"}), labelled("Yes", "No")]
)
def test_a_new_translation_or_choice_is_only_an_edit(choices):
    before, after = (form(element("dropdown", "q", choices=c)) for c in (labelled("Yes"), choices))

    assert changes(before, after).questions == [
        QuestionChange(ChangeKind.EDITED, "q", "q", ("choices",))
    ]
