import pytest
from playwright.async_api import expect

from tests.browser.steps import button, check_widths, choose, link, row, see, sign_in
from tests.browser.team import Team

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_form_is_copied_deleted_restored_and_erased(api, new_page, server):
    team = await Team.found(api, "Bins")
    form = await team.admin.update_form(await team.admin.live_form(name="Census"), retentionDays=90)
    await team.admin.succeed("createQuota", "quota", "id", formId=form["id"], name="Seats", limit=9)
    await team.admin.submit(form, {"a": "Still here"})
    page = await sign_in(await new_page(timezone_id="Asia/Tokyo"), server.url, team.admin_email)

    await choose(page, "Census", "Duplicate")
    await check_widths(page, "duplicate")
    await button(page, "Duplicate form").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Copy of Census")
    await link(page, "Settings").click()
    await see(page.get_by_role("group", name="Seats"), "0 of 9")
    await link(page, "← Forms").click()
    for name in ("Copy of Census", "Census"):
        await choose(page, name, "Delete form")
        await button(page.get_by_role("dialog"), "Delete form").click()
        await expect(link(page, name)).to_have_count(0)
    await check_widths(page, "forms-with-trash")

    await link(page, "Trash").click()
    await see(page, "1 completed response")
    await check_widths(page, "form-trash")
    await choose(page, "Copy of Census", "Erase for good")
    await button(page, "Erase form").click()
    await expect(row(page, "Copy of Census")).to_have_count(0)
    await button(page, "Restore Census").click()
    await see(page, "The trash is empty")
    await link(page, "← Forms").click()
    await link(page, "Census").click()
    await see(page, "Still here")
