import pytest

from tests.support.api import refusal

SIZES = ["small", "medium", "large"]
FORM = {
    "elements": [
        {"type": "text", "name": "who"},
        {"type": "text", "name": 'the "town"'},
        {"type": "text", "name": "age", "inputType": "number", "valueName": "years"},
        {"type": "text", "name": "seen", "inputType": "datetime-local"},
        {"type": "radiogroup", "name": "size", "choices": SIZES, "showOtherItem": True},
        {"type": "checkbox", "name": "pets", "choices": ["cat", "catfish", 1]},
        {"type": "ranking", "name": "order", "choices": ["a", "b"]},
        {"type": "boolean", "name": "ok"},
        {"type": "matrix", "name": "grid", "rows": ["r", "s"], "columns": [1, 2]},
        {"type": "file", "name": "photo"},
        {
            "type": "paneldynamic",
            "name": "kids",
            "templateElements": [{"type": "text", "name": "age", "inputType": "number"}],
        },
    ]
}
TOWN = 'the "town"'
ANSWERS = {
    "ann": {TOWN: "Straße 100%", "years": 9, "seen": "2026-01-31T23:59", "size": "large"}
    | {"pets": ["cat", 1], "order": ["a", "b"], "ok": True, "grid": {"r": 2}}
    | {"kids": [{"age": 3}, {"age": 12}]},
    "bo": {TOWN: "ÉVORA", "years": 10.5, "seen": "2026-02-01T00:00", "size": "small"}
    | {"pets": ["catfish"], "order": ["b", "a"], "ok": False, "grid": {"s": 2}}
    | {"kids": [{"age": 7}], "photo": [{"name": "a.png", "content": "data:image/png;base64,AA"}]},
    "cy": {TOWN: "évora", "years": -2, "size": "other", "size-Comment": "Huge", "pets": ["cat"]},
    "di": {TOWN: " ", "years": "unknown", "pets": [], "grid": {}, "kids": [{}]},
}


@pytest.fixture
async def form(admin):
    form = await admin.live_form(FORM, answerChecking="OFF")
    for who, answers in ANSWERS.items():
        await admin.submit(form, answers | {"who": who})
    return form


async def who(admin, form, *conditions, **arguments):
    answers = [dict(zip(("question", "operator", "value"), c, strict=False)) for c in conditions]
    arguments = {"sort": {"by": "CREATED_AT"}, "filter": {"answers": answers}} | arguments
    page = await admin.submissions(form, "items { answers }", **arguments)
    return " ".join(item["answers"]["who"] for item in page["items"])


async def test_conditions_suit_the_kind_of_question(admin, form):
    expected = [
        ((TOWN, "EQUALS", "Évora"), "bo cy"),
        ((TOWN, "NOT_EQUALS", "évora"), "ann di"),
        ((TOWN, "CONTAINS", "STRASSE"), "ann"),
        ((TOWN, "CONTAINS", "%"), "ann"),
        ((TOWN, "IS_EMPTY"), "di"),
        (("age", "EQUALS", 9.0), "ann"),
        (("age", "EQUALS", "10.50"), "bo"),
        (("age", "LESS_THAN", 10), "ann cy"),
        (("age", "LESS_THAN", -2), ""),
        (("age", "AT_MOST", -2), "cy"),
        (("age", "GREATER_THAN", 9), "bo"),
        (("age", "AT_LEAST", "9"), "ann bo"),
        (("seen", "AT_MOST", "2026-01-31"), "ann"),
        (("seen", "GREATER_THAN", "2026-01-31"), "bo"),
        (("seen", "AT_MOST", "2026-01"), "ann"),
        (("seen", "AT_LEAST", "2026-01-31T23:59"), "ann bo"),
        (("seen", "EQUALS", "2026-02-01"), "bo"),
        (("size", "ANY_OF", ["small", "other"]), "bo cy"),
        (("size__other_text", "CONTAINS", "hug"), "cy"),
        (("pets", "CONTAINS", "cat"), "ann cy"),
        (("pets", "CONTAINS", ["1", "cat"]), "ann"),
        (("pets", "EQUALS", "cat"), "cy"),
        (("pets", "EQUALS", [1, "cat"]), "ann"),
        (("pets", "ANY_OF", [1, "catfish"]), "ann bo"),
        (("pets", "IS_EMPTY"), "di"),
        (("order", "EQUALS", ["b", "a"]), "bo"),
        (("ok", "EQUALS", False), "bo"),
        (("ok", "IS_NOT_EMPTY"), "ann bo"),
        (("grid__r", "EQUALS", 2), "ann"),
        (("grid.s", "AT_LEAST", 2), "bo"),
        (("grid", "IS_EMPTY"), "cy di"),
        (("photo", "IS_NOT_EMPTY"), "bo"),
        (("kids", "IS_NOT_EMPTY"), "ann bo"),
        (("kids__age", "EQUALS", 12), "ann"),
        (("kids__age", "LESS_THAN", 5), "ann"),
        (("kids__age", "GREATER_THAN", 10), "ann"),
    ]

    assert [(c, await who(admin, form, c)) for c, _ in expected] == expected
    assert await who(admin, form, ("pets", "CONTAINS", "cat"), ("age", "AT_LEAST", 0)) == "ann"


