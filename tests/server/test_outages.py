"""What clients learn when the database is away."""

import asyncio

import pytest

from formgate.domain.errors import BusyError
from formgate.jobs import tasks
from formgate.persistence import notices
from formgate.persistence.database import Database
from tests.support.api import refusal

CHANGES = "subscription($id: ID!) { submissionChanged(formId: $id) { id } }"


def away(*_):
    raise BusyError


async def test_a_download_is_busy_and_no_fault(admin, form, monkeypatch):
    url = (await admin.download(await admin.start_export(form))).url
    with monkeypatch.context() as patch:
        patch.setattr(Database, "read", away)
        for_program = await admin.http.get(url)
        for_person = await admin.http.get(url, headers={"accept": "text/html"})

    assert (for_program.status_code, refusal(for_program.json())) == (503, "BUSY")
    assert (for_person.status_code, for_person.text) == (503, str(BusyError()))


# PostgreSQL has no table of notices to poll.
@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
async def test_a_subscription_that_may_have_missed_changes_ends(admin, form, monkeypatch):
    read = notices._read

    async def fails_once(*_):
        monkeypatch.setattr(notices, "_read", read)
        away()

    async def subscribe(socket):
        """Until it is sure to be listening."""
        await socket.subscribe(CHANGES, id=form["id"])
        first = asyncio.create_task(socket.receive())
        while not first.done():
            await admin.submit(form, {})
            await asyncio.wait([first], timeout=0.5)
        return first.result()["payload"]

    monkeypatch.setattr(tasks, "_RESTART_SECONDS", 0)
    async with admin.socket() as socket:
        last = await subscribe(socket)
        monkeypatch.setattr(notices, "_read", fails_once)
        while "errors" not in last:
            last = (await socket.receive())["payload"]
    async with admin.socket() as socket:
        anew = await subscribe(socket)

    assert refusal(last) == "BUSY"
    assert anew["data"]["submissionChanged"]["id"]
