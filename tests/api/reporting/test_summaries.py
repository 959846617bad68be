import statistics

import pytest

from formgate.services import rows
from tests.support.api import refusal

NUMBER = {"type": "text", "inputType": "number"}
FRUIT = {"type": "radiogroup", "name": "fruit", "choices": ["fig", {"value": 3, "text": "Pare"}]}
PETS = {"type": "checkbox", "name": "pets", "choices": ["cat", "dog"], "showOtherItem": True}
QUESTION = """name answeredCount answerCount mean recentTexts earliest uncountedPicks
    choices { value label count meanRank } nps { score promoters passives detractors }
    distribution { standardDeviation min median max histogram { start end count } }"""


async def summary(admin, form, selection, arguments=""):
    query = f"query($id: ID!) {{ summary(formId: $id {arguments}) {{ {selection} }} }}"
    return await admin.query(query, id=form["id"])


async def questions(admin, form, arguments=""):
    found = await summary(
        admin, form, f"questions {{ {QUESTION} parts {{ {QUESTION} }} }}", arguments
    )
    return {q["name"]: q for root in found["questions"] for q in (root, *root["parts"])}


def counts(question):
    return {choice["label"]: choice["count"] for choice in question["choices"]}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(rows, "_MAX_BATCH_ROWS", 2)


async def test_each_kind_of_question_is_summed_up(admin):
    elements = [
        PETS,
        NUMBER | {"name": "age"},
        {"type": "rating", "name": "nps", "rateMin": 0, "rateMax": 10},
        {"type": "boolean", "name": "ok", "labelTrue": "Sure"},
        {"type": "ranking", "name": "order", "choices": ["a", "b"]},
        {"type": "comment", "name": "why"},
        {"type": "text", "name": "day", "inputType": "date"},
        {"type": "matrix", "name": "grid", "rows": ["r", "s"], "columns": ["lo", "hi"]},
        {"type": "paneldynamic", "name": "homes", "maxPanelCount": 1, "templateElements": [PETS]},
        {"type": "tagbox", "name": "places", "choicesByUrl": {"url": "https://example.test"}},
    ]
    form = await admin.live_form({"elements": elements}, answerChecking="OFF")
    for answers in [
        {"pets": ["cat", "dog"], "age": 20, "nps": 10, "ok": True, "order": ["a", "b"]}
        | {"why": "first", "grid": {"r": "lo", "s": "hi"}, "day": "2026-05-01"},
        {"pets": ["other"], "pets-Comment": "newt", "age": 21, "nps": 9, "ok": False}
        | {"homes": [{"pets": ["cat"]}, {"pets": ["cat", "dog"]}], "places": ["Oslo"]},
        {"age": 40, "nps": 0, "order": ["b", "a"], "grid": {"s": "hi"}, "why": "second"},
        {"age": "old", "nps": 8, "order": ["a", "b"], "why": "third", "day": "2025-12-31"},
        {},
    ]:
        await admin.submit(form, answers)

    found = await questions(admin, form)

    assert {name: question["answeredCount"] for name, question in found.items()} == {
        "pets": 2,
        "pets__other_text": 1,
        "age": 4,
        "nps": 4,
        "ok": 2,
        "order": 3,
        "why": 3,
        "day": 2,
        "grid": 2,
        "grid__r": 1,
        "grid__s": 2,
        "places": 1,
        "homes": 1,
        "homes__pets": 1,
        "homes__pets__other_text": 0,
    }
    assert counts(found["pets"]) == {"cat": 1, "dog": 1, "Other": 1}
    assert counts(found["homes__pets"]) == {"cat": 2, "dog": 1, "Other": 0}
    assert (found["pets"]["answerCount"], found["homes__pets"]["answerCount"]) == (2, 2)
    assert counts(found["ok"]) == {"Sure": 1, "No": 1}
    assert counts(found["grid__s"]) == {"lo": 0, "hi": 2}
    assert counts(found["places"]) == {"Oslo": 1}
    assert [c["meanRank"] for c in found["order"]["choices"]] == pytest.approx([4 / 3, 5 / 3])
    assert found["nps"]["nps"] == {"score": 25, "promoters": 2, "passives": 1, "detractors": 1}
    assert (found["nps"]["mean"], found["age"]["mean"]) == pytest.approx((6.75, 27))
    ages = found["age"]["distribution"]
    assert ages["standardDeviation"] == pytest.approx(statistics.stdev([20, 21, 40]))
    assert (ages["min"], ages["median"], ages["max"]) == (20, 21, 40)
    assert [bin for bin in ages["histogram"] if bin["count"]] == [
        {"start": 20, "end": 22, "count": 2},
        {"start": 40, "end": 42, "count": 1},
    ]
    assert found["why"]["recentTexts"] == ["third", "second", "first"]
    assert found["pets__other_text"]["recentTexts"] == ["newt"]
    assert found["day"]["earliest"] == "2025-12-31"


