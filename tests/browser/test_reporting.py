import asyncio
import json
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from tests.browser.conference import conference
from tests.browser.steps import PHONE, button, check_screen, field, link, see, sign_in
from tests.support.api import ADMIN_ENV, csv_rows, open_api, questions
from tests.support.process import serve

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def address(server, form, screen="responses", **query):
    return f"{server.url}/forms/{form['id']}/{screen}?{urlencode(query)}"


def combobox(scope, name):
    return scope.get_by_role("combobox", name=name, exact=True)


def card(page, title):
    return page.get_by_role("region", name=title)


def figure(scope, name):
    return scope.get_by_role("group", name=name, exact=True).locator("p").last


async def pick(page, control, option):
    await control.click()
    await page.get_by_role("option", name=option, exact=True).locator("visible=true").click()


async def listed(page, *names):
    await expect(page.locator("td[data-question=name]")).to_have_text(list(names))


async def add_condition(page, question, operator):
    """Returns the input for its value."""
    conditions = page.get_by_role("group", name="Condition")
    before = await conditions.count()
    await button(page, "Filter by answer").click()
    condition = conditions.nth(before)
    await pick(page, combobox(condition, "Question"), question)
    await combobox(condition, "Operator").select_option(label=operator)
    return condition.get_by_label("Value", exact=True).first


async def manage_views(page, action):
    await button(page, "Manage views").click()
    await page.get_by_role("menuitem", name=action).click()


async def test_exports_with_a_preset_and_from_the_history(api, new_page, server):
    form = await conference(api)
    hub = await sign_in(await new_page(timezone_id="Asia/Tokyo"), address(server, form))
    await button(hub, "Export").click()
    await see(hub, "Exports the 4 completed responses that the filters show, and leaves out 1")
    await combobox(hub, "Preset").select_option(label="SPSS")
    await expect(combobox(hub, "Time zone")).to_have_value("Asia/Tokyo")
    await expect(combobox(hub, "Format")).to_have_value("SPSS")
    await expect(hub.get_by_label("Raw CSV")).to_have_count(0)
    await combobox(hub, "Preset").select_option(label="None")
    await expect(combobox(hub, "Time zone")).to_have_value("Asia/Tokyo")

    await combobox(hub, "Headers").select_option(label="Question titles")
    await button(hub, "Save as a preset").click()
    await field(hub, "Name of the preset").fill(MARKUP)
    await hub.keyboard.press("Enter")
    await expect(combobox(hub, "Preset").locator(":checked")).to_have_text(MARKUP)
    await combobox(hub, "Choices").select_option(label="Labels")
    await field(hub, "Language").fill("de")
    await hub.get_by_label("Include set-aside answers").check()
    await button(hub, "Update preset").click()
    await expect(button(hub, "Update preset")).to_have_count(0)

    await hub.reload()
    await button(hub, "Export").click()
    await combobox(hub, "Preset").select_option(label=MARKUP)
    await pick(hub, combobox(hub, "Questions"), "Your role")
    await hub.keyboard.press("Tab")
    await check_screen(hub, "export-options")
    await button(hub, "Delete").click()
    await button(hub, "Delete preset").click()
    await expect(combobox(hub, "Preset")).not_to_contain_text(MARKUP)
    await button(hub, "Start export").click()
    await see(hub, "4 rows")
    await see(hub, "Leaves out 1 response that wasn't completed (In progress: 1).")

    await hub.reload()
    await button(hub, "Export history").click()
    async with hub.expect_download() as download:
        await button(hub, "Download").click()
    await check_screen(hub, "export-history")
    first, *_ = csv_rows((await (await download.value).path()).read_bytes())
    assert first["Your role"] == "Forschende"
    assert "Your name" not in first
    assert "SetAsideAnswers" in first
    assert any(cell.endswith("+09:00") for cell in first.values())


