"""Text that is still being typed is saved, but the form's logic sees it only once it is left."""

import pytest
from playwright.async_api import expect

from tests.browser.steps import button, field, resume, saved, see, stored
from tests.support.api import questions

pytestmark = pytest.mark.asyncio(loop_scope="session")

AGE = {"type": "text", "name": "age", "inputType": "number"}
GROUP = {"type": "text", "name": "group", "visible": False, "clearIfInvisible": "none"}
MINOR = {"type": "setvalue", "expression": "{age} < 18", "setToName": "group", "setValue": "minor"}
ESSAY = {"type": "comment", "name": "essay"}
OTHER = {"type": "radiogroup", "name": "q", "choices": ["Java"], "showOtherItem": True}


async def complete(page):
    await button(page, "Complete").click()
    await see(page, "Thank you")


async def test_a_half_typed_number_runs_no_logic(api, page):
    job = {"type": "text", "name": "job", "visibleIf": "{age} >= 18"}
    skip = {"type": "skip", "expression": "{age} < 18", "gotoName": "guardian"}
    form = await api.live_form(
        {
            "clearInvisibleValues": "onHidden",
            "pages": [{"elements": [AGE, GROUP, job]}, questions("guardian")],
            "triggers": [MINOR, skip],
        }
    )
    await page.goto(form["url"])
    age = page.get_by_role("spinbutton")
    await age.press_sequentially("45")
    await age.blur()
    await field(page, "job").fill("kept")
    await age.press("End")
    await age.press("Backspace")
    await saved(page)
    await age.press("6")
    await button(page, "Next").click()
    await complete(page)
    assert await stored(api, form) == [
        {"phase": "COMPLETED", "answers": {"age": 46, "job": "kept"}}
    ]


async def test_other_text_is_not_taken_for_the_choice_that_it_starts_with(api, page):
    form = await api.live_form({"storeOthersAsComment": False, "elements": [OTHER]})
    await page.goto(form["url"])
    await page.get_by_text("Other").click()
    await page.get_by_role("textbox").press_sequentially("Java")
    await saved(page)
    await page.keyboard.type("Script")
    await complete(page)
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": {"q": "JavaScript"}}]


async def test_an_author_can_ask_for_logic_on_every_key(api, page):
    definition = questions("a", "b") | {"textUpdateMode": "onTyping"}
    definition["elements"][1]["visibleIf"] = "{a} notempty"
    await page.goto((await api.live_form(definition))["url"])
    await field(page, "a").press("x")
    await expect(field(page, "b")).to_be_visible()


async def test_text_in_any_kind_of_field_is_saved_before_it_is_left(api, page):
    cell = {"name": "c", "cellType": "comment"}
    elements = [
        ESSAY | {"valueName": "story"},
        {"type": "rating", "name": "stars", "showCommentArea": True},
        {"type": "multipletext", "name": "phones", "items": [{"name": "home"}]},
        {"type": "paneldynamic", "name": "p", "panelCount": 2, "templateElements": [ESSAY]},
        {"type": "matrixdropdown", "name": "m", "rows": [7], "columns": [cell]},
        OTHER | {"type": "checkbox", "storeOthersAsComment": False, "defaultValue": ["Java"]},
    ]
    expected = {
        "story": "essay",
        "stars-Comment": "stars",
        "phones": {"home": "phones"},
        "p": [{}, {"essay": "p"}],
        "m": {"7": {"c": "m"}},
        "q": ["Java", "q"],
    }
    form = await api.live_form({"elements": elements})
    await page.goto(form["url"])
    await page.get_by_text("Other").click()

    for element, (key, value) in zip(elements, expected.items(), strict=True):
        name = element["name"]
        box = page.locator(f'[data-name="{name}"]').first.get_by_role("textbox").last
        await box.fill(name)
        await saved(page)
        await expect(box).to_be_focused()
        await expect(box).to_have_value(name)
        assert (await stored(api, form))[0]["answers"][key] == value
    await page.reload()
    await complete(page)
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": expected}]


async def test_text_from_a_discarded_page_meets_the_logic_on_resuming(api, page, new_page):
    form = await api.live_form({"elements": [AGE, GROUP], "triggers": [MINOR]})
    await page.goto(form["url"])
    await page.get_by_role("spinbutton").fill("17")
    await saved(page)
    assert await stored(api, form) == [{"phase": "ACTIVE", "answers": {"age": 17}}]

    # A copy of the storage is what a page leaves that gets no event as it goes.
    revived = await new_page(storage_state=await page.context.storage_state())
    await revived.goto(form["url"])
    await resume(revived)
    await complete(revived)
    assert await stored(api, form) == [
        {"phase": "COMPLETED", "answers": {"age": 17, "group": "minor"}}
    ]


async def test_text_being_typed_when_time_runs_out_is_sent(api, page):
    form = await api.live_form({"timeLimit": 60, "showTimer": True, "elements": [ESSAY]})
    await page.clock.install()
    await page.goto(form["url"])
    await field(page, "essay").fill("mid-sent")
    await saved(page)
    await page.clock.run_for(61_000)
    await see(page, "Thank you")
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": {"essay": "mid-sent"}}]


# The page keeps its model to itself, so this takes it from React, as a host page would hold it.
SET_VARIABLE = """(root, value) => {
    let fiber = root[Object.keys(root).find((key) => key.startsWith("__reactFiber"))];
    while (!fiber.memoizedProps?.survey) fiber = fiber.return;
    fiber.memoizedProps.survey.setVariable("plan", value);
}"""


async def test_a_host_pages_variable_erases_no_typing(api, page):
    elements = [
        {"type": "text", "name": "seats", "visibleIf": "{plan} = 'pro'"},
        {
            "type": "text",
            "name": "team",
            "description": "On {plan}",
            "requiredIf": "{plan} = 'pro'",
        },
    ]
    form = await api.live_form({"elements": elements, "showQuestionNumbers": True})
    await page.goto(form["url"])
    await field(page, "team").press_sequentially("Half")
    await page.locator(".survey").evaluate(SET_VARIABLE, "pro")
    await expect(field(page, "seats")).to_be_visible()
    await page.keyboard.type(" typed")
    await field(page, "seats").fill("12")
    await page.route("**/graphql", lambda route: route.abort())
    await button(page, "Complete").click()
    await see(page, "Not sent yet")

    # The completion goes on loading, before a host page could set its variable again.
    await page.reload()
    await see(page, "could not be loaded")
    await page.unroute_all()
    await see(page, "Thank you")
    assert (await stored(api, form))[0]["answers"] == {"seats": "12", "team": "Half typed"}


async def test_a_host_pages_variable_erases_no_masked_typing(api, page):
    mask = {"maskType": "pattern", "maskSettings": {"pattern": "99-99"}}
    code = {"type": "text", "name": "code", "requiredIf": "{plan} = 'pro'"} | mask
    form = await api.live_form({"elements": [code]})
    await page.goto(form["url"])
    await field(page, "code").press_sequentially("123")
    await page.locator(".survey").evaluate(SET_VARIABLE, "pro")
    await see(page, "*")
    await page.keyboard.type("4")
    await complete(page)
    assert (await stored(api, form))[0]["answers"] == {"code": "1234"}
