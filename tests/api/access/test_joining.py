import asyncio

import pytest

from tests.api.access.steps import (
    NEW_PASSWORD,
    actions,
    join,
    mailed_token,
    new_key,
    outcome,
    role_ids,
    viewer,
)
from tests.support.api import PASSWORD, SESSION, codes

ADA = "ada@example.test"
OFFER = "query($t: String!) { offer(token: $t) { email hasAccount tenant { name } } }"
INVITATIONS = "{ invitations { items { id email isExpired roles { name } } } }"


@pytest.fixture
async def roles(admin):
    return await role_ids(admin)


async def invite(client, role, email=ADA):
    return await client.succeed("inviteUser", "invitation", "id", email=email, roleIds=[role])


async def test_an_invitation_makes_one_member_with_its_roles(admin, anyone, roles, inbox):
    await invite(admin, roles["Creator"], " Ada@Example.TEST")
    token = await mailed_token(inbox, ADA)
    offer = await anyone.query(OFFER, t=token)
    assert offer == {"email": ADA, "hasAccount": False, "tenant": {"name": "Team"}}
    assert await outcome(anyone, "signIn", email=ADA, password=PASSWORD) == "INVALID"

    uses = [
        outcome(anyone, "acceptInvitation", token=token, name="Ada", password=PASSWORD)
        for _ in range(2)
    ]
    assert sorted(await asyncio.gather(*uses), key=bool) == [None, "INVALID"]

    ada = await anyone.sign_in(ADA)
    assert (await ada.create_form())["id"]
    found = await admin.query('{ users(search: "ADA@") { items { roles { name } } } }')
    assert found["items"] == [{"roles": [{"name": "Creator"}]}]
    assert (await admin.query(INVITATIONS), await anyone.query(OFFER, t=token)) == (
        {"items": []},
        None,
    )
    assert await outcome(admin, "inviteUser", email=ADA, roleIds=[roles["Creator"]]) == "CONFLICT"


async def test_an_invitation_expires_and_can_be_resent_or_cancelled(
    admin, anyone, roles, inbox, clock, site
):
    invitation = await invite(admin, roles["Respondent"])
    tokens = [await mailed_token(inbox, ADA)]
    clock.advance(hours=24)
    await admin.renew()
    await site.runtime.clean_up()
    assert await anyone.query(OFFER, t=tokens[0]) is None
    assert (await admin.query(INVITATIONS))["items"][0]["isExpired"]

    for _ in range(2):
        await admin.succeed("resendInvitation", "invitation", "id", **invitation)
        tokens.append(await mailed_token(inbox, ADA))
    assert [bool(await anyone.query(OFFER, t=token)) for token in tokens] == [False, False, True]
    await admin.mutate("cancelInvitation", **invitation)
    assert await anyone.query(OFFER, t=tokens[2]) is None


async def test_what_an_invitation_cannot_be(admin, roles):
    await invite(admin, roles["Creator"])
    for email, chosen, expected in (
        (ADA.upper(), ["Creator"], ("CONFLICT", "email")),
        ("grace@example.test", ["Admin"], ("INVALID", "roleIds")),
        ("grace@example.test", [], ("INVALID", "roleIds")),
        ("grace@mail.Mailinator.com", ["Creator"], ("INVALID", "email")),
        ("Grace <grace@example.test>", ["Creator"], ("INVALID", "email")),
    ):
        ids = [roles[name] for name in chosen]
        assert codes(await admin.mutate("inviteUser", email=email, roleIds=ids)) == [expected]


async def test_only_its_owner_learns_that_an_address_is_taken(site, admin, anyone, roles, inbox):
    other = await site.add_user()
    await invite(admin, roles["Creator"], other.email)
    token = await mailed_token(inbox, other.email)

    assert (await anyone.query(OFFER, t=token))["hasAccount"]
    details = {"token": token, "name": "Ada", "password": NEW_PASSWORD}
    assert await outcome(anyone, "acceptInvitation", **details) == "CONFLICT"
    assert len((await admin.query(INVITATIONS))["items"]) == 1
    assert await viewer(await anyone.sign_in(other.email), "tenant { code }") == {
        "tenant": {"code": other.tenant.code}
    }


