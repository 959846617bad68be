import asyncio

import pytest
from starlette.responses import Response

from formgate.persistence.submissions import Submissions
from tests.api.audience.steps import TEST_LINK, Audience
from tests.support.api import codes, csv_rows
from tests.support.races import overlap, pause_after

ADA, BO = "ada@example.test", "bo@example.test"
FOR_MANAGERS = {
    "elements": [
        {"type": "text", "name": "a"},
        {"type": "text", "name": "budget", "visibleIf": "{role} = 'manager'", "isRequired": True},
    ]
}
FACTS = "submitter variables personalization isTest"


@pytest.fixture
async def audience(admin):
    """On a private form that checks its answers."""
    audience = Audience(admin, await admin.publish(await admin.create_form(FOR_MANAGERS)))
    await audience.define("role")
    return audience


@pytest.fixture
async def ada(audience):
    return await audience.add(ADA, role="manager")


async def on_behalf(audience, submitter, **input):
    selection = f"submission {{ id {FACTS} }}"
    return await audience.mutate("createSubmission", selection, submitter=submitter, **input)


async def test_a_link_opens_a_private_form_and_resumes_on_any_device(audience, ada, site, clock):
    token = await audience.link(ada)

    begun = await audience.answer(token, {"a": "half"}, complete=False)
    dump = str(await site.dump())
    clock.advance(days=200)
    await audience.api.renew()
    elsewhere = (await audience.follow(token))["response"]

    assert (elsewhere["id"], elsewhere["answers"]) == (begun["id"], {"a": "half"})
    assert token == await audience.link(ada)
    assert not any(secret.rpartition(".")[2] in dump for secret in (token, begun["resumeToken"]))
    assert await audience.api.submission(begun, FACTS) == {
        "submitter": ADA,
        "variables": {"role": "manager"},
        "personalization": "LINK",
        "isTest": False,
    }


async def test_the_server_checks_with_the_values_as_they_were_frozen(audience, ada, anyone):
    bo = await audience.add(BO, role="clerk")
    hers = (await audience.follow(await audience.link(ada)))["response"]
    await audience.change(ada, role="clerk")

    refused = await anyone.save(audience.form, {}, resumeToken=hers["resumeToken"], complete=True)
    his = await audience.answer(await audience.link(bo), {"a": "x", "budget": "unasked"})

    assert [code[-1] for code in codes(refused)] == ["budget"]
    assert (his["phase"], his["answers"]) == ("COMPLETED", {"a": "x"})
    again = (await audience.follow(await audience.link(ada)))["response"]
    assert again["variables"] == {"role": "manager"}


async def test_a_value_that_a_person_lacks_counts_as_empty(audience):
    bo = await audience.add(BO)

    his = await audience.answer(await audience.link(bo), {"a": "x", "budget": "unasked"})

    assert his["answers"] == {"a": "x"}


async def test_a_link_makes_one_submission_under_a_race(audience, ada, admin, monkeypatch):
    token = await audience.link(ada)

    async def others():
        return await asyncio.gather(*(audience.follow(token) for _ in range(5)))

    first, rest = await overlap(
        audience.follow(token), others(), *pause_after(monkeypatch, Submissions, "sole_ids")
    )

    (only,) = (await admin.submissions(audience.form, filter={"phases": ["PENDING"]}))["items"]
    assert {reply["response"]["id"] for reply in (first, *rest)} == {only["id"]}


async def test_a_person_has_one_response_across_links_and_entry_by_staff(audience, ada):
    bo = await audience.add(BO, role="clerk")
    await audience.follow(await audience.link(ada))

    second = await on_behalf(audience, ADA.upper())
    entered = (await on_behalf(audience, BO.upper(), answers={"a": "by phone"}))["submission"]
    followed = (await audience.follow(await audience.link(bo)))["response"]
    unlisted = [await on_behalf(audience, "A caller") for _ in range(2)]

    assert codes(second) == [("CONFLICT", "submitter")]
    assert (entered["personalization"], entered["variables"]) == ("ON_BEHALF", {"role": "clerk"})
    assert (followed["id"], followed["answers"]) == (entered["id"], {"a": "by phone"})
    assert [reply["submission"]["variables"] for reply in unlisted] == [{}, {}]


async def test_a_link_and_entry_by_staff_at_once_make_one(audience, ada, monkeypatch):
    following = audience.follow(await audience.link(ada))

    replies = await overlap(
        following, on_behalf(audience, ADA), *pause_after(monkeypatch, Submissions, "first_like")
    )

    assert list(map(codes, replies)) == [[], [("CONFLICT", "submitter")]]


