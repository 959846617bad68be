import shutil
import socket
from contextlib import asynccontextmanager

import pytest

from formgate import Settings, create_app
from formgate.domain.errors import StartupError
from tests.conftest import unavailable
from tests.support.api import refusal
from tests.support.process import printed, running

ANYTHING = "{ setupRequired }"
SIGN_IN = 'signIn(input: {email: "a@example.test", password: "x"}) { errors { code } }'


async def post(api, query, address=None):
    headers = api.headers | ({"x-forwarded-for": address} if address else {})
    return await api.http.post("/graphql", json={"query": query}, headers=headers)


async def statuses(count, *request):
    return [(await post(*request)).status_code for _ in range(count)]


@asynccontextmanager
async def run_redis(folder):
    command = shutil.which("redis-server") or unavailable("redis-server is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ("--port", port, "--bind", "127.0.0.1", "--save", "")
    async with running(*options, command=command, cwd=folder) as process:
        await printed(process, "(Ready to accept)")
        yield f"redis://127.0.0.1:{port}", process


async def test_each_tier_has_a_limit_of_its_own(start_site, clock):
    limits = {"anonymous": 2, "signed_in": 3, "sign_in": 4, "intake": 5}
    async with start_site(**{f"rate_limit_{tier}": n for tier, n in limits.items()}) as site:
        admin, other, anyone = await site.add_user(), await site.add_user(), site.api
        clock.advance(seconds=15)

        assert await statuses(3, anyone, ANYTHING) == [200, 200, 429]
        assert await statuses(4, admin, ANYTHING) == [200, 200, 200, 429]
        assert await statuses(1, other, ANYTHING) == [200]
        twice = f"mutation {{ a: {SIGN_IN} b: {SIGN_IN} }}"
        assert await statuses(2, anyone, twice) == [200, 200]
        assert await statuses(1, other, f"mutation {{ {SIGN_IN} }}") == [429]
        intake = '{ __typename publicForm(code: "x") { name } }'
        assert await statuses(6, anyone, intake) == [200] * 5 + [429]
        refusals = [await anyone.upload(b"x"), await post(anyone, "{ not valid")]
        async with admin.socket() as websocket:
            await websocket.subscribe(ANYTHING)
            (over_socket,) = (await websocket.receive())["payload"]
        clock.advance(seconds=45)

        assert await statuses(1, anyone, ANYTHING) == [200]
    assert over_socket["extensions"] == {"code": "RATE_LIMITED", "retryAfter": 45}
    for reply in refusals:
        assert (reply.status_code, reply.headers["retry-after"]) == (429, "45")
        assert refusal(reply.json()) == "RATE_LIMITED"


async def test_only_a_trusted_proxy_says_whose_request_it_is(start_site):
    async def from_each(site, *addresses):
        return [(await post(site.api, ANYTHING, address)).status_code for address in addresses]

    async with start_site(rate_limit_anonymous=1) as site:
        apart = await from_each(site, "192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8:1::1")
        same = await from_each(site, "203.0.113.9, 192.0.2.1", "::ffff:192.0.2.2", "2001:db8::2")
    async with start_site(rate_limit_anonymous=1, trusted_proxies="10.0.0.0/8") as site:
        untrusted = await from_each(site, "192.0.2.1", "192.0.2.2")
    async with start_site(rate_limit_anonymous=1, rate_limits="off") as site:
        unlimited = await from_each(site, None, None)

    assert (apart, same, untrusted, unlimited) == ([200] * 4, [429] * 3, [200, 429], [200, 200])


async def test_nodes_share_limits_through_redis_and_outlast_it(start_site, tmp_path):
    async with run_redis(tmp_path) as (url, redis):
        settings = {"rate_limit_anonymous": 3, "redis_url": url}
        async with start_site(**settings) as one, start_site(**settings) as two:
            shared = await statuses(2, one.api, ANYTHING) + await statuses(2, two.api, ANYTHING)
            redis.kill()
            await redis.wait()
            alone = await statuses(2, one.api, ANYTHING)

    assert (shared, alone) == ([200, 200, 200, 429], [200, 429])


@pytest.mark.parametrize("url", ["redis://127.0.0.1:port", "redis://127.0.0.1:1?tls=true"])
def test_a_redis_url_that_could_never_work_stops_the_start(url, tmp_path):
    with pytest.raises(StartupError, match=r"^FORMGATE_REDIS_URL"):
        create_app(Settings(data_dir=tmp_path, redis_url=url))
