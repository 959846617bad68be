import asyncio
import base64
from datetime import datetime, timedelta

import pytest

from tests.api.access.steps import (
    actions,
    is_refused,
    outcome,
)
from tests.support.api import EMAIL, PASSWORD, SESSION, codes, refusal

VIEWER = "{ viewer { name email tenant { name } } }"
PAYLOAD = f"session {{ {SESSION} }}"


@pytest.fixture
async def account(site):
    token = (await site.runtime.setup_url()).partition("#token=")[2]
    return {"setupToken": token, "name": "Ada", "email": f" {EMAIL.upper()} ", "password": PASSWORD}


@pytest.fixture
async def session(anyone, account):
    return await anyone.succeed("completeSetup", "session", SESSION, **account)


async def test_setup_creates_the_first_account_once(anyone, account, site):
    assert await anyone.query("{ setupRequired }") is True

    attempts = await asyncio.gather(
        *(
            anyone.mutate("completeSetup", PAYLOAD, **account | {"email": f"{n}@example.test"})
            for n in range(3)
        )
    )

    assert sorted(map(codes, attempts)) == [[], [("CONFLICT",)], [("CONFLICT",)]]
    assert await anyone.query("{ setupRequired }") is False
    assert await site.runtime.setup_url() is None


async def test_setup_needs_the_printed_token_and_usable_details(anyone, account):
    bad = {
        "setupToken": "é",
        "email": "nobody",
        "password": "7 chars",
        "name": "",
        "tenantName": "x",
    }

    for field, value in bad.items():
        payload = await anyone.mutate("completeSetup", **account | {field: value})
        assert codes(payload) == [("INVALID", field)]
    assert await anyone.query("{ setupRequired }") is True


async def test_sign_in_ignores_the_case_of_the_address(anyone, session, site):
    admin = await anyone.sign_in("Admin@Example.Test")

    assert await admin.query(VIEWER) == {
        "name": "Ada",
        "email": EMAIL,
        "tenant": {"name": "My workspace"},
    }
    everything = str(await site.dump())
    assert "$argon2id$" in everything
    assert PASSWORD not in everything
    assert session["refreshToken"] not in everything


@pytest.mark.usefixtures("session")
async def test_a_wrong_password_and_an_unknown_address_get_one_answer(anyone):
    wrong = await anyone.mutate("signIn", PAYLOAD, email=EMAIL, password=PASSWORD.upper())
    unknown = await anyone.mutate("signIn", PAYLOAD, email="who@example.test", password=PASSWORD)

    assert wrong == unknown
    assert (codes(wrong), wrong["session"]) == ([("INVALID",)], None)


async def test_an_access_token_lasts_fifteen_minutes(anyone, session, clock):
    admin = anyone.using(session["accessToken"])
    assert datetime.fromisoformat(session["expiresAt"]) == clock.now + timedelta(minutes=15)

    clock.advance(minutes=14, seconds=59)
    assert (await admin.query(VIEWER))["name"] == "Ada"
    clock.advance(seconds=1)
    assert refusal(await admin.request(VIEWER)) == "UNAUTHENTICATED"

    # The expired token that the client still sends must not stand in the way.
    fresh = await admin.succeed(
        "refreshSession", "session", SESSION, refreshToken=session["refreshToken"]
    )
    assert (await anyone.using(fresh["accessToken"]).query(VIEWER))["name"] == "Ada"


async def test_an_expired_token_blocks_only_a_private_form(admin, form, clock):
    private = await admin.publish(await admin.create_form())
    clock.advance(minutes=15)

    assert codes(await admin.save(form, {"a": "x"})) == []
    reply = await admin.request(
        "query($c: String!) { publicForm(code: $c) { name } }", c=private["code"]
    )
    assert refusal(reply) == "UNAUTHENTICATED"


async def test_a_refresh_token_works_once(anyone, session):
    async def refresh(token):
        return await anyone.mutate("refreshSession", PAYLOAD, refreshToken=token)

    racing = await asyncio.gather(*(refresh(session["refreshToken"]) for _ in range(4)))

    assert sorted(map(codes, racing)) == [[]] + [[("INVALID", "refreshToken")]] * 3
    (winner,) = [payload["session"] for payload in racing if payload["session"]]
    assert codes(await refresh(winner["refreshToken"])) == []


@pytest.mark.parametrize(("refreshes", "seconds"), [(1, 10), (2, 0)])
async def test_a_reused_refresh_token_ends_its_session(anyone, session, clock, refreshes, seconds):
    other_device, latest = await anyone.sign_in(), session
    for _ in range(refreshes):
        latest = await anyone.succeed(
            "refreshSession", "session", SESSION, refreshToken=latest["refreshToken"]
        )
    clock.advance(seconds=seconds)

    assert (
        await outcome(anyone, "refreshSession", refreshToken=session["refreshToken"]) == "INVALID"
    )

    assert await is_refused(anyone.using(latest["accessToken"]))
    assert await outcome(anyone, "refreshSession", refreshToken=latest["refreshToken"]) == "INVALID"
    assert await actions(other_device, "session.token") == ["session.token_reused"]


