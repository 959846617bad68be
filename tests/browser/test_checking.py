import json

import pytest
from playwright.async_api import expect

from tests.browser.steps import (
    PHONE,
    button,
    check_screen,
    field,
    link,
    saved,
    see,
    stored,
    write_json,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

AGE = {"type": "text", "name": "age", "title": "Age", "inputType": "number", "min": 18}
ZIP = {"type": "text", "name": "zip", "isRequired": True}
WITHDRAWABLE = [
    {"type": "radiogroup", "name": "k", "choices": ["yes", "no"]},
    {"type": "text", "name": "n", "visibleIf": "{k} = 'yes'"},
    {"type": "text", "name": "ok", "visibleIf": "{n} notempty"},
]


def question(page, name):
    return page.locator(f'[data-name="{name}"]')


async def skip_validation(page):
    """Serves the page a definition without the rules that the server has."""

    async def answer(route):
        reply = await route.fetch()
        body = (await reply.text()).replace('"isRequired"', '"_"').replace('"min"', '"_"')
        await route.fulfill(response=reply, body=body)

    # The first request asks whether the form is open.
    await page.route("**/graphql", answer, times=2)


async def test_the_servers_errors_show_at_their_questions(api, new_page):
    columns = [ZIP | {"name": "city", "cellType": "text"}]
    first = [
        AGE | {"valueName": "years"},
        {"type": "paneldynamic", "name": "parcels", "panelCount": 2, "templateElements": [ZIP]},
        {"type": "matrixdropdown", "name": "stops", "rows": ["last"], "columns": columns},
        {"type": "multipletext", "name": "phones", "items": [ZIP | {"name": "home"}]},
    ]
    last = [{"type": "text", "name": "note"}]
    form = await api.live_form({"pages": [{"elements": first}, {"elements": last}]})
    page = await new_page(**PHONE)
    await skip_validation(page)
    await page.goto(form["url"])
    await page.get_by_role("spinbutton").fill("17")
    await field(page, "zip").first.fill("1000")
    await button(page, "Next").click()
    await field(page, "note").fill("kept")
    await button(page, "Complete").click()

    await see(page, "Some answers need another look")
    await expect(question(page, "age")).to_contain_text("Enter 18 or more.")
    await expect(question(page, "zip").first).not_to_contain_text("needs an answer")
    for place in (question(page, "zip").last, question(page, "stops"), question(page, "phones")):
        await expect(place).to_contain_text("This question needs an answer.")
    await check_screen(page, "respond-invalid")
    partial = {"years": 17, "parcels": [{"zip": "1000"}, {}], "note": "kept"}
    assert await stored(api, form) == [{"phase": "ACTIVE", "answers": partial}]

    await page.get_by_role("spinbutton").fill("18")
    await page.keyboard.press("Tab")
    await expect(question(page, "age")).not_to_contain_text("Enter 18")
    # On a phone an item's box opens when its label is tapped.
    await page.get_by_text("home").tap()
    for name in ("phones", "zip", "stops"):
        await question(page, name).last.get_by_role("textbox").fill("2000")
    await button(page, "Next").click()
    await button(page, "Complete").click()
    await see(page, "Thank you")


async def test_a_question_that_a_hidden_answer_kept_out_of_sight_is_revealed(api, page):
    elements = [
        {"type": "text", "name": "a"},
        {"type": "text", "name": "b", "visibleIf": "{a} empty"},
        ZIP | {"visibleIf": "{b} empty"},
    ]
    form = await api.live_form({"elements": elements})
    await page.goto(form["url"])
    await field(page, "b").fill("withdrawn")
    await field(page, "a").fill("final")
    await page.keyboard.press("Tab")
    # Its leaving moves the button.
    await expect(question(page, "b")).to_have_count(0)
    await button(page, "Complete").click()

    await expect(question(page, "zip")).to_contain_text("This question needs an answer.")
    await field(page, "zip").fill("1000")
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert await stored(api, form) == [
        {"phase": "COMPLETED", "answers": {"a": "final", "zip": "1000"}}
    ]


async def withdraw(page):
    """Leaves `ok` on screen, though it hangs on the answer to `n`, which is hidden."""
    await page.get_by_text("yes", exact=True).click()
    for name in ("n", "ok"):
        await field(page, name).fill(f"{name} text")
        await field(page, name).blur()
    await page.get_by_text("no", exact=True).click()


async def test_a_refusal_shows_the_form_as_the_server_sees_it(api, page):
    choices = ["p", {"value": "q", "visibleIf": "{n} notempty"}]
    pick = {"type": "radiogroup", "name": "pick", "isRequired": True, "choices": choices}
    form = await api.live_form({"elements": [*WITHDRAWABLE, pick]})
    await page.goto(form["url"])
    await withdraw(page)
    await page.get_by_text("q", exact=True).click()
    async with page.expect_response(
        lambda reply: '"answers":{"k":"no","ok":"ok text"}' in (reply.request.post_data or "")
    ):
        await button(page, "Complete").click()

    await expect(question(page, "pick")).to_contain_text("This question needs an answer.")
    await expect(page.get_by_text("q", exact=True)).to_be_hidden()
    await expect(field(page, "ok")).to_be_hidden()
    await check_screen(page, "respond-withdrawn")
    await page.get_by_text("p", exact=True).click()
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": {"k": "no", "pick": "p"}}]


async def test_a_refusal_leaves_hidden_answers_that_steer_nothing_saved(api, page):
    form = await api.live_form({"elements": [*WITHDRAWABLE[:2], ZIP]})
    await skip_validation(page)
    await page.goto(form["url"])
    await page.get_by_text("yes", exact=True).click()
    await field(page, "n").fill("essay")
    await page.get_by_text("no", exact=True).click()
    await saved(page)
    async with page.expect_response(lambda reply: "essay" in (reply.request.post_data or "")):
        await button(page, "Complete").click()

    await see(page, "Some answers need another look")
    assert await stored(api, form) == [{"phase": "ACTIVE", "answers": {"k": "no", "n": "essay"}}]


@pytest.mark.parametrize(("checking", "kept"), [("ENFORCE", {}), ("OFF", {"ok": "ok text"})])
async def test_an_answer_that_hangs_on_a_withdrawn_one_holds_nothing_up(api, page, checking, kept):
    inner = [AGE, {"type": "text", "name": "job", "visibleIf": "{k} = 'yes'"}]
    rows = {"type": "paneldynamic", "name": "rows", "templateElements": inner}
    elements = [*WITHDRAWABLE, rows | {"defaultValue": [{"age": 20, "job": "withdrawn"}]}]
    form = await api.live_form({"elements": elements}, answerChecking=checking)
    await page.goto(form["url"])
    await withdraw(page)
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert (await stored(api, form))[0]["answers"] == {"k": "no", "rows": [{"age": 20}], **kept}


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"questionsOnPageMode": "questionPerPage"},
        {"questionsOnPageMode": "inputPerPage"},
        {"questionsOnPageMode": "singlePage"},
        {"showPreviewBeforeComplete": True},
    ],
    ids=str,
)
async def test_an_error_on_the_start_page_leads_back_to_it(api, page, layout):
    email = {"type": "text", "name": "email", "requiredIf": "{contact} = 'yes'"}
    pages = [{"elements": [email]}, {"elements": [{"type": "text", "name": "contact"}]}]
    form = await api.live_form({"firstPageIsStartPage": True, "pages": pages} | layout)

    async def go_through():
        await button(page, "Start").click()
        await field(page, "contact").fill("yes")
        if "showPreviewBeforeComplete" in layout:
            await button(page, "Preview").click()
        await button(page, "Complete").click()

    await page.goto(form["url"])
    await go_through()
    await expect(question(page, "email")).to_contain_text("This question needs an answer.")
    await check_screen(page, "respond-start-page")
    await field(page, "email").fill("a@example.org")
    await go_through()
    await see(page, "Thank you")
    assert (await stored(api, form))[0]["answers"] == {"email": "a@example.org", "contact": "yes"}