async def test_the_grid_sorts_and_filters_by_answer(api, hub, server):
    form = await conference(api)
    await api.save(form, {"name": "Tess"}, complete=True, isTest=True)
    await hub.goto(address(server, form))
    await listed(hub, "Eve", "Dev", "Cleo", "Ben", "Ada")
    await button(hub, "Your age").press("Enter")
    await listed(hub, "Ben", "Dev", "Ada", "Cleo", "Eve")
    await button(hub, "Your age").click()
    await listed(hub, "Cleo", "Ada", "Dev", "Ben", "Eve")

    await button(hub, "Columns").click()
    for title in ("Days attended", "When did you book?", "Rate each part", "Guests - Name"):
        await hub.get_by_role("checkbox", name=title, exact=True).click()
    await check_screen(hub, "columns")
    await button(hub, "Apply").click()
    cells = hub.locator("tbody tr").first.locator("td[data-question]")
    await expect(cells).to_have_text(
        ["Cleo", "Researcher", "51", "Talks: Fair; Food: Fair", "Kim | Lou"]
    )

    await (await add_condition(hub, "Your age", "is at least")).fill("24")
    await listed(hub, "Cleo", "Ada", "Dev")
    await pick(hub, await add_condition(hub, "Rate each part - Talks", "is"), "Good")
    await listed(hub, "Ada", "Dev")
    await (await add_condition(hub, "When did you book?", "is before")).fill("2026-04-20")
    await listed(hub, "Ada")
    await pick(hub, await add_condition(hub, "Days attended", "includes any of"), "Tue")
    await hub.reload()
    await listed(hub, "Ada")
    await check_screen(hub, "grid-filtered")

    await hub.goto(address(server, form))
    await combobox(hub, "Test responses").select_option(label="Only tests")
    await listed(hub, "Tess")
    await expect(hub.locator("tbody").get_by_text("Test", exact=True)).to_be_visible()


async def test_a_refused_filter_says_why_and_can_be_mended(api, hub, server):
    form = await conference(api)
    where = json.dumps([{"question": "age", "operator": "EQUALS", "value": "old"}])
    await hub.goto(address(server, form, where=where))
    await expect(hub.get_by_role("alert")).to_contain_text('"age" holds numbers')
    await check_screen(hub, "filter-refused")
    await hub.get_by_label("Value", exact=True).fill("51")
    await listed(hub, "Cleo")
    await expect(hub.get_by_role("alert")).to_have_count(0)


async def test_changes_that_come_faster_than_the_screen_all_count(api, hub, server):
    await hub.goto(address(server, await api.live_form()))
    # Awaiting lets the address change between the clicks, and gives React no turn to draw.
    await button(hub, "Filter by answer").evaluate(
        """async (add) => {
            add.click();
            for (let turn = 0; turn < 1000; turn++) await null;
            add.click();
        }"""
    )
    await expect(hub.get_by_role("group", name="Condition")).to_have_count(2)


async def test_views_are_saved_and_no_change_is_overwritten_unasked(api, hub, server):
    form = await conference(api)
    where = json.dumps([{"question": "role", "operator": "NOT_EQUALS", "value": "stu"}])
    by_name = {"sort": "ANSWER", "question": "name", "direction": "ASC"}
    await hub.goto(address(server, form, where=where, **by_name))
    await listed(hub, "Ada", "Ben", "Cleo", "Eve")
    await manage_views(hub, "Save as a new view")
    await field(hub, "Name").fill(MARKUP)
    await hub.get_by_role("switch", name="Shared").check()
    await button(hub, "Save view").click()
    await expect(combobox(hub, "View").locator("[label=Shared] :checked")).to_have_text(MARKUP)
    await combobox(hub, "View").select_option(label="Default view")
    await listed(hub, "Eve", "Dev", "Cleo", "Ben", "Ada")
    await combobox(hub, "View").select_option(label=MARKUP)
    await listed(hub, "Ada", "Ben", "Cleo", "Eve")
    await expect(button(hub, "Save changes")).to_have_count(0)

    async def stored():
        document = "query($id: ID!) { submissionViews(formId: $id) { id name revision search } }"
        return await api.query(document, id=form["id"])

    async def change_elsewhere(**settings):
        (view,) = await stored()
        changes = {"id": view["id"], "revision": view["revision"], "settings": settings}
        await api.succeed("updateSubmissionView", "view", "id", **changes)

    # The Hub has no control for these phases, and must filter by them all the same.
    await change_elsewhere(filter={"phases": ["ACTIVE", "PENDING"]})
    await hub.reload()
    await button(hub, "Save changes").click()
    await see(hub, "your changes were not saved")
    await check_screen(hub, "view-conflict")
    await button(hub, "Take theirs").click()
    await listed(hub, "Eve")

    await change_elsewhere(search="theirs")
    await hub.get_by_label("Search answers").fill("mine")
    await see(hub, "No response matches")
    await button(hub, "Save changes").click()
    await button(hub, "Save mine").click()
    await expect(hub.get_by_role("dialog")).to_have_count(0)
    await manage_views(hub, "Rename or share")
    await field(hub, "Name").fill("Renamed")
    await button(hub, "Save view").click()
    await expect(combobox(hub, "View").locator(":checked")).to_have_text("Renamed")
    assert [(view["name"], view["search"]) for view in await stored()] == [("Renamed", "mine")]

    await manage_views(hub, "Delete")
    await button(hub, "Delete view").click()
    await expect(combobox(hub, "View").locator("option")).to_have_text(["Default view"])


