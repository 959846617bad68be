"""The respondent's page under a finger, on its own and embedded in a longer page."""

import pytest
from playwright.async_api import expect
from starlette.responses import HTMLResponse

from tests.browser.steps import DESKTOP, PHONE, button, check_screen, field, saved, see, stored
from tests.support.api import eventually, questions

pytestmark = pytest.mark.asyncio(loop_scope="session")

NAME = {"type": "text", "name": "name", "isRequired": True}
TOWN = {"type": "dropdown", "name": "town", "choices": [f"Town {n}" for n in range(40)]}
HOST = """<html lang="en"><title>A host</title>
<meta name="viewport" content="width=device-width"><body style="margin: 0">
<div style="height: 620px">A host</div>
<iframe title="The form" src="URL" style="display: block; width: 100%; border: 0"></iframe>
<div style="height: 2000px"></div>
<script>onmessage = ({ data }) => {
    if (data.height) document.querySelector("iframe").style.height = data.height + "px";
};</script>"""


def question(scope, name):
    return scope.locator(f'[data-name="{name}"]')


def filler(prefix, count=10):
    return questions(*(f"{prefix}{n}" for n in range(count)))["elements"]


@pytest.fixture
def embed(api, new_page, receiver):
    async def embed(elements, device=PHONE, **settings):
        form = await api.live_form({"elements": elements} | settings)
        receiver.replies.append(HTMLResponse(HOST.replace("URL", form["url"])))
        page = await new_page(**device)
        await page.goto(receiver.url().replace("127.0.0.1", "lan.test"))
        await page.wait_for_function("document.querySelector('iframe').style.height")
        return form, page, page.frame_locator("iframe")

    return embed


async def is_on_screen(page, locator, least_height=0):
    """Playwright would scroll to it, which a respondent doesn't know to do."""

    async def fits():
        box = await locator.bounding_box()
        room = page.viewport_size["height"] + 8
        return box and box["y"] >= -8 and least_height <= box["height"] <= room - box["y"]

    await eventually(fits)


async def tap_in_place(page, locator):
    box = await locator.bounding_box()
    await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize(
    "elements",
    [[TOWN], [TOWN, *filler("b")], [*filler("a"), TOWN | {"type": "tagbox"}, *filler("b")]],
    ids=["alone", "first", "midway"],
)
async def test_an_embedded_list_opens_on_screen(api, embed, elements):
    form, page, frame = await embed(elements)
    await question(frame, "town").locator(".sd-dropdown").tap()
    await is_on_screen(page, frame.locator(".sv-popup__container:visible"), least_height=300)
    await check_screen(page, f"embedded-list-{len(elements)}")
    option = frame.get_by_role("option", name="Town 2", exact=True)
    await is_on_screen(page, option)
    await tap_in_place(page, option)
    await saved(frame)
    assert (await stored(api, form))[0]["answers"]["town"] in ("Town 2", ["Town 2"])


async def test_an_embedded_list_opens_upwards_at_the_foot_of_a_window(embed):
    _, page, frame = await embed([*filler("a"), TOWN, *filler("b")], DESKTOP)
    box = question(frame, "town").locator(".sd-dropdown")
    await box.evaluate("box => box.scrollIntoView({ block: 'end' })")
    await box.click()
    await is_on_screen(page, frame.locator(".sv-popup__container:visible"), least_height=300)
    await check_screen(page, "embedded-list-upwards")