async def test_the_banner_names_errors_that_are_not_on_screen(api, page):
    pages = [{"elements": [ZIP]}, {"elements": [ZIP | {"name": "city", "title": "Your city"}]}]
    form = await api.live_form({"pages": pages})
    await skip_validation(page)
    await page.goto(form["url"])
    await button(page, "Next").click()
    await button(page, "Complete").click()

    await expect(question(page, "zip")).to_contain_text("This question needs an answer.")
    await see(page, "Your city: This question needs an answer.")
    await button(page, "Next").click()
    await expect(field(page, "Your city")).to_be_visible()
    await see(page, "zip: This question needs an answer.")


async def test_the_editor_lists_findings_and_goes_to_their_place(api, hub, server):
    form = await api.create_form()
    await hub.goto(f"{server.url}/forms/{form['id']}/edit?view=json")
    findings = hub.get_by_role("region", name="Findings")
    await see(findings, "No problems found")
    elements = [AGE | {"visibleIf": "{agee} > 1"}, ZIP | {"requiredIf": "{age} >"}]
    await write_json(hub, json.dumps({"elements": elements}, indent=2))

    await see(findings, "1 error and 1 warning")
    await expect(hub.locator(".cm-lintRange-error")).to_have_text('"{age} >"')
    await findings.get_by_role("button", name="Nothing here is called {agee}").click()
    assert await hub.evaluate("getSelection().toString()") == '"{agee} > 1"'
    await see(findings, "Line 9, column 20")
    await check_screen(hub, "findings")

    await button(hub, "Publish").click()
    await see(hub.get_by_role("dialog"), "The draft has 1 error and 1 warning")
    await check_screen(hub, "publish-findings")
    await button(hub.get_by_role("dialog"), "Publish").click()
    await see(hub, "Your form is published")


