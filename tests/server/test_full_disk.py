"""A write that finds no room is refused clearly, and works once there is some."""

import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import sqlalchemy as sa

from formgate.adapters import files
from tests.api.access.steps import new_key
from tests.api.audience.steps import Audience
from tests.server.steps import health_of
from tests.support.api import refusal

SAVE = "mutation($i: SaveSubmissionInput!) { saveSubmission(input: $i) { errors { code } } }"
FULL = """CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE 'could not extend file' USING ERRCODE = 'disk_full'; END $$"""

needs_dev_full = pytest.mark.skipif(sys.platform != "linux", reason="It writes to /dev/full")


@asynccontextmanager
async def full_database(site, backend):
    if backend:
        await site.rows(sa.text(FULL))
        for table in ("submissions", "api_keys"):
            trigger = (
                f"CREATE TRIGGER t BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION no_room()"
            )
            await site.rows(sa.text(trigger))
    else:
        await site.rows(sa.text("PRAGMA max_page_count = 1"))
    yield
    lift = "DROP FUNCTION no_room CASCADE" if backend else "PRAGMA max_page_count = 1000000"
    await site.rows(sa.text(lift))


@pytest.fixture
def full_disk(monkeypatch):
    """Meanwhile the system refuses writes to scratch files of these names."""

    @contextmanager
    def filled(*names):
        @contextmanager
        def without_room(**options):
            with TemporaryDirectory(**options) as folder:
                for name in names:
                    Path(folder, name).symlink_to("/dev/full")
                yield folder

        with monkeypatch.context() as patch:
            patch.setattr(files, "TemporaryDirectory", without_room)
            yield

    return filled


async def test_a_full_database_refuses_writes_and_still_answers(site, admin, form, backend):
    key = await new_key(admin, "submissions.view")
    begun, large = await admin.submit(form, {"a": "kept"}, complete=False), {"a": "x" * 100_000}
    save = {"formCode": form["code"], "resumeToken": begun["resumeToken"], "answers": large}

    async with full_database(site, backend):
        assert refusal(await admin.anonymous.request(SAVE, i=save)) == "STORAGE_FULL"
        assert await key.submission(begun, "answers") == {"answers": {"a": "kept"}}
        assert await health_of(admin) == "ok"

    assert await admin.anonymous.query(SAVE, i=save) == {"errors": []}
    assert await key.submission(begun, "answers") == {"answers": large}


@needs_dev_full
async def test_an_upload_without_room_leaves_nothing(site, admin, full_disk):
    before = await site.dump()
    with full_disk("part"):
        assert refusal((await admin.upload(b"content")).json()) == "STORAGE_FULL"

    assert await site.dump() == before
    assert (await admin.upload(b"content")).status_code == 201


@needs_dev_full
@pytest.mark.whole
async def test_exports_and_imports_wait_for_room(admin, form, full_disk, clock):
    await admin.submit(form, {"a": "x"})
    audience = Audience(admin, form)
    with full_disk("file", "export.csv"):
        started = await audience.start_import(b"email\nada@example.test")
        jobs = [await admin.start_export(form), started["job"]]
        waiting = [await admin.attempted(job) for job in jobs]

    assert [(job["status"], job["downloadUrl"]) for job in waiting] == [("RETRYING", None)] * 2
    assert {job["error"] for job in waiting} == {"The server has run out of storage."}
    clock.advance(minutes=10)
    await admin.renew()
    assert b"x" in (await admin.download(jobs[0])).content
    assert (await audience.rested(started))["acceptedCount"] == 1
