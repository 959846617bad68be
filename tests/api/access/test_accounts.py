import asyncio

import pytest

from tests.api.access.steps import (
    NEW_PASSWORD,
    audit,
    is_refused,
    join,
    mailed_token,
    new_key,
    outcome,
    role_ids,
    viewer,
)
from tests.support.api import PASSWORD, codes, eventually
from tests.support.peers import text_of


async def test_a_reset_link_sets_the_password_once_and_ends_every_session(
    admin, anyone, inbox, site
):
    for _ in range(10):
        await anyone.mutate("signIn", email=admin.email, password="forgotten")
    await anyone.mutate("requestPasswordReset", email=f" {admin.email.upper()}")
    token = await mailed_token(inbox, admin.email)
    assert token not in str(await site.dump())

    assert codes(await anyone.mutate("resetPassword", token=token, password="weakling")) == [
        ("INVALID", "password")
    ]
    assert await outcome(anyone, "confirmEmail", token=token) == "INVALID"
    uses = [outcome(anyone, "resetPassword", token=token, password=NEW_PASSWORD) for _ in range(2)]
    assert sorted(await asyncio.gather(*uses), key=bool) == [None, "INVALID"]

    assert await is_refused(admin)
    assert await outcome(anyone, "signIn", email=admin.email, password=PASSWORD) == "INVALID"
    assert await viewer(await anyone.sign_in(admin.email, NEW_PASSWORD)) == {"email": admin.email}
    assert (await inbox.received(1))[0]["subject"] == "Your password for Team was changed"


async def test_a_reset_link_gives_way_to_a_newer_one_and_to_time(admin, anyone, inbox, clock):
    tokens = []
    for _ in range(2):
        for _ in range(3):
            await anyone.mutate("requestPasswordReset", email=admin.email)
        tokens.append(await mailed_token(inbox, admin.email))
        clock.advance(minutes=1)
    assert len(await admin.jobs()) == 2

    assert await outcome(anyone, "resetPassword", token=tokens[0], password=PASSWORD) == "INVALID"
    clock.advance(minutes=119)
    assert await outcome(anyone, "resetPassword", token=tokens[1], password=PASSWORD) == "INVALID"


async def test_no_answer_tells_whether_an_address_has_an_account(site, admin, anyone, clock):
    elsewhere, locked = await site.add_user(), await site.add_user("Creator", beside=admin)
    await admin.mutate("lockUser", id=locked.id)
    await admin.mutate("updateTenant", id=str(admin.tenant_id), allowsRegistration=True)
    role = (await role_ids(admin))["Creator"]

    async def answers(email):
        clock.advance(minutes=1)
        return [
            await anyone.mutate("signIn", email=email, password="wrong"),
            await anyone.mutate("requestPasswordReset", email=email),
            await anyone.mutate("register", tenantCode=admin.tenant.code, email=email),
            await admin.mutate("changeEmail", email=email, password=PASSWORD),
            await admin.mutate(
                "inviteUser", "url invitation { isExpired }", email=email, roleIds=[role]
            ),
        ]

    unknown = await answers("nobody@example.test")
    assert list(map(codes, unknown)) == [[("INVALID",)], [], [], [], []]
    assert await answers(elsewhere.email) == unknown
    assert (await answers(locked.email))[:4] == unknown[:4]
    assert await anyone.mutate("signIn", email=locked.email, password=PASSWORD) == unknown[0]


async def test_no_template_or_reply_address_can_capture_a_link(admin, anyone, inbox):
    words = {"kind": "PASSWORD_RESET", "subject": "Reset"}
    assert (
        await outcome(admin, "setMailTemplate", **words, body="https://a.test/?{{link}}")
        == "INVALID"
    )
    await admin.mutate("setMailTemplate", **words, body="https://a.test/?")
    await admin.mutate("setMailSender", replyTo="me@a.test")

    await anyone.mutate("requestPasswordReset", email=admin.email)

    (message,) = await inbox.received(1)
    link = anyone.http.base_url.join("reset-password")
    assert text_of(message).startswith(f"https://a.test/?\n\n{link}#token=")
    assert message["reply-to"] is None


async def test_a_new_password_needs_the_old_and_undoes_what_that_began(admin, anyone, inbox):
    other_device = await anyone.sign_in(admin.email)
    await other_device.mutate("changeEmail", email="thief@example.test", password=PASSWORD)
    token = await mailed_token(inbox, "thief@example.test")

    async def change(current, new):
        return codes(await admin.mutate("changePassword", currentPassword=current, newPassword=new))

    assert await change("wrong", NEW_PASSWORD) == [("INVALID", "currentPassword")]
    for weak in ("Sh0rt!", "Password1", "a" * 30, "xY1!" * 257):
        assert await change(PASSWORD, weak) == [("INVALID", "newPassword")]
    assert await change(PASSWORD, "正しい馬と電池とホチキスの針を使う") == []

    assert [await is_refused(admin), await is_refused(other_device)] == [False, True]
    assert await outcome(anyone, "confirmEmail", token=token) == "INVALID"


