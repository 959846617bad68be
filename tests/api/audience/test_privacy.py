"""Who can reach a person's answers, and which of their values reach whoever holds their link."""

import pytest

from tests.api.access.steps import outcome
from tests.api.audience.steps import INVITATION, Audience, links_in, token_in
from tests.support.api import codes, csv_rows

ADA, MINE = "ada@example.test", "designer@example.test"


@pytest.fixture
def site_settings(inbox):
    return inbox.settings


@pytest.fixture
async def designer(site, admin):
    return await site.add_user(["forms.edit"], beside=admin)


async def test_a_designer_can_neither_get_nor_send_a_link(audience, designer):
    ada = await audience.add(ADA)
    theirs, form_id = Audience(designer, audience.form), audience.id
    draft = await theirs.draft()
    started = await audience.steer("start", await theirs.draft(), sendsAt="2030-01-01T00:00:00Z")
    wrapped = INVITATION | {"body": "https://example.test/?{{link}}"}

    refused = [
        await outcome(designer, "issueLinks", formId=form_id, participantIds=[ada["id"]]),
        await outcome(designer, "exportParticipants", formId=form_id, withLinks=True),
        await outcome(designer, "updateParticipant", id=ada["id"], identifier=designer.email),
        await outcome(designer, "startCampaign", id=draft["id"]),
        await outcome(designer, "updateCampaign", id=started["id"], revision=1, invitation=wrapped),
    ]

    assert refused == ["FORBIDDEN"] * 5
    assert (
        await outcome(designer, "updateCampaign", id=draft["id"], revision=1, name="Ours") is None
    )
    assert [row["email"] for row in csv_rows(await theirs.download())] == [ADA]


async def test_a_designer_cannot_have_a_link_mailed_to_themselves(audience, admin, designer):
    await admin.mutate("setMatchKey", matchKey="EXTERNAL_ID")
    await audience.define("email")
    await audience.define("team")
    ada, theirs = await audience.add("7", email=ADA), Audience(designer, audience.form)
    checked = await theirs.check(f"id,email\n7,{MINE}".encode())
    add = {"formId": audience.id, "values": {"email": MINE}}

    refused = [
        await outcome(designer, "updateParticipant", id=ada["id"], values={"EMAIL": MINE}),
        await outcome(designer, "addParticipant", identifier="8", **add),
        await outcome(designer, "confirmParticipantImport", id=checked["id"]),
    ]
    await theirs.imports(b"id,team\n7,Sales")
    await theirs.add("tester", is_test=True, email=MINE)

    assert refused == ["FORBIDDEN"] * 3
    assert (await audience.person(ada))["values"] == {"email": ADA, "team": "Sales"}


async def test_a_link_that_a_former_member_kept_takes_answers_and_shows_none(
    site, audience, admin, anyone, inbox, clock
):
    member, ada = await site.add_user("Creator", beside=admin), await audience.add(ADA)
    theirs = Audience(member, audience.form)
    kept = await theirs.link(ada)
    (row,) = csv_rows(await theirs.download(withLinks=True))
    device = (await audience.follow(kept))["response"]["resumeToken"]
    await audience.idle(await theirs.invite(), clock)
    mailed = token_in(links_in(inbox.messages[0])[0])
    await admin.mutate("removeUser", id=member.id)

    begun = await audience.answer(kept, {"a": "secret"}, complete=False)
    late = await anyone.save(audience.form, {"a": "x"}, resumeToken=device, sequence=1)
    await anyone.save(audience.form, {"a": "secret"}, resumeToken=device, sequence=5)
    refused = await anyone.save(audience.form, {"a": "x"}, resumeToken=device, sequence=2)

    assert token_in(row["Personal link"]) == kept
    assert (begun["answers"], codes(late)) == ({"a": "secret"}, [])
    assert (codes(refused), refused["response"]["answers"]) == ([("CONFLICT", "sequence")], {})
    for reply in (
        await audience.follow(kept),
        await anyone.open(audience.form, resumeToken=device),
    ):
        assert (codes(reply)[0][0], reply["response"]) == ("EXPIRED", None)
    person, submission, _, signature = device.split(".")
    as_mailed = await anyone.open(audience.form, resumeToken=f"{person}.{submission}.{signature}")
    assert codes(as_mailed) == [("NOT_FOUND", "resumeToken")]
    for token in (mailed, await audience.link(ada)):
        assert (await audience.follow(token))["response"]["answers"] == {"a": "secret"}
    await audience.answer(mailed, {"a": "done"})
    ended = (await audience.follow(kept))["response"]
    assert (ended["phase"], ended["answers"]) == ("COMPLETED", {})


async def test_a_test_link_ends_with_its_makers_access(audience, admin, anyone, designer):
    test = await Audience(designer, audience.form).open_test(await audience.add(ADA))
    assert codes(await anyone.open(audience.form, resumeToken=test["token"])) == []

    await admin.mutate("lockUser", id=designer.id)

    ended = await anyone.open(audience.form, resumeToken=test["token"])
    assert codes(ended) == [("EXPIRED", "resumeToken")]


async def test_only_values_that_the_form_names_or_staff_share_are_sent(admin, anyone):
    definition = {
        "title": "For {First_Name}",
        "elements": [
            {"type": "text", "name": "a", "title": "staff_note", "visibleIf": "{#plan} = 'pro'"},
            {"type": "text", "name": "salary", "defaultValueExpression": "{tools[0]}"},
            {"type": "html", "name": "b", "html": "{salary}, {staff_note_2} or {a.staff_note}"},
        ],
        "triggers": [
            {"type": "copyvalue", "expression": "{a} = 1", "fromName": "copied", "setToName": "a"}
        ],
    }
    audience = Audience(admin, await admin.live_form(definition))
    named = {"first_name": "Ada", "plan": "pro", "tools": "saw", "copied": "c"}
    values = named | {"staff_note": "difficult", "salary": "9", "theme": "dark"}
    properties = {name: await audience.define(name, isShared=name == "theme") for name in values}
    ada = await audience.add(ADA, **values)
    token = await audience.link(ada)
    opened = (await audience.follow(token))["response"]
    viewing = await admin.mutate(
        "createSubmissionLink", "token", submissionId=opened["id"], grants=[]
    )

    async def sent(mutation, token, **input):
        input |= {"formCode": audience.form["code"], "resumeToken": token}
        return (await anyone.succeed(mutation, "response", "variables", **input))["variables"]

    shared = named | {"theme": "dark"}
    assert opened["variables"] == await sent("openSubmission", viewing["token"]) == shared
    assert await sent("openSubmission", (await audience.open_test(ada))["token"]) == shared
    await admin.mutate("updateAudienceProperty", id=properties["theme"]["id"], isShared=False)
    assert await sent("saveSubmission", opened["resumeToken"], answers={}) == named
    assert (await admin.submission(opened, "variables"))["variables"] == values