@pytest.mark.parametrize("direction", ["ASC", "DESC"])
async def test_sorting_goes_by_kind_and_pages_by_cursor(admin, form, direction):
    for question, answered, unanswered in [
        ("size", ["bo", "ann", "cy"], ["di"]),
        ("seen", ["ann", "bo"], ["cy", "di"]),
        ("who", ["ann", "bo", "cy", "di"], []),
        # Text in a number's place comes before the numbers.
        ("age", ["di", "cy", "ann", "bo"], []),
    ]:
        sort = {"by": "ANSWER", "question": question, "direction": direction}
        seen, after = [], None
        for _ in ANSWERS:
            selection = "items { answers } pageInfo { endCursor }"
            page = await admin.submissions(
                form, selection, sort=sort, page={"size": 1, "after": after}
            )
            seen.append(page["items"][0]["answers"]["who"])
            after = page["pageInfo"]["endCursor"]

        step = 1 if direction == "ASC" else -1
        assert seen == answered[::step] + unanswered[::step], question


async def test_a_question_is_followed_to_where_each_version_stores_it(admin, form):
    age, years = ({"type": "text", "name": n, "inputType": "number"} for n in ("age", "years"))
    form = await admin.update_form(form, definition={"elements": [age, years]})
    await admin.submit(await admin.publish(form), {"who": "ed", "age": 9, "years": 50})

    assert await who(admin, form, ("age", "EQUALS", 9)) == "ann ed"
    assert await who(admin, form, ("age", "AT_LEAST", 20)) == ""
    assert await who(admin, form, ("years", "IS_NOT_EMPTY")) == "ed"


@pytest.mark.parametrize("setting", [{"showCommentArea": True}, {"storeOthersAsComment": False}])
async def test_other_is_found_where_its_text_takes_the_place_of_the_pick(admin, setting):
    picks = {"type": "checkbox", "name": "q", "choices": ["A", "B"], "showOtherItem": True}
    form = await admin.live_form({"elements": [picks | setting, {"type": "text", "name": "who"}]})
    for name, picked in {"ann": ["A", "kiwi"], "bo": ["A"], "cy": ["B", "A"], "di": []}.items():
        await admin.submit(form, {"who": name, "q": picked})
    expected = [
        (("q__other_text", "IS_NOT_EMPTY"), "ann"),
        (("q__other_text", "IS_EMPTY"), "bo cy di"),
        (("q__other_text", "CONTAINS", "kiw"), "ann"),
        (("q__other_text", "CONTAINS", "a"), ""),
        (("q__other_text", "EQUALS", "A"), ""),
        (("q__other_text", "EQUALS", "Kiwi"), "ann"),
        (("q__other_text", "ANY_OF", ["B", "kiwi"]), "ann"),
        (("q", "EQUALS", "other"), ""),
        (("q", "EQUALS", ["other", "A"]), "ann"),
        (("q", "NOT_EQUALS", ["other", "A"]), "bo cy di"),
        (("q", "CONTAINS", "other"), "ann"),
        (("q", "ANY_OF", ["other", "B"]), "ann cy"),
    ]

    assert [(c, await who(admin, form, c)) for c, _ in expected] == expected


