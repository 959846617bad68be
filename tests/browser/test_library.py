import json

import pytest
from playwright.async_api import expect
from starlette.responses import HTMLResponse

from tests.browser.steps import (
    button,
    check_widths,
    choose,
    downloaded,
    field,
    link,
    open_dialog,
    pick_file,
    row,
    see,
    sign_in,
    write_json,
)
from tests.browser.team import Team
from tests.support.api import csv_rows

pytestmark = pytest.mark.asyncio(loop_scope="session")

PURPLE = "rgb(109, 40, 217)"
CITIES = "value;default;de;size\r\nmsk;Москва;Moskau;13\r\nspb;Петербург;;6\r\n"


def text_questions(*names):
    return [{"type": "text", "name": name} for name in names]


async def read(api, form, selection):
    return await api.query(f"query($id: ID!) {{ form(id: $id) {{ {selection} }} }}", id=form["id"])


async def test_a_form_draws_on_the_library(api, page, server):
    team = await Team.found(api, "Travel")
    await sign_in(page, f"{server.url}/library/lists", team.admin_email)
    await fill_a_list(page)
    await link(page, "Library").click()
    await link(page, "Themes").click()
    await link(page, "New theme").click()
    await field(page, "Name").fill("Violet")
    await field(page, "Accent colour").fill("#6d28d9")
    await page.get_by_label("Corners").select_option("Square")
    complete = button(page.locator(".survey"), "Complete")
    await expect(complete).to_have_css("border-radius", "0px")
    await button(page, "Save theme").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Violet")
    await check_widths(page, "theme")

    await link(page, "← Themes").click()
    await link(page, "Question types").click()
    await link(page, "New question type").click()
    await field(page, "Name").fill("full-name")
    await see(page.locator(".survey"), "Last name")
    await button(page, "Save question type").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("full-name")

    elements = [
        {"type": "full-name", "name": "who"},
        {"type": "dropdown", "name": "city", "dataList": "cities"},
    ]
    form = await team.admin.live_form({"elements": elements}, "Trip")
    await write_json(page, '{"questionJSON": {"type": "comment"}}', "Question type JSON")
    await expect(page.locator(".survey textarea")).to_be_visible()
    await button(page, "Save question type").click()
    # It is also disabled while it saves.
    await expect(button(page, "Save question type")).to_be_disabled()
    await expect(button(page, "Save question type")).not_to_have_attribute("data-loading", "true")

    await link(page, "Forms").click()
    await link(page, "Trip").click()
    await link(page, "Settings").click()
    await page.get_by_label("Theme").select_option("Violet")
    await button(page, "Save settings").click()
    await see(page, "Settings saved")
    await link(page, "Edit").click()
    await expect(complete).to_have_css("background-color", PURPLE)
    await expect(page.locator(".survey textarea")).to_be_visible()
    await page.locator(".survey").get_by_role("combobox").press("ArrowDown")
    await page.get_by_role("option", name="Казань").click()

    await see(page, "A question type has changed in the library")
    await button(page, "Publish").click()
    await see(page.get_by_label("Changes"), "New type")
    await button(page.get_by_role("dialog"), "Publish").click()
    await see(page, "Your form is published")
    assert await read(team.admin, form, "activeVersion { number }") == {
        "activeVersion": {"number": 2}
    }
    await button(page, "Close").click()
    await expect(button(page, "Publish")).to_be_disabled()


async def fill_a_list(page):
    await open_dialog(page, "New list")
    await field(page, "Name").fill("Cities")
    await button(page, "Create list").click()
    await see(page, '"dataList": "cities"')
    await button(page, "Import a file").click()
    await pick_file(page, "cities.csv", b"value,default\na,A\nA,Again\n")
    await expect(page.get_by_role("alert")).to_contain_text('Row 3, "value": "A" repeats row 2')
    await pick_file(page, "cities.csv", CITIES.encode("cp1251"))
    await see(page, "2 added")
    await see(page, "neither the value nor a label: “size”")
    await page.get_by_label("Encoding").select_option("Cyrillic")
    await see(page.get_by_role("dialog"), "Москва")
    await expect(page.get_by_label("Items", exact=True)).to_contain_text("no items yet")
    await check_widths(page, "list-import")
    await button(page, "Import items").click()

    await choose(page, "Петербург", "Remove")
    await button(page, "Remove item").click()
    await open_dialog(page, "Add an item")
    await field(page, "Value").fill("kzn")
    await field(page, "Label (en)").fill("Казань")
    await button(page, "Save item").click()
    await expect(row(page, "kzn")).to_be_visible()
    await page.get_by_label("Search items").fill("moskau")
    await expect(page.get_by_text("1 item", exact=True)).to_be_visible()
    file = await downloaded(page, choose(page, "the list Cities", "Download as CSV"))
    assert file.startswith("\ufeffvalue,".encode())
    assert csv_rows(file) == [
        {"value": "msk", "default": "Москва", "de": "Moskau"},
        {"value": "kzn", "default": "Казань", "de": ""},
    ]


