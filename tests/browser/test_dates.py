"""Days are those that the Hub shows, and a date can be typed key by key."""

import json
from datetime import UTC, datetime

import pytest
import pytest_asyncio
import sqlalchemy as sa
from playwright.async_api import expect

from formgate.persistence import tables
from tests.api.audience.steps import Audience
from tests.browser.steps import (
    PHONE,
    button,
    check_screen,
    downloaded,
    field,
    open_dialog,
    see,
    sign_in,
)
from tests.browser.test_builder import element, outlined, saved_draft
from tests.browser.test_reporting import address, combobox, listed, manage_views
from tests.support.api import csv_rows, questions

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Month and day are alike, as the browser's own language decides which comes first.
# A leading zero leaves the field without a value for a moment.
DAY = "2026-03-03"
KEYS = "03032026"


async def type_date(box, keys):
    """Slowly enough for whatever waits for a pause to happen between the keys."""
    await box.focus()
    for key in keys:
        await box.page.keyboard.press(key, delay=300)


@pytest_asyncio.fixture(loop_scope="session")
async def around_midnight(api, data_dir):
    """In Tokyo, Ben and Cleo came on the day. In UTC, Cleo and Dev did."""
    form = await api.live_form(questions("name"))
    engine = sa.create_engine(f"sqlite:///{data_dir}/formgate.db", poolclass=sa.NullPool)
    for name, day, hour in [("Ada", 2, 14), ("Ben", 2, 15), ("Cleo", 3, 14), ("Dev", 3, 15)]:
        its = tables.submissions.c.id == int((await api.submit(form, {"name": name}))["id"])
        opened = datetime(2026, 3, day, hour, tzinfo=UTC)
        with engine.begin() as connection:
            connection.execute(tables.submissions.update().where(its).values(created_at=opened))
    return form


async def test_typed_days_are_the_browsers_in_the_grid_a_view_and_an_export(
    around_midnight, new_page, server
):
    url = address(server, around_midnight)
    tokyo = await sign_in(await new_page(timezone_id="Asia/Tokyo"), url)
    for end in ("from", "to"):
        await type_date(tokyo.get_by_label(f"Opened {end}"), KEYS)
        await expect(tokyo.get_by_label(f"Opened {end}")).to_have_value(DAY)
    await listed(tokyo, "Cleo", "Ben")
    await manage_views(tokyo, "Save as a new view")
    await field(tokyo, "Name").fill("That day")
    await button(tokyo, "Save view").click()
    await expect(tokyo.get_by_role("dialog")).to_have_count(0)
    await button(tokyo, "Export").click()
    await button(tokyo, "Start export").click()
    rows = csv_rows(await downloaded(tokyo, button(tokyo, "Download").click()))
    assert [(row["name"], row["CreatedAt"][:10]) for row in rows] == [("Ben", DAY), ("Cleo", DAY)]

    london = await sign_in(await new_page(**PHONE, timezone_id="Europe/London"), url)
    await combobox(london, "View").select_option(label="That day")
    await see(london, "Days in Asia/Tokyo")
    await listed(london, "Cleo", "Ben")
    await check_screen(london, "days-elsewhere")
    await button(london, "Use my time zone").click()
    await listed(london, "Dev", "Cleo")


async def test_a_year_is_retyped_in_place_and_a_short_one_is_refused(around_midnight, hub, server):
    await hub.goto(address(server, around_midnight, to="2025-01-01"))
    await see(hub, "No response matches")
    to = hub.get_by_label("Opened to")
    await type_date(to, KEYS)
    await expect(to).to_have_value(DAY)
    await see(hub, "Cleo")

    await type_date(hub.get_by_label("Opened from"), "111126")
    await hub.get_by_label("Search answers").click()
    await see(hub, "Give the year in four digits.")
    await check_screen(hub, "short-year")


async def test_the_audit_logs_days_are_the_browsers(new_page, server):
    # At any time, one of these is on another day than UTC.
    zone = "Pacific/Pago_Pago" if datetime.now(UTC).hour < 11 else "Pacific/Kiritimati"
    page = await sign_in(await new_page(timezone_id=zone), f"{server.url}/workspace/audit")
    await type_date(page.get_by_label("To", exact=True), "11112001")
    await expect(page.get_by_label("To", exact=True)).to_have_value("2001-11-11")
    await see(page, "No entry matches")
    today = await page.evaluate("new Date().toLocaleDateString('sv')")
    for end in ("From", "To"):
        await page.get_by_label(end, exact=True).fill(today)
    await see(page, "Signed in")


@pytest.mark.parametrize(
    ("kind", "before", "keys", "after"),
    [
        ("date", "2030-01-01", KEYS, DAY),
        ("month", "2030-01", ["N", "Tab", *"2026"], "2026-11"),
        ("datetime-local", "2030-01-01T09:00", f"{KEYS}1030", f"{DAY}T10:30"),
    ],
)
async def test_a_condition_on_an_answer_takes_a_typed_date(
    api, hub, server, kind, before, keys, after
):
    definition = questions("name")
    definition["elements"].append({"type": "text", "name": "when", "inputType": kind})
    form = await api.live_form(definition)
    await api.submit(form, {"name": "Ada", "when": before})
    await api.submit(form, {"name": "Ben", "when": after})
    where = json.dumps([{"question": "when", "operator": "EQUALS", "value": before}])
    await hub.goto(address(server, form, where=where))
    await listed(hub, "Ada")

    await type_date(hub.get_by_label("Value", exact=True), keys)

    await expect(hub.get_by_label("Value", exact=True)).to_have_value(after)
    await listed(hub, "Ben")


async def test_settings_the_builder_and_a_person_take_a_typed_date(api, hub, server):
    day = {"type": "text", "name": "d", "inputType": "date", "min": "2020-01-01"}
    later = {"type": "text", "name": "later", "visibleIf": "{d} > '2020-01-01'"}
    form = await api.create_form({"elements": [day, later]})
    await hub.goto(address(server, form, "settings"))
    await type_date(hub.get_by_label("Opens"), f"{KEYS}1030A")
    await expect(hub.get_by_label("Opens")).to_have_value(f"{DAY}T10:30")

    await hub.goto(address(server, form, "edit"))
    await outlined(hub, "d").click()
    await type_date(element(hub).get_by_label("Lowest", exact=True), KEYS)
    await type_date(element(hub).get_by_label("Default answer", exact=True), KEYS)
    await outlined(hub, "later").click()
    await type_date(element(hub).get_by_label("Value", exact=True), KEYS)
    draft = json.dumps(await saved_draft(api, hub, form))
    assert f"{{d}} > '{DAY}'" in draft
    assert f'"min": "{DAY}"' in draft
    assert f'"defaultValue": "{DAY}"' in draft

    audience = Audience(api, form)
    await audience.define("born", "DATE")
    await audience.define("seen", "DATE_TIME")
    await hub.goto(address(server, form, "audience"))
    await open_dialog(hub, "Add a person")
    for name, keys, value in [("born", KEYS, DAY), ("seen", f"{KEYS}1030A", f"{DAY}T10:30")]:
        await type_date(hub.get_by_label(name), keys)
        await expect(hub.get_by_label(name)).to_have_value(value)
