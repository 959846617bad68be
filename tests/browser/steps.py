"""What a person does in the browser, for the tests to share."""

import os
from pathlib import Path
from urllib.parse import urljoin

from playwright.async_api import TimeoutError as PlaywrightTimeoutError
from playwright.async_api import expect

from tests.browser.axe import serious_violations
from tests.support.api import EMAIL, PASSWORD

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
# Of someone else's web app. Its pages come from the test, and never from a server.
APP_ORIGIN = "http://localhost"


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def field(scope, name):
    return scope.get_by_role("textbox", name=name, exact=True)


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


async def appears(locator):
    """`expect` would describe the whole page after each miss. This does so after the last."""
    try:
        await locator.wait_for()
    except PlaywrightTimeoutError:
        await expect(locator).to_be_visible(timeout=1_000)


async def see(scope, text):
    await appears(scope.get_by_text(text).locator("visible=true").first)


async def enter_credentials(page, password=PASSWORD, email=EMAIL):
    await page.get_by_label("Email").fill(email)
    await page.get_by_label("Password", exact=True).fill(password)
    await button(page, "Sign in").click()


async def begin_session(page, url, email=EMAIL):
    """Gives the browser its cookie, and loads nothing."""
    query = "mutation ($input: SignInInput!) { signIn(input: $input) { errors { code } } }"
    variables = {"input": {"email": email, "password": PASSWORD, "useCookie": True}}
    data = {"query": query, "variables": variables}
    reply = await page.request.post(urljoin(url, "/graphql"), data=data)
    assert (await reply.json())["data"] == {"signIn": {"errors": []}}


async def sign_in(page, url, email=EMAIL):
    await begin_session(page, url, email)
    await page.goto(url)
    await appears(button(page, "Account"))
    return page


async def sign_in_by_hand(page, url, email=EMAIL):
    await page.goto(url)
    await enter_credentials(page, email=email)
    await appears(button(page, "Account"))


async def sign_out(page):
    await button(page, "Account").click()
    await page.get_by_role("menuitem", name="Sign out").click()
    await expect(page.get_by_role("heading", name="Sign in", exact=True)).to_be_visible()


async def lose_session(page):
    """Ends it on the server, as time would, so that no tab hears of it."""
    url = await page.evaluate("new URL('graphql', document.baseURI).href")
    query = "mutation { signOut(input: {}) { errors { code } } }"
    reply = await page.request.post(url, data={"query": query})
    assert (await reply.json())["data"] == {"signOut": {"errors": []}}


async def choose(page, name, action):
    await button(page, f"Actions for {name}").click()
    await page.get_by_role("menuitem", name=action, exact=True).click()


async def pick_file(page, name, content):
    file = {"name": name, "mimeType": "", "buffer": content}
    await page.locator("input[type=file]").set_input_files(file)


async def downloaded(page, click):
    async with page.expect_download() as download:
        await click
    return (await (await download.value).path()).read_bytes()


async def open_dialog(page, name):
    """It takes the focus a moment after it shows, which would misdirect typing."""
    await button(page, name).click()
    await expect(page.locator("[data-autofocus]")).to_be_focused()


async def write_json(page, text, editor="Form JSON"):
    await field(page, editor).click()
    await page.keyboard.press("ControlOrMeta+A")
    await page.keyboard.insert_text(text)


async def saved(page):
    await expect(page.locator(".save-status")).to_have_text("Saved")


async def resume(page):
    """Answers the question that a new visit is asked."""
    await button(page, "Continue my response").click()


async def stored(api, form):
    return (await api.submissions(form, "items { phase answers }"))["items"]


async def check_screen(page, name):
    """Fails if anything sticks out sideways, or axe finds a serious violation.

    FORMGATE_TEST_SCREENSHOTS names a folder for a picture.
    """
    width = page.viewport_size["width"]
    if folder := os.environ.get("FORMGATE_TEST_SCREENSHOTS"):
        await page.wait_for_timeout(400)
        await page.screenshot(path=Path(folder, f"{name}-{width}.png"), animations="disabled")
    assert await page.evaluate("document.documentElement.scrollWidth") <= width, name
    # A list is dimmed while it reloads, so only a violation that lasts counts.
    for _ in range(10):
        if not (found := await serious_violations(page)):
            return
        await page.wait_for_timeout(500)
    assert not found, "\n".join([name, *found])


async def check_widths(page, name):
    for size in (PHONE, DESKTOP):
        await page.set_viewport_size(size["viewport"])
        await check_screen(page, name)
