"""Calls every root field of the schema as each kind of caller."""

import asyncio

import graphql
import pytest

from tests.support.api import questions

pytestmark = pytest.mark.whole

PUBLIC = {
    "setupRequired",
    "completeSetup",
    "signIn",
    "refreshSession",
    "signOut",
    "publicForm",
    "openSubmission",
    "saveSubmission",
}
# Any signed-in user may use these, and sees their own tenant.
WITHOUT_PERMISSION = {"viewer"}
WITHOUT_ID = WITHOUT_PERMISSION | {"forms", "definitionFindings", "createForm"}
WITHOUT_ID |= {"exportPresets", "createExportPreset"}
WITHOUT_ID |= {"jobs", "webhookEvents", "mailSettings", "mailPreview", "setMailSender"}
WITHOUT_ID |= {"setMailTemplate", "resetMailTemplate", "testMail"}
MISSING_ID = "1"


def arguments(form, submission, job, view, preset, webhook, url):
    """Valid arguments for every field that isn't public."""
    words = {"kind": "TEST", "subject": "Hello", "body": "Hello"}
    return {
        "viewer": {},
        "form": {"id": form},
        "forms": {},
        "definitionFindings": {"definition": {}},
        "submission": {"id": submission},
        "submissions": {"formId": form},
        "job": {"id": job},
        "questions": {"formId": form},
        "exports": {"formId": form},
        "summary": {"formId": form},
        "crosstab": {"formId": form, "rows": "a", "columns": "a"},
        "integrationCounts": {"formId": form},
        "rebuildFlatRows": {"input": {"formId": form}},
        "submissionViews": {"formId": form},
        "createSubmissionView": {"input": {"formId": form, "name": "New", "settings": {}}},
        "updateSubmissionView": {"input": {"id": view, "revision": 1, "settings": {}}},
        "deleteSubmissionView": {"input": {"id": view}},
        "exportPresets": {},
        "createExportPreset": {"input": {"name": "New", "options": {"format": "CSV"}}},
        "startPresetExport": {"input": {"formId": form, "presetId": preset}},
        "updateExportPreset": {"input": {"id": preset, "revision": 1, "name": "Renamed"}},
        "deleteExportPreset": {"input": {"id": preset}},
        "createForm": {"input": {"name": "New", "definition": questions("a")}},
        "updateForm": {"input": {"id": form, "revision": 2, "definition": questions("z")}},
        "publishForm": {"input": {"id": form, "isPublic": False}},
        "startExport": {"input": {"formId": form, "format": "CSV"}},
        "cancelJob": {"input": {"id": job}},
        "retryJob": {"input": {"id": job}},
        "jobs": {},
        "webhook": {"id": webhook},
        "webhooks": {"formId": form},
        "webhookEvents": {},
        "createWebhook": {"input": {"formId": form, "url": url, "events": ["form.updated"]}},
        "updateWebhook": {"input": {"id": webhook, "description": "Changed"}},
        "rotateWebhookSecret": {"input": {"id": webhook}},
        "testWebhook": {"input": {"id": webhook}},
        "replayWebhook": {"input": {"id": webhook, "from": "2026-01-01T00:00:00Z"}},
        "deleteWebhook": {"input": {"id": webhook}},
        "mailSettings": {},
        "mailPreview": words,
        "setMailSender": {"input": {"senderName": "Research"}},
        "setMailTemplate": {"input": words},
        "resetMailTemplate": {"input": {"kind": "TEST"}},
        "testMail": {"input": {}},
        "notifications": {"formId": form},
        "updateNotifications": {"input": {"formId": form, "slackUrl": url}},
        "testSlack": {"input": {"formId": form}},
        "jobProgress": {"id": job},
        "submissionChanged": {"formId": form},
        "deleteForm": {"input": {"id": form}},
    }


@pytest.fixture
async def site(start_site):
    # Without a worker, a job stays as it is unless a caller changes it.
    async with start_site(worker=False) as site:
        yield site


