import asyncio
from contextlib import asynccontextmanager

from tests.api.access.steps import (
    is_refused,
    new_key,
    outcome,
    role_ids,
    viewer,
)
from tests.support.api import SESSION, codes, refusal

ROLE = "id name permissions revision"
CHANGED = "subscription($id: ID!) { submissionChanged(formId: $id) { id } }"


async def make_role(client, *permissions, name="Analyst"):
    return await client.succeed("createRole", "role", ROLE, name=name, permissions=permissions)


async def test_a_role_is_made_changed_and_deleted(site, admin):
    role = await make_role(admin, " Submissions.Export")
    assert role["permissions"] == ["forms.view", "submissions.view", "submissions.export"]
    for name, permissions, expected in (
        ("ANALYST", ["forms.view"], ("CONFLICT", "name")),
        ("Platform Admin", ["forms.view"], ("INVALID", "name")),
        ("Other", [], ("INVALID", "permissions")),
        ("Other", ["platform.tenants.manage"], ("INVALID", "permissions", "0")),
    ):
        assert codes(await admin.mutate("createRole", name=name, permissions=permissions)) == [
            expected
        ]

    change = {"id": role["id"], "revision": 1, "permissions": ["forms.view"]}
    assert [await outcome(admin, "updateRole", **change) for _ in range(2)] == [None, "CONFLICT"]
    assert await outcome(admin, "updateRole", **change | {"id": admin.role_id}) == "CONFLICT"

    member, tenant = await site.add_user("Analyst", beside=admin), str(admin.tenant_id)
    assert await outcome(admin, "deleteRole", id=role["id"]) == "CONFLICT"
    await admin.mutate("removeUser", id=member.id)
    invitation = await admin.succeed(
        "inviteUser", "invitation", "id", email=member.email, roleIds=[role["id"]]
    )
    assert await outcome(admin, "deleteRole", id=role["id"]) == "CONFLICT"
    await admin.mutate("cancelInvitation", **invitation)
    await admin.mutate("updateTenant", id=tenant, registrationRoleId=role["id"])
    assert await outcome(admin, "deleteRole", id=role["id"]) == "CONFLICT"
    await admin.mutate("updateTenant", id=tenant, registrationRoleId=None)
    assert await outcome(admin, "deleteRole", id=role["id"]) is None
    assert [*await role_ids(admin)] == ["Admin", "Creator", "Respondent"]


async def test_nobody_grants_more_than_they_hold(site, admin):
    powers = [
        f"tenant.{name}"
        for name in (
            "users.manage",
            "users.invite",
            "roles.manage",
            "settings.manage",
            "keys.create",
        )
    ]
    manager = await site.add_user(powers, beside=admin)
    creator, junior = [
        await site.add_user(r, beside=admin) for r in ("Creator", ["tenant.roles.view"])
    ]
    stronger = await make_role(admin, "submissions.view")
    invitation = await admin.succeed(
        "inviteUser", "invitation", "id", email="a@example.test", roleIds=[stronger["id"]]
    )
    key = await new_key(manager, "tenant.roles.view")
    more = {"permissions": ["forms.view"]}

    for mutation, input in (
        ("createRole", more | {"name": "Mine"}),
        ("updateRole", more | {"id": manager.role_id, "revision": 1}),
        ("updateRole", {"id": stronger["id"], "revision": 1, "permissions": ["tenant.roles.view"]}),
        ("setUserRoles", {"id": manager.id, "roleIds": [manager.role_id, stronger["id"]]}),
        ("setUserRoles", {"id": junior.id, "roleIds": [admin.role_id]}),
        ("setUserRoles", {"id": creator.id, "roleIds": []}),
        ("lockUser", {"id": admin.id}),
        ("removeUser", {"id": creator.id}),
        ("inviteUser", {"email": "b@example.test", "roleIds": [stronger["id"]]}),
        ("resendInvitation", invitation),
        (
            "updateTenant",
            {
                "id": str(admin.tenant_id),
                "allowsRegistration": True,
                "registrationRoleId": stronger["id"],
            },
        ),
        ("createApiKey", more | {"name": "Mine"}),
        ("updateApiKey", more | {"id": key.id}),
    ):
        assert await outcome(manager, mutation, **input) == "FORBIDDEN", (mutation, input)

    assert await outcome(manager, "setUserRoles", id=junior.id, roleIds=[manager.role_id]) is None


async def test_holding_every_permission_is_not_being_an_admin(site, admin):
    everything = (await viewer(admin, "permissions"))["permissions"]
    almost = await site.add_user(everything, beside=admin)
    platform_admin = await site.add_user("Respondent", beside=admin, is_platform_admin=True)

    for client in (almost, await new_key(admin, *everything)):
        assert (
            await outcome(client, "setUserRoles", id=almost.id, roleIds=[admin.role_id])
            == "FORBIDDEN"
        )
    assert await outcome(admin, "lockUser", id=platform_admin.id) == "FORBIDDEN"


