import pytest
from playwright.async_api import expect

from tests.api.audience.steps import Audience
from tests.api.audience.test_doubtful_cells import filtered
from tests.browser.steps import button, check_widths, downloaded, field, link, pick_file, row, see
from tests.support.api import csv_rows

pytestmark = pytest.mark.asyncio(loop_scope="session")

FILE = """Work;Private;Full name;Joined;Notes
ada@work.test;ada@home.test;Zoë <b>;03/04/2020;x
bo@work.test;bo@home.test;Bo;05/06/2021;y
nobody;cy@home.test;Cy;07/08/2022;z
""".encode("cp1252")


def column(page, header):
    return page.get_by_role("group", name=header, exact=True)


async def test_only_the_mapping_on_screen_is_imported(api, hub, server):
    audience = Audience(api, await api.live_form())
    await audience.define("called")
    await hub.goto(f"{server.url}/forms/{audience.id}/audience/import")
    await pick_file(hub, "staff.csv", FILE)
    await hub.get_by_label("Which column has each person's address?").select_option(index=1)
    await column(hub, "Private").get_by_label("Import as").select_option("Skip")
    await column(hub, "Full name").get_by_label("Import as").select_option("called (text)")
    await button(hub, "Use suggested type: Date").click()
    await button(hub, "Check again").click()
    await see(column(hub, "Joined"), "Does the day or the month come first?")
    await check_widths(hub, "import-question")

    await link(hub, "← Imports").click()
    await link(hub, "Continue staff.csv").click()
    await hub.get_by_label("Day first").check()
    await button(hub, "Check again").click()
    await expect(button(hub, "Import 2 people")).to_be_enabled()
    await expect(row(hub, "Row 4")).to_contain_text("nobody")
    rejected = csv_rows(await downloaded(hub, button(hub, "Download rejected rows").click()))
    assert [(each["Rejected row"], each["Work"]) for each in rejected] == [("4", "nobody")]
    await check_widths(hub, "import-checked")

    name = field(column(hub, "Notes"), "Variable name")
    await name.fill("remark")
    await expect(button(hub, "Import 2 people")).to_have_count(0)
    await name.fill("notes")
    choices = "options { columns { index role variableName type format } }"
    (listed,) = await audience.read("participantImports", f"id {choices}")
    elsewhere = [*listed["options"]["columns"], {"index": 4, "role": "SKIP"}]
    await audience.do("revise", listed, columns=elsewhere)
    await button(hub, "Import 2 people").click()
    await see(hub, "changed somewhere else")
    await expect(column(hub, "Notes").get_by_label("Import as")).to_have_value("SKIP")
    assert await audience.people() == {}

    await button(hub, "Import 2 people").click()
    await see(hub, "Imported 2 people")
    await check_widths(hub, "import-done")
    assert await audience.people() == {
        "ada@work.test": {"called": "Zoë <b>", "joined": "2020-04-03"},
        "bo@work.test": {"called": "Bo", "joined": "2021-06-05"},
    }
    await link(hub, "See the audience").click()
    await expect(hub).to_have_url(f"{server.url}/forms/{audience.id}/audience")


async def test_what_a_workbook_hides_is_left_out_until_it_is_included(api, hub, server):
    audience = Audience(api, await api.live_form())
    rows = [["email", "pay"], ["ada@work.test", 1], ["bo@work.test", 2], ["cy@work.test", 3]]
    await hub.goto(f"{server.url}/forms/{audience.id}/audience/import")
    await pick_file(hub, "staff.xlsx", filtered(rows, hidden_rows=(2, 3), hidden_columns=[(1, 1)]))
    await expect(button(hub, "Import 1 person")).to_be_enabled()
    await see(hub, "It leaves out 2 hidden rows.")
    await expect(hub.get_by_label("Include 1 hidden column")).not_to_be_checked()
    await check_widths(hub, "import-hidden")

    await hub.get_by_label("Include 2 hidden rows").check()
    await button(hub, "Import 3 people").click()

    await see(hub, "Imported 3 people")
    assert await audience.people() == {email: {} for email, _ in rows[1:]}