async def test_a_live_form_is_changed_taken_back_copied_and_filed(api, page, server):
    team = await Team.found(api, "Archive")
    size = {"type": "radiogroup", "name": "size", "choices": ["S", "M"]}
    first = {"elements": [*text_questions("nickname"), size]}
    form = await team.admin.live_form(first, "Shirts")
    await team.admin.submit(form, {"nickname": "Al", "size": "S"})
    await team.admin.submit(form, {"nickname": "Bo", "size": "M"})
    await sign_in(page, f"{server.url}/forms/{form['id']}/edit?view=json", team.admin_email)
    second = {"elements": [*text_questions("colour"), size | {"choices": ["M"]}]}
    await write_json(page, json.dumps(second))
    await button(page, "Publish").click()
    await expect(page.get_by_label("Changes").get_by_role("listitem")).to_contain_text(
        ["nicknameAffects 2 responses", "sizeSAffects 1 response", "Addedcolour"]
    )
    await check_widths(page, "publish-changes")
    await button(page.get_by_role("dialog"), "Publish").click()
    await see(page, "Your form is published")
    await button(page, "Close").click()

    await write_json(page, '{"title": "A wrong turn')
    await button(page, "Versions").click()
    await expect(row(page, "Version 1")).to_contain_text("2 responses, 2 completed")
    await button(page, "View version 1").click()
    await see(page.get_by_role("dialog"), "nickname")
    await see(page, "Going back to this version replaces them")
    await button(page, "Replace the draft").click()
    await see(page, "Saved. Respondents still see version 2")
    await expect(field(page, "Form JSON")).to_contain_text("nickname")

    file = await downloaded(page, choose(page, "Shirts", "Download as a file"))
    await choose(page, "Shirts", "Save as a template")
    await button(page, "Save template").click()
    await choose(page, "Shirts", "Duplicate")
    await button(page, "Duplicate form").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Copy of Shirts")
    await link(page, "← Forms").click()
    await file_forms(team, page, file)
    forms = await team.admin.query("{ forms { items { draft } } }")
    assert [each["draft"] for each in forms["items"]] == [first] * 4


async def file_forms(team, page, file):
    names = page.get_by_role("row").get_by_role("link")
    for name in ("Events", "Summer"):
        await open_dialog(page, "New folder")
        await field(page, "Name").fill(name)
        await button(page, "Create folder").click()
        await expect(button(page, f"Actions for the folder {name}")).to_be_visible()
    await see(page, "Events / Summer")
    await link(page, "New form").click()
    await page.get_by_role("radio", name="Import a file").click()
    await pick_file(page, "Shirts.json", b"\xef\xbb\xbf" + file)
    await field(page, "Name").fill("Imported")
    await button(page, "Create form").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Imported")
    await link(page, "← Forms").click()
    await expect(names).to_have_text(["Imported"])

    await team.admin.succeed(
        "updateTenant", "tenant", "id", id=team.tenant["id"], requiresFolder=True
    )
    await link(page, "All forms").click()
    await link(page, "New form").click()
    await page.get_by_role("radio", name="Shirts").click()
    await see(page.locator(".survey"), "nickname")
    await see(page, "This workspace keeps every form in a folder")
    await page.get_by_label("Folder", exact=True).select_option("Events")
    await button(page, "Create form").click()
    await choose(page, "Shirts", "Move to a folder")
    await page.get_by_label("Folder", exact=True).select_option("Events / Summer")
    await button(page, "Move form").click()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await link(page, "Forms").click()
    await page.get_by_role("link", name="Summer").click()
    await expect(names).to_have_text(["Shirts", "Imported"])
    await choose(page, "the folder Summer", "Lock")
    await see(page, "nothing moves out of it")
    await check_widths(page, "folder")
    await choose(page, "the folder Summer", "Unlock")
    await choose(page, "the folder Summer", "Delete")
    await button(page, "Delete folder").click()
    await expect(page.get_by_role("link", name="Summer")).to_have_count(0)
    await link(page, "In no folder").click()
    await expect(names).to_have_count(4)


