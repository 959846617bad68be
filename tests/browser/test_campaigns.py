import email
import email.policy

import pytest
from playwright.async_api import expect

from tests.api.audience.steps import Audience, links_in, token_in
from tests.browser.steps import button, check_widths, choose, field, link, row, see

pytestmark = pytest.mark.asyncio(loop_scope="session")


def mail_to(data_dir, address):
    files = (file.read_bytes() for file in data_dir.glob("mail/*.eml"))
    messages = (email.message_from_bytes(each, policy=email.policy.default) for each in files)
    return [message for message in messages if message["to"] == address]


async def test_a_campaign_is_written_sent_and_followed(api, hub, server, data_dir):
    audience = Audience(api, await api.live_form())
    await audience.define("town")
    await audience.add("ada@campaign.test", town="Oslo")
    await audience.add("bo@campaign.test")
    await hub.goto(f"{server.url}/forms/{audience.id}/campaigns")
    await link(hub, "New campaign").click()
    await field(hub, "Name").fill("Spring")
    await field(hub, "Subject").fill("News for ")
    await hub.get_by_placeholder("Insert a property").click()
    await hub.get_by_role("option", name="town").click()
    await see(hub.get_by_role("region", name="Preview"), "News for Oslo")
    await see(hub, "{{town}} is empty for 1 person")
    await check_widths(hub, "campaign-new")
    await button(hub, "Add a reminder").click()
    await field(hub, "Body").fill("No link")
    await hub.get_by_role("tab", name="Invitation").click()
    await button(hub, "Save draft").click()
    await expect(field(hub, "Body")).to_have_value("No link")
    await expect(field(hub, "Body")).to_have_attribute("aria-invalid", "true")
    await button(hub, "Remove this reminder").click()
    await button(hub, "Save draft").click()
    await expect(button(hub, "Start campaign")).to_be_enabled()

    await field(hub, "Name").fill("Summer")
    await expect(button(hub, "Start campaign")).to_be_disabled()
    (campaign,) = await audience.read("campaigns", "id revision")
    theirs = {"subject": "Hello {{town}}", "body": "{{link}}"}
    await audience.steer("update", campaign, revision=campaign["revision"], invitation=theirs)
    await button(hub, "Save changes").click()
    await see(hub, "someone changed this meanwhile")
    await button(hub, "Save changes").click()
    await button(hub, "Start campaign").click()
    await see(hub, "goes to up to 2 people")
    await button(hub, "Send invitations").click()
    await expect(hub.get_by_role("group", name="Invited")).to_have_text("Invited2")

    (invitation,) = mail_to(data_dir, "ada@campaign.test")
    assert invitation["subject"] == "Hello Oslo"
    await audience.answer(token_in(links_in(invitation)[0]))
    await audience.add("cy@campaign.test")
    await button(hub, "Pause").click()
    await see(hub, "1 had completed it (50%)")
    await expect(link(hub, "Completed")).to_have_attribute(
        "href", f"/forms/{audience.id}/audience?campaign={campaign['id']}&state=COMPLETED"
    )
    # In one step, since the chart is drawn again with each poll.
    await hub.wait_for_function(
        """(selector) => {
            const tops = [...document.querySelectorAll(selector)].map((item) => item.offsetTop);
            return tops.length === 3 && new Set(tops).size === 1;
        }""",
        arg=".mantine-ChartLegend-legendItem",
    )
    await check_widths(hub, "campaign")
    await button(hub, "Resume").click()
    await see(hub, "up to 1 person not yet in this campaign")
    await button(hub, "Cancel").click()

    await link(hub, "← Campaigns").click()
    await expect(row(hub, "Summer")).to_contain_text("50%")
    await link(hub, "Summer").click()
    await choose(hub, "Summer", "Delete")
    await button(hub, "Delete campaign").click()
    await see(hub, "No campaigns yet")
