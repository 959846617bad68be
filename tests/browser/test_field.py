"""Respondents' journeys under field conditions. Each has a server whose clock it can move."""

import base64
import socket
from contextlib import asynccontextmanager
from datetime import timedelta
from urllib.parse import parse_qs

import pytest
import pytest_asyncio
from playwright.async_api import expect
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from tests.browser.steps import (
    PHONE,
    button,
    check_screen,
    check_widths,
    field,
    resume,
    saved,
    see,
    stored,
)
from tests.support.api import eventually, questions
from tests.support.peers import LOOPBACK
from tests.support.site import run_site, serve_app

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.usefixtures("faults")]

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkqP9fDwADhQH/e9ZsRQAAAABJRU5ErkJggg=="
)
PHOTO = {"type": "file", "name": "photo"}
SIGNATURE = {"type": "signaturepad", "name": "signed"}


@pytest_asyncio.fixture(loop_scope="session")
async def staff(clock, tmp_path):
    async with run_site(clock, data_dir=tmp_path, reporting=False) as site:
        yield await site.add_user()


def question(page, name):
    return page.locator(f'[data-name="{name}"]')


async def attach(page, question_name, name, content=PIXEL):
    file = {"name": name, "mimeType": "image/png", "buffer": content}
    async with page.expect_file_chooser() as opening:
        await question(page, question_name).locator(".sd-file__choose-btn").click()
    await (await opening.value).set_files(file)


async def shows_picture(page, name):
    await expect(question(page, name).locator("img")).to_have_js_property("naturalWidth", 1)


async def draw(page):
    await page.locator("canvas").hover(position={"x": 20, "y": 20})
    await page.mouse.down()
    for x, y in ((60, 90), (100, 30), (160, 80)):
        await page.locator("canvas").hover(position={"x": x, "y": y})
    await page.mouse.up()


async def storage(page):
    return await page.evaluate("JSON.stringify(localStorage)")


async def sizes_of_uploads(staff, form):
    found = await staff.submissions(form, "items { uploads { name size } }")
    return [{file["name"]: file["size"] for file in item["uploads"]} for item in found["items"]]


