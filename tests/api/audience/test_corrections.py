"""Correcting a mistyped address."""

import pytest

from tests.api.audience.steps import PERSON, links_in, reminder, token_in
from tests.support.api import codes

TYPO, ADA, BO = "ada@exmaple.test", "ada@example.test", "bo@example.test"
DEAD = [("NOT_FOUND", "linkToken")]


@pytest.fixture
def site_settings(inbox):
    return inbox.settings


async def correct(admin, person, identifier):
    selection = f"participant {{ {PERSON} linkIssuedAt }}"
    return await admin.mutate(
        "updateParticipant", selection, id=person["id"], identifier=identifier
    )


async def test_they_keep_their_response_and_the_wrong_address_loses_the_link(
    audience, admin, anyone, inbox, clock
):
    await audience.define("email")
    await audience.define("team")
    ada = await audience.add(TYPO, team="Sales")
    campaign = await audience.idle(await audience.invite(reminder(3)), clock)
    misdirected = token_in(links_in(inbox.messages[0])[0])
    begun = await audience.answer(misdirected, {"a": "half"}, complete=False)

    now = (await correct(admin, ada, f" {ADA.upper()}"))["participant"]

    values = {"email": ADA, "team": "Sales"}
    assert (now["identifier"], now["values"], now["linkIssuedAt"]) == (ADA, values, None)
    assert now["submissionId"] == begun["id"]
    assert codes(await audience.follow(misdirected)) == DEAD
    on_device = await anyone.open(audience.form, resumeToken=begun["resumeToken"])
    assert codes(on_device) == [("NOT_FOUND", "resumeToken")]
    assert await admin.submission(begun, "submitter variables history { items { kind } }") == {
        "submitter": ADA,
        "variables": values,
        "history": {"items": [{"kind": "SUBMITTER"}]},
    }
    assert (await audience.campaign(campaign))["newcomerCount"] == 1
    await audience.idle(await audience.steer("start", campaign), clock)
    _, invitation = inbox.messages
    assert (invitation["to"], invitation["subject"]) == (ADA, "Please answer")
    resumed = (await audience.follow(token_in(links_in(invitation)[0])))["response"]
    assert (resumed["id"], resumed["answers"]) == (begun["id"], {"a": "half"})
    assert (await audience.add(TYPO))["submissionId"] is None


async def test_a_member_who_was_taken_for_them_loses_the_response(site, audience, admin, anyone):
    await admin.update_form(audience.form, isPublic=False)
    namesake = await site.add_user("Respondent", beside=admin)
    ada = await audience.add(namesake.email)
    begun = (await namesake.open(audience.form))["response"]

    await correct(admin, ada, ADA)

    for client in (namesake, anyone):
        reply = await client.open(audience.form, resumeToken=begun["resumeToken"])
        assert codes(reply) == [("NOT_FOUND", "resumeToken")]
    assert (await namesake.open(audience.form))["response"]["id"] != begun["id"]
    assert (await audience.person(ada))["submissionId"] == begun["id"]


async def test_a_correction_never_gives_someone_two_entries_or_responses(audience, admin):
    ada = await audience.add(TYPO)
    await audience.add(BO)
    await audience.answer(token := await audience.link(ada), {"a": "hers"})
    await audience.mutate("createSubmission", submitter=ADA)

    replies = [await correct(admin, ada, given) for given in (BO, ADA, "ada@gmail", TYPO.upper())]

    conflict = [("CONFLICT", "identifier")]
    assert list(map(codes, replies)) == [conflict, conflict, [("INVALID", "identifier")], []]
    assert (await audience.follow(token))["response"]["answers"] == {"a": "hers"}


async def test_a_new_address_for_an_id_ends_the_link_too(audience, admin, clock):
    await admin.mutate("setMatchKey", matchKey="EXTERNAL_ID")
    await audience.define("email")
    people = [await audience.add(id, email=TYPO) for id in "123"] + [await audience.add("4")]
    tokens = [await audience.link(person) for person in people]
    await audience.idle(await audience.invite(), clock)

    await audience.change(people[0], email=ADA)
    await audience.imports(f"id,email\n2,{ADA}\n3,{TYPO.upper()}\n4,{BO}".encode())
    mistyped = await admin.mutate(
        "updateParticipant", id=people[2]["id"], values={"email": "x@gmail"}
    )

    states = await audience.people("state")
    assert states == {"1": "NOT_INVITED", "2": "NOT_INVITED", "3": "SENT", "4": "NOT_INVITED"}
    assert [codes(await audience.follow(token)) for token in tokens] == [DEAD, DEAD, [], []]
    assert codes(mistyped) == [("INVALID", "values", "email")]
