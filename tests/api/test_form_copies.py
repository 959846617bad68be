"""Duplicating a form, and carrying one in a file."""

import pytest

from tests.api.test_quotas import FULL, complete, listed, quota
from tests.support.api import FORM, codes

SETTINGS = {
    "description": "Spring wave",
    "answerChecking": "FLAG",
    "metadata": {"client": "Acme"},
    "opensAt": "2020-01-01T09:00:00+00:00",
    "closesAt": "2090-01-01T09:00:00+00:00",
    "resumeHours": 5,
    "lapseHours": None,
    "retentionDays": 90,
}


async def read(api, form, fields):
    return await api.query(f"query($id: ID!) {{ form(id: $id) {{ {fields} }} }}", id=form["id"])


async def duplicate(api, form, **input):
    return await api.succeed("duplicateForm", "form", FORM, id=form["id"], **input)


async def through_a_file(api, form):
    return await api.succeed("importForm", "form", FORM, **await read(api, form, "file"))


@pytest.mark.parametrize("copied", [duplicate, through_a_file])
async def test_a_copy_has_the_settings_and_empty_quotas(site, admin, anyone, form, copied):
    theme = await admin.add_to_library("THEME", "Dark", {"colorPalette": "dark"})
    await admin.update_form(form, themeId=theme["id"], **SETTINGS)
    await quota(admin, form, 1, "{a} = 'x'")
    await quota(admin, form, 9)
    await admin.submit(form, {"a": "x"})
    creator = await site.add_user(["forms.create"], beside=admin)

    copy = await copied(creator, form)

    fields = " ".join([*SETTINGS, "themeId", "draft"])
    assert await read(admin, copy, fields) == await read(admin, form, fields)
    assert (copy["activeVersion"], copy["code"] == form["code"]) == (None, False)
    assert await listed(admin, copy, "limit") == [1, 9]
    await admin.publish(copy, isPublic=True)
    assert [await complete(anyone, copy, a=a) for a in "xxy"] == [[], FULL, []]
    assert (await listed(admin, copy), await listed(admin, form)) == ([1, 2], [1, 1])


@pytest.mark.whole
async def test_a_duplicate_has_the_folder_access_notifications_and_properties(site, admin):
    folder = await admin.succeed("createFolder", "folder", "id", name="Waves")
    form = await admin.create_form(name="Spring", folderId=folder["id"])
    form = await admin.publish(await admin.update_form(form, limitOnePerPerson=True))
    of_form = {"formId": form["id"]}
    daily = {"mail": "DAILY", "recipients": ["ada@example.test"], "timeZone": "Asia/Tokyo"}
    await admin.succeed("updateNotifications", "notifications", "mail", **of_form, **daily)
    await admin.succeed("createAudienceProperty", "property", "id", **of_form, variableName="team")
    person = {"identifier": "bo@example.test", "values": {"team": "Red"}}
    await admin.succeed("addParticipant", "participant", "id", **of_form, **person)

    async def part(field, fields, copy):
        query = f"query($id: ID!) {{ {field}(formId: $id) {{ {fields} }} }}"
        return await admin.query(query, id=copy["id"])

    copy = await duplicate(admin, form)

    assert await read(admin, copy, "name folderId limitOnePerPerson") == {
        "name": "Copy of Spring",
        "folderId": folder["id"],
        "limitOnePerPerson": True,
    }
    assert await part("notifications", " ".join(daily), copy) == daily
    assert await part("audience", "realCount properties { variableName }", copy) == {
        "realCount": 0,
        "properties": [{"variableName": "team"}],
    }
    await admin.update_form(copy, limitOnePerPerson=False, isPublic=True)

    creator = await site.add_user(["forms.create"], beside=admin)
    other = await duplicate(creator, copy, name="Autumn", folderId=None)
    assert await read(admin, other, "name folderId isPublic") == {
        "name": "Autumn",
        "folderId": None,
        "isPublic": True,
    }
    assert await part("notifications", "mail", other) == {"mail": "NEVER"}


async def test_a_file_s_quotas_are_checked(admin, anyone, form):
    file = (await read(admin, form, "file"))["file"]
    for wrong in ({"name": "", "limit": 1}, {"name": "Big", "limit": 2**40}, {"name": "Bare"}):
        made = await admin.mutate("importForm", file=file | {"quotas": [wrong]})
        assert codes(made) == [("INVALID", "file")]

    broken = {"name": "Broken", "limit": 0, "when": "{a} = "}
    copy = await admin.succeed("importForm", "form", FORM, file=file | {"quotas": [broken]})
    await admin.publish(copy, isPublic=True)

    assert all(await listed(admin, copy, "problem"))
    assert await complete(anyone, copy, a="x") == []
