import asyncio
import json
import shutil
from pathlib import Path

import pytest

from tests.support.api import EMAIL, PASSWORD, csv_rows

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.packaging]

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
MAIN = """
import WebSocket from "ws";
import { run } from "./client_script.js";
console.log(JSON.stringify(await run(...process.argv.slice(2), WebSocket)));
"""


async def run(*command, cwd):
    process = await asyncio.create_subprocess_exec(
        *command, cwd=cwd, stdout=asyncio.subprocess.PIPE
    )
    output, _ = await process.communicate()
    assert process.returncode == 0, output.decode()
    return output.decode()


async def test_the_packed_client_works_in_an_empty_project(server, tmp_path):
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "main.js").write_text(MAIN)
    shutil.copy(HERE / "client_script.ts", tmp_path)
    tarball = (await run("npm", "pack", "--silent", ROOT / "codegen", cwd=tmp_path)).strip()
    await run(
        "npm", "install", "--prefer-offline", "--no-audit", f"./{tarball}", "ws@8", cwd=tmp_path
    )
    assert not (tmp_path / "node_modules/react").exists()

    tsc = ROOT / "node_modules/.bin/tsc"
    await run(tsc, "--strict", "--module", "nodenext", "client_script.ts", cwd=tmp_path)
    printed = await run("node", "main.js", f"{server.url}/graphql", EMAIL, PASSWORD, cwd=tmp_path)

    result = json.loads(printed)
    assert [row["dish"] for row in csv_rows(result.pop("csv").encode())] == ["soup"]
    assert result == {
        "signedOut": "UNAUTHENTICATED",
        "renewed": [True, True],
        "status": "COMPLETED",
        "invalid": "INVALID",
        "withKey": [3, "COMPLETED", "UNAUTHENTICATED", "UNAUTHENTICATED"],
        "visited": [True, "SESSION_CHANGED", False],
    }
