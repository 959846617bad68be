"""Responses that staff enter, and the metadata that they put on one."""

import asyncio

from tests.support.api import codes

KEY = "k" * 32


async def enter(client, form, answers, **input):
    input = {"formId": form["id"], "answers": answers, "idempotencyKey": KEY} | input
    return await client.mutate("createSubmission", "submission { id answers }", **input)


async def test_an_entry_that_is_sent_again_is_stored_once(site, admin):
    form = await admin.live_form()
    whose = {"complete": True, "submitter": "Ada"}

    first, *others = await asyncio.gather(*(enter(admin, form, {"a": "1"}, **whose) for _ in "123"))
    changed = await enter(admin, form, {"a": "2"}, **whose)

    assert (first["errors"], others) == ([], [first, first])
    assert codes(changed) == [("CONFLICT", "idempotencyKey")]
    assert changed["submission"] == first["submission"]
    assert (await admin.submissions(form, "totalCount"))["totalCount"] == 1
    assert len(await site.events("submission.completed")) == 1


async def test_a_key_is_its_callers_own_and_a_refusal_doesnt_spend_it(site, admin):
    form = await admin.live_form({"elements": [{"type": "text", "name": "a", "isRequired": True}]})
    colleague = await site.add_user(["submissions.create.onbehalf"], beside=admin)

    refused = await enter(admin, form, {}, complete=True)
    mine = await enter(admin, form, {"a": "mine"}, complete=True)
    theirs = await enter(colleague, form, {"a": "theirs"}, complete=True)
    weak = await enter(admin, form, {"a": "mine"}, idempotencyKey="1")

    assert codes(refused) == [("INVALID", "answers", "a")]
    assert (mine["errors"], theirs["errors"]) == ([], [])
    assert theirs["submission"]["answers"] == {"a": "theirs"}
    assert codes(weak) == [("INVALID", "idempotencyKey")]


async def test_only_staff_change_the_metadata_that_staff_have_set(admin, anyone, form):
    begun = (await anyone.save(form, {"a": "1"}, metadata={"utm": "x", "vip": True}))["response"]
    staffs = {"paid": False, "note": "Call back", "vip": None}
    await admin.succeed(
        "updateSubmission", "submission", "id", id=begun["id"], revision=1, metadata=staffs
    )
    theirs = {"paid": True, "note": None, "vip": True}

    token = {"resumeToken": begun["resumeToken"], "complete": True}
    saved = await anyone.save(form, {"a": "2"}, metadata=theirs | {"utm": "y"}, **token)
    link = await admin.mutate(
        "createSubmissionLink", "token", submissionId=begun["id"], grants=["EDIT"]
    )
    token["resumeToken"] = link["token"]
    edited = await anyone.save(form, {"a": "3"}, metadata=theirs | {"by": "link"}, **token)

    assert (saved["errors"], edited["errors"]) == ([], [])
    assert await admin.submission(begun, "answers metadata staffMetadataKeys") == {
        "answers": {"a": "3"},
        "metadata": {"utm": "y", "paid": False, "note": "Call back", "by": "link"},
        "staffMetadataKeys": ["note", "paid", "vip"],
    }
