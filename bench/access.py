"""What keeping tenants apart costs, and what a refusal's time tells. Exits 1 on a miss."""

import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from typing import Any

import asyncpg
import typer

from bench.database import run_on_postgres
from bench.responses import form_with
from tests.support.api import ADMIN_ENV, EMAIL, Api, open_api
from tests.support.postgres import Postgres
from tests.support.process import serve

TENANTS = 10_000
RESPONSES = 10_000
ROUNDS = 200
MOST_SLOWDOWN = 1.25
MOST_TELLING = 0.02

_REQUEST = """query($id: ID!) {
    users { items { allowedActions } }
    submissions(formId: $id, page: {size: 50}) { totalCount items { id allowedActions } }
}"""
# Each copy of a row moves to its own tenant, and gets its own globally unique keys.
_COPIED = {
    "tenants": {"id": "copy", "code": "copy::text"},
    "users": {"email": "copy || email"},
    "roles": {},
    "user_roles": {},
    "sessions": {"family_hash": "copy::text"},
    "forms": {"code": "copy::text"},
}


async def add_tenants(database: "asyncpg.Connection[Any]") -> None:
    for table, changed in _COPIED.items():
        columns = [a.name for a in (await database.prepare(f"TABLE {table}")).get_attributes()]
        values = [({"tenant_id": "copy"} | changed).get(name, name) for name in columns]
        await database.execute(
            f"INSERT INTO {table} ({', '.join(columns)}) "
            f"SELECT {', '.join(values)} FROM generate_series(1, {TENANTS}) AS copy, {table}"
        )
    await database.execute("VACUUM ANALYZE")


async def milliseconds(admin: Api, form: dict[str, Any]) -> float:
    start = time.perf_counter()
    if "errors" in (reply := await admin.request(_REQUEST, id=form["id"])):
        raise SystemExit(f"The request failed: {reply}")
    return (time.perf_counter() - start) * 1000


async def refusal_times(anyone: Api) -> list[float]:
    """For an address with an account, and one without. Fewer tries than lock it."""

    async def seconds(email: str) -> float:
        start = time.perf_counter()
        await anyone.mutate("signIn", email=email, password="wrong")
        return time.perf_counter() - start

    rounds = [[await seconds(email) for email in (EMAIL, f"no.{EMAIL}")] for _ in range(9)]
    return [median(times) for times in zip(*rounds, strict=True)]


async def measure(folder: Path, postgres: Postgres) -> bool:
    def node(name: str) -> Any:
        return serve(folder, ADMIN_ENV | {"FORMGATE_DATABASE_URL": postgres.url(name)})

    await postgres.execute("CREATE DATABASE alone")
    async with node("alone") as server, open_api(server.url) as api:
        admin, database = await api.sign_in(), await asyncpg.connect(postgres.url("alone"))
        form = await form_with(RESPONSES, admin, database)
        await database.close()
    for name in ("crowded", "unguarded"):
        await postgres.execute(f"CREATE DATABASE {name} TEMPLATE alone")

    async with AsyncExitStack() as stack:
        clients = {}
        for name in ("alone", "crowded", "unguarded"):
            server = await stack.enter_async_context(node(name))
            clients[name] = (await stack.enter_async_context(open_api(server.url))).using(
                admin.token
            )
            database = await asyncpg.connect(postgres.url(name))
            if name != "alone":
                await add_tenants(database)
            if name == "unguarded":
                for row in await database.fetch("SELECT tablename FROM pg_policies"):
                    await database.execute(f"ALTER TABLE {row[0]} DISABLE ROW LEVEL SECURITY")
            await database.close()
        # In turns, so that the machine's moods fall on all three.
        rounds = [[await milliseconds(c, form) for c in clients.values()] for _ in range(ROUNDS)]
        known, unknown = await refusal_times(clients["alone"].anonymous)

    alone, crowded, unguarded = map(median, zip(*rounds, strict=True))
    typer.echo(
        f"One tenant: {alone:.1f} ms. Among {TENANTS:,}: {crowded:.1f} ms. "
        f"Ratio: {crowded / alone:.2f}. Target: {MOST_SLOWDOWN}.\n"
        f"Among them without the policies: {unguarded:.1f} ms. "
        f"Ratio: {crowded / unguarded:.2f}. Target: {MOST_SLOWDOWN}.\n"
        f"A refused sign-in: {known * 1000:.0f} ms with an account, and {unknown * 1000:.0f} ms "
        f"without. Ratio: {known / unknown:.3f}. Target: within {MOST_TELLING:.0%}."
    )
    is_even = abs(known / unknown - 1) <= MOST_TELLING
    return is_even and crowded <= MOST_SLOWDOWN * min(alone, unguarded)


if __name__ == "__main__":
    run_on_postgres(measure)
