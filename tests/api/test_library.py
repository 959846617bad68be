"""Folders, templates, themes and question types."""

from formgate.persistence.folders import Folders
from tests.support.api import codes, questions
from tests.support.races import overlap, pause_after

ADDRESS = {
    "elementsJSON": [
        {"type": "dropdown", "name": "country", "choices": ["ch", "ie"], "isRequired": True},
        {"type": "zip", "name": "zip", "visibleIf": "{composite.country} = 'ch'"},
    ]
}
ZIP = {
    "questionJSON": {
        "type": "text",
        "isRequired": True,
        "validators": [{"type": "regex", "regex": "^[0-9]{4}$"}],
    }
}


async def folder(admin, name, **input):
    return await admin.succeed("createFolder", "folder", "id slug revision", name=name, **input)


async def change(admin, folder, **changes):
    reply = await admin.mutate(
        "updateFolder",
        "folder { revision }",
        id=folder["id"],
        revision=folder["revision"],
        **changes,
    )
    folder |= reply["folder"] or {}
    return codes(reply)


async def names_in(admin, **filter):
    query = "query($f: FormFilter) { forms(filter: $f) { items { name } } }"
    return [form["name"] for form in (await admin.query(query, f=filter))["items"]]


async def test_folders_keep_their_rules(admin):
    outer, other = await folder(admin, "Études 2026"), await folder(admin, "New")
    inner = await folder(admin, "日本", parentId=outer["id"])
    assert [each["slug"] for each in (outer, other, inner)] == ["etudes-2026", "new-2", "item"]
    form = await admin.create_form(name="Inside", folderId=outer["id"])
    deleted = await admin.create_form(folderId=outer["id"])
    await admin.mutate("deleteForm", id=deleted["id"])
    await admin.add_to_library("TEMPLATE", "Start", questions("a"), folderId=outer["id"])

    async def move(folder_id):
        return codes(
            await admin.mutate("updateForm", id=form["id"], revision=1, folderId=folder_id)
        )

    assert await change(admin, other, name="ÉTUDES 2026") == [("CONFLICT", "name")]
    assert await change(admin, other, slug="item") == [("CONFLICT", "slug")]
    assert await change(admin, other, slug="embed") == [("INVALID", "slug")]
    assert await change(admin, outer, parentId=inner["id"]) == [("INVALID", "parentId")]
    assert await change(admin, other, isActive=False) == []
    assert await move(other["id"]) == [("CONFLICT", "folderId")]
    assert await change(admin, outer, isLocked=True) == []
    assert await change(admin, outer, name="Renamed") == [("CONFLICT", "id")]
    assert codes(await admin.mutate("deleteFolder", id=outer["id"])) == [("CONFLICT", "id")]
    assert await move(None) == [("CONFLICT", "folderId")]
    assert await change(admin, inner, parentId=None) == [("CONFLICT", "parentId")]
    assert await change(admin, outer, isLocked=False) == []
    await admin.mutate("updateTenant", id=str(admin.tenant_id), requiresFolder=True)
    loose = await admin.mutate("createForm", name="Loose", definition=questions("a"))
    assert codes(loose) == await move(None) == [("INVALID", "folderId")]
    assert (await names_in(admin, folderId=outer["id"]), await names_in(admin, folderId=None)) == (
        ["Inside"],
        [],
    )

    await admin.mutate("deleteFolder", id=outer["id"])

    assert await names_in(admin, folderId=None) == await names_in(admin) == ["Inside"]
    assert (
        await admin.query("{ folders { parentId formCount } }")
        == [{"parentId": None, "formCount": 0}] * 2
    )
    assert await admin.query("{ libraryItems(kind: TEMPLATE) { folderId } }") == [
        {"folderId": None}
    ]


async def test_two_moves_cant_put_folders_inside_each_other(admin, monkeypatch):
    one, two = await folder(admin, "One"), await folder(admin, "Two")
    moves = change(admin, one, parentId=two["id"]), change(admin, two, parentId=one["id"])

    assert await overlap(*moves, *pause_after(monkeypatch, Folders, "all")) == [
        [],
        [("INVALID", "parentId")],
    ]


async def test_the_built_in_templates_are_sound(admin):
    templates = await admin.query("{ builtInTemplates { name definition } }")

    assert len(templates) == 5
    for template in templates:
        form = await admin.live_form(template["definition"], template["name"])
        assert await admin.query(
            "query($id: ID!) { form(id: $id) { findings { message } } }", id=form["id"]
        ) == {"findings": []}