async def test_the_summary_follows_the_filters_and_new_responses(api, hub, server):
    form = await conference(api)
    await hub.goto(address(server, form, "summary"))
    await expect(figure(hub, "Completion rate")).to_have_text("80%")
    await expect(
        card(hub, "Drop-off").get_by_role("row", name="Your opinion 1 20%")
    ).to_be_visible()
    await expect(
        card(hub, "over time").locator(".recharts-bar-rectangle path").first
    ).to_be_visible()
    await expect(card(hub, "Your role").get_by_role("row", name="Engineer 1 25%")).to_be_visible()
    await expect(figure(card(hub, "Your age"), "Mean")).to_have_text("30")
    await expect(figure(hub, "Net Promoter Score")).to_have_text("+25")
    await expect(card(hub, "Where next?").get_by_role("rowheader")).to_have_text(["Porto", "Oslo"])
    await expect(card(hub, "Guests").get_by_role("row", name="Yes 8 100%")).to_be_visible()
    talks = card(hub, "Rate each part").get_by_role("row", name="Talks").get_by_role("cell")
    await expect(talks).to_have_text(["0 (0%)", "1 (25%)", "3 (75%)", "4"])

    await pick(hub, combobox(hub, "In rows"), "Your role")
    await pick(hub, combobox(hub, "In columns"), "Rate each part - Talks")
    researchers = card(hub, "Compare").get_by_role("row", name="Researcher").get_by_role("cell")
    await expect(researchers).to_have_text(["0 (0%)", "1 (50%)", "1 (50%)", "2"])
    await api.submit(form, {"name": "Finn", "role": "res", "rate": {"talks": 1}})
    await expect(researchers).to_have_text(["1 (33%)", "1 (33%)", "1 (33%)", "3"])
    await expect(card(hub, "Your name").locator("blockquote").first).to_have_text("Finn")
    await hub.set_viewport_size({"width": 1280, "height": 2600})
    await check_screen(hub, "summary")

    await combobox(hub, "Show").select_option("In progress")
    await expect(figure(hub, "Started")).to_have_text("1")
    await link(hub, "Responses").click()
    await listed(hub, "Eve")
    loaded = await hub.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert any("/vendor-react-" in url for url in loaded)
    assert [url for url in loaded if "/vendor-survey-" in url] == []


async def test_others_than_the_completed_count_only_when_asked_for(api, new_page, server):
    age = {"type": "text", "name": "age", "title": "Your age", "inputType": "number", "max": 120}
    form = await api.live_form({"screenOutIf": "{age} < 18", "elements": [age]})
    for years in (30, 40, 3000, 5):
        await api.anonymous.save(form, {"age": years}, complete=True)
    phone = await sign_in(await new_page(**PHONE), address(server, form, "summary"))
    mean = figure(card(phone, "Your age"), "Mean")
    await expect(mean).to_have_text("35")
    await see(card(phone, "Your age"), "2 of 2 answered")
    await expect(figure(phone, "Started")).to_have_text("4")
    await see(phone, "2 completed responses, and leave out 2 (In progress: 1, Screened out: 1).")
    await phone.get_by_role("note").scroll_into_view_if_needed()
    await check_screen(phone, "summary-left-out")

    async def saved_as(name):
        """What a program gets that exports with the view's filter."""
        await manage_views(phone, "Save as a new view")
        await field(phone, "Name").fill(name)
        await button(phone, "Save view").click()
        await expect(combobox(phone, "View").locator(":checked")).to_have_text(name)
        query = "query($id: ID!) { submissionViews(formId: $id) { filter } }"
        view = (await api.query(query, id=form["id"]))[-1]
        return [row["age"] for row in await api.export(form, **view)]

    assert await saved_as("Usual") == ["30", "40"]
    await phone.get_by_label("Include responses that weren't completed").click()
    await expect(mean).to_have_text("25")
    await see(phone, "They leave out 1 value that the form's rules refuse.")
    assert await saved_as("Everyone") == ["30", "40", "3000", "5"]
    await button(phone, "Export").click()
    await see(phone, "Exports the 4 responses that the filters show, including 2 not completed.")
    await check_screen(phone, "export-everyone")
    await phone.get_by_role("dialog").get_by_label("Include responses that weren't").click()
    await see(phone, "Exports the 2 completed responses")

    # As the first release's Hub saved a view in which nobody had touched "Show".
    settings = {"filter": {"phases": ["ACTIVE", "COMPLETED", "CLOSED", "LAPSED"]}}
    await api.mutate("createSubmissionView", formId=form["id"], name="Old", settings=settings)
    await phone.goto(address(server, form, "summary", show="all", counts="all"))
    await expect(mean).to_have_text("25")
    await combobox(phone, "View").select_option(label="Old")
    await expect(mean).to_have_text("35")
    await expect(combobox(phone, "Show")).to_have_value("answered")


