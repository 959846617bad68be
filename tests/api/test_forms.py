import asyncio

import pytest

from tests.support.api import FORM, codes, questions

READ = "query($id: ID!) { form(id: $id) { %s } }"
PUBLIC = "query($code: String!) { publicForm(code: $code) { name versionId definition } }"


async def test_a_new_form_is_a_private_draft(admin, site):
    form = await admin.create_form(questions("a"), name="  Feedback ")

    assert (form["name"], form["revision"], form["activeVersion"]) == ("Feedback", 1, None)
    assert (form["isPublic"], form["isEnabled"], form["hasUnpublishedChanges"]) == (
        False,
        True,
        True,
    )
    assert form["url"] == f"{site.runtime.settings.base_url}/f/{form['code']}"
    assert await admin.query(PUBLIC, code=form["code"]) is None


async def test_a_definition_keeps_its_key_order_and_long_numbers(admin):
    definition = {"z": 9007199254740993, "elements": [{"type": "text", "name": "a"}], "b": 10**20}
    form = await admin.live_form(definition)

    read = await admin.query(READ % "draft activeVersion { definition }", id=form["id"])

    assert list(read["draft"].items()) == list(definition.items())
    assert list(read["activeVersion"]["definition"].items()) == list(definition.items())


@pytest.mark.parametrize(
    ("definition", "path"),
    [
        ([], []),
        (7, []),
        ('{"elements": []}', []),
        ({"name": "a package", "version": "1.0"}, []),
        ({"pages": "one"}, ["pages"]),
        ({"pages": [{"elements": ["a"]}]}, ["pages", "0", "elements", "0"]),
        (
            {"elements": [{"type": "panel", "elements": [{"name": "untyped"}]}]},
            ["elements", "0", "elements", "0"],
        ),
    ],
)
async def test_what_is_not_a_form_is_refused_with_its_place(admin, definition, path):
    form = await admin.create_form()

    created = await admin.mutate("createForm", name="Bad", definition=definition)
    updated = await admin.mutate("updateForm", id=form["id"], revision=1, definition=definition)

    assert codes(created) == codes(updated) == [("INVALID", "definition", *path)]
    assert await admin.query("{ forms { items { draft } } }") == {
        "items": [{"draft": questions("a", "b")}]
    }


async def test_names_and_descriptions_have_limits(admin):
    async def create(**input):
        return codes(await admin.mutate("createForm", definition=questions("a"), **input))

    assert await create(name="x" * 100, description="x" * 500) == []
    assert await create(name="ﷺ" * 100) == []  # 18 letters each, once normalized for sorting
    assert await create(name=" x ") == await create(name="x" * 101) == [("INVALID", "name")]
    assert await create(name="ok", description="x" * 501) == [("INVALID", "description")]


async def test_an_update_keeps_what_is_omitted_and_clears_what_is_null(admin):
    form = await admin.create_form(description="About")

    renamed = await admin.update_form(form, name="Renamed")
    cleared = await admin.update_form(renamed, description=None)
    refused = await admin.mutate("updateForm", id=form["id"], revision=3, name=None)

    assert (renamed["name"], renamed["description"], renamed["revision"]) == ("Renamed", "About", 2)
    assert (cleared["name"], cleared["description"], cleared["revision"]) == ("Renamed", None, 3)
    assert codes(refused) == [("INVALID", "name")]


async def test_an_update_without_a_difference_makes_no_revision_or_event(admin, site):
    form = await admin.create_form(questions("a"))

    same = await admin.update_form(form, name="A form", isEnabled=True, definition=questions("a"))

    assert same["revision"] == 1
    assert [name for name, _ in await site.events()] == ["form.created"]


async def test_one_and_true_are_different_definitions(admin):
    form = await admin.create_form(questions("a") | {"x": 1})

    await admin.update_form(form, definition=questions("a") | {"x": True})

    assert (await admin.query(READ % "draft", id=form["id"]))["draft"]["x"] is True


async def test_of_simultaneous_updates_to_one_revision_exactly_one_wins(admin):
    form = await admin.create_form()

    payloads = await asyncio.gather(
        *(
            admin.mutate("updateForm", "form { name }", id=form["id"], revision=1, name=f"No. {n}")
            for n in range(8)
        )
    )

    (winner,) = [payload["form"] for payload in payloads if payload["form"]]
    assert sorted(map(codes, payloads)) == [[]] + [[("CONFLICT", "revision")]] * 7
    assert await admin.query(READ % "name revision", id=form["id"]) == winner | {"revision": 2}


