import asyncio
import json
import re
from pathlib import Path

import pytest
from websockets import InvalidStatus

from tests.support.api import questions, refusal

JSON = {"content-type": "application/json"}


MALFORMED = [
    b"",
    b'{"query": "{ setupRequired }"',
    b"\xff\xfe\xfd",
    b"null",
    b'"text"',
    b'[{"query": "{ setupRequired }"}]',
    b'{"query": 7}',
    b"{}",
    b'{"query": "{ setupRequired }", "variables": "none"}',
    b'{"query": "{ setupRequired }", "operationName": "\\ud800"}',
    b'{"query": "{ setupRequired }", "operationName": {}}',
    b'{"query": "{ setupRequired }", "variables": {"n": 1e999}}',
    b'{"query": "{ setupRequired }", "variables": {"n": NaN}}',
    b'{"query": "{ setupRequired "}',
    b'{"query": "{ noSuchField }"}',
    b'{"query": "query($id: ID!) { form(id: $id) { id } }"}',
    b'{"query": "subscription { jobProgress(id: 1) { id } }"}',
    b"[" * 100_000,
    b'{"variables": {"n": %s}}' % (b"9" * 5000),
]


async def test_a_malformed_request_gets_a_graphql_error(anyone):
    for body in MALFORMED:
        reply = await anyone.http.post("/graphql", content=body, headers=JSON)

        assert reply.status_code in (200, 400), body[:100]
        assert refusal(reply.json()) == "INVALID", body[:100]


async def test_json_that_is_spelt_out_in_a_query_is_cleaned_too(anyone, form):
    save = """mutation($code: String!, $x: JSON) { saveSubmission(input: {formCode: $code,
        answers: {a: $x, b: [$x, NUMBER]}}) { response { answers } } }"""

    saved = await anyone.query(save.replace("NUMBER", "1"), code=form["code"])
    too_large = await anyone.request(save.replace("NUMBER", "1e999"), code=form["code"])

    assert saved["response"]["answers"] == {"b": [None, 1]}
    assert refusal(too_large) == "INVALID"


async def test_only_the_hubs_own_addresses_answer_200(anyone):
    router = (Path(__file__).parents[2] / "hub/src/app/router.tsx").read_text()
    # What stands above these is nested in them.
    screens = re.findall(r'path: "([^"*]+)"', router.partition("const screens")[2])
    assert {"forms/:formId", "jobs"} <= set(screens)

    for path in ("", *screens):
        assert (await anyone.http.get(f"/{path}")).status_code == 200, path
    for path in ("/health/", "/robots.txt"):
        assert (await anyone.http.get(path)).status_code == 404


async def test_a_get_can_read_but_not_change(anyone):
    read = await anyone.http.get("/graphql", params={"query": "{ setupRequired }"})
    mutation = "mutation { signOut(input: {}) { errors { code } } }"
    change = await anyone.http.get("/graphql", params={"query": mutation})
    # Any site can have a browser send this type, without asking first.
    as_text = {"content-type": "text/plain; x=application/json"}
    form_post = await anyone.http.post("/graphql", json={"query": mutation}, headers=as_text)

    assert read.json()["data"] == {"setupRequired": True}
    assert read.headers["cache-control"] == "no-store"
    assert (change.status_code, form_post.status_code) == (405, 415)


async def test_links_never_come_from_the_host_header(start_site):
    async with start_site(public_url="https://forms.example.org/") as site:
        admin = await site.add_user()
        admin.http.headers["host"] = "elsewhere.example"
        form = await admin.create_form()

    assert form["url"] == f"https://forms.example.org/f/{form['code']}"


async def test_each_page_is_served_with_a_policy(anyone):
    browser = {"accept": "text/html"}
    pages = [await anyone.http.get(p, headers=browser) for p in ("/forms/1", "/f/x", "/graphql")]

    assert len({page.text for page in pages}) == 3
    for page in pages:
        assert page.status_code == 200
        policy = page.headers["content-security-policy"]
        assert re.search(r"script-src 'self'( 'sha256-\S+')?;", policy)
    assert (await anyone.http.get("/assets/missing.js")).status_code == 404


async def test_health_follows_the_database_and_alive_does_not(
    anyone, site, backend, storage, faults
):
    async def statuses():
        return [(await anyone.http.get(path)).status_code for path in ("/alive", "/health")]

    assert await statuses() == [200, 200]
    if backend is None:
        return
    name = storage["database_url"].rpartition("/")[2].partition("?")[0]
    await backend.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    await backend.execute(
        f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    assert await statuses() == [200, 503]

    await backend.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert await statuses() == [200, 200]
    admin = await site.add_user()
    assert await admin.export(await admin.live_form()) == []
    faults.clear()


async def test_only_a_named_origin_may_call_and_never_with_the_cookie(start_site):
    asking = {"access-control-request-method": "POST"}
    asking["access-control-request-headers"] = "content-type,x-resume-token,authorization"

    async with start_site(cors_origins="https://App.example.test/") as site:
        named, other = [
            (await site.api.http.options("/uploads", headers=asking | {"origin": origin}))
            for origin in ("https://app.example.test", "https://other.example.test")
        ]

    assert named.is_success
    assert named.headers["access-control-allow-origin"] == "https://app.example.test"
    assert "access-control-allow-credentials" not in named.headers
    assert "access-control-allow-origin" not in other.headers


async def test_every_reply_has_security_headers(start_site):
    async with start_site(public_url="https://forms.example.org") as site:
        paths = ("/graphql?query={a}", "/alive", "/downloads/x", "/assets/x", "/forms", "/f/x")
        replies = {path: (await site.api.http.get(path)).headers for path in paths}

    for path, headers in replies.items():
        assert headers.get_list("x-content-type-options") == ["nosniff"]
        assert headers["strict-transport-security"] == "max-age=31536000"
        (policy,) = headers.get_list("content-security-policy")
        assert ("frame-ancestors 'none'" in policy) == (path != "/f/x")


async def test_a_public_definition_is_compressed_and_revalidated(admin, anyone):
    form = await admin.live_form(questions(*(f"q{number}" for number in range(100))))
    query = {"query": f'{{ publicForm(code: "{form["code"]}") {{ definition }} }}'}

    async def read(**headers):
        return await anyone.http.get("/graphql", params=query, headers=headers)

    first = await read()
    known = {"if-none-match": first.headers["etag"]}
    unchanged = await read(**known)
    await admin.update_form(form, isPublic=False)
    closed = await read(**known)

    assert first.headers["content-encoding"] == "gzip"
    assert len(first.json()["data"]["publicForm"]["definition"]["elements"]) == 100
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    assert closed.json()["data"] == {"publicForm": None}


async def test_a_socket_opens_only_from_a_named_origin(start_site):
    async with start_site(cors_origins="https://app.example.test") as site:
        async with site.api.socket(origin="https://app.example.test"):
            pass
        with pytest.raises(InvalidStatus, match="403"):
            await site.api.socket(origin="https://other.example.test").__aenter__()


async def test_the_reference_clients_find_no_fault(admin, form):
    script = Path(__file__).with_name("reference_clients.js")
    arguments = (script, str(admin.http.base_url.join("graphql")), admin.token, form["id"])
    node = await asyncio.create_subprocess_exec(
        "node", "--experimental-websocket", *arguments, stdout=asyncio.subprocess.PIPE
    )
    found = json.loads((await node.communicate())[0])

    assert found["audits"] > 60
    assert found["failed"] == []
    assert found["overSocket"] == [{"form": {"id": form["id"]}}, "INVALID", "COMPLETED"]