async def test_a_slow_summary_is_not_asked_for_again_while_it_runs(api, hub, server):
    form = await api.live_form(questions(*(f"q{number}" for number in range(800))))
    await api.submit(form, {"q799": "first"})
    await hub.goto(address(server, form, "summary"))
    await see(hub, "800 questions")
    await expect(card(hub, "q")).to_have_count(20)
    await hub.get_by_label("Find a question").fill("q799")
    await see(hub, "first")

    held, release = asyncio.Queue(), asyncio.Event()

    async def hold_summaries(route):
        reply = await route.fetch()
        if "query Summary" in route.request.post_data:
            held.put_nowait(route)
            await release.wait()
        await route.fulfill(response=reply)

    await hub.clock.install()
    await hub.route("**/graphql", hold_summaries)
    await api.submit(form, {"q799": "second"})
    await asyncio.wait_for(held.get(), 10)
    for number in range(3):
        await api.submit(form, {"q799": f"later {number}"})
        await hub.clock.run_for(3000)
    assert held.empty()
    release.set()
    # The held reply is from before these, so they take one more request.
    await see(hub, "later 2")


async def test_a_response_has_a_page_that_prints_and_shows_odd_answers_whole(api, hub, server):
    form = await conference(api)
    odd = await api.submit(form, {"name": "Odd", "rate": "str", "guests": ["list"]})
    await hub.goto(address(server, form, show="completed"))
    await hub.locator("tbody tr").nth(1).get_by_role("link").click()
    await button(hub, "Next").click()
    await see(hub.get_by_role("dialog"), "Cleo")
    await button(hub, "Open as a page").click()
    await see(hub.get_by_role("article"), "Cleo")
    await check_screen(hub, "response-page")
    await button(hub, "Previous").click()
    await see(hub.get_by_role("article"), "Dev")
    await link(hub, "← Back to the list").click()
    await expect(combobox(hub, "Show")).to_have_value("completed")

    await hub.goto(address(server, form, f"responses/{odd['id']}"))
    await expect(hub.locator("dt:text-is('Rate each part') + dd")).to_have_text("str")
    await expect(hub.locator("dt:text-is('Guests') + dd")).to_have_text("list")
    await hub.emulate_media(media="print")
    await see(hub, "Conference feedback")
    await expect(hub.get_by_role("button").or_(hub.get_by_role("link"))).to_have_count(0)

    await hub.goto(address(server, await api.live_form(), f"responses/{odd['id']}"))
    await see(hub, "This response does not exist")


async def test_markup_stays_text(api, hub, server):
    choices = [{"value": "a", "text": f"label {MARKUP}"}]
    elements = [
        {"type": "dropdown", "name": "pick", "title": f"title {MARKUP}", "choices": choices},
        {"type": "matrix", "name": "grid", "rows": choices, "columns": choices},
        {"type": "text", "name": "__proto__"},
    ]
    form = await api.live_form({"elements": elements}, answerChecking="OFF")
    await api.submit(form, {"pick": "a", "grid": {"a": "a"}, "__proto__": f"answer {MARKUP}"})
    where = json.dumps([{"question": "pick", "operator": "ANY_OF", "value": ["a"]}])
    for screen in ("responses", "summary"):
        await hub.goto(address(server, form, screen, where=where, down="pick", across="grid__a"))
        for kind in ("title", "label", "answer"):
            await see(hub, f"{kind} {MARKUP}")
        await expect(hub.locator("[onerror], b")).to_have_count(0)


