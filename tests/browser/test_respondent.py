import asyncio
import gzip
import logging
import re

import pytest
from playwright.async_api import expect

from tests.browser.steps import (
    button,
    check_screen,
    check_widths,
    enter_credentials,
    field,
    link,
    lose_session,
    resume,
    saved,
    see,
    sign_out,
    stored,
)
from tests.browser.team import Team
from tests.support.api import eventually, questions

pytestmark = pytest.mark.asyncio(loop_scope="session")

VENDOR = re.compile(r"/vendor-(react|survey-core|survey-react-ui)-[\w-]+\.js$")
CV = {"type": "file", "name": "cv", "acceptedTypes": ".pdf"}
TWO_PAGES = {"pages": [{"name": "one", **questions("a")}, {"name": "two", **questions("b")}]}


async def test_a_reload_resumes_on_the_same_page(api, page):
    form = await api.live_form(TWO_PAGES)
    await page.goto(form["url"])
    await field(page, "a").fill("first")
    await button(page, "Next").click()
    await saved(page)
    await field(page, "b").fill("typed just now")
    await page.reload()

    await expect(field(page, "b")).to_have_value("typed just now")
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert await stored(api, form) == [
        {"phase": "COMPLETED", "answers": {"a": "first", "b": "typed just now"}}
    ]


@pytest.mark.parametrize("mode", ["questionPerPage", "inputPerPage"])
async def test_a_reload_resumes_at_the_same_question(api, page, mode):
    pages = [{"name": "one", **questions("a")}, {"name": "two", **questions("b", "c", "d")}]
    form = await api.live_form({"questionsOnPageMode": mode, "pages": pages})
    await page.goto(form["url"])
    for name in "ab":
        await field(page, name).fill(name)
        await button(page, "Next").click()
    await saved(page)
    await page.reload()

    await expect(field(page, "c")).to_be_visible()
    assert (await api.submissions(form, "items { currentPage }"))["items"] == [
        {"currentPage": "two"}
    ]
    await button(page, "Previous").click()
    await expect(field(page, "b")).to_have_value("b")


@pytest.mark.parametrize("limit", ["timeLimit", "timeLimitPerPage"])
async def test_a_reload_gives_no_time_back(api, page, limit):
    timed = {limit: 100, "showTimer": True, "firstPageIsStartPage": True}
    form = await api.live_form(TWO_PAGES | timed)
    await page.clock.install()
    await page.goto(form["url"])
    await button(page, "Start").click()
    await saved(page)
    await page.clock.run_for(60_000)
    await page.reload()

    await expect(field(page, "b")).to_be_visible()
    await page.clock.run_for(41_000)
    await see(page, "Thank you")


async def test_answers_given_while_saves_fail_survive_a_reload(api, page):
    choice = {"type": "radiogroup", "name": "a", "choices": ["x"], "showOtherItem": True}
    form = await api.live_form({"elements": [choice]})
    # Not page.route, which misses the save that a page sends as it closes.
    await page.add_init_script("""{
        const send = window.fetch;
        window.fetch = (url, request) => request.body.includes("SaveSubmission") && !window.isMended
            ? Promise.reject(new TypeError("Failed to fetch")) : send(url, request);
    }""")
    await page.goto(form["url"])
    await page.get_by_text("Other").click()
    await page.get_by_role("textbox").fill("kiwi")
    await see(page, "Not saved yet")
    await page.reload()
    await expect(page.get_by_role("textbox")).to_have_value("kiwi")

    assert await stored(api, form) == [{"phase": "PENDING", "answers": {}}]
    await page.evaluate("window.isMended = true")
    await saved(page)
    assert await stored(api, form) == [
        {"phase": "ACTIVE", "answers": {"a": "other", "a-Comment": "kiwi"}}
    ]


@pytest.mark.parametrize("lost", ["request", "reply"])
async def test_a_dropped_connection_on_completion_loses_nothing(api, page, lost):
    form = await api.live_form()
    await page.goto(form["url"])
    await field(page, "a").fill("kept")
    await saved(page)

    async def drop(route):
        if lost == "reply":
            await route.fetch()
        await route.abort()

    await page.route("**/graphql", drop)
    await button(page, "Complete").click()
    await see(page, "Not sent yet")
    await check_screen(page, "respond-failed")

    await page.unroute_all(behavior="wait")
    await see(page, "Thank you")
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": {"a": "kept"}}]


