import asyncio
import re
from datetime import timedelta

from tests.api.access.steps import (
    actions,
    audit,
    is_refused,
    join,
    mailed_token,
    new_key,
    outcome,
    viewer,
)
from tests.support.api import SESSION, codes, refusal

USAGE = "usage { userCount formCount submissionCount answersSize largestForms { name } }"


async def assume(root, tenant_id):
    session = await root.succeed("assumeTenant", "session", SESSION, tenantId=str(tenant_id))
    visitor = root.using(session["accessToken"])
    visitor.refresh_token = session["refreshToken"]
    return visitor


async def test_a_new_tenant_has_a_code_and_only_its_invited_admin(root, anyone, inbox):
    made = await root.mutate(
        "createTenant",
        "tenant { id code url } invitationUrl",
        name=" Zoë's lab ",
        adminEmail="zoe@example.test",
    )
    tenant, token = made["tenant"], await mailed_token(inbox, "zoe@example.test")
    assert re.fullmatch("[a-z0-9]{8}", tenant["code"])
    assert tenant["url"].endswith(f"/t/{tenant['code']}")
    assert made["invitationUrl"].endswith(f"/join#token={token}")

    zoe = await join(anyone, token)
    members = await zoe.query("{ users { items { email roles { name } } } }")
    assert members["items"] == [{"email": "zoe@example.test", "roles": [{"name": "Admin"}]}]
    await root.mutate("updateTenant", id=tenant["id"], description="Soil samples")
    assert codes(await zoe.mutate("updateTenant", id=tenant["id"], name="x")) == [
        ("INVALID", "name")
    ]
    found = await root.query('{ tenants(search: "SOIL") { totalCount items { name } } }')
    assert found == {"totalCount": 1, "items": [{"name": "Zoë's lab"}]}


async def test_usage_counts_each_tenants_own(site, root, admin, form):
    await site.add_user("Respondent", beside=admin)
    await admin.create_form(name="Empty")
    gone = await admin.live_form()
    for target in (form, form, gone):
        await admin.submit(target, {"a": "12345"})
    await admin.mutate("deleteForm", id=gone["id"])

    expected = {
        "userCount": 2,
        "formCount": 2,
        "submissionCount": 2,
        "answersSize": 2 * len('{"a":"12345"}'),
    }
    expected["largestForms"] = [{"name": "A form"}, {"name": "Empty"}]
    assert await viewer(admin, f"tenant {{ {USAGE} }}") == {"tenant": {"usage": expected}}
    listed = await root.query(f"{{ tenants(sort: {{by: CREATED_AT}}) {{ items {{ {USAGE} }} }} }}")
    assert [t["usage"]["submissionCount"] for t in listed["items"]] == [0, 2]
    creator = await site.add_user("Creator", beside=admin)
    assert refusal(await creator.request(f"{{ viewer {{ tenant {{ {USAGE} }} }} }}")) == "FORBIDDEN"


async def test_an_assumed_tenant_is_entered_as_oneself_and_on_the_record(site, root, admin, form):
    third = await site.add_user()
    assert await outcome(root, "assumeTenant", tenantId=str(root.tenant_id)) == "CONFLICT"
    assert await outcome(root, "assumeTenant", tenantId="1") == "NOT_FOUND"
    assert await outcome(root, "exitTenant") == "INVALID"

    visitor = await assume(root, admin.tenant_id)

    there = {"email": root.email, "isAssuming": True, "tenant": {"code": admin.tenant.code}}
    assert await viewer(visitor, "email isAssuming tenant { code }") == there
    assert await root.query("{ forms { totalCount } }") == {"totalCount": 0}
    assert await visitor.query("{ users { items { id } } }") == {"items": [{"id": admin.id}]}
    assert await outcome(visitor, "assumeTenant", tenantId=str(admin.tenant_id)) == "CONFLICT"
    assert await outcome(visitor, "assumeTenant", tenantId=str(third.tenant_id)) == "INVALID"
    assert (
        await outcome(visitor, "createApiKey", name="Mine", permissions=["forms.view"])
        == "FORBIDDEN"
    )
    assert await outcome(visitor, "deleteForm", id=form["id"]) is None

    home = await visitor.succeed("exitTenant", "session", "user { isAssuming tenant { code } }")
    assert home["user"] == {"isAssuming": False, "tenant": {"code": root.tenant.code}}
    assert await is_refused(visitor)
    visit = await audit(admin, actorId=root.id)
    assert [e["action"] for e in visit] == ["tenant.assumed", "form.deleted", "tenant.exited"]
    assert all(entry["actor"]["isVisitor"] for entry in visit)
    assert await actions(root, "tenant") == ["tenant.assumed", "tenant.exited"]


async def test_an_assumed_session_is_shorter_and_stays_where_it_is(root, admin, anyone, clock):
    visitor = await assume(root, admin.tenant_id)
    clock.advance(minutes=10)
    assert [await is_refused(visitor), await is_refused(root)] == [True, False]

    session = await anyone.succeed(
        "refreshSession",
        "session",
        f"{SESSION} user {{ tenant {{ code }} }}",
        refreshToken=visitor.refresh_token,
    )
    assert session["user"]["tenant"]["code"] == admin.tenant.code
    assert session["expiresAt"] == (clock.now + timedelta(minutes=10)).isoformat()
    clock.advance(hours=1)
    assert (
        await outcome(anyone, "refreshSession", refreshToken=session["refreshToken"]) == "INVALID"
    )


async def test_the_platform_keeps_an_admin_and_a_revoked_one_is_out_at_once(site, root, admin):
    assert await outcome(root, "revokePlatformAdmin", userId=root.id) == "CONFLICT"
    await root.mutate("grantPlatformAdmin", userId=admin.id)
    pair = {root: admin, admin: root}
    visits = {me: await assume(me, other.tenant_id) for me, other in pair.items()}
    keys = {me: await new_key(me, "platform.tenants.manage") for me in pair}

    results = await asyncio.gather(
        *(outcome(me, "revokePlatformAdmin", userId=other.id) for me, other in pair.items())
    )

    assert sorted(results, key=bool) == [None, "FORBIDDEN"]
    winner = [*pair][results.index(None)]
    assert await winner.query("{ platformAdmins { id } }") == [{"id": winner.id}]
    assert await is_refused(visits[pair[winner]])
    assert await outcome(keys[pair[winner]], "createTenant", name="Mine") == "FORBIDDEN"


async def test_multi_tenancy_can_be_switched_off(root, admin, start_site):
    visitor = await assume(root, admin.tenant_id)
    async with start_site(multi_tenancy=False) as single:
        client, other = single.api.using(root.token), str(admin.tenant_id)

        assert await client.query("{ server { isMultiTenant } }") == {"isMultiTenant": False}
        for mutation, input in (
            ("createTenant", {"name": "New"}),
            ("updateTenant", {"id": other, "name": "New"}),
            ("assumeTenant", {"tenantId": other}),
            ("exitTenant", {}),
        ):
            assert await outcome(client, mutation, **input) == "FEATURE_DISABLED"
        assert await outcome(client, "updateTenant", id=str(root.tenant_id), name="New") is None
        assert await is_refused(single.api.using(visitor.token))
        assert not await is_refused(single.api.using(admin.token))
