"""Erasure and retention."""

import asyncio

import pytest
from starlette.responses import Response

from formgate.persistence.outbox import RelayedOutbox
from formgate.services.exports.attempt import Attempt
from formgate.services.reporting.flat_rows import FlatRowService
from tests.support.api import codes, csv_rows, eventually
from tests.support.races import overlap, pause_after

FORM = {"elements": [{"type": "text", "name": "a"}, {"type": "file", "name": "f"}]}


async def traces(site, storage):
    """Every row, and every file beside the database."""
    paths = (path for name in ("files", "mail") for path in (storage["data_dir"] / name).rglob("*"))
    return str([await site.dump(), *(path.read_bytes() for path in paths if path.is_file())])


@pytest.mark.whole
@pytest.mark.parametrize("how", ["by hand", "by retention", "from the trash"])
async def test_nothing_of_an_erased_response_is_left(
    site, admin, anyone, receiver, storage, clock, how
):
    form = await admin.live_form(FORM)
    await admin.webhook(receiver.url(), ["submission.completed", "submission.updated"])
    mail = {"mail": "AT_ONCE", "recipients": ["team@example.test"], "includesAnswers": True}
    assert codes(await admin.mutate("updateNotifications", formId=form["id"], **mail)) == []
    receiver.replies.append(Response("Thanks for zzreply"))
    begun = (await anyone.open(form))["response"]
    token = begun["resumeToken"]
    headers = {"x-resume-token": token}
    sent = (
        await anyone.upload(b"zzfile", "zzname.txt", headers, formCode=form["code"], question="f")
    ).json()
    answers = {"a": "zzfirst", "f": [{"name": sent["name"], "content": sent["content"]}]}
    last = {"currentPage": "zzpage", "idempotencyKey": "k" * 32, "metadata": {"m": "zzmeta"}}
    await anyone.save(form, answers | {"x": "zzaside"}, resumeToken=token, complete=True, **last)
    await admin.mutate(
        "updateSubmission", id=begun["id"], revision=2, answers=answers | {"a": "zzedited"}
    )
    await admin.mutate("createSubmissionLink", submissionId=begun["id"], grants=[], note="zznote")
    await admin.export(form)

    async def has_settled():
        statuses = [job["status"] for job in await admin.jobs()]
        state = await admin.submission(begun, "integrationState")
        return statuses == ["COMPLETED"] * 4 and state["integrationState"] == "PROCESSED"

    await eventually(has_settled)
    before = await traces(site, storage)
    parts = ("reply", "file", "name", "first", "page", "meta", "edited", "note", "aside")
    words = [f"zz{part}" for part in parts]
    assert all(word in before for word in words)

    if how == "by hand":
        await admin.mutate("eraseSubmission", id=begun["id"])
    elif how == "by retention":
        await admin.update_form(form, retentionDays=2)
    else:
        await admin.mutate("deleteSubmissions", ids=[begun["id"]])
    clock.advance(days=29 if how == "from the trash" else 1)
    await site.runtime.clean_up()
    await site.runtime.services.erasure.erase_due()
    assert ("zzedited" in await traces(site, storage)) == (how != "by hand")
    kept = await admin.submit(form, {"a": "another's"})
    clock.advance(days=1, seconds=1)
    await eventually(lambda: site.events("submission.erased"))
    clock.advance(hours=1)
    await admin.renew()

    async def is_gone():
        left = await traces(site, storage)
        return not any(word in left for word in words)

    await eventually(is_gone)
    assert (await admin.submissions(form))["items"] == [{"id": kept["id"]}]
    ((_, erased),) = await site.events("submission.erased")
    assert erased.keys() == {"submissionId", "formId", "revision"}


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
async def test_sqlites_own_files_keep_nothing_either(admin, form, storage):
    erased = await admin.submit(form, {"a": "to be erased"})

    def found():
        return any(b"to be erased" in f.read_bytes() for f in storage["data_dir"].glob("*.db*"))

    assert found()
    await admin.mutate("eraseSubmission", id=erased["id"])
    assert not found()


async def test_a_running_export_begins_again_without_the_erased(
    admin, form, storage, site, monkeypatch
):
    erased, _ = [await admin.submit(form, {"a": a}) for a in ("to be erased", "kept")]
    reached, go_on = pause_after(monkeypatch, Attempt, "write_rows")
    job = await admin.start_export(form)
    await asyncio.wait_for(reached.wait(), 20)

    await admin.mutate("eraseSubmission", id=erased["id"])
    go_on.set()

    assert [row["a"] for row in csv_rows((await admin.download(job)).content)] == ["kept"]
    assert "to be erased" not in await traces(site, storage)


async def test_an_erasure_takes_the_jobs_that_the_relay_is_ordering(
    idle_site, receiver, storage, monkeypatch
):
    admin = await idle_site.add_user()
    await admin.webhook(receiver.url())
    erased = await admin.submit(await admin.live_form(), {"a": "to be erased"})
    erasing = admin.mutate("eraseSubmission", id=erased["id"])

    await overlap(
        idle_site.runtime.relay.pass_on(), erasing, *pause_after(monkeypatch, RelayedOutbox, "take")
    )

    assert await admin.jobs() == []
    assert "to be erased" not in await traces(idle_site, storage)


@pytest.mark.whole
async def test_a_row_that_was_being_flattened_doesnt_come_back(idle_site, storage, monkeypatch):
    admin, runtime = await idle_site.add_user(), idle_site.runtime
    erased = await admin.submit(await admin.live_form(), {"a": "to be erased"})
    await runtime.relay.pass_on()
    flattening = runtime.services.reporting.flat_rows.flatten_pending()
    erasing = admin.mutate("eraseSubmission", id=erased["id"])

    await overlap(flattening, erasing, *pause_after(monkeypatch, FlatRowService, "_layout"))

    assert "to be erased" not in await traces(idle_site, storage)
