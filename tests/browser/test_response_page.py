"""What one response's page shows, and what becomes of it when a reply is lost or it is erased."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.steps import PHONE, button, check_widths, field, row, see, sign_in, stored
from tests.browser.team import Team
from tests.support.api import questions

pytestmark = pytest.mark.asyncio(loop_scope="session")

MEALS = [{"value": "m1", "text": "Soup"}, {"value": "m2", "text": "Stew"}]
COURSE = {"type": "radiogroup", "name": "course", "title": "Course", "choices": MEALS}
GUEST = [
    {"type": "text", "name": "given", "title": "Guest {panelIndex} of {host}"},
    {"type": "dropdown", "name": "meal", "title": "Meal", "choicesFromQuestion": "menu"},
    {"type": "text", "name": "first_note", "title": "Note"},
    {"type": "text", "name": "second_note", "title": "Note"},
    {"type": "paneldynamic", "name": "days", "title": "Days", "templateElements": [COURSE]},
]
DINNER = {
    "pages": [
        {
            "elements": [
                {"type": "text", "name": "host", "title": "Host"},
                {"type": "checkbox", "name": "menu", "title": "Menu", "choices": MEALS},
                COURSE | {"title": "Late course", "visibleIf": "{host} = 'Night owl'"},
            ]
        },
        {
            "title": "{host}'s table",
            "elements": [
                {"type": "paneldynamic", "name": "guests", "title": "Guests of {host}"}
                | {"templateElements": GUEST}
            ],
        },
    ]
}


@pytest_asyncio.fixture(loop_scope="session")
async def team(api):
    return await Team.found(api, "Dinners")


async def test_every_answer_is_shown_in_the_respondents_words(team, page, server):
    form = await team.admin.live_form(DINNER)
    guest = {"given": "Bo", "meal": "m2", "first_note": "Early", "second_note": "By bus"}
    guests = [guest | {"days": [{"course": "m1"}]}]
    answers = {"host": "Ada", "menu": ["m2"], "course": "m1", "guests": guests, "stray": "<b>"}
    response = await team.admin.submit(form, answers)

    url = f"{server.url}/forms/{form['id']}/responses/{response['id']}"
    await sign_in(page, url, team.admin_email)

    await see(page, "Ada's table")
    await expect(page.locator("dt:text-is('Guests of Ada') + dd p")).to_have_text(
        [
            *("Guest 1 of Ada", "Bo", "Meal", "Stew", "Note", "Early"),
            *("Note (second_note)", "By bus", "Days", "Course", "Soup"),
        ]
    )
    await expect(page.get_by_role("region", name="Set aside").locator("dt, dd")).to_have_text(
        ["Late course", "Soup", "stray", "<b>"]
    )
    await check_widths(page, "response-set-aside")


async def test_an_erased_response_leaves_every_open_screen(team, page, server):
    form = await team.admin.live_form(questions("a"))
    erased, _ = [await team.admin.submit(form, {"a": text}) for text in ("Private", "Kept")]
    responses = f"{server.url}/forms/{form['id']}/responses"
    await sign_in(page, f"{responses}?response={erased['id']}", team.admin_email)
    whole, editor = await page.context.new_page(), await page.context.new_page()
    await whole.goto(f"{responses}/{erased['id']}")
    await editor.goto(f"{responses}/{erased['id']}/edit")
    await see(page.get_by_role("dialog"), "Private")
    await see(whole, "Private")
    await expect(field(editor, "a")).to_have_value("Private")

    await team.admin.mutate("eraseSubmission", id=erased["id"])

    for screen in (page, whole, editor):
        await see(screen, "This response does not exist.")
        await expect(screen.get_by_text("Private", exact=True)).to_have_count(0)
    await page.keyboard.press("Escape")
    await expect(row(page, "Kept")).to_be_visible()


@pytest.mark.parametrize("second_try", ["First", "Corrected"])
async def test_an_entry_whose_reply_is_lost_is_stored_once(team, new_page, server, second_try):
    form, page = await team.admin.live_form(questions("a")), await new_page(**PHONE)
    await sign_in(page, f"{server.url}/forms/{form['id']}/responses/new", team.admin_email)
    await field(page, "a").fill("First")

    async def lose_reply(route):
        await route.fetch()
        await route.abort()

    await page.route("**/graphql", lose_reply)
    await button(page, "Save and complete").click()
    await see(page, "could not be reached")
    await page.unroute("**/graphql")
    assert await stored(team.admin, form) == [{"phase": "COMPLETED", "answers": {"a": "First"}}]
    await field(page, "a").fill(second_try)
    await button(page, "Save and complete").click()

    await see(page, "Response saved")
    assert await stored(team.admin, form) == [{"phase": "COMPLETED", "answers": {"a": second_try}}]