async def test_devices_are_listed_and_signed_out(admin, anyone):
    anyone.http.headers["user-agent"] = "Tablet " + "x" * 400
    tablet, laptop = await anyone.sign_in(admin.email), await anyone.sign_in(admin.email)
    listed = await laptop.query("{ devices { items { id isCurrent userAgent ipAddress } } }")
    current, second, _ = listed["items"]
    assert (current["isCurrent"], second["isCurrent"]) == (True, False)
    assert (second["userAgent"][:8], second["ipAddress"]) == ("Tablet x", "127.0.0.1")

    await laptop.mutate("signOutDevice", id=second["id"])
    assert [await is_refused(c) for c in (admin, tablet, laptop)] == [False, True, False]
    await laptop.mutate("signOutEverywhere")
    assert [await is_refused(c) for c in (admin, laptop)] == [True, False]


async def test_ten_wrong_passwords_bar_the_right_one_for_a_while(site, admin, anyone, clock):
    member = await site.add_user("Creator", beside=admin)

    async def attempts(count, password="wrong"):
        tries = (
            anyone.mutate("signIn", email=member.email, password=password) for _ in range(count)
        )
        return await asyncio.gather(*tries)

    (wrong, *_) = await attempts(9)
    assert await attempts(12, PASSWORD) == [{"errors": []}] * 12
    await attempts(25)
    assert await attempts(1, PASSWORD) == [wrong]
    assert not await is_refused(member)
    assert (await actions(admin, "session.sign_in_failed")).count("session.sign_in_failed") == 19
    assert await actions(admin, "user.locked") == ["user.locked_out"]

    clock.advance(minutes=14)
    assert await attempts(1, PASSWORD) == [wrong]
    clock.advance(minutes=1)
    await attempts(9)
    assert await attempts(1, PASSWORD) == [{"errors": []}]

    await attempts(10)
    await admin.renew()
    assert await outcome(admin, "unlockUser", id=member.id) is None
    assert await attempts(1, PASSWORD) == [{"errors": []}]


async def test_a_session_ends_after_seven_idle_days(anyone, session, clock):
    for _ in range(2):
        clock.advance(days=6, hours=23)
        session = await anyone.succeed(
            "refreshSession", "session", SESSION, refreshToken=session["refreshToken"]
        )
    clock.advance(days=7)

    payload = await anyone.mutate("refreshSession", refreshToken=session["refreshToken"])

    assert codes(payload) == [("INVALID", "refreshToken")]


async def test_signing_out_ends_one_device_at_once(anyone, session):
    other_device = await anyone.sign_in()

    await anyone.mutate("signOut", refreshToken=session["refreshToken"])

    assert refusal(await anyone.using(session["accessToken"]).request(VIEWER)) == "UNAUTHENTICATED"
    assert codes(await anyone.mutate("refreshSession", refreshToken=session["refreshToken"]))
    assert (await other_device.query(VIEWER))["name"] == "Ada"


async def test_a_browser_session_lives_in_a_cookie_that_scripts_cannot_read(anyone, account):
    session = await anyone.succeed("completeSetup", "session", SESSION, **account, useCookie=True)
    (first,) = anyone.http.cookies.jar
    refreshed = await anyone.succeed("refreshSession", "session", SESSION)
    (second,) = anyone.http.cookies.jar

    assert session["refreshToken"] is refreshed["refreshToken"] is None
    assert first.value != second.value
    assert second.has_nonstandard_attr("HttpOnly")
    assert (second.get_nonstandard_attr("SameSite"), second.path) == ("strict", "/graphql")
    assert refusal(await anyone.request(VIEWER)) == "UNAUTHENTICATED"

    await anyone.mutate("signOut")
    assert list(anyone.http.cookies.jar) == []
    assert codes(await anyone.mutate("refreshSession", refreshToken=second.value))


async def test_only_a_real_access_token_signs_a_caller_in(admin, anyone, form):
    _, claims, signature = admin.token.split(".")
    unsigned = base64.urlsafe_b64encode(b'{"alg":"none"}').decode().rstrip("=")
    not_an_object = base64.urlsafe_b64encode(b"[1]").decode()
    job = (await admin.job_states(await admin.start_export(form)))[-1]

    for token in (
        "nonsense",
        "a.b.c",
        f"{unsigned}.{claims}.",
        f"{not_an_object}.{claims}.{signature}",
        admin.token.replace(signature, signature[::-1]),
        job["downloadUrl"].rpartition("/")[2],
    ):
        assert refusal(await anyone.using(token).request(VIEWER)) == "UNAUTHENTICATED", token
    assert (await anyone.http.get(f"/downloads/{admin.token}")).status_code == 404
