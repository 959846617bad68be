"""What happens to the work in hand when a process is told to stop."""

import asyncio

import httpx
import pytest
import sqlalchemy as sa
from websockets.exceptions import ConnectionClosed

from formgate.persistence import tables
from formgate.server import door, serving
from formgate.services.exports.attempt import Attempt
from tests.server.steps import connected, health_of, serving_with
from tests.support.api import eventually

PROGRESS = "subscription($id: ID!) { jobProgress(id: $id) { status } }"

pytestmark = pytest.mark.usefixtures("faults")


async def jobs_in(storage):
    jobs = tables.jobs.c
    async with connected(storage) as connection:
        rows = await connection.execute(sa.select(jobs.status, jobs.failure_count))
        return [(status.name, failures) for status, failures in rows]


async def test_requests_finish_streams_end_and_jobs_are_handed_back(storage, monkeypatch):
    is_exporting, may_finish = asyncio.Event(), asyncio.Event()

    async def endless(attempt, *_):
        is_exporting.set()
        while True:
            await attempt.report(0.5)
            await asyncio.sleep(0.02)

    async def slowly():
        yield b"begun, "
        await may_finish.wait()
        yield b"finished"

    async def has_upload():
        async with connected(storage) as connection:
            return await connection.scalar(sa.select(tables.uploads.c.id))

    monkeypatch.setattr(door, "_STREAM_GRACE_SECONDS", 0)
    monkeypatch.setattr(Attempt, "write_rows", endless)
    async with serving_with(**storage, drain_delay_seconds=1) as server:
        await server.ready
        admin = await server.api.sign_in()
        job = await admin.start_export(await admin.live_form())
        upload = asyncio.create_task(admin.upload(slowly()))
        events = admin.events(PROGRESS, id=job["id"])
        await asyncio.gather(is_exporting.wait(), eventually(has_upload), anext(events))
        async with admin.socket() as socket:
            server.stop.set()

            assert await health_of(admin) == "draining"
            assert await admin.query("{ setupRequired }") is False
            with pytest.raises(ConnectionClosed, match="1012"):
                await socket.receive()

        assert all("errors" not in event for event in [event async for event in events])
        with pytest.raises(httpx.ConnectError):
            await admin.http.get("/alive")
        assert not server.ended.done()
        may_finish.set()
        assert (await upload).json()["size"] == len(b"begun, finished")

    assert await jobs_in(storage) == [("RETRYING", 0)]


async def test_a_job_that_never_reports_does_not_hold_up_the_stop(storage, receiver, monkeypatch):
    monkeypatch.setattr(serving, "_FINISH_SECONDS", 0.2)
    settings = storage | {"webhook_allowed_networks": "127.0.0.1", "webhook_timeout_seconds": 300}
    async with asyncio.timeout(60), serving_with(**settings) as server:
        await server.ready
        admin = await server.api.sign_in()
        await admin.webhook(receiver.url("/slow"))
        await admin.submit(await admin.live_form(), {"a": "x"})
        await receiver.received(1)

    assert await jobs_in(storage) == [("RETRYING", 0)]
    receiver.release.set()
    async with serving_with(**settings):
        first, again = await receiver.received(2)

    assert again.body == first.body