async def test_a_theme_reaches_respondents_until_it_is_deleted(admin, anyone):
    theme = await admin.add_to_library("THEME", "Dark", {"colorPalette": "dark"})
    form = await admin.live_form(themeId=theme["id"])
    for name, content, error in (
        ("DARK", {}, ("CONFLICT", "name")),
        ("A form", questions("a"), ("INVALID", "content")),
    ):
        assert codes(
            await admin.mutate("createLibraryItem", kind="THEME", name=name, content=content)
        ) == [error]

    async def shown():
        return (
            await anyone.query(
                "query($c: String!) { publicForm(code: $c) { theme } }", c=form["code"]
            )
        )["theme"]

    assert await shown() == {"colorPalette": "dark"}
    await admin.mutate("updateLibraryItem", **theme, content={"isPanelless": True})
    assert await shown() == {"isPanelless": True}
    assert codes(await admin.mutate("updateLibraryItem", **theme, name="Late")) == [
        ("CONFLICT", "revision")
    ]
    await admin.mutate("deleteLibraryItem", id=theme["id"])
    assert await shown() is None


async def test_question_types_are_checked_exported_and_kept_by_their_versions(admin, anyone):
    types = [
        await admin.add_to_library("QUESTION_TYPE", *each)
        for each in (("zip", ZIP), ("address", ADDRESS))
    ]
    form = await admin.live_form({"elements": [{"type": "address", "name": "home"}]})
    for each in reversed(types):
        assert codes(await admin.mutate("deleteLibraryItem", id=each["id"])) == []

    for home, wrong in (
        ({}, "country"),
        ({"country": "ch"}, "zip"),
        ({"country": "ch", "zip": "12"}, "zip"),
    ):
        assert codes(await anyone.save(form, {"home": home}, complete=True)) == [
            ("INVALID", "answers", "home", wrong)
        ]
    for country in ("ch", "ie"):
        await admin.submit(form, {"home": {"country": country, "zip": "0420"}})

    rows = await admin.export(form, filter={"phases": ["COMPLETED"]})
    assert [(row["home__country"], row["home__zip"]) for row in rows] == [
        ("ch", "0420"),
        ("ie", ""),
    ]
    definition = (await anyone.open(form))["response"]["definition"]
    assert [each["name"] for each in definition["questionTypes"]] == ["zip", "address"]


async def test_drafts_and_templates_keep_a_question_type_that_is_deleted(admin, anyone):
    zip_code, address = [
        await admin.add_to_library("QUESTION_TYPE", *each)
        for each in (("zip", ZIP), ("address", ADDRESS))
    ]
    definition = {"elements": [{"type": "Address", "name": "home"}]}
    draft, trashed = await admin.create_form(definition), await admin.create_form(definition)
    unrelated = await admin.create_form(questions("address", "zip"))
    template = await admin.add_to_library("TEMPLATE", "Start", definition)
    await admin.mutate("deleteForm", id=trashed["id"])

    assert codes(await admin.mutate("deleteLibraryItem", id=zip_code["id"])) == [("CONFLICT", "id")]
    for each in (address, zip_code):
        assert codes(await admin.mutate("deleteLibraryItem", id=each["id"])) == []

    await admin.mutate("restoreForm", id=trashed["id"])
    item = await admin.query("query($id: ID!) { libraryItem(id: $id) { content } }", **template)
    for form in (draft, trashed, await admin.create_form(item["content"])):
        await admin.publish(form, isPublic=True)
        sent = await anyone.save(form, {"home": {"country": "ch", "zip": "12"}}, complete=True)
        assert codes(sent) == [("INVALID", "answers", "home", "zip")]
    assert (await admin.update_form(unrelated))["revision"] == unrelated["revision"]


async def test_a_question_type_that_cant_work_is_refused(admin):
    for name, content, field in (
        ("text", ZIP, "name"),
        ("Zip Code", ZIP, "name"),
        ("empty-one", {"title": "Nothing"}, "content"),
        ("loop", {"elementsJSON": [{"type": "loop", "name": "again"}]}, "content"),
        ("untyped", {"elementsJSON": [{"name": "a"}]}, "content"),
    ):
        made = await admin.mutate(
            "createLibraryItem", kind="QUESTION_TYPE", name=name, content=content
        )
        assert codes(made) == [("INVALID", field)], name