async def test_a_member_has_the_same_response_signed_in_and_by_link(audience, admin, site):
    member = await site.add_user("Respondent", beside=admin)
    person = await audience.add(member.email, role="manager")

    signed_in = (await member.open(audience.form))["response"]
    by_link = (await audience.follow(await audience.link(person)))["response"]

    assert (by_link["id"], by_link["variables"]) == (signed_in["id"], {"role": "manager"})


async def test_someone_who_is_removed_and_added_again_keeps_their_one_response(audience, ada):
    old = await audience.link(ada)
    done = await audience.answer(old, {"budget": "9"})

    await audience.mutate("removeParticipants", participantIds=[ada["id"]])
    again = await audience.add(ADA)

    assert (again["state"], again["submissionId"]) == ("COMPLETED", done["id"])
    assert codes(await audience.follow(old)) == [("NOT_FOUND", "linkToken")]
    assert (await audience.follow(await audience.link(again)))["response"]["id"] == done["id"]


async def test_revoking_shuts_out_open_devices_and_a_new_link_continues(audience, ada, anyone):
    old = await audience.link(ada)
    begun = await audience.answer(old, {"a": "half"}, complete=False)

    revoked = await audience.mutate("revokeLinks", "count", participantIds=[ada["id"]])
    new = await audience.link(ada)

    assert revoked["count"] == 1
    assert codes(await audience.follow(old)) == [("NOT_FOUND", "linkToken")]
    late = await anyone.save(audience.form, {"a": "late"}, resumeToken=begun["resumeToken"])
    assert codes(late) == [("NOT_FOUND", "resumeToken")]
    assert (await audience.follow(new))["response"]["answers"] == {"a": "half"}


async def test_a_link_is_for_its_person_and_form_alone(audience, ada, admin, anyone):
    token, other = await audience.link(ada), Audience(admin, await admin.live_form())
    bo = await audience.add(BO)
    hers = (await audience.follow(token))["response"]
    his = (await audience.follow(await audience.link(bo)))["response"]
    test_person = await audience.add("test@example.test", is_test=True)

    for wrong in (token[:-1], token.replace(ada["id"], bo["id"]), "", "p.1.2", "\0"):
        assert codes(await audience.follow(wrong)) == [("NOT_FOUND", "linkToken")], wrong
    assert codes(await other.follow(token)) == [("NOT_FOUND", "linkToken")]
    forged = hers["resumeToken"].replace(hers["id"], his["id"])
    assert forged != hers["resumeToken"]
    assert codes(await anyone.open(audience.form, resumeToken=forged))[0][0] == "NOT_FOUND"
    for_test = await audience.mutate("issueLinks", participantIds=[test_person["id"]])
    assert codes(for_test) == [("INVALID", "participantIds", "0")]


async def test_a_link_keeps_to_the_form_s_hours(audience, ada, admin, clock):
    token = await audience.link(ada)
    form = await admin.update_form(audience.form, closesAt="2026-03-01T12:01:00Z")
    clock.advance(minutes=2)

    assert codes(await audience.follow(token)) == [("CLOSED", "formCode")]
    await admin.update_form(form, isEnabled=False, closesAt=None)
    assert codes(await audience.follow(token)) == [("NOT_FOUND", "formCode")]
    assert (await audience.person(ada))["submissionId"] is None


async def test_a_repeated_completion_is_one_event(audience, ada, admin, anyone, receiver, clock):
    await admin.webhook(receiver.url())
    receiver.replies = [Response(status_code=500)]
    opened = (await audience.follow(await audience.link(ada)))["response"]
    save = {"resumeToken": opened["resumeToken"], "complete": True, "idempotencyKey": "k" * 32}

    replies = [await anyone.save(audience.form, {"budget": "9"}, **save) for _ in range(2)]
    await receiver.received(1)
    (job,) = await admin.jobs(kinds=["WEBHOOK"])
    await admin.run_out(job, clock)

    assert replies[0] == replies[1]
    assert replies[0]["response"]["phase"] == "COMPLETED"
    first, second = receiver.requests
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert first.json["data"]["variables"] == {"role": "manager"}


async def test_a_deleted_response_can_be_given_anew_but_an_erased_one_counts(audience, ada, admin):
    token = await audience.link(ada)
    first = await audience.answer(token, {"budget": "1"})
    await admin.mutate("deleteSubmissions", ids=[first["id"]])
    second = await audience.answer(token, {"budget": "2"})

    restoring = await admin.mutate("restoreSubmissions", ids=[first["id"]])
    await admin.mutate("eraseSubmission", id=second["id"])

    assert codes(restoring) == [("CONFLICT", "ids")]
    assert codes(await audience.follow(token)) == [("CLOSED", "linkToken")]
    assert (await audience.person(ada))["state"] == "COMPLETED"


