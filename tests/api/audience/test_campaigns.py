from datetime import timedelta

import pytest

from tests.api.audience.steps import INVITATION, Audience, counts, links_in, reminder, token_in
from tests.support.api import codes
from tests.support.peers import text_of

ADA, BO, CY = (f"{name}@example.test" for name in ("ada", "bo", "cy"))


@pytest.fixture
def site_settings(inbox):
    return inbox.settings


def by_recipient(messages):
    return {message["to"]: message for message in messages}


async def test_only_those_who_have_not_finished_are_reminded(audience, inbox, clock):
    file = f"email;name\n{ADA};Ada\n{BO};Bo\n{CY};Cy"
    await audience.imports(file.encode(), createProperties=True)
    await audience.add("tester@example.test", is_test=True)
    invitation = {"subject": "For {{name}}", "body": "{{form}} is at {{link}}"}

    campaign = await audience.idle(await audience.invite(reminder(3), invitation=invitation), clock)
    invited = by_recipient(inbox.messages)
    first = {to: links_in(message)[0] for to, message in invited.items()}
    clock.advance(hours=1)
    await audience.answer(token_in(first[ADA]))
    await audience.answer(token_in(first[BO]), {"a": "half"}, complete=False)
    clock.advance(days=2, hours=22)
    early = await audience.idle(campaign, clock)
    clock.advance(hours=1)
    ended = await audience.idle(campaign, clock)

    assert {to: m["subject"] for to, m in invited.items()} == {
        ADA: "For Ada",
        BO: "For Bo",
        CY: "For Cy",
    }
    assert text_of(invited[ADA]).startswith(f"A form is at {first[ADA]}")
    assert (early["status"], early["progress"]["sentCounts"]) == ("RUNNING", [3, 0])
    assert (ended["status"], ended["progress"]["sentCounts"]) == ("FINISHED", [3, 2])
    assert counts(ended["stateCounts"]) == {"SENT": 1, "OPENED": 1, "COMPLETED": 1}
    reminded = {to: links_in(m)[0] for to, m in by_recipient(inbox.messages[3:]).items()}
    assert reminded == {BO: first[BO], CY: first[CY]}
    assert (await audience.follow(token_in(first[BO])))["response"]["answers"] == {"a": "half"}
    timeline = (await audience.campaign(campaign, "timeline { invited opened completed }"))[
        "timeline"
    ]
    assert [tuple(timeline[place].values()) for place in (0, -2, -1)] == [
        (3, 0, 0),
        (3, 0, 0),
        (3, 2, 1),
    ]


async def test_a_scanner_spends_nothing_and_an_opt_out_can_be_undone(audience, inbox, clock, site):
    ada, http = await audience.add(ADA), site.api.http
    await audience.idle(await audience.invite(), clock)
    (message,) = inbox.messages
    link, opt_out = links_in(message)
    before = await site.dump()

    for url in (link, opt_out, f"{opt_out}?undo") * 2:
        assert [(await fetch(url)).status_code for fetch in (http.head, http.get)] == [200, 200]

    assert await site.dump() == before
    assert not any(url.rpartition(".")[2] in str(before) for url in (link, opt_out))
    assert message["list-unsubscribe"] == f"<{opt_out}>"
    assert message["list-unsubscribe-post"] == "List-Unsubscribe=One-Click"
    assert (await http.post(opt_out[:-1])).status_code == 404
    assert "You have opted out" in (await http.post(opt_out)).text
    by_staff = await audience.api.mutate("setOptOut", id=ada["id"], isOptedOut=False)
    assert codes(by_staff) == [("CONFLICT", "id")]
    assert await audience.people("state") == {ADA: "OPTED_OUT"}
    await http.post(f"{opt_out}?undo")
    assert await audience.people("state") == {ADA: "SENT"}
    assert (await audience.answer(token_in(link)))["phase"] == "COMPLETED"


