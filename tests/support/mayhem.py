"""Sends submissions while it kills its own Formgate processes and restarts its own database."""

import asyncio
import random
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import httpx
import standardwebhooks

from tests.support.api import ADMIN_ENV, eventually, open_api
from tests.support.peers import LOOPBACK, run_receiver
from tests.support.process import printed, running

_RESPONDENTS = 8
_PATIENCE_SECONDS = 240


class Node:
    """A process that is started again after each kill, as a supervisor would."""

    def __init__(self, arguments, env):
        self._arguments, self._env = arguments, env
        self._stack = AsyncExitStack()
        self.api = None

    async def start(self):
        self._process = await self._stack.enter_async_context(
            running(*self._arguments, env=self._env)
        )
        if url := await printed(self._process, r"is running(?: at (\S+))?"):
            self.api = await self._stack.enter_async_context(open_api(url))

    async def kill(self):
        # Its port is free from now on, so nothing more may be sent there.
        self.api = None
        self._process.kill()
        await self._process.wait()

    async def close(self):
        await self._stack.aclose()


@dataclass
class Aftermath:
    """Each count is by the marker that a submission's answers carry."""

    acknowledged: dict
    stored: Counter
    exported: Counter
    webhook_ids: dict
    request_count: int
    kill_count: int
    restart_count: int
    # From the start of each attempt whose worker died, to the start of the next.
    takeover_seconds: list

    def faults(self):
        once = Counter(self.acknowledged.keys())
        ids = [tuple(ids) for ids in self.webhook_ids.values()]
        checks = {
            "stored once": self.stored == Counter(self.acknowledged.items()),
            "exported once": self.exported == Counter(self.acknowledged.items()),
            "received": self.webhook_ids.keys() == once.keys(),
            "under one id of its own": {len(i) for i in ids} == {1} and len(set(ids)) == len(ids),
            "some delivery taken over": bool(self.takeover_seconds),
        }
        return [name for name, holds in checks.items() if not holds]


@asynccontextmanager
async def _nodes(folder, postgres):
    env = ADMIN_ENV | {"FORMGATE_WEBHOOK_ALLOWED_NETWORKS": LOOPBACK}
    serve = ["serve", "--port", 0, "--data-dir", folder]
    if postgres:
        env["FORMGATE_DATABASE_URL"] = postgres.url("postgres")
        apis = [Node([*serve, "--no-worker"], env) for _ in range(2)]
        workers = [Node(["worker", "--data-dir", folder], env) for _ in range(2)]
    else:
        apis = workers = [Node(serve, env)]
    nodes = list(dict.fromkeys([*apis, *workers]))
    try:
        await asyncio.gather(*(node.start() for node in nodes))
        yield apis, workers
    finally:
        await asyncio.gather(*(node.close() for node in nodes))


async def run_mayhem(folder, postgres, *, count, rounds):
    """Without `postgres`, one process does everything on SQLite."""
    async with run_receiver() as receiver, _nodes(folder, postgres) as (apis, workers):
        admin = await apis[0].api.sign_in()
        form = await admin.live_form()
        webhook = await admin.webhook(receiver.url("/slow"))
        receiver.release.set()
        generator, acknowledged, done = random.Random(5), {}, Counter()
        # Each fault lets the next share of submissions go, so that all of them meet traffic.
        markers = asyncio.Queue()

        async def respond():
            while marker := await markers.get():
                while marker not in acknowledged:
                    if api := generator.choice(apis).api:
                        await _try_to_submit(api, form, marker, acknowledged)
                    await asyncio.sleep(0.02)

        async def kill(*nodes):
            done["kills"] += len(nodes)
            await asyncio.gather(*(node.kill() for node in nodes))
            receiver.release.set()
            await asyncio.gather(*(node.start() for node in nodes))

        async def kill_workers_in_mid_delivery():
            receiver.release.clear()
            await receiver.received(len(receiver.requests) + 1, seconds=_PATIENCE_SECONDS)
            await kill(*workers)

        async def restart_database():
            done["restarts"] += 1
            await asyncio.to_thread(postgres.crash_and_restart)

        faults = [kill_workers_in_mid_delivery]
        if postgres:
            faults += [
                restart_database,
                lambda: kill(generator.choice(apis), generator.choice(workers)),
            ]
        faults *= rounds
        shares = [range(first, count, len(faults)) for first in range(len(faults))]

        async with asyncio.timeout(_PATIENCE_SECONDS * rounds), asyncio.TaskGroup() as group:
            for _ in range(_RESPONDENTS):
                group.create_task(respond())
            for fault, share in zip(faults, shares, strict=True):
                for number in share:
                    markers.put_nowait(f"r{number}")
                await _until_at_most(markers, len(share) * 2 // 3)
                await fault()
            for _ in range(_RESPONDENTS):
                markers.put_nowait(None)

        return await _aftermath(apis[0].api, form, webhook, receiver, acknowledged, done)


async def _until_at_most(waiting, size):
    async def check():
        return waiting.qsize() <= size

    await eventually(check, _PATIENCE_SECONDS)


async def _try_to_submit(api, form, marker, acknowledged):
    document = (
        "mutation($i: SaveSubmissionInput!) { saveSubmission(input: $i) { response { id } } }"
    )
    save = {"answers": {"a": marker}, "complete": True, "idempotencyKey": marker.ljust(32, "-")}
    with suppress(httpx.TransportError):
        reply = await api.request(document, i={"formCode": form["code"], **save})
        if "errors" in reply:
            assert [error["extensions"]["code"] for error in reply["errors"]] == ["BUSY"], reply
        else:
            acknowledged[marker] = reply["data"]["saveSubmission"]["response"]["id"]


async def _aftermath(api, form, webhook, receiver, acknowledged, done):
    admin = await api.sign_in()

    async def every(field, selection):
        items, after = [], None
        while True:
            page = await admin.query(
                f"""query($after: String) {{ {field}page: {{size: 100, after: $after}}) {{
                    items {{ {selection} }} pageInfo {{ hasNext endCursor }} }} }}""",
                after=after,
            )
            items, after = items + page["items"], page["pageInfo"]["endCursor"]
            if not page["pageInfo"]["hasNext"]:
                return items

    async def all_delivered():
        await asyncio.sleep(0.5)
        query = "{ jobs(filter: {statuses: [COMPLETED]}) { totalCount } }"
        return (await admin.query(query))["totalCount"] >= len(acknowledged)

    await eventually(all_delivered, _PATIENCE_SECONDS)
    webhook_ids = defaultdict(set)
    for request in receiver.requests:
        standardwebhooks.Webhook(webhook["secret"]).verify(request.body, request.headers)
        webhook_ids[request.json["data"]["answers"]["a"]].add(request.headers["webhook-id"])
    stored = await every(f'submissions(formId: "{form["id"]}", ', "id answers")
    jobs = await every("jobs(", "attempts { startedAt durationMs }")
    return Aftermath(
        acknowledged=acknowledged,
        stored=Counter((row["answers"]["a"], row["id"]) for row in stored),
        exported=Counter((row["a"], row["Id"]) for row in await admin.export(form)),
        webhook_ids=webhook_ids,
        request_count=len(receiver.requests),
        kill_count=done["kills"],
        restart_count=done["restarts"],
        takeover_seconds=[
            (_start(later) - _start(earlier)).total_seconds()
            for job in jobs
            for earlier, later in pairwise(job["attempts"])
            if earlier["durationMs"] is None
        ],
    )


def _start(attempt):
    return datetime.fromisoformat(attempt["startedAt"])
