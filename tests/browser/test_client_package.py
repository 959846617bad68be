import asyncio
import json
import shutil
from pathlib import Path

import pytest

from tests.browser.steps import APP_ORIGIN, stored
from tests.support.api import EMAIL, PASSWORD, csv_rows

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.packaging]

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
TOOLS = ROOT / "node_modules/.bin"
MAIN = """
import WebSocket from "ws";
import { run } from "./client_script.js";
console.log(JSON.stringify(await run(...process.argv.slice(2), WebSocket)));
"""
FIRST = [{"type": "text", "name": "dish"}, {"type": "text", "name": "name", "isRequired": True}]
SECOND = [
    {"type": "html", "name": "greeting", "html": "<p onclick='steal()'>{dish}</p>"},
    {"type": "file", "name": "menu"},
]
LUNCH = {"pages": [{"name": "one", "elements": FIRST}, {"name": "two", "elements": SECOND}]}

SEATS = {"type": "text", "name": "seats", "visibleIf": "{plan} = 'pro'"}
UPGRADE = {"elements": [SEATS, {"type": "text", "name": "email"}], "completedHtml": "{seats} seats"}


async def run(*command, cwd):
    process = await asyncio.create_subprocess_exec(
        *command, cwd=cwd, stdout=asyncio.subprocess.PIPE
    )
    output, _ = await process.communicate()
    assert process.returncode == 0, output.decode()
    return output.decode()


async def compile_script(name, folder, *options):
    shutil.copy(HERE / name, folder)
    await run(TOOLS / "tsc", "--strict", "--module", "nodenext", *options, name, cwd=folder)


async def test_the_packed_client_works_in_an_empty_project(server, api, page, tmp_path):
    (tmp_path / "package.json").write_text('{"type": "module"}')
    # Set-up has built it. Building again would rewrite files that the linter may be reading.
    pack = ("npm", "pack", "--silent", "--ignore-scripts", ROOT / "codegen")
    tarball = (await run(*pack, cwd=tmp_path)).strip()
    await run(
        "npm", "install", "--prefer-offline", "--no-audit", f"./{tarball}", "ws@8", cwd=tmp_path
    )
    assert not (tmp_path / "node_modules/react").exists()
    assert not (tmp_path / "node_modules/survey-core").exists()
    await use_main_entry(server, tmp_path)

    # A later SurveyJS than the respondent's page has, so that both are tested.
    (tmp_path / "node_modules/survey-core").symlink_to(ROOT / "node_modules/survey-core-reference")
    await use_survey_entry(server, api, page, tmp_path)


async def use_main_entry(server, folder):
    (folder / "main.js").write_text(MAIN)
    await compile_script("client_script.ts", folder)
    printed = await run("node", "main.js", f"{server.url}/graphql", EMAIL, PASSWORD, cwd=folder)

    result = json.loads(printed)
    assert [row["dish"] for row in csv_rows(result.pop("csv").encode())] == ["soup"]
    assert result == {
        "signedOut": "UNAUTHENTICATED",
        "renewed": [True, True],
        "status": "COMPLETED",
        "invalid": "INVALID",
        "withKey": [3, "COMPLETED", "UNAUTHENTICATED", "UNAUTHENTICATED"],
        "paged": {"order": [3, 2, 1, 0, -1], "pages": 3, "unpageable": "INVALID"},
        "visited": [True, "SESSION_CHANGED", False],
    }


async def use_survey_entry(server, api, page, folder):
    await compile_script("survey_script.ts", folder, "--skipLibCheck")
    # An app that renders on a server imports it there too.
    await run("node", "--input-type=module", "-e", "import '@formgate/client/survey'", cwd=folder)
    await run(TOOLS / "rolldown", "survey_script.js", "--file", "app.js", cwd=folder)
    await page.route("**/app.js", lambda route: route.fulfill(path=folder / "app.js"))
    await page.route("**/app", lambda route: route.fulfill(content_type="text/html", body=""))
    # Chromium asks before a page that it didn't get from loopback may call there.
    await page.context.grant_permissions(["local-network-access"], origin=APP_ORIGIN)
    await page.goto(f"{APP_ORIGIN}/app#{server.url}")
    form = await api.live_form(LUNCH)

    async def step(name, argument=None):
        script = "async ([name, argument]) => (await import('/app.js'))[name](argument)"
        return await asyncio.wait_for(page.evaluate(script, [name, argument]), 20)

    async def connect(**options):
        return await step("connect", {"formCode": form["code"]} | options)

    fresh = {"isResumed": False, "page": "one", "answered": []}
    assert await connect(formCode="missing") == "signedOut"
    assert await connect(resumeToken="wrong") == "deadLink"
    assert await connect(resumeToken="one", linkToken="another") == "INVALID"
    assert await connect() == fresh
    assert await step("answer", "<b>soup</b>") == ["saving", "saved"]
    assert await stored(api, form) == [{"phase": "ACTIVE", "answers": {"dish": "<b>soup</b>"}}]

    await page.reload()
    assert await connect() == {"isResumed": True, "page": "two", "answered": ["dish"]}
    assert await step("greeting") == "<p>&lt;b&gt;soup&lt;/b&gt;</p>"
    left = await step("attachAndLeave", "Soup of the day")
    assert left["state"] == "disconnected"

    # As on another device, which has only the token.
    await page.evaluate("localStorage.clear()")
    resumed = await connect(resumeToken=left["resumeToken"])
    assert resumed == {"isResumed": True, "page": "two", "answered": ["dish", "menu"]}
    assert await step("completeUnchecked") == {
        "states": ["submitting", "invalid"],
        "about": ["name"],
        "shown": ["This question needs an answer."],
        "page": "one",
        "completions": 0,
    }

    [response] = await stored(api, form)
    assert response["answers"]["dish"] == "<b>soup</b>"
    elsewhere = response["answers"] | {"dish": "stew"}
    await api.anonymous.save(form, elsewhere, resumeToken=left["resumeToken"], sequence=50)
    assert await step("type", "Ada") == ["saved", "stew", None]
    assert await step("complete") == {"state": "submitted", "completions": 1}
    assert await page.evaluate("localStorage.length") == 0
    assert await connect(resumeToken=left["resumeToken"]) == "completed"

    [response] = await stored(api, form)
    [menu] = response["answers"].pop("menu")
    assert response == {"phase": "COMPLETED", "answers": {"dish": "stew", "name": "Ada"}}
    assert (await api.http.get(menu["content"], headers=api.headers)).text == "Soup of the day"

    form = await api.live_form(LUNCH)
    await connect()
    await step("answer", "soup")
    # With no option set, a new visit is asked in the browser's own dialog.
    for reply, answered in (("accept", ["dish"]), ("dismiss", [])):
        await page.goto("about:blank")
        await page.goto(f"{APP_ORIGIN}/app#{server.url}")
        page.once("dialog", lambda dialog, reply=reply: getattr(dialog, reply)())
        assert (await connect())["answered"] == answered

    form = await api.live_form(UPGRADE)
    await connect()
    answers = {"seats": "12", "email": "typed@example.com"}
    assert await step("completeAsPro") == {
        "state": {"kind": "submitted", "answers": answers, "setAsideAnswers": {"stray": 1}},
        "closing": "12 seats",
        "isReviewed": True,
    }
    assert await stored(api, form) == [{"phase": "COMPLETED", "answers": answers}]
