import pytest
from playwright.async_api import expect

from tests.browser.steps import button, check_widths, choose, field, link, open_dialog, row, see
from tests.support.api import questions

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_full_quota_turns_a_respondent_away(api, hub, page, server):
    closing = {"completedHtml": "Here is your voucher", "navigateToUrl": f"{server.url}/voucher"}
    form = await api.live_form(questions("town") | closing)
    await hub.goto(f"{server.url}/forms/{form['id']}/settings")
    await open_dialog(hub, "New quota")
    await field(hub.get_by_role("dialog"), "Name").fill("From Oslo")
    await field(hub, "Limit").fill("1")
    await field(hub, "Condition").fill("{city} = 'Oslo'")
    await button(hub, "Create quota").click()
    await expect(field(hub, "Condition")).to_have_attribute("aria-invalid", "true")
    await check_widths(hub, "quota")
    await field(hub, "Condition").fill("{town} = 'Oslo'")
    await button(hub, "Create quota").click()
    await see(hub, "0 of 1")
    await api.submit(form, {"town": "Oslo"})
    await see(hub, "1 of 1")

    await page.goto(form["url"])
    await field(page, "town").fill("Oslo")
    await button(page, "Complete").click()
    await see(page, "already has enough")
    await page.reload()
    await see(page, "already has enough")
    await expect(page.get_by_role("button")).to_have_count(0)
    await check_widths(page, "over-quota")

    await link(hub, "Responses").click()
    await hub.get_by_label("Show", exact=True).select_option("Closed")
    await expect(row(hub, "Oslo")).to_have_count(1)
    await expect(row(hub, "Oslo")).to_contain_text("Over quota")

    await api.publish(await api.update_form(form, definition=questions("city")))
    await link(hub, "Settings").click()
    quota = hub.get_by_role("group", name="From Oslo")
    await expect(quota.get_by_role("alert")).to_contain_text("town")
    await quota.scroll_into_view_if_needed()
    await check_widths(hub, "quotas")
    await choose(hub, "From Oslo", "Edit")
    await field(hub, "Limit").fill("5")
    await button(hub, "Save quota").click()
    await see(hub, "1 of 5")
    await choose(hub, "From Oslo", "Delete")
    await button(hub, "Delete quota").click()
    await see(hub, "No quotas")
