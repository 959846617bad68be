import asyncio
from contextlib import aclosing
from dataclasses import replace
from datetime import timedelta

import pytest
import sqlalchemy as sa

from formgate.adapters.sheets import csv
from formgate.domain.jobs import JobStatus
from formgate.jobs import runner
from formgate.persistence import tables
from tests.support.api import JOB, codes, csv_rows
from tests.support.site import eventually

PROGRESS = f"subscription($id: ID!) {{ jobProgress(id: $id) {{ {JOB} }} }}"


@pytest.fixture(autouse=True)
def without_waiting(monkeypatch):
    monkeypatch.setattr(runner, "_REPORT_EVERY_SECONDS", 0)
    monkeypatch.setattr(runner, "_FIRST_RETRY", timedelta(milliseconds=10))


class Disk:
    """Runs a step of the test's while each file is being written."""

    def __init__(self):
        self.reached, self.resume = asyncio.Event(), asyncio.Event()
        self.failures = 0

    async def halfway(self):
        self.reached.set()
        if self.failures:
            self.failures -= 1
            raise OSError("No space left on /secret/path")
        await self.resume.wait()


@pytest.fixture
async def disk(monkeypatch):
    disk, write, loop = Disk(), csv.write, asyncio.get_running_loop()

    def interrupted(sheet, path, **options):
        def batches():
            yield from sheet.batches()
            asyncio.run_coroutine_threadsafe(disk.halfway(), loop).result(20)

        return write(replace(sheet, batches=batches), path, **options)

    monkeypatch.setattr(csv, "write", interrupted)
    return disk


def stored_files(storage):
    return [path.name for path in (storage["data_dir"] / "files").rglob("*") if path.is_file()]


async def test_progress_starts_with_the_current_state_and_ends_with_the_last(admin, form, disk):
    await admin.submit(form, {"a": "x"})
    job = await admin.start_export(form)
    await disk.reached.wait()

    async with aclosing(admin.events(PROGRESS, id=job["id"])) as events:
        halfway = (await anext(events))["data"]["jobProgress"]
        disk.resume.set()
        *_, last = [reply["data"]["jobProgress"] async for reply in events]

    assert (job["status"], job["progress"], job["attemptCount"]) == ("PENDING", 0, 0)
    assert (halfway["status"], halfway["downloadUrl"]) == ("PROCESSING", None)
    assert 0 < halfway["progress"] < 1
    assert (last["status"], last["progress"], last["attemptCount"]) == ("COMPLETED", 1, 1)
    assert await admin.job_states(job) == [last]
    assert codes(await admin.mutate("cancelJob", id=job["id"])) == [("CONFLICT", "id")]


async def test_a_running_job_can_be_cancelled_and_leaves_no_file(start_site, disk, storage):
    async with start_site() as site:
        admin = await site.add_user()
        job = await admin.start_export(await admin.live_form())
        await disk.reached.wait()
        cancelled = await admin.succeed("cancelJob", "job", JOB, id=job["id"])
        disk.resume.set()
        assert await admin.job_states(job) == [cancelled]

    assert (cancelled["status"], cancelled["downloadUrl"]) == ("CANCELED", None)
    assert stored_files(storage) == []


async def test_waiting_jobs_survive_a_restart_and_a_cancelled_one_never_runs(start_site):
    async with start_site(worker=False) as site:
        admin = await site.add_user()
        form = await admin.live_form()
        cancelled, kept = await admin.start_export(form), await admin.start_export(form)
        await admin.succeed("cancelJob", "job", JOB, id=cancelled["id"])

    async with start_site() as site:
        admin = site.api.using(admin.token)
        assert (await admin.job_states(kept))[-1]["status"] == "COMPLETED"
        assert await admin.job(cancelled) == cancelled | {"status": "CANCELED"}


async def test_a_failure_halfway_is_retried_from_the_start(admin, form, disk, faults, storage):
    await admin.submit(form, {"a": "x"})
    disk.failures = 1
    disk.resume.set()

    job = await admin.start_export(form)
    file = await admin.download(job)

    assert [row["a"] for row in csv_rows(file.content)] == ["x"]
    assert [(await admin.job(job))[key] for key in ("attemptCount", "error")] == [2, None]
    assert stored_files(storage) == ["2"]
    assert job["id"] in faults.pop().getMessage()


async def test_a_job_that_keeps_failing_offers_no_file_and_no_detail(admin, form, disk, faults):
    disk.failures = 99

    states = await admin.job_states(await admin.start_export(form))

    assert (states[-1]["status"], states[-1]["attemptCount"]) == ("DEAD_LETTERED", 3)
    assert {state["downloadUrl"] for state in states} == {None}
    assert "secret" not in str(states)
    assert len(faults) == 3
    faults.clear()


async def test_a_stopping_server_hands_its_job_back(start_site, disk):
    async with start_site(worker=False) as site:
        admin = await site.add_user()
        async with start_site():
            job = await admin.start_export(await admin.live_form())
            await disk.reached.wait()
            asyncio.get_running_loop().call_later(0.5, disk.resume.set)
        assert (await admin.job(job))["status"] == "RETRYING"

        async with start_site():
            last = (await admin.job_states(job))[-1]

    assert (last["status"], last["attemptCount"]) == ("COMPLETED", 2)


async def test_an_attempt_that_was_taken_over_can_write_nothing(start_site):
    async with start_site(worker=False) as site:
        admin = await site.add_user()
        job = await admin.start_export(await admin.live_form())

        async with site.runtime.db.write(admin.tenant_id) as work:
            old, new = [await work.jobs.claim(int(job["id"])) for _ in range(2)]
            assert not await work.jobs.report_progress(old, 0.5)
            assert not await work.jobs.complete(old, None)
            assert not await work.jobs.fail(old, JobStatus.FAILED, "stale")
            assert await work.jobs.report_progress(new, 0.25)

        assert await admin.job(job) == job | {
            "status": "PROCESSING",
            "progress": 0.25,
            "attemptCount": 2,
        }


async def test_an_export_of_a_form_deleted_meanwhile_fails_without_retrying(start_site):
    async with start_site(worker=False) as site:
        admin = await site.add_user()
        form = await admin.live_form()
        await admin.start_export(form)
        await admin.mutate("deleteForm", id=form["id"])
        failed = sa.select(tables.jobs.c.attempt_count).where(
            tables.jobs.c.status == JobStatus.FAILED
        )

        async with start_site():
            assert await eventually(lambda: site.rows(failed)) == [(1,)]


async def test_a_job_and_its_file_expire(admin, anyone, form, site, clock, storage):
    job = await admin.start_export(form)
    await admin.download(job)
    history = (
        "query($id: ID!) { exports(formId: $id) { items { id expiresAt file { rowCount } } } }"
    )
    clock.advance(days=7, seconds=-1)
    await site.runtime.clean_up()
    admin = await site.add_user(beside=admin)
    link = (await admin.job(job))["downloadUrl"]
    listed = await admin.query(history, id=form["id"])
    assert (await anyone.http.get(link)).status_code == 200

    clock.advance(seconds=1)

    assert listed["items"] == [
        {"id": job["id"], "expiresAt": "2026-03-08T12:00:00+00:00", "file": {"rowCount": 0}}
    ]
    assert (await anyone.http.get(link)).status_code == 404
    assert await admin.query(history, id=form["id"]) == {"items": []}
    await site.runtime.clean_up()
    assert (stored_files(storage), await site.rows(sa.select(tables.jobs.c.id))) == ([], [])