async def test_a_form_is_embedded_scheduled_and_limited(api, new_page, server, receiver):
    name = '"></iframe><b>Tea & cake'
    pages = [{"elements": text_questions(*"abcdefghijkl")}, {"elements": text_questions("last")}]
    form = await api.live_form({"pages": pages}, name)
    hub = await new_page(timezone_id="Asia/Kolkata")
    await sign_in(hub, f"{server.url}/forms/{form['id']}/settings")
    await button(hub, "Share").click()
    assert (await downloaded(hub, link(hub, "Download PNG").click())).startswith(b"\x89PNG")
    assert b"<svg" in await downloaded(hub, link(hub, "Download SVG").click())
    await check_widths(hub, "share")
    snippet = await hub.get_by_label("Embed").locator("pre").inner_text()
    await button(hub, "Close").click()
    receiver.replies.append(HTMLResponse(f"<h1>A host</h1>{snippet}<p style='height: 3000px'>"))
    await answer_embedded(await hub.context.new_page(), receiver.url(), name)

    await hub.get_by_label("Opens").fill("2100-01-01T09:00")
    await see(hub, "Times are in your time zone, Asia/")
    await hub.get_by_role("switch", name="Public").uncheck()
    await hub.get_by_role("switch", name="One response per person").check()
    await field(hub, "Days to keep responses").fill("90")
    await field(hub, "Hours until a response lapses").fill("")
    await field(hub, "Metadata").fill("{campaign}")
    await button(hub, "Save settings").click()
    await see(hub, "Line 1, column 2")
    await field(hub, "Metadata").fill('{"campaign": "tea"}')
    await check_widths(hub, "form-settings")
    await button(hub, "Save settings").click()
    await see(hub, "Responses older than 90 days are erased for good")
    await button(hub, "Save for good").click()
    await see(hub, "Scheduled")
    await expect(hub.get_by_label("Opens")).to_have_value("2100-01-01T09:00")
    await expect(hub.get_by_role("switch", name="One response per person")).to_be_disabled()
    expected = {
        "opensAt": "2100-01-01T03:30:00+00:00",
        "limitOnePerPerson": True,
        "retentionDays": 90,
        "lapseHours": None,
        "metadata": {"campaign": "tea"},
    }
    assert await read(api, form, " ".join(expected)) == expected

    await field(hub, "Hours to resume").fill("0")
    await hub.get_by_label("Opens").fill("")
    await button(hub, "Save settings").click()
    await expect(field(hub, "Hours to resume")).to_be_focused()
    await field(hub, "Hours to resume").fill("")
    await hub.get_by_label("Closes").fill("2001-01-01T09:00")
    await button(hub, "Save settings").click()
    await expect(hub.get_by_text("Closed", exact=True)).to_be_visible()


async def answer_embedded(host, url, name):
    await host.goto(url)
    frame = host.locator("iframe")
    await expect(frame).to_have_attribute("title", name)
    await host.wait_for_function("document.querySelector('iframe').offsetHeight > 1200")
    await button(frame.content_frame, "Next").click()
    await host.wait_for_function("document.querySelector('iframe').offsetHeight < 600")
    await expect(field(frame.content_frame, "last")).to_be_in_viewport()
    # The page's own message arrives after the snippet's listener has had it.
    height = await host.evaluate("""() => new Promise((resolve) => {
        addEventListener("message", ({ source }) => {
            if (source === window) resolve(document.querySelector("iframe").offsetHeight);
        });
        postMessage({ type: "formgate:resize", height: 5 });
    })""")
    assert height > 100
    await host.close()