async def test_two_tabs_keep_each_others_answers(api, page):
    form = await api.live_form()
    await page.goto(form["url"])
    await expect(field(page, "a")).to_be_visible()
    other = await page.context.new_page()
    await other.goto(form["url"])
    await field(other, "b").fill("there")
    await saved(other)
    await field(page, "a").fill("here")
    await saved(page)

    await expect(field(page, "b")).to_have_value("there")
    assert await stored(api, form) == [{"phase": "ACTIVE", "answers": {"a": "here", "b": "there"}}]


async def test_two_tabs_keep_each_others_parts_of_one_answer(api, page):
    cell = {"name": "c", "cellType": "text"}
    elements = [
        {"type": "matrix", "name": "grid", "rows": ["r1", "r2"], "columns": ["c"]},
        {"type": "matrixdynamic", "name": "rows", "rowCount": 2, "columns": [cell]},
        {"type": "multipletext", "name": "items", "items": [{"name": "x"}, {"name": "y"}]},
    ]
    form = await api.live_form({"elements": elements})
    tabs = [page, await page.context.new_page()]
    for tab in tabs:
        await tab.goto(form["url"])
        await expect(button(tab, "Complete")).to_be_visible()
    for index, tab in enumerate(tabs):
        await tab.locator("label:has([type=radio])").nth(index).click()
        for name in ("rows", "items"):
            box = tab.locator(f'[data-name="{name}"]').get_by_role("textbox").nth(index)
            await box.fill(f"tab {index}")
        await saved(tab)

    # The merge must not disturb the field that is being typed in.
    await tabs[1].keyboard.type("!")
    await button(tabs[1], "Complete").click()
    await see(tabs[1], "Thank you")
    assert (await stored(api, form))[0]["answers"] == {
        "grid": {"r1": "c", "r2": "c"},
        "rows": [{"c": "tab 0"}, {"c": "tab 1"}],
        "items": {"x": "tab 0", "y": "tab 1!"},
    }


async def test_answers_to_hidden_questions_are_not_submitted(api, page):
    definition = questions("a", "b")
    definition["elements"][1]["visibleIf"] = "{a} empty"
    form = await api.live_form(definition)
    await page.goto(form["url"])
    await field(page, "b").fill("withdrawn")
    await field(page, "a").fill("final")
    await page.keyboard.press("Tab")
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": {"a": "final"}}]


async def test_a_private_forms_answers_stay_with_who_gave_them(api, page, server, data_dir):
    team = await Team.found(api, "Ward 7")
    sam, _ = await team.add_member(data_dir, ["submissions.create"])
    form = await team.admin.publish(await team.admin.create_form())

    async def come_as(email):
        await link(page, "Sign in").click()
        await enter_credentials(page, email=email)

    async def let_session_end():
        await lose_session(page)
        await page.reload()

    await page.goto(form["url"])
    await see(page, "This form is not available")
    await check_widths(page, "private-signed-out")
    await come_as(sam)
    await field(page, "a").fill("Sam's secret")
    await saved(page)
    await let_session_end()
    await come_as(team.admin_email)
    await expect(field(page, "a")).to_have_value("")
    await field(page, "a").fill("member")
    await button(page, "Complete").click()
    await see(page, "Thank you")
    await let_session_end()
    await come_as(sam)
    await resume(page)
    await expect(field(page, "a")).to_have_value("Sam's secret")

    hub = await page.context.new_page()
    await hub.goto(server.url)
    await sign_out(hub)
    await page.bring_to_front()
    await come_as(sam)
    await expect(field(page, "a")).to_have_value("")


async def test_a_form_in_another_language_works_on_plain_http(api, page):
    form = await api.live_form({"locale": "de", **questions("a")})
    await page.goto(form["url"].replace("127.0.0.1", "lan.test"))
    assert not await page.evaluate("isSecureContext")
    await field(page, "a").fill("ja")
    await button(page, "Abschließen").click()
    await see(page, "Vielen Dank")


async def test_the_page_loads_little_no_hub_code_and_nothing_from_elsewhere(api, page, server):
    form = await api.live_form()
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    await page.goto(form["url"], wait_until="networkidle")
    await expect(field(page, "a")).to_be_visible()

    assert [url for url in urls if not url.startswith(f"{server.url}/")] == []
    files = {url: (await api.http.get(url)).text for url in urls if url.endswith((".js", ".css"))}
    code = "".join(files.values())
    assert "sd-question" in code
    hub_marks = ("--mantine-", "cm-editor", "react-router", "graphiql", "Start export")
    assert [mark for mark in hub_marks if mark in code] == []

    own = [text for url, text in files.items() if url.endswith(".js") and not VENDOR.search(url)]
    assert any("SaveSubmission" in text for text in own)
    size = sum(len(gzip.compress(text.encode(), compresslevel=6)) for text in own)
    logging.getLogger(__name__).info("Script beyond SurveyJS and React: %d bytes", size)
    assert size <= 100_000


