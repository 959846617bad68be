import re

import pytest
from playwright.async_api import expect

from tests.browser.steps import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Each tab, and something that only its successful result holds.
EXAMPLES = {
    "Forms": "totalCount",
    "CreateForm": "revision",
    "Open": "resumeToken",
    "Submissions": "from the test",
    "Export": "PENDING",
    # Its variables are for the reader to fill in.
    "SignIn": "INVALID",
}


async def test_every_example_runs_as_the_hubs_user(api, hub, server):
    form = await api.live_form()
    await api.submit(form, {"a": "from the test"})
    urls = []
    hub.on("request", lambda request: urls.append(request.url))
    await hub.goto(f"{server.url}/graphql")
    result = hub.get_by_label("Result Window")

    async def run(name):
        await button(hub.get_by_label("Select active operation"), name).click()
        await expect(hub.locator(".graphiql-query-editor")).to_contain_text(name)
        await hub.get_by_role("button", name=re.compile("^(Run|Execute)")).first.click()

    for name, expected in EXAMPLES.items():
        await run(name)
        await expect(result).to_contain_text(re.compile(expected.replace(" ", r"\s")))
    await check_screen(hub, "graphiql")

    async with hub.expect_websocket():
        await run("Watch")
    # The protocol doesn't say when a subscription has begun, so answer until one shows.
    for _ in range(50):
        await api.submit(form, {"a": "watched"})
        await hub.wait_for_timeout(200)
        if "watched" in await result.inner_text():
            break
    await expect(result).to_contain_text("watched")
    assert [url for url in urls if not url.startswith((f"{server.url}/", "data:", "blob:"))] == []