async def test_a_tenant_keeps_an_admin_even_when_two_step_down_at_once(site, admin, root):
    second = await site.add_user(beside=admin)
    assert await outcome(admin, "lockUser", id=admin.id) == "CONFLICT"

    results = await asyncio.gather(
        *(outcome(c, "setUserRoles", id=c.id, roleIds=[]) for c in (admin, second))
    )

    assert sorted(results, key=bool) == [None, "CONFLICT"]
    session = await root.succeed("assumeTenant", "session", SESSION, tenantId=str(admin.tenant_id))
    last = (admin, second)[results.index("CONFLICT")]
    for mutation in ("lockUser", "removeUser"):
        assert await outcome(root.using(session["accessToken"]), mutation, id=last.id) == "CONFLICT"


async def test_what_one_node_revokes_the_other_refuses_and_its_subscriptions_end(
    site, admin, form, start_site
):
    members = [
        await site.add_user(["submissions.view", "tenant.keys.create"], beside=admin)
        for _ in range(5)
    ]
    key, owned = (
        await new_key(admin, "submissions.view"),
        await new_key(members[4], "submissions.view"),
    )
    narrowed = {"revision": 1, "permissions": ["forms.view"]}
    cases = [
        (members[0], "setUserRoles", {"id": members[0].id, "roleIds": []}, "FORBIDDEN"),
        (members[1], "updateRole", {"id": members[1].role_id} | narrowed, "FORBIDDEN"),
        (members[2], "lockUser", {"id": members[2].id}, "UNAUTHENTICATED"),
        (members[3], "removeUser", {"id": members[3].id}, "UNAUTHENTICATED"),
        (key, "revokeApiKey", {"id": key.id}, "UNAUTHENTICATED"),
        (owned, "updateRole", {"id": members[4].role_id} | narrowed, "FORBIDDEN"),
    ]
    async with start_site() as other:
        for who, mutation, input, expected in cases:
            client = other.api.using(who.token)
            async with client.socket() as socket:
                await socket.subscribe(CHANGED, id=form["id"])
                first = asyncio.create_task(socket.receive())
                while not first.done():
                    await admin.open(form)
                    await asyncio.wait([first], timeout=1)

                assert await outcome(admin, mutation, **input) is None
                late = await admin.submit(form, {"a": "too late"})

                reading = "query($id: ID!) { submission(id: $id) { id } }"
                assert refusal(await client.request(reading, id=late["id"])) == expected
                while "errors" not in (event := (await socket.receive())["payload"]):
                    assert late["id"] not in str(event)
                assert refusal(event) == expected


async def test_a_lock_bars_sessions_and_keys_until_it_is_undone(site, admin, anyone):
    member = await site.add_user("Creator", beside=admin)
    key = await new_key(member, "forms.view")

    await admin.mutate("lockUser", id=member.id)
    await anyone.mutate("requestPasswordReset", email=member.email)
    assert [await is_refused(member), await is_refused(key), await admin.jobs()] == [True, True, []]
    locked = await admin.query("{ users(filter: {isLocked: true}) { items { id } } }")
    assert locked["items"] == [{"id": member.id}]

    await admin.mutate("unlockUser", id=member.id)
    assert [await is_refused(member), await is_refused(key)] == [True, False]
    assert not await is_refused(await anyone.sign_in(member.email))


async def test_someone_who_is_being_demoted_cannot_undo_it(site, admin, monkeypatch):
    eve = await site.add_user(beside=admin)
    waits, go_on = asyncio.Event(), asyncio.Event()
    write = site.runtime.db.write

    @asynccontextmanager
    async def first_one_waits(tenant_id):
        if not waits.is_set():
            waits.set()
            await go_on.wait()
        async with write(tenant_id) as work:
            yield work

    monkeypatch.setattr(site.runtime.db, "write", first_one_waits)
    hers = asyncio.create_task(outcome(eve, "setUserRoles", id=eve.id, roleIds=[eve.role_id]))
    await waits.wait()
    assert await outcome(admin, "setUserRoles", id=eve.id, roleIds=[]) is None
    go_on.set()

    assert await hers == "FORBIDDEN"
    assert await viewer(eve, "permissions") == {"permissions": []}


async def test_each_mutation_of_a_request_sees_the_access_that_is_left(admin, form):
    reply = await admin.request(
        """mutation($id: ID!) {
            signOutEverywhere(input: {keepsCurrent: false}) { errors { code } }
            deleteForm(input: {id: $id}) { deletedId }
        }""",
        id=form["id"],
    )

    assert refusal(reply) == "UNAUTHENTICATED"


async def test_widening_the_role_that_anyone_can_get_is_inviting(site, admin):
    role, editor = (
        await make_role(admin, "forms.view"),
        await site.add_user(["tenant.roles.manage", "submissions.view"], beside=admin),
    )
    await admin.mutate(
        "updateTenant",
        id=str(admin.tenant_id),
        allowsRegistration=True,
        registrationRoleId=role["id"],
    )

    wider = {"id": role["id"], "revision": 1, "permissions": ["submissions.view"]}
    assert [await outcome(c, "updateRole", **wider) for c in (editor, admin)] == ["FORBIDDEN", None]


async def test_a_stale_screen_gives_no_role_back(site, admin):
    sam = await site.add_user(beside=admin)
    change = {"id": sam.id, "expectedRoleIds": [sam.role_id]}

    assert await outcome(admin, "setUserRoles", **change, roleIds=[]) is None
    assert await outcome(admin, "setUserRoles", **change, roleIds=[sam.role_id]) == "CONFLICT"