async def test_an_opt_out_outlives_imports_and_removal_in_its_tenant(audience, inbox, clock, site):
    await audience.imports(f"email,name\n{ADA},Ada".encode(), createProperties=True)
    campaign = await audience.idle(await audience.invite(reminder(1)), clock)
    await site.api.http.post(links_in(inbox.messages[0])[1])

    await audience.imports(f"email,name\n{ADA.upper()},Adele".encode())
    clock.advance(days=1)
    await audience.idle(campaign, clock)
    assert (await audience.people(), len(inbox.messages)) == ({ADA: {"name": "Adele"}}, 1)
    assert await audience.people("campaigns { status reason }") == {
        ADA: [{"status": "SKIPPED", "reason": "They have opted out."}]
    }

    await audience.mutate("removeParticipants", everyone=True)
    stranger = await site.add_user()
    ours, theirs = [Audience(api, await api.live_form()) for api in (audience.api, stranger)]
    assert [(await each.add(ADA))["isOptedOut"] for each in (ours, theirs)] == [True, False]


async def test_a_refused_address_is_an_outcome_and_can_be_tried_again(audience, inbox, clock):
    await audience.add(ADA)
    inbox.refusals = ["451 Later", "550 No such user"]

    campaign = await audience.idle(await audience.invite(), clock)
    assert (campaign["status"], campaign["progress"]["queuedCount"]) == ("RUNNING", 1)
    clock.advance(hours=1)
    failed = await audience.idle(campaign, clock)
    (delivery,) = (await audience.people("campaigns { reason }"))[ADA]
    assert (failed["status"], counts(failed["stateCounts"])) == ("FINISHED", {"UNDELIVERABLE": 1})
    assert delivery["reason"] == "The mail server refused the message."

    await audience.idle(await audience.steer("start", campaign), clock)
    assert inbox.messages == []
    await audience.idle(await audience.steer("start", campaign, retryFailed=True), clock)
    assert await audience.people("state") == {ADA: "SENT"}


async def test_queued_mail_is_held_back_by_a_pause_or_an_opt_out(audience, admin, inbox, clock):
    await audience.add(ADA)
    bo = await audience.add(BO)
    inbox.refusals = ["451 Later"] * 2
    campaign = await audience.idle(await audience.invite(), clock)

    await audience.steer("pause", campaign)
    clock.advance(hours=1)
    await admin.renew()
    for job in await admin.jobs(kinds=["CAMPAIGN_MAIL"]):
        await admin.finished(job)
    assert inbox.messages == []

    inbox.refusals = ["451 Later"] * 2
    await audience.idle(await audience.steer("start", campaign), clock)
    await admin.mutate("setOptOut", id=bo["id"], isOptedOut=True)
    clock.advance(hours=1)
    ended = await audience.idle(campaign, clock)
    assert (ended["status"], list(by_recipient(inbox.messages))) == ("FINISHED", [ADA])


async def test_a_scheduled_campaign_takes_whoever_is_there_by_then(audience, inbox, clock):
    await audience.add(ADA)
    await audience.idle(await audience.invite(), clock)
    later = await audience.steer("start", await audience.draft(), sendsAt="2026-03-02T12:00:00Z")
    await audience.add(BO)

    assert (await audience.idle(later, clock))["status"] == "SCHEDULED"
    clock.advance(days=1)
    await audience.idle(later, clock)
    everyone = await audience.idle(await audience.invite(skipsInvited=False), clock)

    assert [message["to"] for message in inbox.messages[:2]] == [ADA, BO]
    assert everyone["progress"]["sentCounts"] == [2]
    assert list(await audience.people(filter={"campaignId": later["id"]})) == [BO]


async def test_nobody_is_invited_to_a_form_that_would_turn_them_away(audience, admin, inbox, clock):
    draft = await audience.draft(reminder(1))
    assert codes(await admin.mutate("startCampaign", id=draft["id"])) == [("CONFLICT", "id")]
    await audience.add(ADA)
    hours = {"opensAt": "2026-03-02T12:00:00Z", "closesAt": "2026-03-03T00:00:00Z"}
    await admin.update_form(audience.form, **hours)

    sent = []
    await audience.steer("start", draft)
    for days in (0, 1, 1):
        clock.advance(days=days)
        campaign = await audience.idle(draft, clock)
        sent.append(len(inbox.messages))

    assert sent == [0, 1, 1]
    assert (campaign["status"], campaign["pauseReason"]) == ("PAUSED", "The form has closed.")


