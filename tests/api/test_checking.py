import asyncio
import uuid

from tests.support.api import FORM, codes, questions

SHIPPING = {
    "elements": [
        {"type": "text", "name": "age", "inputType": "number", "min": 18, "isRequired": True},
        {"type": "text", "name": "guardian", "visibleIf": "{age} < 21"},
        {"type": "expression", "name": "next", "expression": "{age} + 1"},
        {
            "type": "paneldynamic",
            "name": "parcels",
            "templateElements": [
                {"type": "text", "name": "zip", "validators": [{"type": "numeric"}]}
            ],
        },
    ]
}
WRONG = {"age": 17, "parcels": [{"zip": "1"}, {"zip": "x"}]}
ERRORS = [("INVALID", "answers", "age"), ("INVALID", "answers", "parcels", "1", "zip")]
PADDED = {"age": 30, "guardian": "hidden", "next": 99, "isAdmin": True}
FINDINGS = "{ severity code message path }"


async def stored(admin, form, selection="answers phase", **arguments):
    return (await admin.submissions(form, f"items {{ {selection} }}", **arguments))["items"]


async def test_bad_answers_stay_a_partial_until_they_are_put_right(admin, anyone, site):
    form = await admin.live_form(SHIPPING)

    refused = await anyone.save(form, WRONG, complete=True, sequence=1, currentPage="page1")
    meanwhile = await stored(admin, form, "answers phase completedAt isFlagged")
    token = refused["response"]["resumeToken"]
    accepted = await anyone.save(form, {"age": 18}, resumeToken=token, complete=True, sequence=2)

    assert codes(refused) == ERRORS
    assert [e["message"] for e in refused["errors"]] == ["Enter 18 or more.", "Enter a number."]
    assert meanwhile == [
        {"answers": WRONG, "phase": "ACTIVE", "completedAt": None, "isFlagged": False}
    ]
    assert (codes(accepted), accepted["response"]["phase"]) == ([], "COMPLETED")
    events = [name for name, _ in await site.events("submission")]
    assert events == ["submission.started", "submission.completed"]


async def test_a_partial_save_is_stored_as_sent(admin, anyone):
    form = await admin.live_form(SHIPPING)

    await anyone.submit(form, WRONG | {"unknown": 1}, complete=False)

    assert await stored(admin, form) == [{"answers": WRONG | {"unknown": 1}, "phase": "ACTIVE"}]


async def test_completed_answers_are_cleaned_everywhere(admin, anyone, site):
    form, cleaned = await admin.live_form(SHIPPING), {"age": 30, "next": 31}

    response = await anyone.submit(form, PADDED)

    assert response["answers"] == cleaned
    assert await stored(admin, form, "answers") == [{"answers": cleaned}]
    assert [event["answers"] for _, event in await site.events("submission")] == [cleaned]
    assert await stored(admin, form, search="hidden") == []


async def test_a_retry_gets_the_same_verdict_and_makes_no_second_submission(admin, anyone):
    form = await admin.live_form(SHIPPING)

    for answers, errors in ((WRONG, ERRORS), (PADDED, [])):
        input = {"complete": True, "sequence": 1}
        key = str(uuid.uuid4())
        first, *clicks = await asyncio.gather(
            *(anyone.save(form, answers, idempotencyKey=key, **input) for _ in range(4))
        )
        token = first["response"]["resumeToken"]
        assert codes(first) == errors
        assert clicks == [first] * 3
        assert await anyone.save(form, answers, idempotencyKey=key, **input) == first
        assert await anyone.save(form, answers, resumeToken=token, **input) == first
    assert len(await stored(admin, form)) == 2


async def test_flagging_accepts_and_records_what_was_wrong(admin, anyone, site):
    form = await admin.live_form(SHIPPING, answerChecking="FLAG")
    await anyone.submit(form, WRONG | {"isAdmin": True})
    await anyone.submit(form, PADDED)

    selection = "phase answers isFlagged problems { path message }"
    flagged = await stored(admin, form, selection, filter={"isFlagged": True})
    others = await stored(admin, form, "isFlagged problems { path }", filter={"isFlagged": False})

    assert flagged == [
        {
            "phase": "COMPLETED",
            "answers": WRONG | {"next": 18},
            "isFlagged": True,
            "problems": [
                {"path": ["age"], "message": "Enter 18 or more."},
                {"path": ["parcels", "1", "zip"], "message": "Enter a number."},
            ],
        }
    ]
    assert others == [{"isFlagged": False, "problems": []}]
    assert [row["IsFlagged"] for row in await admin.export(form)] == ["true", "false"]
    assert [row["age"] for row in await admin.export(form, filter={"isFlagged": False})] == ["30"]
    assert [event["isFlagged"] for _, event in await site.events("submission")] == [True, False]


async def test_checking_is_turned_off_without_publishing_again(admin, anyone):
    form = await admin.live_form(SHIPPING)
    changed = await admin.update_form(form, answerChecking="OFF")

    await anyone.submit(form, PADDED | WRONG)

    assert (changed["revision"], changed["hasUnpublishedChanges"]) == (form["revision"] + 1, False)
    assert await stored(admin, form, "answers isFlagged") == [
        {"answers": PADDED | WRONG, "isFlagged": False}
    ]


