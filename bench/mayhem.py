"""The fault test at full size, on PostgreSQL. Exits 1 if anything is lost, doubled or slow."""

from pathlib import Path

import typer

from bench.database import run_on_postgres
from tests.support.mayhem import run_mayhem
from tests.support.postgres import Postgres

COUNT = 2_000
ROUNDS = 3
MOST_TAKEOVER_SECONDS = 20


async def measure(folder: Path, postgres: Postgres) -> bool:
    after = await run_mayhem(folder, postgres, count=COUNT, rounds=ROUNDS)
    slowest = max(after.takeover_seconds, default=0)
    typer.echo(
        f"{after.kill_count} kills and {after.restart_count} restarts of the database.\n"
        f"Acknowledged: {len(after.acknowledged):,}. Stored: {after.stored.total():,}. "
        f"Exported: {after.exported.total():,}. "
        f"Received: {len(after.webhook_ids):,}, in {after.request_count:,} requests.\n"
        f"{len(after.takeover_seconds)} takeovers, the slowest after {slowest:.1f} s. "
        f"Target: {MOST_TAKEOVER_SECONDS}.\n"
        f"Checks that failed: {', '.join(after.faults()) or 'none'}."
    )
    return not after.faults() and slowest <= MOST_TAKEOVER_SECONDS


if __name__ == "__main__":
    run_on_postgres(measure)
