"""A short form of `bench/mayhem.py`."""

from contextlib import nullcontext

from tests.support.mayhem import run_mayhem
from tests.support.postgres import find_binaries, run_postgres


async def test_kills_and_a_database_restart_lose_and_double_nothing(backend, tmp_path):
    # Not the server that other tests use, since it is restarted.
    with run_postgres(find_binaries()) if backend else nullcontext() as postgres:
        aftermath = await run_mayhem(tmp_path, postgres, count=150, rounds=1)

    assert len(aftermath.acknowledged) == 150
    assert aftermath.faults() == []