async def test_a_reminder_can_be_added_later_and_skips_a_revoked_link(audience, inbox, clock):
    await audience.add(ADA)
    bo = await audience.add(BO)
    finished = await audience.idle(await audience.invite(), clock)
    await audience.mutate("revokeLinks", participantIds=[bo["id"]])
    clock.advance(days=2)
    await audience.api.renew()

    await audience.steer("update", finished, revision=finished["revision"], reminders=[reminder(1)])
    await audience.idle(finished, clock)

    assert [message["to"] for message in inbox.messages[2:]] == [ADA]
    stale = {"id": finished["id"], "revision": finished["revision"], "name": "Other"}
    assert codes(await audience.api.mutate("updateCampaign", **stale)) == [("CONFLICT", "revision")]


async def test_values_stay_text_in_mail_to_people_known_by_an_id(audience, admin, inbox, clock):
    await admin.mutate("setMatchKey", matchKey="EXTERNAL_ID")
    await audience.define("email")
    name = await audience.define("name")
    await audience.add("7", email=ADA, name="<b>{{link}}\r\nBcc: bo@example.test")
    await audience.add("8")
    invitation = {"subject": "Hi {{name}}", "body": "{{name}} {{link}}"}

    campaign = await audience.idle(await audience.invite(reminder(1), invitation=invitation), clock)

    (message,) = inbox.messages
    assert (message.envelope.rcpt_tos, message["bcc"]) == ([ADA], None)
    assert "&lt;b&gt;{{link}}" in text_of(message, "html")
    assert campaign["progress"]["skippedCount"] == 1
    deleting = await admin.mutate("deleteAudienceProperty", id=name["id"])
    assert codes(deleting) == [("CONFLICT", "id")]


async def test_a_mail_is_checked_and_can_be_tried_without_anyone_s_link(audience, admin, inbox):
    ada = await audience.add(ADA)
    for input, path in [
        ({"invitation": {"subject": "Hi", "body": "No link"}}, ("invitation", "body")),
        ({"invitation": {"subject": "{{nmae}}", "body": "{{link}}"}}, ("invitation", "subject")),
        ({"invitation": INVITATION, "reminders": [reminder(0)]}, ("reminders", "0", "afterDays")),
    ]:
        reply = await audience.mutate("createCampaign", name="Spring", **input)
        assert codes(reply) == [("INVALID", *path)]

    sample = {"mail": INVITATION, "participantId": ada["id"]}
    await admin.finished(await audience.succeed("testCampaignMail", "job", "id", **sample))

    (message,) = inbox.messages
    assert (message["to"], token_in(links_in(message)[0])) == (admin.email, "example")


async def test_a_reminder_that_has_gone_keeps_its_place(audience, clock):
    a, b, c = (reminder(1) | {"subject": subject} for subject in "ABC")
    await audience.add(ADA)
    campaign = await audience.idle(await audience.invite(a, b), clock)
    clock.advance(days=1)
    await audience.idle(campaign, clock)

    async def refusal(*reminders):
        change = {"id": campaign["id"], "revision": campaign["revision"], "reminders": reminders}
        return codes(await audience.api.mutate("updateCampaign", **change))

    assert [await refusal(c, a, b), await refusal(b), await refusal(b, a)] == [
        [("INVALID", "reminders")]
    ] * 3
    assert await refusal(a, c, b) == []


async def test_two_campaigns_that_wait_for_the_form_invite_once(audience, admin, inbox, clock):
    await audience.add(ADA)
    await admin.update_form(audience.form, opensAt=(clock() + timedelta(days=1)).isoformat())
    campaigns = [await audience.invite(name=name) for name in ("One", "Two")]

    clock.advance(days=2)
    for campaign in campaigns:
        await audience.idle(campaign, clock)

    assert [message["to"] for message in inbox.messages] == [ADA]
