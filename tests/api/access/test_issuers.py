"""What a member has given out ends with their access."""

import pytest

from formgate.persistence import tables
from tests.api.access.steps import audit, new_key, role_ids
from tests.support.api import SESSION, codes
from tests.support.data_migrations import run_again

ENDED = [("EXPIRED", "resumeToken")]
LOSSES = {
    "removed": ("removeUser", {}),
    "locked": ("lockUser", {}),
    "demoted": ("setUserRoles", {"roleIds": []}),
}


async def link_by(client, response, *grants):
    made = await client.mutate(
        "createSubmissionLink", "token", submissionId=response["id"], grants=grants
    )
    assert made["errors"] == []
    return made["token"]


async def opening(anyone, form, token):
    return codes(await anyone.open(form, resumeToken=token))


@pytest.mark.parametrize("loss", LOSSES)
async def test_a_link_to_a_response_ends_with_its_makers_access(site, admin, anyone, form, loss):
    maker, done = await site.add_user("Creator", beside=admin), await admin.submit(form, {"a": "x"})
    theirs, mine = await link_by(maker, done, "EDIT", "EXPORT"), await link_by(admin, done)
    input = {"formCode": form["code"], "resumeToken": theirs}
    archive = (await anyone.succeed("openSubmission", "response", "archiveUrl", **input))[
        "archiveUrl"
    ]
    assert (await anyone.http.get(archive)).status_code == 200

    mutation, more = LOSSES[loss]
    assert codes(await admin.mutate(mutation, id=maker.id, **more)) == []

    assert (await opening(anyone, form, theirs), await opening(anyone, form, mine)) == (ENDED, [])
    assert codes(await anyone.save(form, {"a": "y"}, resumeToken=theirs, complete=True)) == ENDED
    assert (await anyone.http.get(archive)).status_code == 404
    assert (await admin.submission(done, "links { isLive isOrphaned }"))["links"] == [
        {"isLive": True, "isOrphaned": False},
        {"isLive": False, "isOrphaned": True},
    ]


async def test_a_members_downloads_end_with_their_access(site, admin, anyone, form):
    member = await site.add_user("Creator", beside=admin)
    url = (await member.submission(await admin.submit(form, {"a": "x"}), "archiveUrl"))[
        "archiveUrl"
    ]
    assert (await anyone.http.get(url)).status_code == 200

    await admin.mutate("setUserRoles", id=member.id, roleIds=[])

    assert (await anyone.http.get(url)).status_code == 404


async def test_a_link_ends_with_the_key_that_made_it(admin, anyone, form, clock):
    done = await admin.submit(form, {"a": "x"})
    revoked, narrowed = [await new_key(admin, "submissions.edit") for _ in range(2)]
    expiring = await new_key(admin, "submissions.edit", expiresAt="2026-03-01T12:01:00Z")
    tokens = [await link_by(key, done, "EDIT") for key in (revoked, narrowed, expiring)]
    for_viewing = await link_by(narrowed, done)

    await admin.mutate("revokeApiKey", id=revoked.id)
    await admin.mutate("updateApiKey", id=narrowed.id, permissions=["submissions.view"])
    clock.advance(minutes=2)

    assert [await opening(anyone, form, token) for token in tokens] == [ENDED] * 3
    assert await opening(anyone, form, for_viewing) == []


async def test_a_visitors_link_ends_with_their_standing(site, anyone):
    admin = await site.add_user(is_platform_admin=True)
    owner, visitor = await site.add_user(), await site.add_user(is_platform_admin=True)
    form = await owner.live_form()
    done = await owner.submit(form, {"a": "x"})
    session = await visitor.succeed(
        "assumeTenant", "session", SESSION, tenantId=str(owner.tenant_id)
    )
    token = await link_by(anyone.using(session["accessToken"]), done)
    assert await opening(anyone, form, token) == []

    await admin.mutate("revokePlatformAdmin", userId=visitor.id)

    assert await opening(anyone, form, token) == ENDED


async def test_the_upgrade_finds_who_made_each_older_link(site, admin, anyone, form):
    maker, done = await site.add_user("Creator", beside=admin), await admin.submit(form, {"a": "x"})
    key = await new_key(admin, "submissions.view")
    tokens = [await link_by(client, done) for client in (maker, admin, key)]
    await admin.mutate("removeUser", id=maker.id)
    await admin.mutate("revokeApiKey", id=key.id)
    await site.rows(tables.submission_links.update().values(issuer=None))
    assert [await opening(anyone, form, token) for token in tokens] == [[], [], []]

    await run_again(site, "fill_in_issuers")

    assert [await opening(anyone, form, token) for token in tokens] == [ENDED, [], ENDED]


@pytest.mark.parametrize("mutation", ["removeUser", "lockUser"])
async def test_the_invitations_that_go_with_a_member_are_named(site, admin, mutation):
    sender, roles = await site.add_user(beside=admin), [(await role_ids(admin))["Creator"]]
    for client, name in ((sender, "ada"), (sender, "bo"), (admin, "cy")):
        await client.succeed(
            "inviteUser", "invitation", "id", email=f"{name}@example.test", roleIds=roles
        )
    document = "query($f: InvitationFilter) { invitations(filter: $f) { items { id email } } }"

    bo, ada = (await admin.query(document, f={"senderId": sender.id}))["items"]
    await admin.mutate("resendInvitation", id=bo["id"])
    await admin.mutate(mutation, id=sender.id)

    left = {each["email"] for each in (await admin.query(document))["items"]}
    canceled = [e["subject"] for e in await audit(admin, "Its sender was")]
    assert (left, canceled) == ({bo["email"], "cy@example.test"}, [ada["email"]])
