import asyncio

import sqlalchemy as sa

from formgate.persistence.forms import Forms
from tests.support.api import PASSWORD, questions, refusal
from tests.support.races import pause_after

# Some clients begin every selection with `__typename`.
CREATE = "mutation($i: CreateFormInput!) { __typename createForm(input: $i) { form { id url } } }"
NEW = {"name": "Once", "definition": questions("a")}
UUID = "7b0c3f0e-5a54-4a6e-9d0b-1f2a3b4c5d6e"


async def send(api, key, query=CREATE, **input):
    body = {"query": query, "variables": {"i": input or NEW}}
    headers = api.headers | {"idempotency-key": key}
    reply = await api.http.post("/graphql", json=body, headers=headers)
    return reply.json() | {"is_replay": "idempotent-replayed" in reply.headers}


async def form_count(api):
    return (await api.query("{ forms { totalCount } }"))["totalCount"]


async def test_a_mutation_runs_once_however_often_it_is_sent(site, admin, clock):
    racing = await asyncio.gather(*(send(admin, "k") for _ in range(6)))
    again = await send(admin, "k", **dict(reversed(NEW.items())))
    changed = await send(admin, "k", **NEW | {"name": "Other"})

    (first,) = (reply for reply in racing if "data" in reply and not reply["is_replay"])
    assert all(r.get("data") == first["data"] or refusal(r) == "BUSY" for r in racing)
    assert (again["data"], again["is_replay"]) == (first["data"], True)
    assert (refusal(changed), await form_count(admin)) == ("CONFLICT", 1)

    colleague = await site.add_user(beside=admin)
    assert (await send(colleague, "k"))["data"] != first["data"]
    clock.advance(hours=24)
    await admin.renew()
    assert not (await send(admin, "k"))["is_replay"]
    assert await form_count(admin) == 3


async def test_a_reply_with_a_secret_is_never_stored(site, admin, anyone):
    make_key = "mutation($i: CreateApiKeyInput!) { createApiKey(input: $i) { hidden: secret } }"
    sign_in = "mutation($i: SignInInput!) { signIn(input: $i) { session { refreshToken } } }"
    key = {"name": "Robot", "permissions": ["forms.view"]}
    account = {"email": admin.email, "password": PASSWORD}

    made, made_again = [await send(admin, "k", make_key, **key) for _ in range(2)]
    signed, signed_again = [await send(anyone, UUID, sign_in, **account) for _ in range(2)]

    assert refusal(made_again) == refusal(signed_again) == "CONFLICT"
    assert (await admin.query("{ apiKeys { totalCount } }"))["totalCount"] == 1
    stored = str(await site.dump())
    assert made["data"]["createApiKey"]["hidden"] not in stored
    assert signed["data"]["signIn"]["session"]["refreshToken"] not in stored
    assert refusal(await send(anyone, "short", sign_in, **account)) == "INVALID"


async def test_without_a_sign_in_only_a_short_list_of_errors_is_kept(site, admin, anyone):
    async def twice(key, selection, password):
        query = f"mutation($i: SignInInput!) {{ signIn(input: $i) {{ {selection} }} }}"
        await send(anyone, key + UUID, query, email=admin.email, password=password)
        return await send(anyone, key + UUID, query, email=admin.email, password=password)

    selection = "__typename session { user { email } } errors { code }"
    personal, wrong = await twice("a", selection, PASSWORD), await twice("b", selection, "wrong")
    long = await twice("c", f"{'e' * 3000}: errors {{ code }}", "wrong")

    assert (refusal(personal), refusal(long), wrong["is_replay"]) == ("CONFLICT", "CONFLICT", True)
    assert admin.email not in str(await site.rows(sa.text("SELECT data FROM replies")))


async def test_a_respondents_save_is_replayed_with_its_token(anyone, form):
    save = """mutation($i: SaveSubmissionInput!) { __typename
        saveSubmission(input: $i) { response { id resumeToken } } }"""
    answers = {"formCode": form["code"], "answers": {"a": "x"}, "complete": True}

    first, again = [(await send(anyone, UUID, save, **answers))["data"] for _ in range(2)]

    assert first["saveSubmission"]["response"]["resumeToken"]
    assert again == first


async def test_an_erasure_reaches_kept_replies(site, admin, form):
    enter = """mutation($i: CreateSubmissionInput!) {
        createSubmission(input: $i) { submission { id answers } } }"""
    entry = {"formId": form["id"], "answers": {"a": "confidential"}}
    first, again = [await send(admin, "k", enter, **entry) for _ in range(2)]

    await admin.mutate("eraseSubmission", id=first["data"]["createSubmission"]["submission"]["id"])

    assert again["data"] == first["data"]
    assert "confidential" not in str(await site.dump())
    assert refusal(await send(admin, "k", enter, **entry)) == "CONFLICT"


async def test_a_refusal_frees_the_key_and_a_cut_off_does_not(start_site, monkeypatch, clock):
    async with start_site(request_timeout_seconds=1.5) as site:
        admin = await site.add_user()
        viewer = await site.add_user(["forms.view"], beside=admin)
        forbidden = [refusal(await send(viewer, "k")) for _ in range(2)]
        malformed = refusal(await send(admin, "k", name=None))
        pause_after(monkeypatch, Forms, "add")
        timed_out, too_soon = [refusal(await send(admin, "k")) for _ in range(2)]
        clock.advance(seconds=2)
        later = await send(admin, "k")

    assert (*forbidden, malformed) == ("FORBIDDEN", "FORBIDDEN", "INVALID")
    assert (timed_out, too_soon) == ("TIMEOUT", "BUSY")
    assert "may have taken effect" in later["errors"][0]["message"]