@pytest.mark.parametrize("mutation", ["lockUser", "removeUser", "setUserRoles"])
async def test_invitations_go_with_their_senders_access(site, admin, roles, mutation):
    leaver = await site.add_user(beside=admin)
    await invite(leaver, roles["Creator"], "second.address@example.test")
    await invite(admin, roles["Creator"])

    await admin.mutate(
        mutation, id=leaver.id, **{"roleIds": []} if mutation == "setUserRoles" else {}
    )

    assert [i["email"] for i in (await admin.query(INVITATIONS))["items"]] == [ADA]


async def test_registration_is_off_until_the_tenant_opens_it(admin, anyone, roles, inbox):
    code, tenant = admin.tenant.code, {"id": str(admin.tenant_id)}
    public = "query($c: String!) { publicTenant(code: $c) { name allowsRegistration } }"
    assert await anyone.query(public, c=code.upper()) == {
        "name": "Team",
        "allowsRegistration": False,
    }
    assert await anyone.query(public, c="nothing1") is None
    assert await outcome(anyone, "register", tenantCode=code, email=ADA) == "CLOSED"
    assert await outcome(anyone, "register", tenantCode="nothing1", email=ADA) == "NOT_FOUND"
    assert (
        await outcome(admin, "updateTenant", **tenant, registrationRoleId=roles["Admin"])
        == "INVALID"
    )

    await admin.mutate("updateTenant", **tenant, allowsRegistration=True)
    for email in (ADA, ADA, "late@example.test"):
        assert await outcome(anyone, "register", tenantCode=code, email=email) is None
    ada = await join(anyone, await mailed_token(inbox, ADA))
    assert await viewer(ada, "permissions") == {"permissions": ["submissions.create"]}
    assert len(await admin.jobs()) == 2

    late = {
        "token": await mailed_token(inbox, "late@example.test"),
        "name": "Late",
        "password": PASSWORD,
    }
    await admin.mutate("updateTenant", **tenant, allowsRegistration=False)
    assert await outcome(anyone, "acceptInvitation", **late) == "CLOSED"


async def test_registering_leaves_an_invitation_its_link_and_its_roles(admin, anyone, roles, inbox):
    await admin.mutate("updateTenant", id=str(admin.tenant_id), allowsRegistration=True)
    await invite(admin, roles["Creator"])
    invited = await mailed_token(inbox, ADA)

    await anyone.mutate("register", tenantCode=admin.tenant.code, email=ADA)

    assert await anyone.query(OFFER, t=invited)
    ada = await join(anyone, await mailed_token(inbox, ADA))
    assert "forms.create" in (await viewer(ada, "permissions"))["permissions"]


async def test_an_invitation_stands_only_while_it_could_be_sent_again(site, admin, roles):
    sender = await site.add_user(["tenant.users.invite", "submissions.create"], beside=admin)
    key = await new_key(admin, "tenant.users.invite", "submissions.create")
    for client, email in ((sender, "a@example.test"), (key, "b@example.test"), (admin, ADA)):
        await invite(client, roles["Respondent"], email)

    await admin.mutate(
        "updateRole", id=sender.role_id, revision=1, permissions=["tenant.users.invite"]
    )
    assert len((await admin.query(INVITATIONS))["items"]) == 2
    await admin.mutate("revokeApiKey", id=key.id)

    assert [i["email"] for i in (await admin.query(INVITATIONS))["items"]] == [ADA]
    assert await actions(admin, "invitation.c") == ["invitation.canceled"] * 2


async def test_a_mistyped_first_admin_is_out_once_the_right_one_is_in(root, anyone, inbox):
    key = await new_key(root, "platform.tenants.manage")
    made = await key.mutate(
        "createTenant", "tenant { id } invitationUrl", name="Lab", adminEmail="typo@example.test"
    )
    assert made["invitationUrl"] is None
    mistyped = await mailed_token(inbox, "typo@example.test")
    session = await root.succeed("assumeTenant", "session", SESSION, tenantId=made["tenant"]["id"])
    visitor = root.using(session["accessToken"])
    await invite(visitor, (await role_ids(visitor))["Admin"])

    await join(anyone, await mailed_token(inbox, ADA))

    assert await anyone.query(OFFER, t=mistyped) is None
