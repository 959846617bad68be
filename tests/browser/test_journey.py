import pytest
from playwright.async_api import expect

from tests.browser.steps import (
    DESKTOP,
    PHONE,
    button,
    check_screen,
    enter_credentials,
    field,
    link,
    saved,
    see,
    sign_out,
)
from tests.support.api import EMAIL, PASSWORD, csv_rows
from tests.support.process import serve

pytestmark = pytest.mark.asyncio(loop_scope="session")

IMPROVE = "What is the one thing we should do better?"
ADDRESS = "ada@example.test"
REMARK = 'Quicker replies, "please"\nZoë 日本'


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_from_first_start_to_the_csv(new_page, tmp_path, device):
    async with serve(tmp_path / "data") as server:
        hub = await new_page(**PHONE, extra_http_headers={})  # With compression.
        await create_account(hub, server)
        url = await publish_template(hub)
        await link(hub, "See responses").click()
        await see(hub, "No responses yet")
        await see(hub, "Live")
        await check_screen(hub, "responses-empty")

        await answer(await new_page(**PHONE), url)

        row = hub.get_by_role("row").filter(has_text="Complete")
        await expect(row).to_contain_text("Quicker replies")
        await row.get_by_role("link").click()
        for text in (IMPROVE, "Zoë 日本", ADDRESS):
            await see(hub.get_by_role("dialog"), text)
        await check_screen(hub, "response")
        await button(hub, "Close").click()

        (exported,) = await export(hub)
        assert (exported["recommend"], exported["improve"], exported["email"]) == (
            "7",
            REMARK,
            ADDRESS,
        )

        await link(hub, "Settings").click()
        await see(hub, "Delete this form")
        await check_screen(hub, "settings")
        await link(hub, "← Forms").click()
        for size, count in ((DESKTOP, "1"), (PHONE, "1 completed")):
            await hub.set_viewport_size(size["viewport"])
            await expect(hub.get_by_role("row").last.get_by_text(count, exact=True)).to_be_visible()
            await check_screen(hub, "forms")

        await sign_out(hub)
        await enter_credentials(hub, "not the password")
        await expect(hub.get_by_role("alert")).to_contain_text("password")
        await expect(button(hub, "Sign in")).to_be_focused()
        await check_screen(hub, "sign-in")


async def create_account(hub, server):
    await hub.goto(server.setup_url)
    await hub.get_by_label("Your name").fill("Grace Example")
    await hub.get_by_label("Email").fill(EMAIL)
    await hub.get_by_label("Password", exact=True).fill(PASSWORD)
    await check_screen(hub, "setup")
    await button(hub, "Create account").click()
    await see(hub, "No forms yet")
    await check_screen(hub, "forms-empty")


async def publish_template(hub):
    await link(hub, "Create your first form").click()
    await hub.get_by_role("radio", name="Customer feedback").click()
    await check_screen(hub, "new-form")
    await button(hub, "Create form").click()
    await expect(hub.get_by_label("Preview").last).to_contain_text("How likely are you")
    await check_screen(hub, "editor")
    await button(hub, "Publish").click()
    await expect(hub.get_by_role("switch", name="Make it public")).to_be_checked()
    await check_screen(hub, "publish")
    await button(hub, "Cancel").click()
    await expect(button(hub, "Publish")).to_be_focused()
    await button(hub, "Publish").click()
    await button(hub.get_by_role("dialog"), "Publish").click()
    url = await field(hub, "Link to the form").input_value()
    await check_screen(hub, "published")
    return url


async def answer(page, url):
    await page.goto(url)
    await page.get_by_text("7", exact=True).click()
    await field(page, IMPROVE).fill(REMARK)
    await page.get_by_text("Yes", exact=True).click()
    await saved(page)
    await check_screen(page, "respond")
    await field(page, "Your email address").fill(ADDRESS)
    await button(page, "Complete").click()
    await see(page, "Thank you")
    await check_screen(page, "respond-done")
    await page.reload()
    await see(page, "You have already answered")
    await check_screen(page, "respond-again")


async def export(hub):
    await check_screen(hub, "responses")
    await button(hub, "Export").click()
    await check_screen(hub, "export")
    await button(hub, "Start export").click()
    async with hub.expect_download() as download:
        await button(hub, "Download").click()
    await check_screen(hub, "exported")
    await button(hub, "Close").click()
    return csv_rows((await (await download.value).path()).read_bytes())
