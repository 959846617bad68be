"""A workspace with one of everything that users store, for `record` to keep."""

from tests.api.audience.steps import Audience
from tests.support.api import PASSWORD, eventually

PHOTO = b"\x89PNG a photo"
COST = {"maskType": "numeric", "maskSettings": {"saveMaskedValue": True}}
TRIP = {
    "title": {"default": "Trip", "de": "Reise"},
    "elements": [
        {"type": "text", "name": "name", "title": "Name, in {city}"},
        {"type": "text", "name": "cost", **COST},
        {"type": "dropdown", "name": "town", "dataList": "towns"},
        {"type": "radiogroup", "name": "mood", "choices": [{"value": 1, "text": "Pare"}, 2]},
        {"type": "file", "name": "photo"},
    ],
}


async def fill(site, receiver):
    """Returns the ids and secrets that its users would hold."""
    admin, neighbour = await site.add_user(), await site.add_user()
    await neighbour.submit(await neighbour.live_form(), {"a": "next door"})
    viewer = await site.add_user(["forms.view"], beside=admin)
    await admin.succeed(
        "inviteUser", "invitation", "id", email="new@example.test", roleIds=[viewer.role_id]
    )
    key = await admin.mutate("createApiKey", "secret", name="Sync", permissions=["forms.view"])
    webhook = await admin.webhook(receiver.url())
    await admin.succeed("setMailSender", "settings", "senderName", senderName="Größe & Co")
    form = await _form(admin)
    held = await _responses(admin, form) | await _audience(admin, form)
    await _reports(admin, form)

    async def has_settled():
        jobs = {job["status"] for job in await admin.jobs()}
        states = await admin.submissions(form, "items { phase integrationState }")
        done = {s["integrationState"] for s in states["items"] if s["phase"] == "COMPLETED"}
        return jobs == {"COMPLETED"} and done == {"PROCESSED"}

    await receiver.received(3)
    await eventually(has_settled)
    return held | {
        "accessToken": admin.token,
        "email": admin.email,
        "password": PASSWORD,
        "apiKey": key["secret"],
        "webhook": {"id": webhook["id"], "secret": webhook["secret"]},
        "form": {"id": form["id"], "code": form["code"]},
    }


async def _form(admin):
    towns = await admin.succeed("createDataList", "dataList", "id revision", name="Towns")
    items = [{"value": "LCJ", "labels": {"default": "Łódź"}}, "Bern"]
    await admin.succeed("importDataList", "dataList", "id", items=items, **towns)
    folder = await admin.succeed("createFolder", "folder", "id", name="Ærø")
    await admin.add_to_library("THEME", "Night", {"colorPalette": "dark"})
    await admin.add_to_library("TEMPLATE", "Trip", TRIP)
    await admin.add_to_library("QUESTION_TYPE", "zip", {"questionJSON": {"type": "text"}})
    status = {"code": "busy", "label": "Busy", "phase": "LAPSED"}
    await admin.succeed("createCollectionStatus", "status", "code", **status)
    deleted = await admin.live_form(name="Deleted")
    await admin.mutate("deleteForm", id=deleted["id"])
    form = await admin.live_form(TRIP, name="Łódź trip", folderId=folder["id"])
    quota = {"formId": form["id"], "name": "Glad", "limit": 5, "when": "{mood} = 1"}
    await admin.succeed("createQuota", "quota", "id", **quota)
    return await admin.update_form(form, retentionDays=365, definition=TRIP | {"title": "Draft"})


async def _responses(admin, form):
    anyone = admin.anonymous
    begun = (await anyone.open(form))["response"]
    headers = {"x-resume-token": begun["resumeToken"]}
    sent = await anyone.upload(PHOTO, "Zoë.png", headers, formCode=form["code"], question="photo")
    photo = [{key: sent.json()[key] for key in ("name", "type", "content")}]
    answers = {"name": 'Zoë 😀 "Z"\n\\', "cost": "4,500", "town": "LCJ", "mood": 1, "photo": photo}
    last = {"resumeToken": begun["resumeToken"], "complete": True, "metadata": {"utm": "mail"}}
    assert (await anyone.save(form, answers, **last))["errors"] == []
    edit = {"id": begun["id"], "revision": 2, "metadata": {"paid": True}}
    await admin.succeed("updateSubmission", "submission", "id", **edit)
    link = await admin.mutate(
        "createSubmissionLink", "token", submissionId=begun["id"], grants=["EDIT"]
    )
    entry = {"formId": form["id"], "answers": {"cost": "500", "mood": 2}, "metadata": {"by": "Sam"}}
    entered = await admin.succeed("createSubmission", "submission", "id", complete=True, **entry)
    unfinished = await admin.submit(form, {"name": "Bo"}, complete=False)
    trashed = await admin.submit(form, {"name": "Trashed"})
    await admin.mutate("deleteSubmissions", ids=[trashed["id"]])
    return {
        "edited": {"id": begun["id"]},
        "entered": entered,
        "editLink": link["token"],
        "resumeToken": unfinished["resumeToken"],
    }


async def _audience(admin, form):
    audience = Audience(admin, form)
    people = "email,city,staff_note\nada@example.test,Łódź,Slow to pay"
    await audience.imports(people.encode(), createProperties=True)
    (person,) = (await audience.page("items { id }"))["items"]
    await audience.draft()
    checked = await audience.check(b"email,city\nbo@example.test,Graz\nnobody,Linz")
    return {"personalLink": await audience.link(person), "checkedImport": {"id": checked["id"]}}


async def _reports(admin, form):
    where = {
        "created": {"from": "2026-03-01"},
        "answers": [{"question": "mood", "operator": "EQUALS", "value": 1}],
    }
    view = {"name": "Glad", "settings": {"filter": where, "columns": ["name"]}, "isShared": True}
    await admin.succeed("createSubmissionView", "view", "id", formId=form["id"], **view)
    await admin.succeed(
        "createExportPreset", "preset", "id", name="Plain", options={"format": "CSV"}
    )
    await admin.export(form, filter=where)