@pytest.fixture
async def form(admin):
    return await admin.live_form(
        {"elements": [{"type": "dropdown", "name": "a", "choices": ["x"]}]}
    )


@pytest.fixture
async def call(anyone):
    """Calls one root field, and returns the first reply."""
    introspection = await anyone.request(graphql.get_introspection_query())
    schema = graphql.build_client_schema(introspection["data"])
    roots = {
        name: (operation, field)
        for operation in ("query", "mutation", "subscription")
        for name, field in getattr(schema, f"{operation}_type").fields.items()
    }

    async def call(client, name, variables):
        operation, field = roots[name]
        declared = ", ".join(f"${arg}: {field.args[arg].type}" for arg in variables)
        passed = ", ".join(f"{arg}: ${arg}" for arg in variables)
        selection = "errors { code }" if operation == "mutation" else "__typename"
        head, field_call = (f"({declared})", f"{name}({passed})") if variables else ("", name)
        async with client.socket() as socket:
            await socket.subscribe(
                f"{operation}{head} {{ {field_call} {{ {selection} }} }}", **variables
            )
            return (await socket.receive())["payload"]

    call.names = set(roots)
    return call


@pytest.fixture
async def calls(admin, form, receiver):
    submission = await admin.submit(form, {"a": "x"})
    view = await admin.succeed(
        "createSubmissionView", "view", "id", formId=form["id"], name="All", settings={}
    )
    preset, *_ = await admin.query("{ exportPresets { id } }")
    made = (form, submission, await admin.start_export(form), view, preset)
    webhook = await admin.webhook(receiver.url())
    return arguments(*(thing["id"] for thing in (*made, webhook)), receiver.url())


def error_code(reply):
    return reply["errors"][0]["extensions"]["code"] if "errors" in reply else None


async def test_every_root_field_is_public_or_has_a_row_here(call, calls):
    assert call.names == PUBLIC | set(calls)


async def test_anonymous_callers_can_use_only_the_public_fields(anyone, call, calls, site):
    before = await site.dump()

    for name in call.names - PUBLIC:
        reply = await call(anyone, name, calls[name])
        assert error_code(reply) == "UNAUTHENTICATED", name
        assert not any((reply["data"] or {}).values()), name
    assert await site.dump() == before


async def test_a_user_without_the_permission_is_forbidden(admin, call, calls, site):
    respondent = await site.add_user("Respondent", beside=admin)
    before = await site.dump()

    for name in call.names - PUBLIC - WITHOUT_PERMISSION:
        assert error_code(await call(respondent, name, calls[name])) == "FORBIDDEN", name
    assert await site.dump() == before


async def test_another_tenants_id_is_like_one_that_does_not_exist(call, calls, site, receiver):
    stranger = await site.add_user()
    missing = arguments(*[MISSING_ID] * 6, receiver.url())
    before = await site.dump()

    for name in call.names - PUBLIC - WITHOUT_ID:
        reply = await call(stranger, name, calls[name])
        assert reply == await call(stranger, name, missing[name]), name
        assert "NOT_FOUND" in str(reply) or reply == {"data": {name: None}}, name
    assert await stranger.query("{ forms { totalCount } }") == {"totalCount": 0}
    assert await site.dump() == before


async def test_the_same_calls_succeed_for_the_owner(admin, call, calls, form, start_site):
    waiting = asyncio.create_task(call(admin, "submissionChanged", calls.pop("submissionChanged")))
    deletion = calls.pop("deleteForm")

    replies = {name: await call(admin, name, variables) for name, variables in calls.items()}
    async with start_site():
        while not waiting.done():
            await admin.open(form)
            await asyncio.wait([waiting], timeout=0.5)
    replies["submissionChanged"] = waiting.result()
    replies["deleteForm"] = await call(admin, "deleteForm", deletion)

    for name, reply in replies.items():
        assert error_code(reply) is None, reply
        result = reply["data"][name]
        assert result, reply
        assert "errors" not in result or result["errors"] == [], reply
