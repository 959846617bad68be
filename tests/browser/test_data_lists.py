import pytest
from playwright.async_api import expect

from tests.browser.steps import button, check_widths, link, pick_file, see

pytestmark = pytest.mark.asyncio(loop_scope="session")

FILE = "Miejscowość;Województwo\nŁódź;łódzkie\nKraków;małopolskie\n"


async def test_a_list_with_its_own_headings_is_imported_and_searched(api, hub, page, server):
    await api.succeed("createDataList", "dataList", "id", name="Polish towns")
    await hub.goto(f"{server.url}/library/lists")
    await link(hub, "Polish towns").click()
    await button(hub, "Import a file").click()
    await pick_file(hub, "towns.csv", FILE.encode())
    await see(hub, "The file has 3 items")
    await check_widths(hub, "list-columns")
    await hub.get_by_label("Header").select_option("Row 1")
    await see(hub, "The file has 2 items")
    await hub.get_by_label("Województwo").select_option("The value")
    await expect(hub.get_by_label("Miejscowość")).to_have_value("")
    await see(hub, "The file has 2 items")
    await hub.get_by_label("Miejscowość").select_option("The label")
    await expect(hub.get_by_role("row", name="łódzkie Łódź")).to_be_visible()
    await button(hub, "Import items").click()
    await see(hub, "Imported 2 items")

    elements = [
        {"type": "dropdown", "name": "Town", "dataList": "polish-towns"},
        {"type": "dropdown", "name": "Port", "choices": ["Oslo", "Tromsø", "Ærøskøbing"]},
    ]
    await page.goto((await api.live_form({"elements": elements}))["url"])
    for question, typed, found in (("Town", "lodz", "Łódź"), ("Port", "aero", "Ærøskøbing")):
        await page.get_by_role("combobox", name=question).press_sequentially(typed)
        await expect(page.get_by_role("option")).to_have_text([found])
        await page.get_by_role("option").click()
