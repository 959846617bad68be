"""Installs Formgate as its users do, and does the main job away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.api import ADMIN_ENV, open_api
from tests.support.process import serve

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=None):
    # Setting up the checkout has just filled npm's cache.
    env = os.environ | {"npm_config_prefer_offline": "true"}
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree's source, without anything built, as a repository of its own."""
    copy = tmp_path / "source"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.test")
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", *identity, "commit", "--quiet", "--no-gpg-sign", "--message=Test", cwd=copy)
    yield copy
    shutil.rmtree(copy)


def as_wheel(repository):
    # By way of a source distribution, as a release is built.
    run(UV, "build", "--out-dir", repository.parent, cwd=repository)
    (wheel,) = repository.parent.glob("*.whl")
    return wheel


def as_git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.fixture(params=[as_wheel, as_git_url])
def installed(request, repository, tmp_path):
    venv, source = tmp_path / "venv", request.param(repository)
    run(UV, "venv", "--python", sys.executable, venv)
    run(sys.executable, "-m", "pip", "--python", venv, "install", "--no-deps", source)
    wanted = ("-c", ROOT / "requirements.lock", "-r", ROOT / "pyproject.toml")
    run(UV, "pip", "install", "--python", venv, *wanted)
    yield venv / "bin" / "formgate"
    shutil.rmtree(venv)


async def test_an_installed_package_serves_the_hub_and_does_the_main_job(installed, tmp_path):
    async with (
        serve("data", ADMIN_ENV, command=installed, cwd=tmp_path) as server,
        open_api(server.url) as api,
    ):
        admin = await api.sign_in()
        form = await admin.live_form()
        await api.submit(form, {"a": "installed"})

        assert [row["a"] for row in await admin.export(form)] == ["installed"]
        for path in ("/", form["url"], "/graphql"):
            page = await api.http.get(path, headers={"accept": "text/html"})
            assets = re.findall(r'"\./(assets/[^"]+)"', page.text)
            assert any(asset.endswith(".js") for asset in assets)
            for asset in assets:
                assert (await api.http.get(asset)).status_code == 200
