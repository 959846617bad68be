import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.steps import button, check_screen, field, link, see, sign_in, sign_in_by_hand
from tests.support.api import ADMIN_ENV, csv_rows, open_api
from tests.support.process import serve

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("host", ["127.0.0.1", "lan.test"], ids=["secure", "plain-http"])
async def test_tabs_that_load_together_all_stay_signed_in(page, server, host):
    url = server.url.replace("127.0.0.1", host)
    await sign_in_by_hand(page, url)
    tabs = [page, await page.context.new_page()]
    await asyncio.gather(*(tab.goto(url) for tab in tabs))
    for tab in tabs:
        await expect(button(tab, "Account")).to_be_visible()
    assert await page.evaluate("[document.cookie, localStorage.length]") == ["", 0]


async def test_forms_are_searched_sorted_and_paged(api, hub, server):
    for number in range(21):
        await api.create_form(name=f"Paged {number:02}")
    await hub.goto(server.url)
    await hub.get_by_label("Sort").select_option("By name")
    await hub.get_by_label("Search forms").fill("paged")
    await see(hub, "21 forms")
    await button(hub, "2").click()
    await expect(hub.get_by_role("row").get_by_role("link")).to_have_text(["Paged 20"])
    await hub.reload()
    await expect(hub.get_by_role("row").get_by_role("link")).to_have_text(["Paged 20"])


async def test_a_form_is_renamed_disabled_and_deleted(api, hub, page, server):
    form = await api.live_form()
    await hub.goto(f"{server.url}/forms/{form['id']}/settings")
    await field(hub, "Name").fill("x")
    await button(hub, "Save settings").click()
    await expect(field(hub, "Name")).to_have_attribute("aria-invalid", "true")
    await field(hub, "Name").fill("Retired")
    await hub.get_by_role("switch", name="Enabled").uncheck()
    await button(hub, "Save settings").click()
    await expect(hub.get_by_role("heading", level=1)).to_have_text("Retired")
    await page.goto(form["url"])
    await see(page, "This form is not available")

    await button(hub, "Delete this form").click()
    await button(hub, "Delete form").click()
    await expect(link(hub, "New form")).to_be_visible()
    await hub.goto(f"{server.url}/forms/{form['id']}/edit")
    await see(hub, "Nothing here")


async def test_the_export_holds_what_the_filters_show(api, hub, server):
    form = await api.live_form()
    for answer, complete in [("red", True), ("blue", True), ("reddish", False)]:
        await api.submit(form, {"a": answer}, complete)
    await hub.goto(f"{server.url}/forms/{form['id']}/responses")
    await see(hub, "3 responses")
    await hub.get_by_label("Opened to").fill("2001-01-01")
    await button(hub, "Clear filters").click()
    await hub.get_by_label("Search answers").fill("red")
    await see(hub, "2 responses")
    await hub.get_by_label("Show").select_option("Completed")
    await see(hub, "1 response")

    await button(hub, "Export").click()
    await see(hub, "Exports the 1 completed response that the filters show.")
    await button(hub, "Start export").click()
    async with hub.expect_download() as download:
        await button(hub, "Download").click()
    rows = csv_rows((await (await download.value).path()).read_bytes())
    assert [row["a"] for row in rows] == ["red"]


async def test_live_updates_go_on_after_a_drop_and_a_token_refresh(api, page, server):
    form = await api.live_form()
    sockets = []

    def relay(socket):
        socket.connect_to_server()
        sockets.append(socket)

    await page.route_web_socket("**/graphql", relay)
    await sign_in(page, f"{server.url}/forms/{form['id']}/responses")
    await see(page, "Live")
    async with page.expect_request(lambda request: "RefreshSession" in (request.post_data or "")):
        await sockets[0].close(code=4403)
    await api.submit(form, {"a": "during the gap"})
    await see(page, "during the gap")
    await see(page, "Live")
    await api.submit(form, {"a": "after the gap"})
    await see(page, "after the gap")


async def test_a_waiting_export_can_be_canceled(page, tmp_path):
    async with (
        serve(tmp_path, ADMIN_ENV, options=["--no-worker"]) as server,
        open_api(server.url) as anonymous,
    ):
        api = await anonymous.sign_in()
        form = await api.live_form()
        await api.submit(form, {"a": "x"})
        await sign_in(page, f"{server.url}/forms/{form['id']}/responses")
        await button(page, "Export").click()
        await button(page, "Start export").click()
        await see(page, "Waiting to start")
        await check_screen(page, "export-waiting")
        await button(page, "Cancel").click()
        await see(page, "Export canceled")
        await expect(button(page, "Download")).to_have_count(0)