async def test_flagged_responses_are_marked_and_explained(api, hub, server):
    parcels = {"type": "paneldynamic", "name": "p", "title": "Parcels", "templateElements": [ZIP]}
    form = await api.live_form({"elements": [AGE, parcels]})
    await hub.goto(f"{server.url}/forms/{form['id']}/settings")
    await hub.get_by_role("radio", name="Accept and flag").check()
    await check_screen(hub, "settings-checking")
    await button(hub, "Save settings").click()
    await see(hub, "Settings saved")
    await api.submit(form, {"age": 7, "p": [{"zip": "1"}, {}]})
    await api.submit(form, {"age": 70})

    await link(hub, "Responses").click()
    await expect(hub.locator("tbody tr")).to_have_count(2)
    await hub.get_by_label("Show").select_option("Flagged")
    await expect(hub.locator("tbody tr")).to_have_count(1)
    await hub.locator("tbody tr").get_by_role("link").click()
    await see(hub, "Age: Enter 18 or more.")
    await see(hub, "Parcels, row 2, zip: This question needs an answer.")
    await check_screen(hub, "flagged")


async def test_masked_answers_typed_key_by_key_steer_the_form_and_are_stored(api, page):
    def masked(name, mask_type, **settings):
        mask = {"maskType": mask_type, "maskSettings": {"saveMaskedValue": True, **settings}}
        return {"type": "text", "name": name, **mask}

    elements = [
        masked("born", "datetime", pattern="dd/mm/yyyy"),
        masked("rent", "currency", prefix="$"),
        {"type": "text", "name": "job", "visibleIf": "age({born}) >= 18 and {rent} > 1000"},
        {"type": "expression", "name": "yearly", "expression": "{rent} * 12"},
    ]
    form = await api.live_form({"elements": elements})
    await page.goto(form["url"])
    for name, keys in (("born", "25031990"), ("rent", "1200.5")):
        await field(page, name).focus()
        await page.keyboard.press("Home")
        await page.keyboard.type(keys)
        await page.keyboard.press("Tab")
    await field(page, "job").fill("cook")
    await button(page, "Complete").click()

    await see(page, "Thank you")
    answers = {"born": "25/03/1990", "rent": "$1,200.5", "job": "cook", "yearly": 14406}
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": answers}]