async def test_a_relabelled_choice_is_one_category_under_its_newest_label(admin):
    form = await admin.live_form({"elements": [FRUIT]})
    await admin.submit(form, {"fruit": 3})
    await admin.submit(form, {"fruit": "fig"})
    pear = {"value": 3, "text": {"default": "Pear", "de": "Birne"}}
    form = await admin.update_form(form, definition={"elements": [FRUIT | {"choices": [pear]}]})
    await admin.submit(await admin.publish(form), {"fruit": 3})

    assert counts((await questions(admin, form))["fruit"]) == {"Pear": 2, "fig": 1}
    assert counts((await questions(admin, form, 'locale: "de-AT"'))["fruit"])["Birne"] == 2
    labels = [row["fruit"] for row in await admin.export(form, values="LABELS")]
    assert labels == ["Pare", "fig", "Pear"]


async def test_the_form_as_a_whole(admin, anyone, clock, site):
    pages = [{"title": "Start", "elements": [FRUIT]}, {"name": "end", "elements": [PETS]}]
    form = await admin.live_form({"pages": pages})
    await anyone.open(form)
    for page in ("page1", "end", "end", "nowhere"):
        await anyone.save(form, {"fruit": "fig"}, currentPage=page)
    for seconds in (30, 10 * 3600):
        token = (await anyone.open(form))["response"]["resumeToken"]
        clock.advance(seconds=seconds)
        await anyone.save(form, {"fruit": 3}, resumeToken=token, complete=True)
    admin = await site.add_user(beside=admin)
    selection = """responseCount startedCount completedCount duration { min max }
        dropOff { page title count } days { day started completed }"""
    figs = 'filter: {answers: [{question: "fruit", operator: EQUALS, value: "fig"}]}'

    assert await summary(admin, form, selection, 'timeZone: "Europe/Moscow"') == {
        "responseCount": 7,
        "startedCount": 6,
        "completedCount": 2,
        "duration": {"min": 30, "max": 36000},
        "dropOff": [
            {"page": "page1", "title": "Start", "count": 1},
            {"page": "end", "title": "end", "count": 2},
            {"page": None, "title": None, "count": 1},
        ],
        "days": [
            {"day": "2026-03-01", "started": 6, "completed": 1},
            {"day": "2026-03-02", "started": 0, "completed": 1},
        ],
    }
    assert await summary(admin, form, "responseCount", figs) == {"responseCount": 4}


async def test_a_crosstab_counts_pairs_of_picks(admin):
    form = await admin.live_form({"elements": [FRUIT, PETS, NUMBER | {"name": "age"}]})
    for fruit, pets in [("fig", ["cat", "dog"]), ("fig", ["cat"]), (3, ["dog"]), (3, [])]:
        await admin.submit(form, {"fruit": fruit, "pets": pets})
    query = """query($id: ID!, $by: String!) { crosstab(formId: $id, rows: "fruit", columns: $by) {
        responseCount rows { count } columns { label } counts } }"""

    assert await admin.query(query, id=form["id"], by="pets") == {
        "responseCount": 3,
        "rows": [{"count": 2}, {"count": 1}],
        "columns": [{"label": "cat"}, {"label": "dog"}, {"label": "Other"}],
        "counts": [[2, 1, 0], [0, 1, 0]],
    }
    assert refusal(await admin.request(query, id=form["id"], by="age")) == "INVALID"


async def test_an_unpublished_form_has_an_empty_summary(admin):
    found = await summary(admin, await admin.create_form(), "responseCount questions { name }")

    assert found == {"responseCount": 0, "questions": []}


async def test_a_crosstab_pairs_answers_within_each_repeat(admin):
    kids = {"type": "paneldynamic", "name": "k", "templateElements": [FRUIT, PETS]}
    form = await admin.live_form({"elements": [kids]})
    await admin.submit(
        form, {"k": [{"fruit": "fig", "pets": ["cat"]}, {"fruit": 3, "pets": ["dog"]}]}
    )
    query = """query($id: ID!) {
        crosstab(formId: $id, rows: "k__fruit", columns: "k__pets") { responseCount counts } }"""

    found = await admin.query(query, id=form["id"])

    assert found == {"responseCount": 1, "counts": [[1, 0, 0], [0, 1, 0]]}


async def test_answers_keep_their_meaning_when_a_question_changes_its_type(admin):
    lists = {"name": "q", "rows": ["a", "b"], "columns": ["no"], "choices": ["a", "b"]}
    form = await admin.create_form(isPublic=True)
    for kind, amount, answers in [
        ("matrix", {"type": "text"}, {"q": {"a": "no"}, "n": "10"}),
        ("checkbox", NUMBER, {"q": ["b"], "n": 20}),
        ("ranking", NUMBER, {"q": ["a", "b"]}),
    ]:
        definition = {"elements": [lists | {"type": kind}, amount | {"name": "n"}]}
        form = await admin.publish(await admin.update_form(form, definition=definition))
        await admin.submit(form, answers)

    found, exported = await questions(admin, form), await admin.export(form)

    assert [choice["meanRank"] for choice in found["q"]["choices"]] == [1, 2]
    assert (counts(found["q__a"]), found["n"]["mean"]) == ({"no": 1}, 15)
    assert [[row[key] for key in ("q__a", "q__a_2", "q__a_3")] for row in exported] == [
        ["no", "", ""],
        ["", "0", ""],
        ["", "", "1"],
    ]
