import pytest

from tests.api.access.steps import new_key, outcome


@pytest.fixture
async def site(start_site):
    async with start_site(worker=False) as site:
        yield site


async def test_a_users_actions_are_exactly_those_that_succeed(site):
    mutations = {
        "SET_ROLES": lambda u: ("setUserRoles", {"id": u.id, "roleIds": [u.role_id]}),
        "UNLOCK": lambda u: ("unlockUser", {"id": u.id}),
        "LOCK": lambda u: ("lockUser", {"id": u.id}),
        "GRANT_PLATFORM_ADMIN": lambda u: ("grantPlatformAdmin", {"userId": u.id}),
        "REVOKE_PLATFORM_ADMIN": lambda u: ("revokePlatformAdmin", {"userId": u.id}),
        "REMOVE": lambda u: ("removeUser", {"id": u.id}),
    }
    kinds = [
        (["tenant.users.view"], {}),
        (["tenant.users.manage"], {}),
        ("Admin", {}),
        ("Respondent", {"is_platform_admin": True}),
    ]
    host, seen = await site.add_user(), set()
    for role, details in kinds:
        caller = await site.add_user(role, beside=host, **details)
        for target in [await site.add_user(r, beside=host, **d) for r, d in kinds] + [caller]:
            for action in ("SET_ROLES", "LOCK", "UNLOCK", *[*mutations][3:]):
                query = "query($id: ID!) { user(id: $id) { allowedActions } }"
                is_offered = action in (await caller.query(query, id=target.id))["allowedActions"]
                mutation, input = mutations[action](target)
                assert (await outcome(caller, mutation, **input) is None) == is_offered
                seen.add((action, is_offered))
    assert len(seen) == 2 * len(mutations)


async def test_a_forms_actions_follow_the_callers_permissions(site, admin, form):
    await admin.submit(form, {"a": "x"})
    editing, audience = ["EDIT", "PUBLISH", "TEST"], ["MANAGE_AUDIENCE", "TEST_AS_PERSON"]
    reading = ["VIEW_SUBMISSIONS", "EXPORT", "MANAGE_NOTIFICATIONS", "MANAGE_QUOTAS"]
    for role, expected in (
        (["forms.view"], []),
        (["forms.edit"], [*editing, *audience]),
        (["forms.delete", "webhooks.manage"], ["DELETE", "VIEW_SUBMISSIONS", "MANAGE_WEBHOOKS"]),
        (
            "Creator",
            [*editing, *reading, "ANSWER_ON_BEHALF", *audience, "DUPLICATE", "SEND_PERSONAL_LINKS"],
        ),
    ):
        member = await site.add_user(role, beside=admin)
        (listed,) = (await member.query("{ forms { items { allowedActions } } }"))["items"]
        assert listed["allowedActions"] == expected

    reader = await site.add_user(["submissions.view"], beside=admin)
    for client, expected in ((reader, ["VIEW"]), (member, ["VIEW", "EXPORT", "EDIT"])):
        assert await client.submissions(form, "items { allowedActions }") == {
            "items": [{"allowedActions": expected}]
        }


async def test_more_rows_cost_no_more_queries(site, root):
    form = await root.live_form()
    everything = """query($id: ID!) {
        forms { items { allowedActions } }
        submissions(formId: $id) { items { allowedActions } }
        users { items { allowedActions roles { name } tenant { name } } }
        roles { allowedActions memberCount }
        invitations { items { allowedActions roles { name } } }
        apiKeys { items { allowedActions owner { name } } }
        tenants { items { allowedActions usage { submissionCount } } }
    }"""

    async def queries_after_adding(count):
        for _ in range(count):
            member = await site.add_user(["tenant.keys.create"], beside=root)
            await new_key(member, "tenant.keys.create")
            await root.mutate("inviteUser", email=f"x{member.email}", roleIds=[member.role_id])
            await root.mutate("createTenant", name="More")
            await root.create_form()
            await root.submit(form, {"a": "x"})
        with site.statements() as statements:
            assert "errors" not in await root.request(everything, id=form["id"])
        return len(statements)

    await queries_after_adding(1)
    assert await queries_after_adding(1) == await queries_after_adding(4)
