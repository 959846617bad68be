"""What a completion sent, and checking dropped or changed."""

import io
import json
import zipfile

import pytest

from tests.support.api import codes

GIFTS = {
    "elements": [
        {"type": "boolean", "name": "gift"},
        {"type": "text", "name": "boxes", "inputType": "number", "visibleIf": "{gift} = true"},
        {"type": "file", "name": "card", "visibleIf": "{gift} = true"},
        {"type": "expression", "name": "total", "expression": "iif({gift}, {boxes} * 5, 0)"},
        {
            "type": "paneldynamic",
            "name": "guests",
            "templateElements": [
                {"type": "text", "name": "name"},
                {"type": "text", "name": "diet", "visibleIf": "{panel.name} notempty"},
                {"type": "expression", "name": "fee", "expression": "7"},
            ],
        },
    ]
}
KEY = "k" * 32


async def save(client, form, answers, **input):
    input = {"formCode": form["code"], "answers": answers, "complete": True} | input
    return await client.mutate("saveSubmission", "response { id answers setAsideAnswers }", **input)


async def set_aside(admin, response):
    return (await admin.submission(response, "setAsideAnswers"))["setAsideAnswers"]


async def edit(admin, response, **input):
    revision = (await admin.submission(response, "revision"))["revision"]
    input |= {"id": response["id"], "revision": revision}
    return await admin.succeed("updateSubmission", "submission", "answers setAsideAnswers", **input)


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ({"gift": True, "boxes": 4, "total": 20.0}, {}),
        ({"gift": False, "boxes": 4}, {"boxes": 4}),
        ({"gift": False, "boxes": 0}, {"boxes": 0}),
        ({"gift": True, "boxes": 4, "total": 1}, {"total": 1}),
        ({"gift": True, "boxes": 0.2, "total": True}, {"total": True}),
        ({"gift": False, "unknown": {"a": [False]}}, {"unknown": {"a": [False]}}),
        ({"gift": False, "boxes": None, "card": [], "unknown": ""}, {}),
        ({"guests": [{"name": "Ada", "diet": "vegan"}]}, {}),
        (
            {"guests": [{"name": "Ada"}, {"diet": "vegan"}]},
            {"guests": [{"name": "Ada"}, {"diet": "vegan"}]},
        ),
    ],
)
async def test_the_reply_and_the_submission_name_what_was_set_aside(admin, anyone, sent, expected):
    form = await admin.live_form(GIFTS)

    first = await save(anyone, form, sent, idempotencyKey=KEY)
    replay = await save(anyone, form, sent, idempotencyKey=KEY)

    assert (first["errors"], first["response"]["setAsideAnswers"]) == ([], expected)
    assert replay == first
    assert await set_aside(admin, first["response"]) == expected


async def test_a_refused_completion_is_stored_whole_and_sets_nothing_aside(admin, anyone):
    sent = {"gift": "perhaps", "boxes": 4}

    refused = await save(anyone, await admin.live_form(GIFTS), sent)

    assert codes(refused) == [("INVALID", "answers", "gift")]
    assert (refused["response"]["answers"], refused["response"]["setAsideAnswers"]) == (sent, {})
    assert await set_aside(admin, refused["response"]) == {}


async def test_staff_who_complete_a_response_lose_none_of_it(admin, anyone):
    form = await admin.live_form(GIFTS)
    begun = await anyone.submit(form, {"gift": False, "boxes": 4}, complete=False)

    assert (await edit(admin, begun, complete=True))["setAsideAnswers"] == {"boxes": 4}


async def test_edits_add_to_it_and_leave_what_they_replace_in_the_history(admin, anyone):
    response = await anyone.submit(await admin.live_form(GIFTS), {"gift": False, "boxes": 4})

    added = await edit(admin, response, answers={"gift": False, "note": "x"})
    replaced = await edit(admin, response, answers={"gift": False, "boxes": 5})
    restored = await edit(admin, response, answers={"gift": True, "boxes": 5})
    hidden_again = await edit(admin, response, answers=restored["answers"] | {"gift": False})

    assert added["setAsideAnswers"] == {"boxes": 4, "note": "x"}
    assert replaced["setAsideAnswers"] == {"boxes": 5, "note": "x"}
    assert restored["setAsideAnswers"] == hidden_again["setAsideAnswers"] == {"note": "x"}
    history = (await admin.submission(response, "history { items { kind before } }"))["history"]
    assert {"kind": "SET_ASIDE_ANSWERS", "before": {"boxes": 4}} in history["items"]
    assert history["items"][0]["before"] == {"gift": True, "boxes": 5, "total": 25}


async def test_a_file_that_was_set_aside_is_kept_and_goes_only_to_staff(site, admin, anyone, clock):
    form = await admin.live_form(GIFTS)
    begun = (await anyone.open(form))["response"]
    headers, place = {"x-resume-token": begun["resumeToken"]}, {"formCode": form["code"]}
    file = (await anyone.upload(b"Hello", "card.txt", headers, question="card", **place)).json()
    card = [{"name": file["name"], "content": file["content"]}]
    await save(anyone, form, {"gift": False, "card": card}, resumeToken=begun["resumeToken"])

    clock.advance(days=9)
    await admin.renew()
    await site.runtime.services.sweep.run()
    stored = await admin.submission(begun, "uploads { name } archiveUrl")
    grants = {"submissionId": begun["id"], "grants": ["EXPORT"]}
    token = (await admin.mutate("createSubmissionLink", "token", **grants))["token"]
    fields = "archiveUrl setAsideAnswers uploads { name }"
    linked = await anyone.succeed("openSubmission", "response", fields, resumeToken=token, **place)

    async def unzipped(holder):
        return zipfile.ZipFile(io.BytesIO((await anyone.http.get(holder["archiveUrl"])).content))

    staffs, links = await unzipped(stored), await unzipped(linked)
    assert stored["uploads"] == [{"name": "card.txt"}]
    assert staffs.read("set-aside-files/card/card.txt") == b"Hello"
    assert json.loads(staffs.read("response.json"))["setAsideAnswers"] == {"card": card}
    assert (linked["setAsideAnswers"], linked["uploads"]) == ({}, [])
    assert links.namelist() == ["response.json", "response.txt"]
    assert b"card.txt" not in links.read("response.json")