async def test_a_site_visit_on_a_phone_that_loses_its_connection(staff, new_page):
    towns = await staff.succeed("createDataList", "dataList", "id revision", name="towns")
    items = [{"value": f"t{n}", "labels": {"default": f"Town {n}"}} for n in range(50)]
    items.append({"value": "muc", "labels": {"default": "Munich", "de": "München"}})
    await staff.succeed("importDataList", "dataList", "id", **towns, items=items)
    colours = {"cssVariables": {"--sjs2-color-project-brand-600": "rgb(120, 30, 150)"}}
    theme = await staff.add_to_library("THEME", "Plum", colours)
    hint = {"type": "html", "name": "hint", "html": "<i>Who met you?</i><input type=password>"}
    contact = {"elementsJSON": [hint, {"type": "text", "name": "who"}]}
    await staff.add_to_library("QUESTION_TYPE", "contact", contact)
    await staff.add_to_library("QUESTION_TYPE", "scan", {"questionJSON": {"type": "file"}})
    stops = [{"name": "stop", "dataList": "towns"}]
    first = [
        {"type": "dropdown", "name": "town", "dataList": "towns", "showOtherItem": True},
        {"type": "matrixdynamic", "name": "route", "rowCount": 1, "columns": stops},
        {"type": "contact", "name": "host"},
        {"type": "scan", "name": "permit"},
    ]
    title = {"default": "Site visit", "de": "Ortstermin", "ar": "زيارة الموقع"}
    pages = [{"elements": first}, {"elements": [PHOTO, SIGNATURE]}]
    definition = {"title": title, "showProgressBar": True, "pages": pages}
    form = await staff.live_form(definition, themeId=theme["id"])
    page = await new_page(**PHONE)
    await page.goto(f"{form['url']}?lang=ar")

    await expect(page.locator(".sd-root-modern")).to_have_attribute("dir", "rtl")
    await check_screen(page, "field-rtl")
    await page.get_by_label("Language").select_option("de")
    await see(page, "Ortstermin")
    await expect(page.locator(".sd-progress-buttons__list-element--passed")).to_have_count(1)
    await see(page, "Who met you?")
    await expect(page.locator("[type=password]")).to_have_count(0)
    await page.context.set_offline(True)
    await question(page, "town").locator(".sd-dropdown").tap()
    await see(page.locator(".sv-popup"), "geladen...")
    await page.context.set_offline(False)
    # The last of the 51 is alone on the third page.
    for label in ("Town 29", "Town 8"):
        await expect(page.get_by_role("option", name=label)).to_be_attached()
        await page.get_by_role("option").last.scroll_into_view_if_needed()
    await page.get_by_role("option", name="Town 9").tap()
    for name, search, label in (("town", "munch", "München"), ("route", "n 39", "Town 39")):
        await question(page, name).locator(".sd-dropdown").tap()
        await page.locator(".sv-popup input:visible").fill(search)
        await expect(page.get_by_role("option", name="Town 0")).to_have_count(0)
        await page.get_by_role("option", name=label).tap()
    await attach(page, "permit", "permit.png")
    await shows_picture(page, "permit")
    await field(page, "who").fill("Ana")
    await see(page, "Gespeichert")
    await page.reload()
    await expect(question(page, "town")).to_contain_text("München")
    await shows_picture(page, "permit")
    await check_screen(page, "field-themed")
    await page.get_by_label("Sprache").select_option("en")
    await expect(question(page, "town")).to_contain_text("Munich")
    await button(page, "Next").click()
    await expect(button(page, "Complete")).to_have_css("background-color", "rgb(120, 30, 150)")

    # More than local storage takes.
    large = PIXEL + bytes(4_200_000)
    await page.context.set_offline(True)
    await attach(page, "photo", "wall.png", large)
    await shows_picture(page, "photo")
    await draw(page)
    await see(page, "Not saved yet. You are offline.")
    await button(page, "Complete").click()
    await see(page, "Not sent yet. You are offline.")
    await see(page, "kept on this device")
    await check_screen(page, "field-offline")
    await page.route("**/graphql", lambda route: route.abort())
    await page.context.set_offline(False)
    await page.reload()
    await see(page, "could not be loaded")
    await page.unroute_all()
    await see(page, "Thank you")
    await check_screen(page, "field-thanks")

    ((phase, answers),) = (item.values() for item in await stored(staff, form))
    files = [answers.pop(name) for name in ("permit", "photo")]
    addresses = [answers.pop("signed"), *(file["content"] for (file,) in files)]
    assert [address.split("/")[3] for address in addresses] == ["uploads"] * 3
    assert phase == "COMPLETED"
    assert answers == {"town": "muc", "route": [{"stop": "t39"}], "host": {"who": "Ana"}}
    assert (await sizes_of_uploads(staff, form))[0]["wall.png"] == len(large)
    assert "Ana" not in await storage(page)
    assert await page.evaluate("indexedDB.databases()") == []

    await page.evaluate("history.replaceState(null, '', '?lang=de')")
    await button(page, "View or print your answers").click()
    await expect(question(page, "town")).to_contain_text("München")
    await shows_picture(page, "photo")
    is_inked = "c => new Set(c.getContext('2d').getImageData(0, 0, 300, 200).data).size > 2"
    await eventually(lambda: page.locator("canvas").evaluate(is_inked))
    await expect(button(page, "Drucken")).to_be_visible()
    await page.emulate_media(media="print")
    await expect(button(page, "Drucken")).to_be_hidden()
    await check_widths(page, "field-print")