async def test_a_response_is_checked_against_the_version_it_began_with(admin, anyone):
    form = await admin.live_form(questions("age"))
    token = (await anyone.open(form))["response"]["resumeToken"]
    await admin.publish(await admin.update_form(form, definition=SHIPPING))

    earlier = await anyone.save(form, {"age": "ten"}, resumeToken=token, complete=True)
    later = await anyone.save(form, {"age": "ten"}, complete=True)

    assert (codes(earlier), codes(later)) == ([], [("INVALID", "answers", "age")])


async def test_today_is_the_servers(admin, anyone, clock):
    day = {"type": "text", "name": "day", "inputType": "date", "maxValueExpression": "today()"}
    form = await admin.live_form({"elements": [day]})

    early = await anyone.save(form, {"day": "2026-03-03"}, complete=True)
    clock.advance(days=1)
    in_time = await anyone.save(form, {"day": "2026-03-03"}, complete=True)

    assert (codes(early), codes(in_time)) == ([("INVALID", "answers", "day")], [])


async def test_findings_follow_the_draft_and_do_not_block_publishing(admin):
    broken = {"elements": [{"type": "text", "name": "a", "visibleIf": "{b} ="}]}
    selection = f"{FORM} findings {FINDINGS}"

    unsaved = await admin.query(
        f"query($d: JSON!) {{ definitionFindings(definition: $d) {FINDINGS} }}", d=broken
    )
    created = await admin.succeed("createForm", "form", selection, name="Mine", definition=broken)
    form = await admin.succeed("publishForm", "form", selection, id=created["id"])
    mended = await admin.succeed(
        "updateForm", "form", selection, id=form["id"], revision=2, definition=questions("a")
    )

    assert [(f["severity"], f["code"], f["path"]) for f in unsaved] == [
        ("ERROR", "BAD_EXPRESSION", ["elements", "0", "visibleIf"])
    ]
    assert created["findings"] == form["findings"] == unsaved
    assert mended["findings"] == []


async def test_a_form_past_a_limit_is_refused_with_the_place(admin, form):
    deep = {"elements": [{"type": "text", "name": "a", "visibleIf": "(" * 200 + "1" + ")" * 200}]}
    error = ("INVALID", "definition", "elements", "0", "visibleIf")

    created = await admin.mutate("createForm", name="Deep", definition=deep)
    updated = await admin.mutate("updateForm", id=form["id"], revision=2, definition=deep)
    (finding,) = await admin.query(
        f"query($d: JSON!) {{ definitionFindings(definition: $d) {FINDINGS} }}", d=deep
    )

    assert codes(created) == codes(updated) == [error]
    assert (finding["code"], finding["path"]) == ("REFUSED", list(error[2:]))
    assert finding["message"] == "An expression nests at most 100 deep."


async def test_a_default_from_the_clock_dates_from_the_start(admin, anyone, clock):
    day = {"type": "text", "name": "day", "readOnly": True, "defaultValueExpression": "today()"}
    form = await admin.live_form({"elements": [day]})
    token = (await anyone.open(form))["response"]["resumeToken"]
    clock.advance(days=5)

    saved = await anyone.save(form, {"day": "2026-03-01"}, resumeToken=token, complete=True)

    assert saved["response"]["answers"] == {"day": "2026-03-01"}


TIMED = {
    "timeLimit": 600,
    "pages": [
        {"elements": [{"type": "text", "name": "name"}]},
        {"elements": [{"type": "text", "name": "town", "isRequired": True}]},
    ],
}


async def test_a_time_limit_excuses_nothing_until_that_long_after_opening(admin, anyone, clock):
    form = await admin.live_form(TIMED)
    token = (await anyone.open(form))["response"]["resumeToken"]

    early = await anyone.save(form, {"name": "A"}, resumeToken=token, complete=True)
    clock.advance(minutes=10)
    late = await anyone.save(form, {"name": "A"}, resumeToken=token, complete=True)

    assert codes(early) == [("INVALID", "answers", "town")]
    assert (codes(late), late["response"]["phase"]) == ([], "COMPLETED")


async def test_a_timer_may_have_run_before_a_first_save(admin, anyone):
    form = await admin.live_form(TIMED)
    token = (await anyone.save(form, {"name": "A"}))["response"]["resumeToken"]

    ended = await anyone.save(form, {"name": "A"}, resumeToken=token, complete=True)

    assert (codes(ended), ended["response"]["phase"]) == ([], "COMPLETED")


async def test_an_answer_under_a_host_pages_variable_is_stored(admin, anyone):
    seats = {"type": "text", "name": "seats", "visibleIf": "{plan} = 'pro'"}
    form = await admin.live_form({"elements": [seats]})

    await anyone.save(form, {"seats": "12"}, complete=True)

    assert await stored(admin, form) == [{"answers": {"seats": "12"}, "phase": "COMPLETED"}]
