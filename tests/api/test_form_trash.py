"""Deleting, restoring and erasing a form."""

from formgate.persistence.forms import Forms
from formgate.persistence.submissions import Submissions
from tests.api.test_erasure import traces
from tests.api.test_quotas import FULL, complete, listed, quota
from tests.support.api import codes
from tests.support.races import overlap, pause_after

NOT_IN_TRASH = [("NOT_FOUND", "id")]


async def trash(api, fields="name"):
    return (await api.query(f"{{ deletedForms {{ items {{ {fields} }} }} }}"))["items"]


async def test_a_restored_form_has_all_that_it_had(site, admin, anyone, form):
    await quota(admin, form, 2)
    kept, binned = [await admin.submit(form, {"a": a}) for a in ("kept", "binned")]
    await admin.mutate("deleteSubmissions", ids=[binned["id"]])
    unfinished = await admin.submit(form, {"a": "begun"}, complete=False)
    resume = {"resumeToken": unfinished["resumeToken"], "complete": True}
    assert codes(await admin.mutate("restoreForm", id=form["id"])) == NOT_IN_TRASH

    await admin.mutate("deleteForm", id=form["id"])
    assert await trash(admin, "id completedCount allowedActions") == [
        {"id": form["id"], "completedCount": 1, "allowedActions": ["RESTORE", "ERASE"]}
    ]
    assert await admin.submission(kept, "id") is None
    assert codes(await anyone.save(form, {"a": "ended"}, **resume)) == [("NOT_FOUND", "formCode")]
    restored = await admin.succeed("restoreForm", "form", "code isEnabled", id=form["id"])

    assert (restored, await trash(admin)) == ({"code": form["code"], "isEnabled": True}, [])
    assert codes(await anyone.save(form, {"a": "ended"}, **resume)) == []
    assert [row["a"] for row in await admin.export(form)] == ["kept", "ended"]
    assert (await admin.submission(binned, "deletedAt"))["deletedAt"]
    assert (await listed(admin, form), await complete(anyone, form)) == ([2], FULL)
    assert [data["formId"] for _, data in await site.events("form.restored")] == [form["id"]]


async def test_the_trash_keeps_a_form_for_30_days_unless_it_is_erased(idle_site, storage, clock):
    admin, erasure = await idle_site.add_user(), idle_site.runtime.services.erasure
    forms = {name: await admin.live_form(name=name) for name in ("waited", "erased", "alive")}
    for name, form in forms.items():
        await admin.submit(form, {"a": f"answer of {name}"})

    async def stored():
        await erasure.empty_deleted_forms()
        left = await traces(idle_site, storage)
        return [name for name in forms if f"answer of {name}" in left]

    for name in ("waited", "erased"):
        await admin.mutate("deleteForm", id=forms[name]["id"])
        clock.advance(seconds=1)
    assert await trash(admin) == [{"name": "erased"}, {"name": "waited"}]
    assert codes(await admin.mutate("eraseForm", id=forms["alive"]["id"])) == NOT_IN_TRASH
    assert codes(await admin.mutate("eraseForm", id=forms["erased"]["id"])) == []
    clock.advance(days=29)
    await admin.renew()
    assert (await trash(admin), await stored()) == ([{"name": "waited"}], ["waited", "alive"])

    clock.advance(days=1)
    await admin.renew()
    assert await trash(admin) == []
    for name in ("waited", "erased"):
        assert codes(await admin.mutate("restoreForm", id=forms[name]["id"])) == NOT_IN_TRASH
    assert await stored() == ["alive"]


async def test_in_the_trash_retention_goes_on_and_the_rest_waits(idle_site, clock):
    admin, services = await idle_site.add_user(), idle_site.runtime.services
    form = await admin.update_form(await admin.live_form(), retentionDays=7)
    daily = {"formId": form["id"], "mail": "DAILY", "recipients": ["ada@example.test"]}
    await admin.succeed("updateNotifications", "notifications", "mail", **daily)
    await quota(admin, form, 5)
    await admin.submit(form, {"a": "old"})
    clock.advance(days=5)
    await admin.renew()
    erased = await admin.submit(form, {"a": "erased on request"})
    await admin.submit(form, {"a": "recent"})
    await admin.submit(form, {"a": "begun"}, complete=False)
    await admin.mutate("deleteForm", id=form["id"])
    await admin.mutate("eraseSubmission", id=erased["id"])

    clock.advance(days=3)
    await admin.renew()
    for chore in (
        services.erasure.erase_due,
        services.lapsing.run,
        services.notifications.order_digests,
    ):
        await chore()
    assert await idle_site.events("submission.lapsed") == []
    await admin.mutate("restoreForm", id=form["id"])
    await services.lapsing.run()
    await services.notifications.order_digests()

    left = (await admin.submissions(form, "items { answers phase }"))["items"]
    assert {s["answers"]["a"]: s["phase"] for s in left} == {
        "recent": "COMPLETED",
        "begun": "LAPSED",
    }
    assert (await listed(admin, form), await listed(admin, form, "expired")) == ([2], [1])
    assert [job["mail"]["kind"] for job in await admin.jobs()] == ["DAILY_DIGEST"]


async def test_a_form_whose_data_list_was_deleted_comes_back_disabled(admin):
    towns = await admin.succeed("createDataList", "dataList", "id key", name="Towns")
    question = {"type": "dropdown", "name": "town", "dataList": towns["key"]}
    form = await admin.live_form({"elements": [question]})

    async def is_enabled_after_restoring():
        return (await admin.succeed("restoreForm", "form", "isEnabled", id=form["id"]))["isEnabled"]

    await admin.mutate("deleteForm", id=form["id"])
    assert await is_enabled_after_restoring()
    await admin.mutate("deleteForm", id=form["id"])
    assert codes(await admin.mutate("deleteDataList", id=towns["id"])) == []
    assert not await is_enabled_after_restoring()


async def test_deleting_a_form_waits_for_a_response_that_is_being_added(
    admin, anyone, form, monkeypatch
):
    async def delete():
        await admin.mutate("deleteForm", id=form["id"])
        return await trash(admin, "completedCount")

    saving = anyone.save(form, {"a": "x"}, complete=True)
    saved, trashed = await overlap(saving, delete(), *pause_after(monkeypatch, Submissions, "add"))

    assert (codes(saved), trashed) == ([], [{"completedCount": 1}])


async def test_a_response_that_waited_for_a_deletion_is_refused(admin, anyone, form, monkeypatch):
    deleting = admin.mutate("deleteForm", id=form["id"])
    saving = anyone.save(form, {"a": "x"}, complete=True)

    _, saved = await overlap(deleting, saving, *pause_after(monkeypatch, Forms, "save"))

    assert codes(saved) == [("NOT_FOUND", "formCode")]
    assert await trash(admin, "completedCount") == [{"completedCount": 0}]


async def test_a_form_that_is_being_erased_is_not_restored(admin, form, monkeypatch):
    await admin.mutate("deleteForm", id=form["id"])
    erasing, restoring = (
        admin.mutate(f"{verb}Form", id=form["id"]) for verb in ("erase", "restore")
    )

    results = await overlap(erasing, restoring, *pause_after(monkeypatch, Forms, "mark_erased"))

    assert list(map(codes, results)) == [[], NOT_IN_TRASH]