async def test_answers_outlast_tokens_deletion_and_closing_times(staff, page, clock):
    first = {"elements": [*questions("age")["elements"], PHOTO]}
    definition = {"screenOutIf": "{age} < 18", "pages": [first, questions("b")]}
    form = await staff.live_form(definition)
    form = await staff.update_form(form, resumeHours=1, opensAt="2026-03-01T13:00:00Z")
    await page.clock.set_fixed_time(clock.now)

    async def wait(hours):
        clock.advance(hours=hours)
        await page.clock.set_fixed_time(clock.now)
        await staff.renew()

    async def lose_reply(route):
        await route.fetch()
        await route.abort()

    await page.goto(form["url"])
    await see(page, "not open yet")
    await expect(page.locator("time")).to_contain_text("1 March 2026")
    await check_widths(page, "field-not-open")
    await wait(1)
    await page.reload()
    await attach(page, "photo", "me.png")
    await shows_picture(page, "photo")
    await field(page, "age").fill("40")
    await button(page, "Next").click()
    await saved(page)

    # The token expires under an open page, and the reply that brings the next one is lost.
    await wait(2)
    await page.route("**/graphql", lose_reply, times=1)
    await field(page, "b").fill("late")
    await see(page, "Not saved yet")
    await field(page, "b").fill("later")
    await saved(page)
    assert len(await stored(staff, form)) == 1

    # It expires again while the page is closed, and the form closes for a time.
    await page.goto("about:blank")
    await wait(2)
    await page.goto(form["url"])
    await resume(page)
    await expect(field(page, "b")).to_have_value("later")
    assert await sizes_of_uploads(staff, form) == [{"me.png": len(PIXEL)}]
    form = await staff.update_form(form, closesAt=(clock.now - timedelta(minutes=1)).isoformat())
    await field(page, "b").fill("too late")
    await see(page, "This form has closed, and takes no more answers.")
    # Another width must not wipe the text in the field.
    await check_widths(page, "field-closed")
    await page.reload()
    await see(page, "in case it opens again")
    form = await staff.update_form(form, closesAt=None)

    # Someone who has begun may go on with a full form.
    await staff.succeed("createQuota", "quota", "id", formId=form["id"], name="All", limit=1)
    await page.reload()
    await expect(field(page, "b")).to_have_value("too late")
    await saved(page)
    current = (await staff.submissions(form))["items"][0]
    await staff.submit(form, {"age": "50"})
    await page.reload()
    await expect(field(page, "b")).to_have_value("too late")

    await staff.mutate("eraseSubmission", **current)
    await field(page, "b").fill("on screen")
    await see(page, "has been deleted")
    assert await storage(page) == "{}"
    await button(page, "Save as a new response").click()
    await saved(page)
    assert (await stored(staff, form))[0]["answers"]["b"] == "on screen"
    await button(page, "Previous").click()
    await field(page, "age").fill("17")
    await button(page, "Next").click()
    await see(page, "doesn't apply to you")
    await check_widths(page, "field-screened-out")
    newest = (await staff.submissions(form, "items { collectionStatus answers }"))["items"][0]
    assert (newest["collectionStatus"], newest["answers"]["age"]) == ("screen_out", "17")

    count = len(await stored(staff, form))
    await page.evaluate("localStorage.clear()")
    await page.reload()
    await see(page, "This form is full")
    assert len(await stored(staff, form)) == count


async def test_links_and_changes_after_completion(staff, page):
    pages = [{"elements": [*questions("a")["elements"], PHOTO]}, questions("b")]
    form = await staff.live_form({"title": "Claim", "pages": pages}, answerChecking="OFF")
    planted = [{"name": "x.png", "type": "image/png", "content": "https://tracker.test/x.png"}]
    response = await staff.submit(form, {"a": "one", "b": "two", "photo": planted})
    urls = []
    page.on("request", lambda request: urls.append(request.url))

    async def follow_link(*grants):
        made = await staff.mutate(
            "createSubmissionLink", "url link { id }", submissionId=response["id"], grants=grants
        )
        await page.goto(made["url"])
        return made["link"]

    await follow_link("VIEW", "EXPORT")
    await expect(field(page, "b")).to_have_value("two")
    await expect(field(page, "a")).not_to_be_editable()
    await expect(button(page, "Change the answers")).to_have_count(0)
    await expect(page.locator("[href*=tracker], [src*=tracker]")).to_have_count(0)
    await check_widths(page, "field-view-link")
    async with page.expect_download() as download:
        await button(page, "Download").click()
    assert (await download.value).suggested_filename.endswith(".zip")

    link = await follow_link("VIEW", "EDIT")
    await button(page, "Change the answers").click()
    await expect(button(page, "Next")).to_be_visible()
    await field(page, "a").fill("changed")
    await attach(page, "photo", "receipt.png")
    await shows_picture(page, "photo")
    await see(page, "Changes not sent yet")
    await button(page, "Next").click()
    assert (await stored(staff, form))[0]["answers"]["a"] == "one"
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert (await stored(staff, form))[0]["answers"]["a"] == "changed"
    assert await storage(page) == "{}"
    assert [url for url in urls if "tracker" in url] == []
    await staff.mutate("revokeSubmissionLink", **link)
    await page.reload()
    await see(page, "This link no longer works")

    await staff.succeed(
        "updateTenant", "tenant", "id", id=str(staff.tenant_id), resumesAfterCompletion=True
    )
    form = await staff.live_form(questions("a"))
    await page.goto(form["url"])
    await field(page, "a").fill("first thought")
    await button(page, "Complete").click()
    await see(page, "Thank you")
    await page.reload()
    await see(page, "You can still change it")
    await check_widths(page, "field-amendable")
    await button(page, "Change the answers").click()
    await field(page, "a").fill("second thought")
    await page.reload()
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert await stored(staff, form) == [{"phase": "COMPLETED", "answers": {"a": "second thought"}}]


