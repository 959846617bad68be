"""Runs docs/guide.md from top to bottom. Each block is an example, its variables or its reply."""

import asyncio
import json
import os
import re
import uuid
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest
from standardwebhooks import WebhookVerificationError

from tests.support.api import PASSWORD
from tests.support.examples import Values, blocks_in

GUIDE = Path(__file__).parents[2] / "docs" / "guide.md"
REPEAT = "# Repeat until the reply is as shown."
PATIENCE_SECONDS = 20


def without_cost(reply):
    return {k: v for k, v in reply.items() if k != "extensions"} if type(reply) is dict else reply


class Reader:
    """Does what the page says."""

    def __init__(self, site, receiver, folder, values):
        self.site, self.receiver, self.folder, self.values = site, receiver, folder, values
        self.blocks = deque(blocks_in(GUIDE.read_text()))

    async def follow_next(self):
        example = self.blocks.popleft()
        ways = {"graphql": self.operation, "sh": self.command, "python": self.verification}
        assert example.language in ways, f"guide.md:{example.line} belongs to no example"
        await ways[example.language](example)

    async def operation(self, example):
        client = self.client_for(example)
        variables = self.values.in_json(self.blocks.popleft().text)
        if example.text.startswith("subscription"):
            return await self.subscription(client, example, variables)

        async def send():
            return await client.request(example.text, **variables)

        return await self.expect(send, repeats=REPEAT in example.text)

    async def subscription(self, client, example, variables):
        """The next example causes its message, which the page shows after that."""
        async with client.socket() as socket:
            await socket.subscribe(example.text, **variables)
            # Operations on a socket start in order, so after a longer one the first is listening.
            await socket.subscribe("{ forms { totalCount items { draft } } }", "2")
            while (await socket.receive())["type"] != "complete":
                pass
            await self.follow_next()

            async def message():
                return (await socket.receive())["payload"]

            # The events of earlier examples may still be on their way.
            await self.expect(message, repeats=True)

    async def command(self, example):
        variables = {name: str(value) for name, value in self.values.known.items()}
        shell = await asyncio.create_subprocess_exec(
            *("sh", "-euc", example.text),
            env={"PATH": os.environ["PATH"], **variables},
            cwd=self.folder,
            stdout=asyncio.subprocess.PIPE,
        )
        output = (await shell.communicate())[0].decode("utf-8-sig").replace("\r\n", "\n")
        assert shell.returncode == 0, f"guide.md:{example.line} failed"
        shown = self.blocks.popleft()
        self.compare(shown, json.loads(output) if shown.language == "json" else output)

    async def verification(self, example):
        defined = {}
        exec(self.values.in_text(example.text), defined)
        (request,) = await self.receiver.received(1)
        self.compare(
            self.blocks.popleft(), defined["verified_event"](request.body, request.headers)
        )
        with pytest.raises(WebhookVerificationError):
            defined["verified_event"](request.body + b" ", request.headers)

    def client_for(self, example):
        comment = re.search(r"^# Authorization: (.+)", example.text, re.MULTILINE)
        header = self.values.in_text(comment[1] if comment else "Bearer $KEY")
        return self.site.api.using(None if header == "none" else header.removeprefix("Bearer "))

    async def expect(self, fetch, *, repeats):
        shown, real = self.blocks.popleft(), await fetch()
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while repeats and not self.values.accept(
                    json.loads(shown.text), without_cost(real)
                ):
                    await asyncio.sleep(0.05)
                    real = await fetch()
        self.compare(shown, real)

    def compare(self, shown, real):
        expected = json.loads(shown.text) if shown.language == "json" else shown.text
        real = without_cost(real)
        assert self.values.accept(expected, real), (
            f"guide.md:{shown.line} shows\n{shown.text}but the reply is\n{json.dumps(real)}"
        )


@pytest.mark.whole
async def test_every_example_gives_the_reply_that_is_shown(clock, site, admin, receiver, tmp_path):
    # The signature's library refuses a request that isn't recent by the real time.
    clock.now = datetime.now(UTC)
    own = {
        "URL": site.runtime.settings.base_url,
        "EMAIL": admin.email,
        "PASSWORD": PASSWORD,
        "RECEIVER_URL": receiver.url(),
        "UUID": str(uuid.uuid4()),
    }
    reader = Reader(site, receiver, tmp_path, Values(own))
    assert reader.blocks
    while reader.blocks:
        await reader.follow_next()


@pytest.mark.parametrize(
    ("shown", "real"),
    [
        ({"a": 1}, {"a": 1, "errors": []}),
        ([1], [1, 2]),
        (1, True),
        ("…", None),
        ("$NEW", None),
        ("$ID", "8"),
        (["$NEW", "$NEW"], ["1", "2"]),
        ("$ID,…\n", "7,a\n8,b\n"),
    ],
)
def test_a_reply_that_differs_is_noticed(shown, real):
    assert not Values({"ID": "7"}).accept(shown, real)


@pytest.mark.parametrize("code", ["```\n{ a }\n```", "- ```sh\n  ls\n  ```", "    { a }"])
def test_code_that_would_not_be_run_is_noticed(code):
    with pytest.raises(AssertionError, match="never be run"):
        blocks_in(f"Text\n\n{code}\n")
