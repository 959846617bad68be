"""A reload resumes a response. A new visit asks first, since it may be someone else's."""

import pytest
from playwright.async_api import expect
from starlette.responses import HTMLResponse

from tests.browser.steps import PHONE, button, check_screen, field, resume, saved, see, stored
from tests.support.api import questions

pytestmark = pytest.mark.asyncio(loop_scope="session")

SECRET = "Ada's diagnosis"


async def is_asked(scope):
    await see(scope, "Continue where you left off?")
    await expect(scope.get_by_role("textbox")).to_have_count(0)
    await expect(scope.locator("body")).not_to_contain_text(SECRET)


async def in_a_new_tab(page, url):
    tab = await page.context.new_page()
    await page.close()
    await tab.goto(url)
    return tab


async def in_the_same_tab(page, url):
    await page.goto("about:blank")
    await page.goto(url)
    return page


async def by_its_address(page, url):
    await page.goto(url)
    return page


async def by_going_back(page, url):
    await page.goto("about:blank")
    await page.go_back()
    return page


@pytest.mark.parametrize(
    "come_again", [in_a_new_tab, in_the_same_tab, by_its_address, by_going_back]
)
async def test_the_next_person_sees_nothing_and_overwrites_nothing(api, new_page, come_again):
    form = await api.live_form({"title": "About {a}", **questions("a", "b")})
    page = await new_page(**PHONE)
    await page.goto(form["url"])
    await field(page, "a").fill(SECRET)
    await saved(page)

    page = await come_again(page, form["url"])
    await is_asked(page)
    assert SECRET not in await page.title()
    await page.reload()
    await is_asked(page)
    await check_screen(page, "respond-asking")
    await button(page, "Start a new response").tap()
    await expect(field(page, "a")).to_have_value("")
    await field(page, "b").fill("Bo")
    await page.reload()
    await button(page, "Complete").tap()
    await see(page, "Thank you")
    assert await stored(api, form) == [
        {"phase": "COMPLETED", "answers": {"b": "Bo"}},
        {"phase": "ACTIVE", "answers": {"a": SECRET}},
    ]


async def test_someone_who_only_looked_leaves_nothing_to_ask_about(api, page):
    form = await api.live_form()
    await page.goto(form["url"])
    await expect(field(page, "a")).to_be_visible()
    tab = await page.context.new_page()
    await tab.goto(form["url"])
    await expect(field(tab, "a")).to_be_visible()


async def test_a_tab_left_open_neither_shows_nor_displaces_the_next_response(api, page):
    form = await api.live_form()
    await page.goto(form["url"])
    await field(page, "a").fill("first")
    await saved(page)
    tab = await page.context.new_page()
    await tab.goto(form["url"])
    await button(tab, "Start a new response").click()
    await field(tab, "a").fill(SECRET)
    await saved(tab)

    await field(page, "b").fill("still here")
    await saved(page)
    await page.reload()
    await is_asked(page)
    await tab.reload()
    await expect(field(tab, "a")).to_have_value(SECRET)


@pytest.mark.parametrize("phase", ["ACTIVE", "COMPLETED"])
async def test_what_the_last_person_could_not_send_is_sent_unseen(api, page, receiver, phase):
    ending = {"completedHtml": "Bye, {a}", "navigateToUrl": receiver.url()}
    form = await api.live_form(questions("a") | ending)
    await page.goto(form["url"])
    await expect(field(page, "a")).to_be_visible()
    await page.context.set_offline(True)
    await field(page, "a").fill(SECRET)
    if phase == "COMPLETED":
        await button(page, "Complete").click()
    await see(page, "You are offline")
    await page.goto("about:blank")
    await page.context.set_offline(False)

    await page.goto(form["url"])
    await expect(button(page, "Start a new response")).to_be_visible()
    assert SECRET not in await page.content()
    assert await stored(api, form) == [{"phase": phase, "answers": {"a": SECRET}}]
    await button(page, "Start a new response").click()
    await expect(field(page, "a")).to_have_value("")
    assert page.url == form["url"]


@pytest.mark.parametrize("host", ["127.0.0.1", "lan.test"])
async def test_an_embedded_form_tells_a_reload_from_a_visit(api, page, receiver, host):
    form = await api.live_form()
    html = f"<iframe src='{form['url']}' width=600 height=600></iframe>"
    receiver.replies.extend(HTMLResponse(html) for _ in range(6))
    url = receiver.url().replace("127.0.0.1", host)
    frame = page.frame_locator("iframe")
    await page.goto(url)
    await field(frame, "a").fill(SECRET)
    await saved(frame)
    await page.reload()
    await expect(field(frame, "a")).to_have_value(SECRET)

    await in_the_same_tab(page, url)
    await is_asked(frame)
    await resume(frame)
    await expect(field(frame, "a")).to_have_value(SECRET)