STAND_IN_SCRIPT = """{
    let count = 0;
    window.grecaptcha = { ready: (go) => go(), execute: async (key) => `${key}-${++count}` };
    window.turnstile = {
        render: (_, { sitekey, callback }) => setTimeout(callback, 0, `${sitekey}-${++count}`),
        remove: () => {},
    };
}"""
HOST_PAGE = """<html lang="en"><title>A host</title><body style="margin: 0"><script>
    window.heard = [];
    onmessage = ({ data }) => {
        heard.push(data);
        if (data.height) document.querySelector("iframe").height = data.height;
    };
</script><iframe title="The form" width="100%" style="border: 0"></iframe>"""
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
"""


@asynccontextmanager
async def other_site():
    """Embeds a form, and stands in for a CAPTCHA service that takes only a page's second token."""

    async def app(scope, receive, send):
        if scope["path"].endswith("/siteverify"):
            (token,) = parse_qs((await Request(scope, receive).body()).decode())["response"]
            reply = JSONResponse({"success": token == "key-2"})
        elif scope["path"].endswith("/api.js"):
            reply = Response(STAND_IN_SCRIPT, media_type="text/javascript")
        else:
            reply = HTMLResponse(HOST_PAGE)
        await reply(scope, receive, send)

    with socket.create_server((LOOPBACK, 0)) as listener:
        async with serve_app(app, listener):
            yield f"http://{LOOPBACK}:{listener.getsockname()[1]}"


async def test_an_embedded_form_with_a_captcha_and_no_storage(page, clock, tmp_path):
    await page.add_init_script(BLOCK_STORAGE)
    frame = page.frame_locator("iframe")
    definition = {"pages": [questions("a", "b", "c", "d"), questions("e")]}

    async def grows_to(condition):
        await page.wait_for_function(f"document.querySelector('iframe').height {condition}")

    for provider in ("recaptcha", "turnstile"):
        captcha = {"captcha_provider": provider, "captcha_site_key": "key", "captcha_secret": "s"}
        async with (
            other_site() as url,
            run_site(clock, data_dir=tmp_path, reporting=False, captcha_url=url, **captcha) as site,
        ):
            staff = await site.add_user()
            form = await staff.update_form(await staff.live_form(definition), requiresCaptcha=True)
            await page.goto(url)
            await page.locator("iframe").evaluate("(frame, url) => frame.src = url", form["url"])
            await field(frame, "a").fill("secret")
            await grows_to("> 600")
            await check_screen(page, "field-embedded")
            await button(frame, "Next").click()
            await grows_to("< 400")
            await button(frame, "Complete").click()
            await see(frame, "We couldn't confirm that you are a person.")
            await button(frame, "Send again").click()
            await see(frame, "Thank you")

            await page.wait_for_function("heard.some(({ type }) => type == 'formgate:completed')")
            heard = await page.evaluate("heard")
            assert {(message["type"], *message) for message in heard} == {
                ("formgate:resize", "type", "height"),
                ("formgate:scroll", "type"),
                ("formgate:completed", "type"),
            }
            assert await stored(staff, form) == [{"phase": "COMPLETED", "answers": {"a": "secret"}}]
            await page.goto("about:blank")
