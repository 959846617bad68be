from formgate.domain.audit import DESCRIPTIONS, Action
from tests.api.access.steps import actions, audit, role_ids
from tests.support.api import refusal


def test_every_action_has_words():
    assert DESCRIPTIONS.keys() == set(Action)


async def test_the_log_says_who_did_what_and_can_be_filtered(site, admin, anyone, form, clock):
    member, roles = await site.add_user("Creator", beside=admin), await role_ids(admin)
    clock.advance(days=1)
    await anyone.mutate("signIn", email=admin.email, password="wrong")
    admin.token = (await anyone.sign_in(admin.email)).token
    for _ in range(2):
        await admin.mutate("setUserRoles", id=member.id, roleIds=[roles["Respondent"]])
    await admin.mutate("removeUser", id=member.id)
    await admin.mutate("deleteForm", id=form["id"])

    today = await audit(admin, occurred={"from": "2026-03-02"})
    assert [(e["action"], e["actor"]["email"], e["subject"], e["detail"]) for e in today] == [
        ("session.sign_in_failed", None, admin.email, None),
        ("session.signed_in", admin.email, admin.email, "With a password."),
        ("user.roles_changed", admin.email, member.email, "Added Respondent. Removed Creator."),
        ("user.removed", admin.email, member.email, None),
        ("form.deleted", admin.email, "A form", None),
    ]
    assert {entry["actor"]["ipAddress"] for entry in today} == {"127.0.0.1"}
    assert await audit(admin, "removed CREATOR") == [today[2]]
    assert await audit(admin, actions=["form.deleted", "user.removed"]) == today[3:]
    assert await actions(admin, "", actorId=member.id) == ["session.signed_in"]
    assert (
        refusal(await admin.request('{ auditLog(filter: {actions: ["x"]}) { totalCount } }'))
        == "INVALID"
    )

    paged = """query($p: PageInput) {
        auditLog(page: $p) { totalCount items { action } pageInfo { endCursor } }
    }"""
    first = await admin.query(paged, p={"size": 2})
    second = await admin.query(paged, p={"size": 1, "after": first["pageInfo"]["endCursor"]})
    assert (first["totalCount"], second["items"]) == (7, [{"action": "user.roles_changed"}])

    clock.advance(days=365)
    await site.runtime.clean_up()
    await admin.renew()
    assert len(await audit(admin)) == len(today) + 1