async def test_marking_as_a_test_frees_the_link(audience, ada, admin):
    async def mark(response_id, is_test):
        return await admin.mutate("markSubmissions", ids=[response_id], isTest=is_test)

    token = await audience.link(ada)
    trial = await audience.answer(token, {"budget": "1"})
    await mark(trial["id"], True)
    assert (await audience.person(ada))["state"] == "NOT_INVITED"

    real = await audience.answer(token, {"budget": "2"})
    (refusal,) = (await mark(trial["id"], False))["errors"]
    as_her = await audience.open_test(ada)

    assert real["id"] != trial["id"]
    assert (refusal["code"], real["id"] in refusal["message"]) == ("CONFLICT", True)
    assert codes(await mark(as_her["submissionId"], False)) == [("INVALID", "ids")]


async def test_a_test_as_a_person_leaves_their_own_response_alone(audience, ada, admin, anyone):
    test = await audience.open_test(ada)
    save = {"resumeToken": test["token"], "complete": True}
    assert [code[-1] for code in codes(await anyone.save(audience.form, {}, **save))] == ["budget"]
    await audience.change(ada, role="clerk")

    anew = await audience.succeed("restartTestSubmission", "link", TEST_LINK, token=test["token"])
    twice = await audience.mutate("restartTestSubmission", token=test["token"])
    done = await anyone.save(audience.form, {}, **save | {"resumeToken": anew["token"]})

    assert codes(twice) == [("NOT_FOUND", "token")]
    assert await admin.submission(done["response"], FACTS) == {
        "submitter": ADA,
        "variables": {"role": "clerk"},
        "personalization": "TEST",
        "isTest": True,
    }
    assert await audience.person(ada, "state linkIssuedAt") == {
        "state": "NOT_INVITED",
        "linkIssuedAt": None,
    }
    assert (await audience.follow(await audience.link(ada)))["response"]["phase"] == "PENDING"


async def test_test_links_are_for_test_people_and_can_go_with_them(audience, ada, anyone):
    await audience.add(BO, is_test=True)
    as_her = await audience.open_test(ada)

    (his,) = await audience.succeed("createTestLinks", "links", TEST_LINK)
    hers = await audience.mutate("createTestLinks", participantIds=[ada["id"]])
    await audience.mutate("removeParticipants", everyone=True, deleteTestSubmissions=True)

    assert his["participant"] == {"identifier": BO}
    assert codes(hers) == [("INVALID", "participantIds", "0")]
    opened = [await anyone.open(audience.form, resumeToken=t["token"]) for t in (his, as_her)]
    assert list(map(codes, opened)) == [[("NOT_FOUND", "resumeToken")], []]


async def test_links_can_be_downloaded_for_another_mailer(audience, ada, admin):
    await audience.add(BO, is_test=True, role="=1+1")
    url = (await audience.mutate("exportParticipants", "downloadUrl"))["downloadUrl"]

    hers, his = csv_rows(await audience.download(withLinks=True))

    assert hers["Personal link"] == f"{audience.form['url']}?link={await audience.link(ada)}"
    assert (his["Personal link"], his["role"]) == ("", "'=1+1")
    await admin.mutate("signOutEverywhere", keepsCurrent=False)
    assert (await admin.http.get(url)).status_code == 404


async def test_an_export_can_have_the_frozen_values(audience, ada, admin):
    pets = await audience.define("pets", "MULTIPLE_CHOICE", choices=["cat", "dog"])
    gone = await audience.define("gone")
    await audience.define("a")
    await audience.change(ada, pets=["cat", "dog"], gone="kept", a="value")
    await audience.answer(await audience.link(ada), {"a": "answer", "budget": "9"})
    await audience.change(ada, role="clerk")
    await admin.mutate("deleteAudienceProperty", id=gone["id"])
    await admin.mutate("updateAudienceProperty", id=pets["id"], choices=["cat"])

    (plain,) = await admin.export(audience.form)
    (whole,) = await admin.export(audience.form, includeAudience=True)

    assert plain["a"] == "answer"
    assert whole == plain | {
        "role": "manager",
        "pets__cat": "1",
        "pets__other": "1",
        "pets__other_text": "dog",
        "audience_a": "value",
        "gone": "kept",
    }