async def test_an_address_changes_once_the_new_one_confirms(site, admin, anyone, inbox, clock):
    taken = (await site.add_user()).email
    assert await outcome(admin, "changeEmail", email=taken, password="wrong") == "INVALID"
    await admin.mutate("changeEmail", email=taken, password=PASSWORD)
    assert (
        await outcome(anyone, "confirmEmail", token=await mailed_token(inbox, taken)) == "CONFLICT"
    )

    clock.advance(minutes=1)
    await admin.mutate("changeEmail", email="New@Example.test", password=PASSWORD)
    token = await mailed_token(inbox, "new@example.test")
    assert await viewer(admin) == {"email": admin.email}
    await anyone.mutate("confirmEmail", token=token)

    assert await viewer(await anyone.sign_in("NEW@example.test")) == {"email": "new@example.test"}
    (notice,) = await inbox.received(1)
    assert (notice["to"], notice["subject"]) == (admin.email, "Your address for Team was changed")


@pytest.mark.whole
async def test_erasure_leaves_no_trace_of_the_person_and_keeps_their_work(
    site, admin, anyone, inbox
):
    first, second = "grace.h@example.test", "hopper@example.test"
    await admin.mutate("inviteUser", email=first, roleIds=[(await role_ids(admin))["Creator"]])
    grace = await join(anyone, await mailed_token(inbox, first))
    await grace.mutate("changeEmail", email=second, password=PASSWORD)
    await anyone.mutate("confirmEmail", token=await mailed_token(inbox, second))
    await anyone.mutate("signIn", email=second, password="wrong")
    form, key = await grace.live_form(), await new_key(grace, "forms.view")
    await grace.mutate("createSubmissionView", formId=form["id"], name="Her view", settings={})
    await grace.mutate("updateNotifications", formId=form["id"], mail="DAILY", recipients=[second])
    user_id = (await viewer(grace, "id"))["id"]
    assert await outcome(grace, "eraseAccount", password="wrong") == "INVALID"

    assert await outcome(grace, "eraseAccount", password=PASSWORD) is None

    everything = str(await site.dump())
    assert not [trace for trace in (first, second, "New Comer", "Her view") if trace in everything]
    assert [await is_refused(grace), await is_refused(key)] == [True, True]
    assert (await admin.query("{ forms { items { id } } }"))["items"] == [{"id": form["id"]}]
    theirs = [*await audit(admin, actorId=user_id), *await audit(admin, subjectId=user_id)]
    assert (theirs[-1]["action"], theirs[-1]["subject"]) == ("user.erased", "Erased account")
    assert {(e["actor"]["email"], e["actor"]["ipAddress"]) for e in theirs} == {(None, None)}


async def test_an_admin_whom_others_need_cannot_erase_themselves(site, admin, root):
    alone = await site.add_user()
    await site.add_user("Creator", beside=admin)

    results = [await outcome(c, "eraseAccount", password=PASSWORD) for c in (admin, root, alone)]

    assert results == ["CONFLICT", "CONFLICT", None]


async def test_erasure_spares_whoever_has_a_former_address_now(site, admin, anyone, inbox):
    first = await site.add_user("Creator", beside=admin)
    await first.mutate("changeEmail", email="al@example.test", password=PASSWORD)
    await anyone.mutate("confirmEmail", token=await mailed_token(inbox, "al@example.test"))
    await admin.mutate("inviteUser", email=first.email, roleIds=[first.role_id])
    await join(anyone, await mailed_token(inbox, first.email))

    assert await outcome(first, "eraseAccount", password=PASSWORD) is None

    kept = [entry["action"] for entry in await audit(admin, first.email)]
    assert kept == ["invitation.sent", "user.joined", "session.signed_in"]
    assert [job["mail"]["kind"] for job in await admin.jobs()] == ["INVITATION"]


async def test_notifications_follow_an_address_and_stop_at_a_lock(site, admin, anyone, form, inbox):
    member = await site.add_user("Creator", beside=admin)
    await admin.mutate(
        "updateNotifications", formId=form["id"], mail="AT_ONCE", recipients=[member.email]
    )
    await member.mutate("changeEmail", email="new@example.test", password=PASSWORD)
    await anyone.mutate("confirmEmail", token=await mailed_token(inbox, "new@example.test"))
    await admin.mutate("lockUser", id=member.id)

    await admin.submit(form, {"a": "x"})

    job = await admin.finished((await eventually(lambda: admin.jobs("New response")))[0])
    assert (job["mail"]["to"], job["status"]) == ("new@example.test", "FAILED")