async def test_a_file_that_the_server_refuses_does_not_hold_back_other_answers(api, page):
    photo = {"type": "file", "name": "photo", "acceptedTypes": ".pdf"}
    form = await api.live_form({"elements": [photo, *questions("a")["elements"]]})
    await page.goto(form["url"])

    async def attach(name):
        file = {"name": name, "mimeType": "application/pdf", "buffer": b"xxx"}
        async with page.expect_file_chooser() as opening:
            await page.locator(".sd-file__choose-btn").click()
        await (await opening.value).set_files(file)

    await field(page, "a").fill("kept")
    await attach("first.exe")
    await see(page.locator('[data-name="photo"]'), "first.exe: Choose a file of these types")
    await saved(page)

    await page.context.set_offline(True)
    await field(page, "a").fill("kept too")
    await attach("second.exe")
    await see(page, "You are offline")
    await page.context.set_offline(False)
    await see(page.locator('[data-name="photo"]'), "second.exe: Choose a file of these types")

    async def has_only_the_text():
        return await stored(api, form) == [{"phase": "ACTIVE", "answers": {"a": "kept too"}}]

    await eventually(has_only_the_text)
    await attach("small.pdf")
    await see(page, "small.pdf")
    await button(page, "Complete").click()
    await see(page, "Thank you")
    (submission,) = await stored(api, form)
    (file,) = submission["answers"]["photo"]
    assert (file["name"], file["type"]) == ("small.pdf", "application/pdf")
    assert (await api.http.get(file["content"], headers=api.headers)).content == b"xxx"


async def upload_slowly(page, form, name):
    """Returns the event that lets the upload go on."""
    may_go = asyncio.Event()

    async def stall(route):
        await may_go.wait()
        await route.continue_()

    await page.route("**/uploads?*", stall)
    await page.goto(form["url"])
    async with page.expect_file_chooser() as opening:
        await page.locator(".sd-file__choose-btn").click()
    file = {"name": name, "mimeType": "application/pdf", "buffer": b"xxx"}
    async with page.expect_request("**/uploads?*"):
        await (await opening.value).set_files(file)
    return may_go


async def test_time_running_out_waits_for_a_file_that_is_being_uploaded(api, page):
    form = await api.live_form({"elements": [CV], "timeLimit": 25, "showTimer": True})
    await page.clock.install()
    may_go = await upload_slowly(page, form, "cv.pdf")
    await page.clock.run_for(26_000)
    await see(page, "Sending")
    may_go.set()
    await see(page, "Thank you")
    assert (await stored(api, form))[0]["answers"]["cv"][0]["name"] == "cv.pdf"


async def test_a_file_that_is_refused_after_complete_was_pressed_stops_it(api, page):
    form = await api.live_form({"elements": [CV]})
    may_go = await upload_slowly(page, form, "cv.exe")
    await button(page, "Complete").click()
    may_go.set()
    await see(page, "Some answers need another look")
    await see(page.locator('[data-name="cv"]'), "cv.exe: Choose a file of these types")
    assert (await stored(api, form))[0]["phase"] != "COMPLETED"


async def test_only_answers_hold_a_browser_to_a_version_and_it_can_start_anew(api, page):
    form = await api.live_form(questions("first"))
    await page.goto(form["url"])
    await expect(field(page, "first")).to_be_visible()
    form = await api.publish(await api.update_form(form, definition=questions("second")))
    await page.reload()
    await field(page, "second").fill("someone else's")
    await saved(page)
    await api.publish(await api.update_form(form, definition=questions("third")))
    await page.reload()

    await expect(field(page, "second")).to_have_value("someone else's")
    await check_screen(page, "respond-resumed")
    await button(page, "Start a new response").click()
    await expect(field(page, "third")).to_have_value("")
    assert {"phase": "ACTIVE", "answers": {"second": "someone else's"}} in await stored(api, form)


async def test_a_test_link_needs_an_author_and_leaves_the_real_link_alone(api, hub, new_page):
    form = await api.live_form(questions("a"))
    stranger = await new_page()
    await stranger.goto(f"{form['url']}?test")
    await see(stranger, "This is a link for testing")

    await hub.goto(f"{form['url']}?test")
    await see(hub, "This is a test")
    await field(hub, "a").fill("trying")
    await button(hub, "Complete").click()
    await see(hub, "Thank you")
    await hub.goto(form["url"])

    await expect(field(hub, "a")).to_have_value("")
    tests = await api.submissions(form, "items { answers }", filter={"tests": "ONLY"})
    assert tests["items"] == [{"answers": {"a": "trying"}}]
