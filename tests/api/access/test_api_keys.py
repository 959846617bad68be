from tests.api.access.steps import audit, is_refused, new_key, outcome, role_ids, viewer
from tests.support.api import codes

KEYS = "{ apiKeys { items { hint isActive lastUsedAt lastUsedFrom owner { email } } } }"


async def test_a_key_is_shown_once_and_does_only_what_it_was_given(
    site, admin, anyone, form, clock
):
    key = await new_key(admin, "submissions.export")
    (unused,) = (await admin.query(KEYS))["items"]
    assert (unused["hint"], unused["lastUsedAt"]) == (key.token[:8], None)
    assert key.token[8:] not in str(await site.dump())

    assert await key.export(form) == []
    assert await outcome(key, "deleteForm", id=form["id"]) == "FORBIDDEN"
    assert await is_refused(anyone.using(key.token[:-1]))
    by_header = await anyone.http.get(
        "/graphql", params={"query": "{ viewer { email } }"}, headers={"x-api-key": key.token}
    )
    assert by_header.json()["data"] == {"viewer": {"email": admin.email}}

    noted = []
    for _ in range(2):
        clock.advance(minutes=3)
        await viewer(key)
        noted.append((await admin.query(KEYS))["items"][0])
    assert [use["lastUsedAt"][11:16] for use in noted] == ["12:00", "12:06"]
    assert noted[1]["lastUsedFrom"] == "127.0.0.1"
    started, downloaded = await audit(admin, "export of")
    assert (started["action"], downloaded["action"]) == ("export.started", "export.downloaded")
    assert started["actor"]["apiKeyName"] == downloaded["actor"]["apiKeyName"] == "Script"


async def test_a_key_expires_and_its_owner_can_change_it(admin, clock):
    details = {"name": "Old", "permissions": ["forms.view"], "expiresAt": clock.now.isoformat()}
    assert codes(await admin.mutate("createApiKey", **details)) == [("INVALID", "expiresAt")]
    key = await new_key(admin, "forms.view", expiresAt="2026-03-01T12:10:00")

    clock.advance(minutes=10)
    assert await is_refused(key)
    assert not (await admin.query(KEYS))["items"][0]["isActive"]
    await admin.mutate("updateApiKey", id=key.id, expiresAt=None, permissions=["tenant.roles.view"])
    assert await viewer(key, "permissions") == {"permissions": ["tenant.roles.view"]}

    await admin.mutate("revokeApiKey", id=key.id)
    assert await outcome(admin, "updateApiKey", id=key.id, name="Again") == "CONFLICT"
    assert await admin.query(KEYS) == {"items": []}


async def test_a_key_never_outgrows_its_owner(site, admin):
    creator, colleague = [await site.add_user("Creator", beside=admin) for _ in range(2)]
    key = await new_key(creator, "forms.edit", "tenant.keys.create")
    assert (
        await outcome(key, "createApiKey", name="Child", permissions=["forms.view"]) == "FORBIDDEN"
    )
    assert (
        await outcome(admin, "updateApiKey", id=key.id, permissions=["forms.delete"]) == "FORBIDDEN"
    )
    assert await outcome(colleague, "revokeApiKey", id=key.id) == "FORBIDDEN"
    assert await colleague.query(KEYS) == {"items": []}

    await admin.mutate(
        "setUserRoles", id=creator.id, roleIds=[(await role_ids(admin))["Respondent"]]
    )
    assert await viewer(key, "permissions") == {"permissions": ["submissions.create"]}
    assert (await creator.query(KEYS))["items"][0]["owner"] == {"email": creator.email}
    await admin.mutate("removeUser", id=creator.id)
    assert await is_refused(key)
