"""What is stored, and shown at the end, is what the final route would have given at once."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.async_api import expect

from tests.browser.steps import button, field, saved, see, stored

pytestmark = pytest.mark.asyncio(loop_scope="session")

GIFT = {"type": "radiogroup", "name": "gift", "choices": ["yes", "no"]}
BOXES = {"type": "text", "name": "boxes", "inputType": "number"}
NOTE = {"type": "text", "name": "note"}
TOTAL = {"name": "total", "expression": "20 + 5 * {boxes}", "includeIntoResult": True}
END = {"type": "complete", "expression": "{gift} = 'no'"}
SKIP = {"type": "skip", "expression": "{gift} = 'no'", "gotoName": "note"}


def order(*second, first=(), **settings):
    pages = [[*first, GIFT], [BOXES, *second], [NOTE | {"description": "You pay {total}."}]]
    return {
        "pages": [{"elements": elements} for elements in pages],
        "calculatedValues": [TOTAL],
        "completedHtml": "You paid {total}.",
    } | settings


async def pick(page, label):
    await page.get_by_text(label, exact=True).click()


async def order_boxes_then_decline(page, form):
    await page.goto(form["url"])
    await pick(page, "yes")
    await button(page, "Next").click()
    await page.get_by_role("spinbutton").fill("4")
    await button(page, "Previous").click()
    await pick(page, "no")


async def answers(api, form):
    [response] = await stored(api, form)
    return response["answers"]


@pytest.mark.parametrize("mode", ["standard", "questionPerPage", "inputPerPage"])
@pytest.mark.parametrize("reloads", [False, True])
async def test_an_answer_that_ends_the_form_clears_later_ones(api, page, mode, reloads):
    form = await api.live_form(order(triggers=[END], questionsOnPageMode=mode))
    await order_boxes_then_decline(page, form)
    if reloads:
        await page.reload()
    await button(page, "Next" if reloads else "Complete").click()
    await see(page, "You paid 20.")
    assert await answers(api, form) == {"gift": "no", "total": 20}


async def test_being_screened_out_clears_later_answers(api, page):
    form = await api.live_form(order(screenOutIf="{gift} = 'no'"))
    await order_boxes_then_decline(page, form)
    await button(page, "Next").click()
    await see(page, "doesn't apply to you")
    assert await answers(api, form) == {"gift": "no", "total": 20}


@pytest.mark.parametrize("mode", ["standard", "questionPerPage"])
async def test_a_skip_clears_at_once_and_going_back_restores(api, page, mode):
    form = await api.live_form(order(triggers=[SKIP], questionsOnPageMode=mode))
    await order_boxes_then_decline(page, form)
    await see(page, "You pay 20.")
    await saved(page)
    assert await answers(api, form) == {"gift": "no", "total": 20}

    await button(page, "Previous").click()
    await page.reload()
    await pick(page, "yes")
    await button(page, "Next").click()
    await expect(page.get_by_role("spinbutton")).to_have_value("4")
    await button(page, "Next").click()
    await button(page, "Complete").click()
    await see(page, "You paid 40.")
    assert await answers(api, form) == {"gift": "yes", "boxes": 4, "total": 40}


async def test_a_page_that_was_passed_over_has_only_what_the_form_gives_it(api, page):
    second = [
        {"type": "text", "name": "colour", "defaultValue": "red", "showCommentArea": True},
        {"type": "text", "name": "to"},
        {"type": "text", "name": "greeting", "setValueExpression": "'Dear ' + {name}"},
        {"type": "text", "name": "campaign", "visible": False, "clearIfInvisible": "none"}
        | {"defaultValue": "spring"},
        {"type": "text", "name": "again", "valueName": "name"},
        {"type": "paneldynamic", "name": "cards", "valueName": "guests"}
        | {"templateElements": [{"type": "text", "name": "card"}]},
    ]
    first = [
        {"type": "text", "name": "name", "defaultValue": "Ada"},
        {"type": "paneldynamic", "name": "guests", "defaultValue": [{"guest": "Bo"}]}
        | {"templateElements": [{"type": "text", "name": "guest"}]},
    ]
    copy = {"type": "copyvalue", "expression": "{gift} = 'no'", "fromName": "name"}
    form = await api.live_form(
        order(*second, first=first, triggers=[copy | {"setToName": "to"}, SKIP])
    )
    await page.goto(form["url"])
    await button(page, "Next").click()
    for name, text in {"colour": "blue", "to": "Cy", "again": "Ada L.", "card": "Hi"}.items():
        await field(page, name).first.fill(text)
    await button(page, "Previous").click()
    await pick(page, "no")
    await button(page, "Complete").click()
    await see(page, "You paid 20.")
    assert await answers(api, form) == {
        "name": "Ada L.",
        "guests": [{"guest": "Bo"}],
        "gift": "no",
        "colour": "red",
        "to": "Ada L.",
        "greeting": "Dear Ada L.",
        "campaign": "spring",
        "total": 20,
    }


@pytest.mark.parametrize("trigger", [END, SKIP], ids=["complete", "skip"])
@pytest.mark.parametrize("goes_back", [False, True])
async def test_a_page_off_the_route_gets_no_rows(api, page, trigger, goes_back):
    count = {"name": "n", "cellType": "text", "defaultValue": 2}
    hidden = count | {"name": "why", "visibleIf": "{row.n} > 5"}
    second = [
        {"type": "matrixdynamic", "name": "items", "rowCount": 1}
        | {"columns": [count | {"totalType": "sum"}, hidden]},
        {"type": "matrixdropdown", "name": "sizes", "rows": ["S"], "columns": [count]},
        {"type": "paneldynamic", "name": "cards", "panelCount": 1}
        | {"templateElements": [NOTE | {"name": "card", "defaultValue": "Hi"}]},
    ]
    total = TOTAL | {"expression": "20 + {items-total.n} + sumInArray({sizes}, 'n')"}
    form = await api.live_form(order(*second, triggers=[trigger], calculatedValues=[total]))
    if goes_back:
        await order_boxes_then_decline(page, form)
    else:
        await page.goto(form["url"])
        await pick(page, "no")
    await button(page, "Complete").click()
    await see(page, "You paid 20.")
    assert await answers(api, form) == {"gift": "no", "items-total": {"n": 0}, "total": 20}


async def test_answers_that_the_ending_rests_on_stay(api, page):
    form = await api.live_form(
        order(triggers=[END | {"expression": "{gift} = 'no' and {boxes} > 3"}])
    )
    await order_boxes_then_decline(page, form)
    await button(page, "Complete").click()
    await see(page, "You paid 40.")
    assert await answers(api, form) == {"gift": "no", "boxes": 4, "total": 40}


async def test_time_running_out_on_an_earlier_page_clears_nothing(api, page):
    form = await api.live_form(order(timeLimit=600, showTimer=True))
    await page.clock.install()
    await order_boxes_then_decline(page, form)
    await page.clock.run_for(601_000)
    await see(page, "You paid 40.")


TIP = {"type": "text", "name": "tip", "inputType": "number", "visibleIf": "{gift} = 'yes'"}
BILL = {
    "elements": [GIFT, TIP, NOTE, {"type": "expression", "name": "due", "expression": "{sum}"}],
    "calculatedValues": [{"name": "sum", "expression": "39.98 + {tip}"}],
}


async def withdraw_tip(page, form, then="Complete"):
    await page.goto(form["url"])
    await field(page, "note").fill("Tom & Jerry #1")
    await pick(page, "yes")
    await page.get_by_role("spinbutton").fill("5")
    await pick(page, "no")
    await button(page, then).click()


async def test_the_preview_leaves_out_a_withdrawn_answer(api, page):
    form = await api.live_form(BILL | {"showPreviewBeforeComplete": True})
    await withdraw_tip(page, form, then="Preview")
    await see(page, "39.98")


@pytest.mark.parametrize("checking", ["ENFORCE", "OFF"])
async def test_the_closing_page_leaves_out_a_withdrawn_answer(api, page, checking):
    generous = {"expression": "{due} > 40", "html": "How generous!"}
    closing = {"completedHtml": "{due} and {sum}.", "completedHtmlOnCondition": [generous]}
    form = await api.live_form(BILL | closing, answerChecking=checking)
    await withdraw_tip(page, form)
    await see(page, "39.98 and 39.98.")
    assert (await answers(api, form))["due"] == 39.98


async def test_the_redirect_has_the_stored_answers(api, page, receiver):
    generous = {"expression": "{due} > 40", "url": receiver.url()}
    url = receiver.url() + "?due={due}&note={note}"
    form = await api.live_form(
        BILL | {"navigateToUrl": url, "navigateToUrlOnCondition": [generous]}
    )
    await page.route(f"{receiver.url()}*", lambda route: route.fulfill(body="Paid"))
    await withdraw_tip(page, form)
    await see(page, "Paid")
    assert parse_qs(urlsplit(page.url).query) == {"due": ["39.98"], "note": ["Tom & Jerry #1"]}


async def test_the_closing_page_has_the_servers_value_where_the_browser_differs(api, page):
    year = {"type": "expression", "name": "year", "expression": "currentYear()"}
    form = await api.live_form(
        {
            "elements": [NOTE, year],
            "calculatedValues": [TOTAL | {"expression": "currentYear() + 1"}],
            "completedHtml": "{year}, {total}.",
        }
    )
    await page.clock.set_fixed_time("2001-06-01")
    await page.goto(form["url"])
    await see(page, "2001")
    await button(page, "Complete").click()
    await expect(page.locator(".sd-completedpage")).to_be_visible()
    kept = await answers(api, form)
    assert kept["year"] > 2001
    await see(page, f"{kept['year']}, {kept['total']}.")