async def test_an_embedded_forms_warnings_and_dialogs_are_on_screen(embed):
    rows = {"type": "paneldynamic", "name": "rows", "confirmDelete": True}
    rows |= {"templateElements": filler("c", 1), "defaultValue": [{"c0": "x"}]}
    elements = [NAME, *filler("a"), rows, *filler("b")]
    _, page, frame = await embed(elements, timeLimit=900, showTimer=True)
    await button(frame, "Remove").tap()
    await is_on_screen(page, button(frame, "Cancel"))
    await button(frame, "Cancel").tap()
    await is_on_screen(page, frame.locator(".sd-timer"))

    await page.context.set_offline(True)
    await field(frame, "a2").fill("typed")
    await see(frame, "You are offline")
    await is_on_screen(page, frame.locator(".save-problem"))
    await page.evaluate("scrollBy(0, 777)")
    await is_on_screen(page, frame.locator(".save-problem"))
    await check_screen(page, "embedded-offline")
    await page.context.set_offline(False)
    await saved(frame)
    await is_on_screen(page, frame.locator(".save-status"))

    await button(frame, "Complete").tap()
    await is_on_screen(page, frame.get_by_text("Response required"))


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["touch", "mouse"])
@pytest.mark.parametrize("shift", ["error", "condition"])
async def test_a_tap_lands_though_leaving_a_field_moves_the_page(api, new_page, device, shift):
    more = {"type": "comment", "name": "more", "visibleIf": "{name} notempty"}
    pick = {"type": "checkbox", "name": "pick", "choices": ["tea", "cake", "soup"]}
    form = await api.live_form({"elements": [NAME, *[more] * (shift == "condition"), pick]})
    page = await new_page(**device)
    await page.goto(form["url"])
    if shift == "error":
        await button(page, "Complete").click()
        await see(page, "Response required")
    await field(page, "name").press_sequentially("Ada")
    cake = page.get_by_text("cake")
    await (cake.tap() if device is PHONE else cake.click(delay=80))
    await button(page, "Complete").click()
    await see(page, "Thank you")
    assert (await stored(api, form))[0]["answers"] == {"name": "Ada", "pick": ["cake"]}


@pytest.mark.parametrize(
    "versions", [[1.1, 1.2, "1.10"], ["1.10", 1.2, 1.1], [7, "007", "07"]], ids=str
)
async def test_choices_that_are_equal_as_numbers_stay_apart(api, new_page, versions):
    first, _, last = versions
    choices = {"choices": versions}
    cell = {"name": "cell", "cellType": "radiogroup"} | choices
    elements = [
        *(
            {"type": kind, "name": kind} | choices
            for kind in ("radiogroup", "checkbox", "dropdown", "buttongroup")
        ),
        {"type": "rating", "name": "rating", "rateValues": versions},
        {"type": "matrixdynamic", "name": "rows", "rowCount": 1, "columns": [cell]},
        {"type": "paneldynamic", "name": "panels", "panelCount": 1}
        | {"templateElements": [{"type": "radiogroup", "name": "inner"} | choices]},
        {"type": "matrix", "name": "matrix", "rows": ["row"], "columns": versions},
    ]
    form = await api.live_form({"elements": elements, "completedHtml": "Got {dropdown}."})
    page = await new_page(**PHONE)
    await page.goto(form["url"])
    for value in (first, last):
        for name in ("radiogroup", "checkbox", "buttongroup", "rating", "rows", "panels", "matrix"):
            await (
                question(page, name)
                .get_by_text(str(value), exact=True)
                .locator("visible=true")
                .tap()
            )
        await question(page, "dropdown").locator(".sd-dropdown").tap()
        await page.get_by_role("option", name=str(value), exact=True).tap()
    await saved(page)
    await page.reload()
    await expect(question(page, "dropdown")).to_contain_text(str(last))
    await expect(page.locator(".sd-rating__item--selected")).to_have_text([str(last)])
    for name in ("radiogroup", "buttongroup", "rows", "panels", "matrix"):
        await expect(question(page, name).locator("input:checked")).to_have_value(str(last))
    await button(page, "Complete").tap()
    await see(page, f"Got {last}.")
    assert (await stored(api, form))[0]["answers"] == {
        "radiogroup": last,
        "checkbox": [first, last],
        "dropdown": last,
        "buttongroup": last,
        "rating": last,
        "rows": [{"cell": last}],
        "panels": [{"inner": last}],
        "matrix": {"row": last},
    }


async def test_a_tag_box_and_a_ranking_keep_such_choices_apart_too(api, new_page):
    versions = {"choices": [1.1, "1.10", 1.2]}
    ranking = {"type": "ranking", "name": "order", "defaultValue": ["1.10", 1.2, 1.1]} | versions
    form = await api.live_form(
        {"elements": [{"type": "tagbox", "name": "tags"} | versions, ranking]}
    )
    page = await new_page(**PHONE)
    await page.goto(form["url"])
    await question(page, "tags").locator(".sd-dropdown").tap()
    await page.get_by_role("option", name="1.10", exact=True).tap()
    await button(page, "OK").tap()
    await expect(page.locator(".sv-ranking-item__text")).to_have_text(["1.10", "1.2", "1.1"])
    await button(page, "Complete").tap()
    await see(page, "Thank you")
    assert (await stored(api, form))[0]["answers"] == {
        "tags": ["1.10"],
        "order": ["1.10", 1.2, 1.1],
    }
