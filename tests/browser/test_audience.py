import pytest
from playwright.async_api import expect

from tests.api.audience.steps import Audience, token_in
from tests.browser.steps import (
    button,
    check_widths,
    downloaded,
    field,
    link,
    open_dialog,
    row,
    see,
)
from tests.support.api import csv_rows

pytestmark = pytest.mark.asyncio(loop_scope="session")

GREETING = {"elements": [{"type": "text", "name": "town", "title": "Your town, {first_name}?"}]}


async def test_a_person_is_added_tried_and_given_a_link(api, hub, server):
    audience = Audience(api, await api.live_form(GREETING))
    await audience.define("seats", "NUMBER")
    await audience.define("pays", "BOOLEAN")
    await audience.define("seen", "DATE_TIME")
    await audience.define("tools", "MULTIPLE_CHOICE", choices=["Saw", "Drill"])
    await hub.goto(f"{server.url}/forms/{audience.id}/audience/properties")
    await open_dialog(hub, "New property")
    await field(hub, "Label").fill("First name")
    await button(hub, "Create property").click()
    await expect(row(hub, "First name")).to_contain_text("{first_name}")

    await link(hub, "People 0").click()
    await open_dialog(hub, "Add a person")
    await field(hub, "Email address").fill("ada@example")
    await field(hub, "First name").fill("Ada")
    await hub.get_by_label("seats").fill("0")
    await hub.get_by_label("pays").select_option("No")
    await hub.get_by_label("seen").fill("2026-10-05T09:30")
    await button(hub, "Add person").click()
    await expect(field(hub, "Email address")).to_have_attribute("aria-invalid", "true")
    await field(hub, "Email address").fill("ada@example.com")
    await button(hub, "Add person").click()
    await link(hub, "ada@example.com").click()

    panel = hub.get_by_role("dialog", name="Person", exact=True)
    await panel.get_by_role("combobox", name="tools").click()
    await hub.get_by_role("option", name="Drill").click()
    await hub.keyboard.press("Escape")
    await button(panel, "Close").click()
    await button(hub, "Cancel").click()
    (ada,) = (await audience.page("items { id }"))["items"]
    await audience.change(ada, first_name="Augusta")
    await button(panel, "Save values").click()
    await expect(field(panel, "First name")).to_have_value("Augusta")
    assert (await audience.person(ada))["values"] == {
        "first_name": "Augusta",
        "seats": 0,
        "pays": False,
        "seen": "2026-10-05T09:30",
        "tools": ["Drill"],
    }

    async with hub.expect_popup() as popup:
        await button(panel, "Try as this person").click()
    await see(await popup.value, "Your town, Augusta?")
    await (await popup.value).close()

    await button(panel, "Create and copy link").click()
    url = await field(panel, "Personal link").input_value()
    await check_widths(hub, "person")
    await audience.answer(token_in(url), {"town": "Oslo"})
    await button(panel, "Opt out").click()
    await expect(button(panel, "Opt back in")).to_be_visible()
    await expect(link(panel, "Open their response")).to_be_visible()
    await button(panel, "Revoke link").click()
    await button(hub, "Revoke").click()
    await see(hub, "1 link revoked")
    assert (await audience.follow(token_in(url)))["response"] is None


async def test_people_are_filtered_and_changed_together(api, hub, server):
    audience = Audience(api, await api.live_form(GREETING))
    rows = [f"p{n:02}@example.com,{'Oslo' * (n < 3)}" for n in range(25)]
    await audience.imports("\n".join(["email,city", *rows]).encode(), createProperties=True)
    await audience.add("=tester@example.com", is_test=True)
    await hub.goto(f"{server.url}/forms/{audience.id}/audience")
    await expect(button(hub, "Not invited 25")).to_be_visible()
    await hub.get_by_label("Select =tester@example.com").check()
    await check_widths(hub, "people")
    await button(hub, "Create test links").click()
    url = await field(hub, "Link for =tester@example.com").input_value()
    file = await downloaded(hub, button(hub, "Download CSV").click())
    assert csv_rows(file) == [{"email": "'=tester@example.com", "link": url}]
    await button(hub, "Done").click()

    await api.update_form(audience.form, isEnabled=False)
    await hub.goto(f"{server.url}/forms/{audience.id}/audience/properties")
    await see(hub, "22 without")
    await check_widths(hub, "properties")
    await link(row(hub, "{city}"), "22 without").click()
    await hub.get_by_label("Select this page").check()
    await button(hub, "Select all 22").click()
    await button(hub, "Get personal links").click()
    await see(hub, "The form takes no answers now")
    file = await downloaded(hub, button(hub, "Download CSV").click())
    assert [each["email"] for each in csv_rows(file)] == [each[:-1] for each in rows[3:]]
    await button(hub, "Revoke links").click()
    await button(hub, "Revoke").click()
    await see(hub, "22 links revoked")
    await button(hub, "Remove").click()
    await button(hub.get_by_role("dialog"), "Remove").click()
    await button(hub, "Clear filters").click()
    await see(hub, "4 people")
    assert list(await audience.people(filter={"isTest": False})) == [r[:-5] for r in rows[:3]]

    await hub.goto(f"{server.url}/workspace/settings")
    await expect(hub.get_by_role("radio", name="External ID")).to_be_disabled()
    await see(hub, "locked while any form has people")


async def test_a_mistyped_address_is_corrected(api, hub, server):
    audience = Audience(api, await api.live_form())
    ada = await audience.add("ada@exmaple.com")
    begun = await audience.answer(await audience.link(ada), {"a": "half"}, complete=False)
    await hub.goto(f"{server.url}/forms/{audience.id}/audience")
    await link(hub, "ada@exmaple.com").click()

    await button(hub, "Correct the email address").click()
    dialog = hub.get_by_role("dialog", name="Correct the email address")
    await see(dialog, "Their personal link stops working")
    await field(dialog, "Email address").fill("ada@example")
    await button(dialog, "Save").click()
    await see(dialog, "no domain")
    await check_widths(hub, "person-correct")
    await field(dialog, "Email address").fill("ada@example.com")
    await button(dialog, "Save").click()

    await expect(button(hub, "Create and copy link")).to_be_visible()
    assert await audience.people("submissionId") == {"ada@example.com": begun["id"]}


async def test_a_page_gets_no_private_value_and_still_knows_whose_it_is(api, page):
    audience = Audience(api, await api.live_form(GREETING))
    await audience.define("first_name")
    await audience.define("staff_note")
    ada = await audience.add("ada@example.com", staff_note="Difficult")
    test = await audience.succeed("openTestSubmission", "link", "url", participantId=ada["id"])
    replies = []
    page.on("response", lambda reply: reply.request.method == "POST" and replies.append(reply))

    await page.goto(test["url"])

    await see(page, "Your town, ?")
    bodies = [await reply.text() for reply in replies]
    assert any("first_name" in body for body in bodies)
    assert not any("Difficult" in body for body in bodies)