async def test_on_a_phone(api, new_page, server):
    form = await conference(api)
    phone = await sign_in(await new_page(**PHONE), address(server, form))
    await see(phone, "5 responses")
    await check_screen(phone, "grid")
    await pick(phone, await add_condition(phone, "Your role", "is not"), "Student")
    await see(phone, "4 responses")
    await check_screen(phone, "grid-filtered")
    await button(phone, "Columns").click()
    await check_screen(phone, "columns")
    await phone.goto(address(server, form, "summary", down="role", across="recommend"))
    await see(phone, "answered both")
    await phone.set_viewport_size({"width": 360, "height": 3600})
    await check_screen(phone, "summary")


async def test_rows_are_rebuilt_from_the_settings(api, hub, server):
    await hub.goto(address(server, await conference(api), "settings"))
    await button(hub, "Rebuild").click()
    await see(hub, "The rows have been rebuilt")
    await see(hub, "5 up to date")
    await check_screen(hub, "settings-reporting")


async def test_without_the_modules_there_are_filters_and_csv(page, tmp_path):
    off = {"FORMGATE_REPORTING": "false", "FORMGATE_AUDIENCE": "false"}
    async with (
        serve(tmp_path, ADMIN_ENV | off) as server,
        open_api(server.url) as anonymous,
    ):
        form = await conference(await anonymous.sign_in())
        await sign_in(page, address(server, form))
        await (await add_condition(page, "Your name", "contains")).fill("cle")
        await listed(page, "Cleo")
        await expect(link(page, "Summary").or_(combobox(page, "View"))).to_have_count(0)
        await button(page, "Export").click()
        await expect(combobox(page, "Headers")).to_be_visible()
        formats = combobox(page, "Format").locator("option")
        await expect(formats).to_have_text(["CSV", "Attached files (ZIP)"])
        for name in ("Preset", "Profile"):
            await expect(combobox(page, name)).to_have_count(0)
        await expect(page.get_by_label("Include the audience's values")).to_have_count(0)
        await button(page, "Start export").click()
        await see(page, "1 row")
        await page.goto(address(server, form, "campaigns"))
        await see(page, "Audiences are switched off")
        await expect(link(page, "Audience").or_(link(page, "Campaigns"))).to_have_count(0)


async def test_a_summary_names_earlier_labels_and_reads_masks(api, new_page, server):
    def definition(low, high):
        scale = [{"value": 1, "text": low}, {"value": 2, "text": high}]
        rows = [{"value": "a", "text": f"{low} parts"}, "Service"]
        mask = {"maskType": "numeric", "maskSettings": {"saveMaskedValue": True}}
        elements = [
            {"type": "rating", "name": "stay", "title": "Your stay", "rateValues": scale},
            {"type": "matrix", "name": "grid", "title": "Rate us", "rows": rows, "columns": scale},
            {"type": "text", "name": "spent", "title": "Spent"} | mask,
            {"type": "radiogroup", "name": "hue", "title": "Hue", "choices": ["1|Red", "2|Blue"]},
        ]
        return {"elements": elements}

    answers = {"stay": 1, "grid": {"a": 1, "Service": 1}, "hue": "1"}
    form = await api.live_form(definition("Very bad", "Very good"))
    await api.submit(form, answers | {"spent": "4,500"})
    form = await api.update_form(form, definition=definition("Very good", "Very bad"))
    await api.submit(await api.publish(form), answers | {"spent": "500"})

    page = await new_page(**PHONE)
    await sign_in(page, address(server, form, "summary", down="stay", across="hue"))

    stay, earlier = card(page, "Your stay"), "picked it as “Very bad” in version 1"
    await expect(stay.get_by_role("row", name=f"Very good 1 {earlier} 2 100%")).to_be_visible()
    await expect(stay).to_contain_text("no joint mean")
    await expect(card(page, "Rate us").get_by_role("columnheader").first).to_contain_text(
        f"2 {earlier}"
    )
    await expect(card(page, "Rate us")).to_contain_text("Earlier asked as “Very bad parts”")
    await expect(card(page, "Compare")).to_contain_text(f"1 {earlier}")
    await expect(figure(card(page, "Spent"), "Mean")).to_have_text("2,500")
    for title in ("Your stay", "Hue"):
        await expect(card(page, title).get_by_role("group", name="Mean")).to_have_count(0)
    await page.set_viewport_size({"width": 360, "height": 2800})
    await check_screen(page, "summary-relabelled")