async def test_picks_in_repeats_are_not_taken_for_the_text_of_other(admin):
    pets = {"type": "checkbox", "name": "q", "choices": ["cat", *range(290)], "showOtherItem": True}
    homes = {"type": "paneldynamic", "name": "p", "templateElements": [pets]}
    elements = [homes, {"type": "text", "name": "who"}]
    form = await admin.live_form({"storeOthersAsComment": False, "elements": elements})
    for name, last in {"ann": "cat", "bo": "catfish", "cy": "newt"}.items():
        await admin.submit(form, {"who": name, "p": [{"q": ["cat"]}, {"q": [last]}]})
    expected = [
        (("p__q", "CONTAINS", "other"), "bo cy"),
        (("p__q__other_text", "IS_EMPTY"), "ann"),
        (("p__q__other_text", "CONTAINS", "cat"), "bo"),
        (("p__q__other_text", "CONTAINS", "t"), "bo cy"),
    ]

    assert [(c, await who(admin, form, c)) for c, _ in expected] == expected
    query = """query($id: ID!) { submissions(formId: $id, filter: { answers: [
        { question: "p__q__other_text", operator: AT_LEAST, value: 5 }] }) { totalCount } }"""
    assert refusal(await admin.request(query, id=form["id"])) == "INVALID"


async def test_a_condition_that_makes_no_sense_says_why(admin, form):
    query = """query($id: ID!, $f: SubmissionFilter) {
        submissions(formId: $id, filter: $f) { totalCount } }"""
    for question, operator, value, field, message in [
        ("pet", "EQUALS", "cat", "question", 'Did you mean "pets"?'),
        ("grid", "EQUALS", 1, "operator", 'such as "grid__r"'),
        ("age", "EQUALS", "1,5", "value", "holds numbers"),
        ("seen", "LESS_THAN", "31/01/2026", "value", "such as 2026-01-31"),
        ("seen", "AT_LEAST", 2026, "value", "such as 2026-01-31"),
        ("seen", "AT_LEAST", "2026-13-45", "value", "such as 2026-01-31"),
        ("who", "AT_LEAST", "b", "value", "Compare with a number"),
        ("who", "EQUALS", None, "value", "IS_EMPTY"),
        ("pets", "ANY_OF", [{"a": 1}], "value", "Give a value"),
    ]:
        where = {"answers": [{"question": question, "operator": operator, "value": value}]}

        (error,) = (await admin.request(query, id=form["id"], f=where))["errors"]

        assert error["extensions"]["inputPath"] == ["filter", "answers", "0", field]
        assert message in error["message"]

    many = {"answers": [{"question": "who", "operator": "IS_EMPTY"}] * 21}
    assert refusal(await admin.request(query, id=form["id"], f=many)) == "LIMIT_EXCEEDED"


async def test_test_responses_are_left_out_unless_asked_for(admin, anyone, form, site):
    await admin.save(form, {"who": "tester"}, complete=True, isTest=True)
    test = {"formCode": form["code"], "answers": {}, "isTest": True}
    save = "mutation($i: SaveSubmissionInput!) { saveSubmission(input: $i) { errors { code } } }"
    count = "query($id: ID!) { form(id: $id) { submissionCount } }"

    assert await who(admin, form) == "ann bo cy di"
    assert await who(admin, form, filter={"tests": "ONLY"}) == "tester"
    assert await admin.query(count, id=form["id"]) == {"submissionCount": 4}
    assert len(await admin.export(form)) == 4
    rows = await admin.export(form, filter={"tests": "INCLUDE"})
    assert [row["IsTest"] for row in rows] == ["false"] * 4 + ["true"]
    assert refusal(await anyone.request(save, i=test)) == "UNAUTHENTICATED"
    assert await (await site.add_user()).query(save, i=test) == {"errors": [{"code": "NOT_FOUND"}]}
