import asyncio

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.api import EMAIL, PASSWORD, SESSION, eventually, refusal

CHANGED = (
    "subscription($id: ID!) { submissionChanged(formId: $id) { phase answers form { name } } }"
)


async def subscribe(socket, form, query=CHANGED):
    await socket.subscribe(query, id=form["id"])
    # Operations on a socket start in order, so by the end of a longer one the first is listening.
    await socket.subscribe("{ forms { totalCount items { activeVersion { definition } } } }", "2")
    assert [(await socket.receive())["id"] for _ in range(2)] == ["2", "2"]


async def next_change(socket):
    return (await socket.receive())["payload"]["data"]["submissionChanged"]


async def test_each_event_is_read_afresh(admin, anyone, form):
    async with admin.socket() as socket:
        await subscribe(socket, form)
        await anyone.submit(await admin.live_form(), {"a": "another form"})
        await anyone.submit(form, {"a": "1"}, complete=False)
        first = await next_change(socket)
        await admin.update_form(form, name="Renamed")
        await anyone.submit(form, {"a": "2"})
        second = await next_change(socket)

    assert first == {"phase": "ACTIVE", "answers": {"a": "1"}, "form": {"name": "A form"}}
    assert second == {"phase": "COMPLETED", "answers": {"a": "2"}, "form": {"name": "Renamed"}}


async def test_an_erasure_is_announced_by_its_id_and_nothing_else_is(admin, anyone, form):
    async with admin.socket() as socket:
        await subscribe(socket, form, "subscription($id: ID!) { submissionErased(formId: $id) }")
        trashed, erased = [await anyone.submit(form, {"a": text}) for text in "12"]
        await admin.mutate("deleteSubmissions", ids=[trashed["id"]])
        await admin.mutate("eraseSubmission", id=erased["id"])

        assert (await socket.receive())["payload"]["data"] == {"submissionErased": erased["id"]}


async def test_an_event_waits_for_a_worker_and_reaches_another_node(start_site):
    async with start_site(worker=False) as site:
        admin = await site.add_user()
        form = await admin.live_form()
        async with admin.socket() as socket:
            await subscribe(socket, form)
            await admin.submit(form, {"a": "while no worker ran"})
            async with start_site():
                assert (await next_change(socket))["answers"] == {"a": "while no worker ran"}


async def test_no_event_follows_the_tokens_expiry(admin, anyone, form, clock):
    async with admin.socket() as socket:
        await subscribe(socket, form)
        clock.advance(minutes=15)
        await anyone.submit(form, {"a": "too late"})

        error, end = await socket.receive(), await socket.receive()
        await socket.subscribe("{ viewer { name } }", "3")
        later = await socket.receive()

    assert (refusal(error["payload"]), error["payload"]["data"]) == ("UNAUTHENTICATED", None)
    assert end == {"id": "1", "type": "complete"}
    assert refusal(later["payload"]) == "UNAUTHENTICATED"


async def test_no_event_follows_signing_out(start_site):
    async with start_site(admin_email=EMAIL, admin_password=PASSWORD) as site:
        session = await site.api.succeed(
            "signIn", "session", SESSION, email=EMAIL, password=PASSWORD
        )
        admin = site.api.using(session["accessToken"])
        form = await admin.live_form()
        async with admin.socket() as socket:
            await subscribe(socket, form)
            await admin.mutate("signOut", refreshToken=session["refreshToken"])
            await admin.submit(form, {"a": "too late"})

            error = (await socket.receive())["payload"]

    assert (refusal(error), error["data"]) == ("UNAUTHENTICATED", None)


async def test_without_a_token_the_answer_is_prompt_and_stopping_is_harmless(anyone, form):
    over_sse = [reply async for reply in anyone.events(CHANGED, id=form["id"])]
    async with anyone.socket() as socket:
        await socket.subscribe(CHANGED, id=form["id"])
        over_socket = [await socket.receive(), await socket.receive()]
        await socket.send(type="complete", id="1")
        await socket.send(type="ping")
        assert await socket.receive() == {"type": "pong"}

    assert [refusal(reply) for reply in over_sse] == ["UNAUTHENTICATED"]
    assert refusal(over_socket[0]["payload"]) == "UNAUTHENTICATED"


async def test_subscribers_hold_no_connections(admin, anyone, form, site):
    async with admin.socket() as socket:
        for n in range(40):
            await socket.subscribe(CHANGED, f"s{n}", id=form["id"])
        await subscribe(socket, form)

        async def pool_is_idle():
            return await site.holds_no_connection()

        await eventually(pool_is_idle)
        await anyone.submit(form, {"a": "x"})
        assert len({(await socket.receive())["id"] for _ in range(41)}) == 41


@pytest.mark.parametrize(
    "message",
    [
        "[]",
        "{",
        '{"type": "subscribe", "id": "1", "payload": "text"}',
        '{"type": "subscribe", "id": [], "payload": {"query": "{ setupRequired }"}}',
        '{"type": "complete", "id": {}}',
    ],
)
async def test_a_malformed_message_closes_the_socket(anyone, message):
    async with anyone.socket() as socket:
        await socket.websocket.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            await asyncio.wait_for(socket.receive(), 5)

    assert closed.value.rcvd.code == 4400


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("subscription { unclosed", "INVALID"),
        ("subscription { noSuchField }", "INVALID"),
        ("", "INVALID"),
        pytest.param(CHANGED.ljust(100_001), "LIMIT_EXCEEDED", id="too long"),
    ],
)
async def test_a_bad_query_is_explained_on_a_stream_too(admin, query, code):
    assert [refusal(reply) async for reply in admin.events(query)] == [code]