async def test_respondents_see_the_published_version_while_the_draft_changes(admin, anyone):
    form = await admin.live_form(questions("a"))

    edited = await admin.update_form(form, definition=questions("b"))
    before = await anyone.query(PUBLIC, code=form["code"])
    published = await admin.publish(edited)
    after = await anyone.query(PUBLIC, code=form["code"])

    assert (edited["hasUnpublishedChanges"], published["hasUnpublishedChanges"]) == (True, False)
    assert (before["definition"], after["definition"]) == (questions("a"), questions("b"))
    assert published["activeVersion"] == {"id": after["versionId"], "number": 2}


async def test_publishing_one_draft_many_times_at_once_makes_one_version(admin):
    form = await admin.create_form()

    published = await asyncio.gather(*(admin.publish(form) for _ in range(5)))

    assert {(p["activeVersion"]["number"], p["revision"]) for p in published} == {(1, 2)}


async def test_a_refused_publication_changes_nothing(admin):
    empty = await admin.create_form({"pages": [{"name": "one"}]})
    changed = await admin.update_form(await admin.create_form(), name="Changed")

    no_questions = await admin.mutate("publishForm", id=empty["id"], isPublic=True)
    stale = await admin.mutate("publishForm", id=changed["id"], revision=1)

    assert (codes(no_questions), codes(stale)) == (
        [("INVALID", "definition")],
        [("CONFLICT", "revision")],
    )
    assert await admin.query(READ % FORM, id=empty["id"]) == empty
    assert await admin.query(READ % FORM, id=changed["id"]) == changed


async def test_a_private_form_is_for_its_own_tenant_until_made_public(admin, anyone, site):
    stranger = await site.add_user()
    form = await admin.publish(await admin.create_form())

    for outsider in (anyone, stranger):
        assert await outsider.query(PUBLIC, code=form["code"]) is None
        assert codes(await outsider.open(form)) == [("NOT_FOUND", "formCode")]
        assert codes(await outsider.save(form, {"a": "x"})) == [("NOT_FOUND", "formCode")]
    assert codes(await admin.save(form, {"a": "x"})) == []

    await admin.publish(form, isPublic=True)
    assert codes(await anyone.save(form, {"a": "x"})) == []


async def test_a_disabled_form_takes_no_answers_and_keeps_those_it_has(admin, anyone, form):
    token = (await anyone.submit(form, {"a": "kept"}, complete=False))["resumeToken"]

    disabled = await admin.update_form(form, isEnabled=False)

    assert await anyone.query(PUBLIC, code=form["code"]) is None
    for refused in (await anyone.open(form), await anyone.save(form, {}, resumeToken=token)):
        assert codes(refused) == [("NOT_FOUND", "formCode")]
    await admin.update_form(disabled, isEnabled=True)
    assert (await anyone.open(form, resumeToken=token))["response"]["answers"] == {"a": "kept"}


async def test_a_deleted_form_is_out_of_reach_with_all_it_had(admin, anyone, form):
    response = await anyone.submit(form, {"a": "x"})
    job = (await admin.job_states(await admin.start_export(form)))[-1]

    deleted = await admin.mutate("deleteForm", "deletedId", id=form["id"])

    assert deleted == {"deletedId": form["id"], "errors": []}
    assert await admin.query(READ % "id", id=form["id"]) is None
    assert await admin.query("{ forms { totalCount } }") == {"totalCount": 0}
    assert (
        await admin.query("query($id: ID!) { submission(id: $id) { id } }", id=response["id"])
        is None
    )
    assert await admin.job(job) is None
    assert (await anyone.http.get(job["downloadUrl"])).status_code == 404
    assert codes(await anyone.open(form)) == [("NOT_FOUND", "formCode")]
    assert codes(await admin.mutate("deleteForm", id=form["id"])) == [("NOT_FOUND", "id")]


async def test_each_change_is_one_event_with_its_own_revision(admin, site, form):
    await admin.update_form(form, name="Renamed", isEnabled=False)
    await admin.mutate("deleteForm", id=form["id"])

    assert [(name, data["revision"], data["name"]) for name, data in await site.events()] == [
        ("form.created", 1, "A form"),
        ("form.definition.updated", 2, "A form"),
        ("form.updated", 3, "Renamed"),
        ("form.enabled_state_changed", 4, "Renamed"),
        ("form.deleted", 5, "Renamed"),
    ]


async def test_a_malformed_id_is_one_that_does_not_exist(admin):
    for malformed in ("", "abc", "-1", "١٢", "9" * 19, "9" * 5000, "1 OR 1=1"):
        assert await admin.query(READ % "id", id=malformed) is None
        assert codes(await admin.mutate("publishForm", id=malformed)) == [("NOT_FOUND", "id")]
