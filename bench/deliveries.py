"""Webhooks with a backlog, on PostgreSQL. Exits 1 on a missed target."""

import time
from pathlib import Path
from statistics import median
from typing import Any

import asyncpg
import typer

from bench.database import run_on_postgres
from tests.support.api import ADMIN_ENV, Api, open_api
from tests.support.peers import LOOPBACK, Receiver, run_receiver
from tests.support.postgres import Postgres
from tests.support.process import serve

BACKLOG = 50_000
TIMED = 1_000
# Of the rate with a short backlog and no neighbour.
LEAST_RATE = 0.7
MOST_EXPORT_DELAY = 3.0


async def add_events(database: "asyncpg.Connection[Any]", count: int) -> None:
    """Copies of the one completion, so that there are `count` in all."""
    await database.execute(
        """INSERT INTO outbox (tenant_id, id, name, form_id, topic, subject_id, occurred_at,
            relayed_at, data)
        SELECT tenant_id, copy, name, form_id, topic, subject_id, occurred_at, now(), data
        FROM generate_series(1, $1::int - 1) AS copy, outbox
        WHERE name = 'submission.completed' AND id > $1 ON CONFLICT DO NOTHING""",
        count,
    )
    await database.execute("ANALYZE")


async def storm(admin: Api, url: str) -> dict[str, Any]:
    webhook = await admin.webhook(url)
    await admin.mutate("replayWebhook", **{"id": webhook["id"], "from": "2026-01-01T00:00:00Z"})
    return webhook


async def rate(receiver: Receiver, path: str, count: int) -> float:
    start, before = time.perf_counter(), len(receiver.to(path))
    await receiver.received(before + count, path, seconds=600)
    return count / (time.perf_counter() - start)


async def export_seconds(admin: Api, form: dict[str, Any]) -> float:
    times = []
    for _ in range(9):
        start = time.perf_counter()
        await admin.export(form)
        times.append(time.perf_counter() - start)
    return median(times)


async def measure(folder: Path, postgres: Postgres) -> bool:
    url = postgres.url("postgres")
    env = ADMIN_ENV | {"FORMGATE_DATABASE_URL": url, "FORMGATE_WEBHOOK_ALLOWED_NETWORKS": LOOPBACK}
    async with (
        serve(folder, env) as server,
        open_api(server.url) as api,
        run_receiver() as receiver,
    ):
        database, admin = await asyncpg.connect(url), await api.sign_in()
        form = await admin.live_form()
        await admin.submit(form, {"a": "x"})
        idle = await export_seconds(admin, form)

        await add_events(database, TIMED * 3 // 2)
        short = await storm(admin, receiver.url("/short"))
        alone = await rate(receiver, "/short", TIMED)
        await admin.mutate("deleteWebhook", id=short["id"])

        await add_events(database, BACKLOG)
        await storm(admin, receiver.url("/slow"))
        await storm(admin, receiver.url("/long"))
        beside = await rate(receiver, "/long", TIMED)
        busy = await export_seconds(admin, form)
        await database.close()
        receiver.release.set()

    typer.echo(
        f"Deliveries: {alone:.0f}/s alone, and {beside:.0f}/s with a backlog of {BACKLOG:,} beside "
        f"a stalled receiver with as many. Ratio: {beside / alone:.2f}. Target: {LEAST_RATE}.\n"
        f"A small export: {idle:.2f} s, and {busy:.2f} s meanwhile. "
        f"Ratio: {busy / idle:.1f}. Target: {MOST_EXPORT_DELAY}."
    )
    return beside / alone >= LEAST_RATE and busy / idle <= MOST_EXPORT_DELAY


if __name__ == "__main__":
    run_on_postgres(measure)
