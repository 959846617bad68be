"""Formgate as a real process on loopback."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

FORMGATE = str(Path(sys.executable).with_name("formgate"))


@dataclass
class Server:
    process: asyncio.subprocess.Process
    url: str
    setup_url: str | None


def environment(extra=None):
    """Without the developer's own settings, which might name a real database."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("FORMGATE_")}
    return inherited | (extra or {})


@asynccontextmanager
async def running(*arguments, env=None, command=FORMGATE, cwd=None):
    process = await asyncio.create_subprocess_exec(
        command, *map(str, arguments), env=environment(env), cwd=cwd, stdout=asyncio.subprocess.PIPE
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def printed(process, pattern):
    async with asyncio.timeout(60):
        while line := await process.stdout.readline():
            if found := re.search(pattern, line.decode()):
                return found[1]
    raise AssertionError(f"The process ended without printing {pattern}")


@asynccontextmanager
async def serve(data_dir, env=None, *, options=(), **where):
    arguments = ("serve", "--port", 0, "--data-dir", data_dir, *options)
    async with running(*arguments, env=env, **where) as process:
        url = await printed(process, r"running at (\S+)")
        async with httpx.AsyncClient(timeout=30, trust_env=False) as http:
            reply = await http.post(f"{url}/graphql", json={"query": "{ setupRequired }"})
        required = reply.json()["data"]["setupRequired"]
        yield Server(process, url, await printed(process, r"(\S+/setup\S+)") if required else None)
